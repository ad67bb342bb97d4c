"""Rejection sampling and likelihood weighting. The first is the second with weights of 0 and 1."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from bnkit.core import limits
from bnkit.core.errors import BnkitError
from bnkit.core.evidence import Evidence
from bnkit.core.floats import WIDEST_LOG
from bnkit.core.numbers import Array
from bnkit.core.progress import progress
from bnkit.inference.ancestral import BLOCK
from bnkit.inference.plan import Scope
from bnkit.sampling.convergence import (
    FEWEST,
    SHOWN,
    Convergence,
    cells_of,
    none_fit,
    standard_errors,
    stops_until,
)
from bnkit.sampling.forward import Forward

BYTES_PER_SAMPLE = 24
SCOUTS = 5_000
MOST_MISSED = 0.5  # of the posterior, in explanations that the samples never met


def rejection(
    evidence: Evidence, targets: Scope, samples: int, rng: np.random.Generator
) -> Convergence:
    """Draw the findings too, and keep the cases in which they come out as observed."""
    forward = Forward(evidence.softened(evidence.hard), targets)
    cells, logs, first = _draw(forward, evidence, targets, samples, rng)
    kept = rng.random(samples) < np.exp(logs)  # a likelihood is the chance of being kept
    if kept.sum() < _fewest(samples):
        raise none_fit(kept.sum(), samples, "Draw more, or use likelihood weighting.")
    logs = np.where(kept, 0, -np.inf)
    return _Sums(evidence, targets, cells, logs).record(first, missed=0)


def likelihood_weighting(
    evidence: Evidence, targets: Scope, samples: int, rng: np.random.Generator
) -> Convergence:
    """Hold the findings fixed, and weigh each case by their probability in it."""
    cells, logs, first = _draw(Forward(evidence, targets), evidence, targets, samples, rng)
    if logs.max() == -np.inf:
        raise none_fit(0, samples, "Draw more, or ask `query`, which is exact.")
    sums = _Sums(evidence, targets, cells, logs)
    scouts = Forward(evidence, targets, scout=True).draw(SCOUTS, rng)
    missed = sums.missed(cells_of(scouts.states, targets, evidence.model.graph), *scouts[1:])
    record, unseen = sums.record(first, missed), missed[-1].sum()
    advice = "Draw more, or use Gibbs sampling."
    if record.effective < _fewest(samples):
        raise BnkitError(
            f"a few weights dominate: {samples:,} samples count as only {record.effective:.2g}, "
            f"and one has {1 / sums.weights[-1].sum():.0%} of all the weight. {advice}"
        )
    if unseen > MOST_MISSED * (unseen + sums.weights[-1].sum()):
        raise BnkitError(
            f"the evidence points to an explanation so rare that {samples:,} samples missed it, "
            f"and whose weight would dominate theirs. {advice}"
        )
    return record


def _fewest(samples: int) -> float:
    """A handful, as a class draws by hand, need only be fairly even. Its error is wide anyway."""
    return min(FEWEST, samples / 4)


def _draw(
    forward: Forward, evidence: Evidence, targets: Scope, samples: int, rng: np.random.Generator
) -> tuple[Array, Array, dict[int, Array]]:
    """Each sample's cell and log weight, and the first samples whole."""
    limits.check_memory(BYTES_PER_SAMPLE * samples, "these samples")
    size = max(min(BLOCK, limits.memory() // (4 * len(forward.variables))), 1)
    cells, logs = [], []
    for start in progress(range(0, samples, size), "sampling", unit=" blocks"):
        draws = forward.draw(min(size, samples - start), rng)
        cells.append(cells_of(draws.states, targets, evidence.model.graph))
        logs.append(draws.logs)
        if not start:
            first = {v: states[:SHOWN].copy() for v, states in draws.states.items()}
    return np.concatenate(cells), np.concatenate(logs), first


class _Sums:
    """For each stop and cell, the sum of the weights so far, of their squares, and the largest.

    Weights are in units of the largest of all.
    """

    def __init__(self, evidence: Evidence, targets: Scope, cells: Array, logs: Array) -> None:
        size = math.prod(evidence.model.graph.sizes[v] for v in targets)
        self.stops, self.logs, self.unit = stops_until(len(logs)), logs, logs.max()
        sums, squares = np.zeros((2, len(self.stops), size))
        largest = np.full(sums.shape, -np.inf)
        for i, (start, stop) in enumerate(pairwise([0, *self.stops])):
            cell, weight = cells[start:stop], np.exp(logs[start:stop] - self.unit)
            sums[i] = np.bincount(cell, weight, size)
            squares[i] = np.bincount(cell, weight**2, size)
            np.maximum.at(largest[i], cell, logs[start:stop])
        self.weights, self.squares = sums.cumsum(axis=0), squares.cumsum(axis=0)
        self.largest = np.maximum.accumulate(largest)

    def missed(self, cells: Array, logs: Array, discount: Array) -> Array:
        """The weight that the samples lack, judged by scouts that outweigh all in their cell."""
        worth = np.exp(np.minimum(logs + discount - self.unit, WIDEST_LOG / 2)) / len(logs)
        return np.array(
            [
                stop * np.bincount(cells, worth * (logs > largest[cells]), len(largest))
                for stop, largest in zip(self.stops, self.largest)
            ]
        )

    def record(self, first: dict[int, Array], missed: Array | float) -> Convergence:
        """The error is the delta method's for a ratio, with the shift that `missed` would make."""
        total, squared = self.weights.sum(1, keepdims=True), self.squares.sum(1, keepdims=True)
        whole = self.weights + missed
        with np.errstate(all="ignore"):  # at the first stops there may be no weight yet
            p, effective = self.weights / total, total**2 / squared
            spread = self.squares * (1 - p) ** 2 + (squared - self.squares) * p**2
            bias = whole / whole.sum(1, keepdims=True) - p
            errors = standard_errors(spread / total**2 + bias**2, effective)
        return Convergence(
            self.stops, p, errors, effective.item(-1), first, self.logs[:SHOWN].copy()
        )
