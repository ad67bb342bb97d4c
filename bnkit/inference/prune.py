"""Which tables a question needs."""

from collections.abc import Iterable, Set

from bnkit.core.graph import Graph
from bnkit.core.model import Model


def relevant(graph: Graph, targets: Iterable[int], hard: Set[int], soft: Set[int]) -> set[int]:
    """The variables whose tables can move the targets' posterior.

    The rest are barren (their tables sum to 1) or d-separated from the targets.
    """
    ancestors = graph.ancestors([*targets, *hard, *soft])
    tables: set[int] = set()
    reached = set(targets)
    stack = list(reached)
    while stack:
        v = stack.pop()
        for owner in (v, *graph.children[v]):
            if owner in ancestors and owner not in tables:
                tables.add(owner)
                for u in graph.families[owner]:
                    if u not in reached and u not in hard:
                        reached.add(u)
                        stack.append(u)
    return tables


def needed(model: Model, targets: Iterable[int], hard: Set[int], soft: Set[int]) -> set[int]:
    """The relevant tables, and those that could make the evidence impossible.

    A part of the network cannot, if one setting of its other variables allows every finding.
    """
    graph, observed = model.graph, hard | soft
    tables = relevant(graph, targets, hard, soft)
    unsettled = (model.with_zeros & observed) - tables
    if not unsettled:
        return tables
    risky = graph.ancestors(unsettled, stop=hard)
    suspects = _not_allowing(model, risky, observed)
    around = {u for v in suspects for u in graph.families[v]} - hard
    return tables | suspects | (relevant(graph, around, hard, soft) & risky if around else set())


def _not_allowing(model: Model, part: Set[int], observed: Set[int]) -> set[int]:
    """The tables that rule out some finding, with each other variable in its safest state."""
    graph, found = model.graph, set()
    states: dict[int, int] = {}
    for v in sorted(part, key=graph.rank.__getitem__):
        cells = tuple([states.get(u, slice(None)) for u in graph.parents[v]])
        least = model.variables[v].table[cells]
        if least.ndim > 1:
            least = least.reshape(-1, graph.sizes[v]).min(axis=0)
        if v not in observed:
            states[v] = int(least.argmax())
        if not (least[states[v]] if v in states else least.all()):
            found.add(v)
    return found
