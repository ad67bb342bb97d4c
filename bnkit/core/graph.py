"""A network's structure by position: all that a plan of elimination depends on."""

import graphlib
import heapq
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from bnkit.core.errors import BnkitError, listing, quoted
from bnkit.core.names import as_list, text_of

Edge: TypeAlias = tuple[str, str]


def read_edges(edges: object) -> list[Edge]:
    """(parent, child) pairs as text, each once."""
    found: dict[Edge, None] = {}
    for edge in as_list(edges):
        ends = as_list(edge)
        if len(ends) != 2 or isinstance(edge, set | frozenset):
            raise BnkitError(
                f"{quoted(edge)} is not an edge. Give a list of (parent, child) pairs."
            )
        found[text_of(ends[0]), text_of(ends[1])] = None
    return sorted(found) if isinstance(edges, set | frozenset) else list(found)


def reachable(
    steps: Sequence[Iterable[int]] | Mapping[int, Iterable[int]],
    starts: Iterable[int],
    stop: Container[int] = (),
) -> set[int]:
    """`starts`, and all that `steps` lead to from them without entering `stop`."""
    found = set(starts)
    stack = list(found)
    while stack:
        for v in steps[stack.pop()]:
            if v not in found and v not in stop:
                found.add(v)
                stack.append(v)
    return found


def direct(arrows: Collection[Edge], lines: Sequence[Edge], order: Sequence[str]) -> list[Edge]:
    """The `lines`, each pointed so as to make no cycle and no new collider.

    This is Dor and Tarsi's method: take away, one at a time, a variable that can come last. Where
    several can, it is the latest in `order`.
    """
    parents: dict[str, set[str]] = defaultdict(set)
    adjacent: dict[str, set[str]] = defaultdict(set)
    for u, v in arrows:
        parents[v].add(u)
    for u, v in [*arrows, *lines]:
        adjacent[u].add(v)
        adjacent[v].add(u)

    def can_be_last(v: str) -> bool:
        has_child = any(v in parents[u] for u in adjacent[v])
        undecided = adjacent[v] - parents[v]
        return not has_child and all(adjacent[v] - adjacent[u] == {u} for u in undecided)

    place: dict[str, int] = {}
    turns = {v: (-i, v) for i, v in enumerate(order)}
    waiting = sorted(turns.values())
    while waiting:
        _, v = heapq.heappop(waiting)
        if v not in place and can_be_last(v):
            place[v] = -len(place)
            for u in adjacent[v]:
                adjacent[u].remove(v)
                heapq.heappush(waiting, turns[u])
    if stuck := [f"{u} – {v}" for u, v in lines if u not in place or v not in place]:
        raise BnkitError(
            f"the edges {listing(stuck)} cannot be directed without a cycle or a new collider, so "
            "they stand for no Bayesian network. Direct some of them."
        )
    return [(u, v) if place[u] < place[v] else (v, u) for u, v in lines]


class CycleError(BnkitError):
    """`name` is one variable on the cycle."""

    name = ""


class Graph:
    """Variable i has `sizes[i]` states and the parents `parents[i]`."""

    def __init__(
        self, names: Sequence[str], sizes: Sequence[int], parents: Sequence[tuple[int, ...]]
    ) -> None:
        self.names, self.sizes, self.parents = tuple(names), tuple(sizes), tuple(parents)
        self.families = tuple((*of_v, v) for v, of_v in enumerate(parents))
        # A variable with one state needs no axis, and NumPy allows only 64.
        self.scopes = tuple(tuple(u for u in family if sizes[u] > 1) for family in self.families)
        self.children: list[list[int]] = [[] for _ in parents]
        for v, of_v in enumerate(parents):
            for parent in of_v:
                self.children[parent].append(v)
        self.order = self._parents_first()

    def _parents_first(self) -> tuple[int, ...]:
        try:
            return tuple(graphlib.TopologicalSorter(dict(enumerate(self.parents))).static_order())
        except graphlib.CycleError as found:
            cycle = [self.names[v] for v in found.args[1]]
            error = CycleError(f"the edges form a cycle: {' → '.join(cycle)}.")
            error.name = cycle[0]
            raise error from None

    @cached_property
    def rank(self) -> dict[int, int]:
        """Each variable's place in `order`."""
        return {v: i for i, v in enumerate(self.order)}

    def ancestors(self, of: Iterable[int], stop: Container[int] = ()) -> set[int]:
        """`of` and their ancestors, along paths that avoid `stop`."""
        return reachable(self.parents, of, stop)

    def descendants(self, of: Iterable[int]) -> set[int]:
        """`of` and their descendants."""
        return reachable(self.children, of)

    def shape(self, v: int) -> tuple[int, ...]:
        """The shape of v's table."""
        return tuple(self.sizes[u] for u in self.families[v])
