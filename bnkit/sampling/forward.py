"""Cases drawn parents first, with the findings held fixed and weighed."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from bnkit.core.codes import Codes, code_type, flat_index
from bnkit.core.evidence import Evidence
from bnkit.core.numbers import Array, normalised, to_logs
from bnkit.inference.ancestral import draw_states, thresholds_of
from bnkit.inference.arithmetic import LOGS
from bnkit.inference.plan import Scope


class Draws(NamedTuple):
    """`logs` is each case's log weight: how well it fits the findings.

    `discount` is the log of its true chance of being drawn over the chance that it was given.
    """

    states: Codes
    logs: Array
    discount: Array


class Forward:
    """Draws the ancestors of the targets and of the findings, as nothing else matters.

    A `scout` gives each variable in turn a chance of any state that is possible, however rare. So
    it meets the rare explanations that ordinary draws miss.
    """

    def __init__(self, evidence: Evidence, targets: Scope, scout: bool = False) -> None:
        model = evidence.model
        self._graph, self._hard = model.graph, evidence.hard
        wanted = model.graph.ancestors([*targets, *evidence.observed])
        self.variables = [v for v in model.graph.order if v in wanted]
        self._soft = {v: to_logs(weights) for v, weights in evidence.scaled().soft.items()}
        self._fits = {
            v: LOGS.table(model.variables[v])[..., state].ravel() for v, state in self._hard.items()
        }
        self._thresholds, self._discounts = {}, {}
        free = wanted - self._hard.keys()
        for v in free:
            table = chances = model.variables[v].table
            if scout:
                chances = (len(free) * table + normalised(np.sign(table), -1)) / (len(free) + 1)
                ratios = np.divide(table, chances, out=np.ones(table.shape), where=table > 0)
                self._discounts[v] = np.log(ratios).reshape(-1, table.shape[-1])
            self._thresholds[v] = thresholds_of(chances)

    def draw(self, size: int, rng: np.random.Generator) -> Draws:
        graph = self._graph
        states: Codes = {}
        logs, discount = np.zeros(size), np.zeros(size)
        for v in self.variables:
            row = flat_index([states[u] for u in graph.parents[v]], graph.shape(v), size)
            states[v] = np.empty(size, code_type(graph.sizes[v]))
            if v in self._hard:
                states[v][:] = self._hard[v]
                logs += self._fits[v].take(row)
            else:
                states[v][:] = draw_states(self._thresholds[v], row, rng)
            if v in self._soft:
                logs += self._soft[v].take(states[v])
            if v in self._discounts:
                discount += self._discounts[v][row, states[v]]
        return Draws(states, logs, discount)
