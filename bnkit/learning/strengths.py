"""How sure the data is of each edge, by the bootstrap, and the graph of the surer ones."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np
import pandas as pd

from bnkit.core import equivalence
from bnkit.core.aliases import Numeric
from bnkit.core.errors import BnkitError
from bnkit.core.graph import Edge
from bnkit.core.names import text_of
from bnkit.core.progress import progress
from bnkit.data import Cases
from bnkit.learning.constraints import Constraints, edges_of
from bnkit.learning.frequencies import Pieces
from bnkit.learning.learner import Learner
from bnkit.learning.options import amount, whole
from bnkit.structure import Structure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLUMNS = ["parent", "child", "strength", "direction"]
SETTLED = 0.75  # the direction from which an edge is an arrow: halfway from a toss-up to certain


def edge_strengths(learner: Learner, cases: Cases, samples: int) -> pd.DataFrame:
    samples = whole("samples", samples, 1)
    problem, rules = learner.prepare(cases)
    rng = np.random.default_rng(learner.schedule.seed)
    pieces = Pieces.of(problem.rows, problem.weights)
    votes = np.zeros((len(problem.model),) * 2)  # for each arrow; an undirected link counts half
    for _ in progress(range(samples), "resampling", unit=" samples"):
        drawn = pieces.take(rng.integers(len(pieces.rows), size=len(pieces.rows)))
        parents = learner.edges(problem.take(drawn), rules, rng)[0]
        undirected = set(rules.undirected(parents))
        for u, v in edges_of(parents):
            share = 0.5 if (u, v) in undirected else 1
            votes[u, v] += share
            votes[v, u] += 1 - share
    names, links, rows = problem.model.names, votes + votes.T, []
    for link in sorted(zip(*np.triu(links).nonzero()), key=lambda link: -links[link]):
        u, v = max(link, link[::-1], key=votes.__getitem__)
        rows.append((names[u], names[v], links[link] / samples, votes[u, v] / links[link]))
    frame = pd.DataFrame(rows, columns=COLUMNS)
    frame.attrs["variables"] = list(names)
    return frame


def are_strengths(table: object) -> TypeGuard[pd.DataFrame]:
    return isinstance(table, pd.DataFrame) and set(COLUMNS) <= set(table.columns)


class AveragedStructure(Structure):
    """The links that enough bootstrap samples have.

    `strengths` gives that share for each edge, and `plot` draws a stronger edge thicker.
    """

    def __init__(self, graph: Structure, strengths: Mapping[frozenset[str], float]) -> None:
        super().__init__(graph)
        self.strengths = {edge: strengths[frozenset(edge)] for edge in self.edges}

    def _draw(self, **options: Any) -> Axes:
        from bnkit.plots.bare_graph import plot_graph
        from bnkit.plots.page import Stroke

        def stroke(strength: float, directed: bool = True, meaning: str = "") -> Stroke:
            return Stroke(meaning, width=0.4 + 3.2 * strength**2, directed=directed)

        lines = set(self.undirected)
        strokes = {edge: stroke(x, edge not in lines) for edge, x in self.strengths.items()}
        key = [stroke(x, meaning=f"in {x:.0%} of the samples") for x in (1, 0.75, 0.5)]
        if lines:
            key.append(stroke(0.5, False, "direction not settled"))
        return plot_graph(self.variables, strokes, key=key, **options)


def averaged(strengths: pd.DataFrame, threshold: Numeric = 0.5) -> AveragedStructure:
    """The graph of the links from `edge_strengths` whose strength is at least `threshold`.

    A link is undirected unless 3 in 4 samples agree on its direction, or other edges force it.
    """
    if not are_strengths(strengths):
        raise BnkitError("averaged takes the DataFrame that edge_strengths gives.")
    least = amount("threshold", threshold)
    if least > 1:
        raise BnkitError(f"threshold is a share of the samples, from 0 to 1, not {threshold}.")
    table = strengths[COLUMNS].sort_values(
        ["direction", "strength"], ascending=False, kind="stable"
    )
    rows = [(text_of(u), text_of(v), x, d) for u, v, x, d in table.itertuples(index=False)]
    ends = [name for u, v, *_ in rows for name in (u, v)]
    names = list(dict.fromkeys([*strengths.attrs.get("variables", ()), *ends]))
    links = [(u, v) for u, v, strength, _ in rows if strength >= least]
    settled = {(u, v) for u, v, _, direction in rows if direction >= SETTLED}
    try:
        graph = Structure(links, names, [link for link in links if link not in settled])
    except BnkitError:  # the samples disagree, so the surer directions go first
        edges = _without_cycles(links, names)
        graph = Structure(edges, names, equivalence.undirected(edges, fixed=settled))
    return AveragedStructure(graph, {frozenset((u, v)): float(x) for u, v, x, _ in rows})


def _without_cycles(links: list[Edge], names: list[str]) -> list[Edge]:
    """The links, with each one turned round that would close a cycle."""
    position, none = {name: v for v, name in enumerate(names)}, [frozenset[int]()] * len(names)
    parents = Constraints(none, none).admit((position[u], position[v]) for u, v in links)
    return [(names[u], names[v]) for u, v in edges_of(parents)]
