"""Directing an edge that the data could not, without changing the distribution."""

from dataclasses import replace

import numpy as np

from bnkit.core.counts import Counts
from bnkit.core.equivalence import undirected
from bnkit.core.errors import BnkitError
from bnkit.core.floats import NOISE, SMALLEST
from bnkit.core.graph import Edge, direct
from bnkit.core.model import Model
from bnkit.core.variable import Variable
from bnkit.editing import factors
from bnkit.editing.revision import revised
from bnkit.inference.kernels import aligner


def directed(model: Model, edge: Edge) -> Model:
    """An equivalent model in which `edge` is an arrow. That may settle other edges too."""
    lines = set(model.about.undirected)
    arrows = {*model.edges} - lines
    edges = model.edges if edge in lines else _turned(model, {*arrows, edge}, edge)
    was_open = {frozenset(line) for line in undirected(model.edges, arrows)}
    is_open = {frozenset(line) for line in undirected(edges, {*arrows, edge})}
    settled = {frozenset(edge), *(was_open - is_open)}
    left = [e for e in edges if e not in arrows and frozenset(e) not in settled]
    turned = {name for e in set(edges) - set(model.edges) for name in e}
    changed = [
        _with_parents(model, model[name], tuple(u for u, v in edges if v == name))
        for name in turned
    ]
    return revised(model, changed, undirected=left)


def _turned(model: Model, arrows: set[Edge], wanted: Edge) -> list[Edge]:
    """The edges of a graph with the same independences that has all the `arrows`."""
    lines = [edge for edge in model.edges if edge not in arrows and edge[::-1] not in arrows]
    order = [model.names[v] for v in model.graph.order]  # so that few edges are turned
    try:
        # The wanted edge goes among the lines too, as it must make no cycle either.
        pointed = {*arrows, *direct(arrows, [*lines, wanted], order)}
    except BnkitError:
        raise BnkitError(
            f"no graph with the same independences has the edge {wanted[0]} → {wanted[1]}. "
            "Drop the edge, and then add it."
        ) from None
    return [edge if edge in pointed else edge[::-1] for edge in model.edges]


def _with_parents(model: Model, variable: Variable, parents: tuple[str, ...]) -> Variable:
    family = (*parents, variable.name)
    joint = factors.joint(model, family, variable)
    alone = joint.sum(axis=tuple(range(len(parents))), keepdims=True)
    turned = variable.with_table(factors.conditional(joint, -1, alone), parents)
    return replace(turned, counts=_counts(model, turned))


def _counts(model: Model, turned: Variable) -> Counts | None:
    """The cases of an old family that holds the new, and the least prior that gives its table."""
    source = next((v for v in model.variables if set(turned.family) <= set(v.family)), None)
    if source is None or source.counts is None:
        return None
    others = [name for name in source.family if name not in turned.family]
    seen = aligner(source.family, (*others, *turned.family))(source.counts.seen)
    counts = Counts(seen.sum(axis=tuple(range(len(others)))), None, source.counts.incomplete)
    if counts.give(turned.table, NOISE):
        return counts
    totals = (counts.seen / np.maximum(turned.table, SMALLEST)).max(axis=-1, keepdims=True)
    totals = np.where(totals > 0, totals, len(turned.states))
    return replace(counts, prior=np.maximum(totals * turned.table - counts.seen, 0))
