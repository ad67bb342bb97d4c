"""What a learnt structure must have, and must not."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from bnkit.core import equivalence, limits
from bnkit.core.errors import BnkitError, at, counted, quoted
from bnkit.core.graph import Edge, Graph, reachable, read_edges
from bnkit.core.graph_text import HOW, read_graph_text
from bnkit.core.model import Model
from bnkit.core.names import Labels, as_list, repeated, text_of
from bnkit.core.numbers import Array
from bnkit.learning.options import whole

Parents: TypeAlias = list[tuple[int, ...]]

ANY = "*"


@dataclass(frozen=True)
class Constraints:
    """For each variable its required and its forbidden parents, and how many it may have."""

    required: Sequence[frozenset[int]]
    forbidden: Sequence[frozenset[int]]
    most: int = limits.PARENTS

    def admit(self, edges: Iterable[tuple[int, int]]) -> Parents:
        """The required edges, and then each of `edges` that fits, turned round if need be."""
        parents = [set(of_v) for of_v in self.required]
        for edge in edges:
            for u, v in edge, edge[::-1]:
                free = u not in self.forbidden[v] and len(parents[v]) < self.most
                if u in parents[v] or (free and v not in reachable(parents, [u])):
                    parents[v].add(u)
                    break
        return [tuple(sorted(of_v)) for of_v in parents]

    def within(self, links: Iterable[tuple[int, int]]) -> "Constraints":
        """These constraints, with every edge forbidden that is not along one of `links`."""
        apart = [set(range(len(self.required))) for _ in self.required]
        for u, v in links:
            apart[u].discard(v)
            apart[v].discard(u)
        return Constraints(self.required, [a | b for a, b in zip(self.forbidden, apart)], self.most)

    def linkable_under(self, target: int) -> Array | None:
        """Which features may be linked, if `target` may be their parent and no edge is required."""
        others = [v for v in range(len(self.required)) if v != target]
        if any(self.required) or not self.most or any(target in self.forbidden[v] for v in others):
            return None
        linkable = np.full((len(self.required),) * 2, self.most > 1)
        for u, v in edges_of(self.forbidden):
            linkable[u, v] = linkable[v, u] = False
        return linkable

    def undirected(self, parents: Parents) -> tuple[tuple[int, int], ...]:
        """The edges that neither the data nor these constraints direct."""
        edges = edges_of(parents)
        fixed = [(u, v) for u, v in edges if u in self.required[v] or v in self.forbidden[u]]
        return equivalence.undirected(edges, fixed)


def edges_of(parents: Sequence[Iterable[int]]) -> list[tuple[int, int]]:
    return [(u, v) for v, of_v in enumerate(parents) for u in sorted(of_v)]


@dataclass(frozen=True)
class Knowledge:
    """What the user knows of the edges, by name. Nothing in a later tier causes an earlier one."""

    required: tuple[Edge, ...]
    forbidden: tuple[Edge, ...]
    tiers: tuple[tuple[str, ...], ...]
    max_parents: int

    @classmethod
    def of(cls, required: Any, forbidden: Any, tiers: Any, max_parents: Any) -> "Knowledge":
        """From edges as pairs or as text, and from a name or a list of them for each tier."""
        if isinstance(tiers, str | set | frozenset) or hasattr(tiers, "items"):
            raise BnkitError("tiers lists the variables by time, as in [['Age', 'Sex'], ['Pay']].")
        ordered = tuple(tuple(map(text_of, as_list(tier))) for tier in as_list(tiers))
        most = limits.PARENTS if max_parents is None else whole("max_parents", max_parents, 0)
        return cls(_arrows(required), _arrows(forbidden), ordered, most)

    def constraints(self, model: Model, left_out: Labels) -> Constraints:
        """The same by position. What is barred to a column that is `left_out` is no matter."""
        names = model.labels

        def is_variable(name: str) -> bool:
            return names.match(name) is not None or left_out.match(name) is None

        with at("the forbidden edges"):
            never = _parents(names, [e for e in self.forbidden if all(map(is_variable, e))], True)
        with at("the tiers"):
            tiers = [[names.find(v) for v in tier if is_variable(v)] for tier in self.tiers]
            if twice := repeated(v for tier in tiers for v in tier):
                raise BnkitError(f"{names.texts[twice[0]]} is named twice.")
        later: frozenset[int] = frozenset()
        for tier in reversed(tiers):
            for v in tier:
                never[v] |= later
            later = later.union(tier)
        with at("the required edges"):
            always = _parents(names, self.required, False)
            graph = Graph(names.texts, model.graph.sizes, [tuple(sorted(of)) for of in always])
        for name, needed, barred in zip(names.texts, always, never):
            if both := needed & barred:
                edge, why = f"{names.texts[min(both)]} → {name}", ", or against the tiers"
                raise BnkitError(f"{edge} is both required and forbidden{why if tiers else ''}.")
            if len(needed) > self.max_parents:
                parents = counted(len(needed), "required parent")
                raise BnkitError(f"{name} has {parents}, and max_parents is {self.max_parents}.")
        limits.check_cells(sum(math.prod(graph.shape(v)) for v in range(len(model))))
        return Constraints(always, never, min(self.max_parents, limits.PARENTS))


def _arrows(edges: Any) -> tuple[Edge, ...]:
    """From pairs, from text such as "A -> B; * -> C", or from a Structure."""
    if not isinstance(edges, str):
        return tuple(read_edges(getattr(edges, "edges", edges)))
    sketch = read_graph_text(edges)
    ends = {name for edge in sketch.arrows for name in edge}
    if sketch.lines or not ends.issuperset(sketch.names):
        raise BnkitError(f"{quoted(edges)} is not an edge with a direction. {HOW}")
    return tuple(sketch.arrows)


def _parents(names: Labels, edges: Iterable[Edge], wild: bool) -> list[frozenset[int]]:
    def find(name: str) -> Sequence[int]:
        every = wild and name == ANY and names.match(name) is None
        return range(len(names)) if every else [names.find(name)]

    parents: list[set[int]] = [set() for _ in names.texts]
    for parent, child in edges:
        for v in find(child):
            parents[v].update(find(parent))
    return list(map(frozenset, parents))
