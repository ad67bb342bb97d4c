"""Filtering, smoothing and the most likely path."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from bnkit.core import limits
from bnkit.core.codes import BLANK, Codes, code_type
from bnkit.core.errors import BnkitError, ImpossibleEvidenceError, TooLargeError, listing
from bnkit.core.floats import first_best_log
from bnkit.core.numbers import Array
from bnkit.core.progress import progress
from bnkit.core.slices import Slices
from bnkit.dynamic.belief import Belief
from bnkit.dynamic.chain import CHUNK_CELLS, Chain, Maxima, Passes, in_chunks
from bnkit.dynamic.products import COPIES, StateSpace, Unrolling
from bnkit.dynamic.sequences import Sequences
from bnkit.inference.arithmetic import EXACT, LOGS
from bnkit.inference.kernels import aligner

EXACT_SECONDS = 10


class Track:
    """Sequences under a model, with a state that includes the variables `wanted`.

    A `start` becomes one more row before the first, which no result shows.
    """

    def __init__(
        self,
        slices: Slices,
        seen: Sequences,
        wanted: Iterable[int] = (),
        start: Belief | None = None,
        exact: bool = False,
    ) -> None:
        self.slices, self.seen, self.start = slices, seen, start
        self.arithmetic = EXACT if exact else LOGS
        self.skip = 0 if start is None else 1
        self.rows = len(seen) + self.skip
        self.codes = seen.codes if start is None else self._after(start)
        if not self.rows:
            raise BnkitError("nothing was seen: the table has no rows.")
        self.space = StateSpace(slices, self.codes, wanted)
        if exact and self.exact_seconds() > EXACT_SECONDS:
            raise TooLargeError(
                f"fractions grow at every step, and these would take about "
                f'{self.exact_seconds():,.0f} s. Leave out engine="exact" (--exact).'
            )

    def exact_seconds(self) -> float:
        """Roughly how long a pass takes in fractions, whose cost is the square of their length."""
        tables = (variable.fractions for variable in self.slices.variables[self.slices.width :])
        growth = sum(math.lcm(*{x.denominator for x in t.flat}).bit_length() for t in tables)
        steps = np.diff(self.seen.starts, append=len(self.seen)).max()
        bits = float(growth * (steps + (self.start.steps if self.start else 0)))
        return self.rows * (self.space.size**2 + 10) * (4e-6 + 2e-13 * bits**2)

    def _after(self, start: Belief) -> Codes:
        if not isinstance(start, Belief) or not _fits(start._slices, self.slices):
            raise BnkitError("start= takes what this network's belief() returned.")
        if len(self.seen.starts) > 1:
            raise BnkitError("start= goes on with one sequence, and these are several.")
        if self.arithmetic is EXACT and not start.exact:
            raise BnkitError('to go on in fractions, start from belief(..., engine="exact").')
        before = (
            dict.fromkeys(self.seen.codes, 0) | dict.fromkeys(start._axes, BLANK) | start._known
        )
        blank = np.full(len(self.seen), BLANK)
        codes = {v: np.append(state, self.seen.codes.get(v, blank)) for v, state in before.items()}
        return {
            v: column.astype(code_type(self.slices.graph.sizes[v])) for v, column in codes.items()
        }

    def _started(self) -> Array | None:
        """The belief `start`, over this track's states."""
        if self.start is None:
            return None
        arithmetic, space, weights = self.arithmetic, self.space, self.start._weights
        weights = arithmetic.lift(weights) if self.start.exact else weights
        weights = aligner(self.start._axes, space.axes)(weights)
        for v in self.start._known.keys() & space.axes:
            certain = arithmetic.lift(np.eye(self.slices.graph.sizes[v])[self.start._known[v]])
            weights = arithmetic.times(weights, aligner((v,), space.axes)(certain))
        return np.broadcast_to(weights, space.shape).ravel()

    def chain(self, low: int = 0, high: int | None = None, belief: Array | None = None) -> Chain:
        """The chain of some rows. `belief` is that after the first of them."""
        high, starts = min(high or self.rows, self.rows), self.seen.starts
        inside = starts[np.searchsorted(starts, low, "right") : np.searchsorted(starts, high)]
        codes = {v: column[low:high] for v, column in self.codes.items()}
        unrolling = Unrolling(self.space, codes, high - low, np.append(0, inside - low))
        chain = unrolling.chain(self.slices, self.arithmetic)
        belief = self._started() if belief is None else belief
        return chain if belief is None else chain.after(belief)

    def parts(self) -> Iterator[tuple[int, Passes, slice]]:
        """Filter a part at a time, so that memory does not grow with the rows.

        Parts overlap by a row. Each comes with its first row, and a slice of those that are new.
        """
        size, belief = self.space.size, None
        cells = min(CHUNK_CELLS, limits.memory() // (32 * COPIES))
        each = size if self.space.most_moves * size**2 <= max(cells, size**2) else size**2
        rows = max(cells // (each + 8), 1)
        for low in progress(range(0, max(self.rows - 1, 1), rows), "filtering", unit=" parts"):
            passes = Passes(self.chain(low, low + rows + 1, belief))
            belief = passes.last
            yield low, passes, slice(1 if low else self.skip, None)

    def check_possible(self, passes: Passes, low: int = 0) -> None:
        impossible = passes.impossible
        if impossible.any():
            row = low + int(impossible.argmax()) - self.skip
            found = listing(self.seen.findings(self.slices.first, row))
            when = (
                "at a first step"
                if row in self.seen.starts - self.skip
                else "after the steps before"
            )
            error = ImpossibleEvidenceError(f"{found} cannot occur {when}.")
            raise error.place(self.seen.place(row))

    def filtered(self, targets: tuple[int, ...]) -> list[Array]:
        """For each target, P(its state at t | the rows up to t)."""
        parts = []
        for low, passes, new in self.parts():
            self.check_possible(passes, low)
            shares = passes.arithmetic.lower(passes.beliefs[new])
            parts.append([self.space.marginal(shares, v) for v in targets])
        return [np.concatenate(of_target) for of_target in zip(*parts)]

    def smoothed(self, targets: tuple[int, ...]) -> list[Array]:
        """For each target, P(its state at t | all the rows of its sequence)."""
        passes = Passes(self.chain(), smooth=True)
        self.check_possible(passes)
        shares = passes.arithmetic.lower(passes.smoothed[self.skip :])
        return [self.space.marginal(shares, v) for v in targets]

    def log_chances(self) -> Array:
        """log P(each row | the rows before it)."""
        return np.concatenate([passes.log_chances[new] for _, passes, new in self.parts()])

    def belief(self) -> Belief:
        """Where the one sequence ends."""
        if len(self.seen.starts) > 1:
            raise BnkitError("a belief is that of one sequence, and these are several.")
        if self.start is not None and not len(self.seen):
            return self.start
        steps, log = (self.start.steps, self.start.log_likelihood) if self.start else (0, 0.0)
        for low, passes, new in self.parts():
            self.check_possible(passes, low)
            log += float(passes.log_chances[new].sum())
        hard = self.space.hard.intersection(self.slices.interface)
        known = {v: int(self.codes[v][-1]) for v in hard}
        weights = passes.last.reshape(self.space.shape)
        return Belief(self.slices, known, weights, steps + len(self.seen), log)

    def best_path(self) -> Codes:
        """The likeliest states of the axes in each row. Of paths that tie, it is the first."""
        chain, size = self.chain(), self.space.size
        ahead = chain.senses[chain.sense] + replace(chain, arithmetic=Maxima()).backward()
        if (ahead[chain.starts].max(axis=1) == -np.inf).any():
            self.check_possible(Passes(chain))
        best_next = np.empty(ahead.shape, np.int32)  # by row, and by the state in the row before
        for part in progress(in_chunks(len(ahead), size**2), "choosing", unit=" parts"):
            best_next[part] = first_best_log(chain.moves[chain.move[part]] + ahead[part, None])
        best_next[chain.starts] = first_best_log(ahead[chain.starts])[:, None]
        if self.start is not None and len(self.seen):  # the past is summed out, and not chosen
            ways = chain.senses[chain.sense[0], :, None] + chain.moves[chain.move[1]]
            best_next[1] = first_best_log(LOGS.total(ways, 0) + ahead[1])
        path, state, choices = [], 0, best_next.ravel().data
        for row in range(0, best_next.size, size):
            state = choices[row + state]
            path.append(state)
        states = np.unravel_index(path[self.skip :], self.space.shape) if self.space.axes else ()
        return dict(zip(self.space.axes, states))


def _fits(ours: Slices, theirs: Slices) -> bool:
    """Whether a belief under one model can go on under the other, whose tables may be newer."""
    states = [[(v.name, v.states) for v in slices.variables] for slices in (ours, theirs)]
    return ours.interface == theirs.interface and states[0] == states[1]
