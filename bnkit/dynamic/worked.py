"""The working of a filter and of Viterbi's algorithm, step by step."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from bnkit.core.errors import BnkitError, listing
from bnkit.core.floats import first_best, first_best_log
from bnkit.core.numbers import (
    Array,
    from_log,
    from_logs_in_full,
    show_alike,
    show_total,
    to_fractions,
)
from bnkit.core.slices import Slices, at_step
from bnkit.dynamic.belief import Belief
from bnkit.dynamic.chain import scaled
from bnkit.dynamic.sequences import Sequences
from bnkit.dynamic.tracking import Track
from bnkit.report.render import Block, Heading, Report, Table, Text
from bnkit.report.worksheet import Worksheet

MOST_STEPS = 500
MOST_ROWS = 12  # joint states for which a prediction is written out
QUICK_CELLS, QUICK_SECONDS = 20_000, 0.1
SHOWN_STEPS = 10  # on screen


def _is_quick(track: Track) -> bool:
    """Whether to work in fractions. Long ones, as a learnt table has, would only be rounded."""
    tables = sum(variable.table.size for variable in track.slices.variables)
    return tables < QUICK_CELLS and track.exact_seconds() < QUICK_SECONDS


def _check_short(seen: Sequences) -> None:
    if len(seen.starts) > 1 or not 1 <= len(seen) <= MOST_STEPS:
        raise BnkitError(f"the working is shown for one sequence, of 1 to {MOST_STEPS} steps.")


class FilterSteps(Report):
    """Filtering as a Bayes table for each step: `steps[0]` is the first.

    A step's prior is the prediction from the step before, and its likelihood that of what it shows.
    """

    def __init__(self, slices: Slices, seen: Sequences, target: int, start: Belief | None) -> None:
        _check_short(seen)
        self._slices, self._seen, self._target = slices, seen, target
        self._variable = slices.first.variables[target]
        self._first = start.steps if start else 0
        whole = Track(slices, seen, [target], start)
        whole.filtered((target,))  # names an impossible step
        self._exact = _is_quick(whole) and (start is None or start.exact)
        self._before, self._tables = [start], []
        for t in range(len(seen)):
            self._tables.append(self._bayes_table(t))
            self._before.append(
                Track(slices, seen.row(t), (), self._before[t], self._exact).belief()
            )

    def _predicted(self, slices: Slices, start: Belief | None) -> Array:
        track = Track(slices, self._seen.row(None), [self._target], start, self._exact)
        return track.filtered((self._target,))[0][0]

    def _prior_and_likelihood(self, slices: Slices, t: int) -> tuple[Array, Array]:
        prior = self._predicted(slices, self._before[t])
        track = Track(slices, self._seen.row(t), [self._target], self._before[t], self._exact)
        ((_, passes, _),) = track.parts()
        (posterior,) = track.space.marginal(
            passes.arithmetic.lower(passes.beliefs[-1:]), self._target
        )
        ratios = posterior / np.where(prior > 0, prior, 1)
        chance = passes.totals[-1] if self._exact else from_log(passes.log_chances[-1])
        if isinstance(chance, Decimal):  # too small for a float
            return prior, to_fractions(ratios) * Fraction(chance)
        return prior, ratios * chance

    def _bayes_table(self, t: int) -> Worksheet:
        prior, likelihood = self._prior_and_likelihood(self._slices, t)
        if not prior.all():  # a state that was ruled out still has a likelihood
            _, otherwise = self._prior_and_likelihood(self._open_minded, t)
            likelihood = np.where(prior > 0, likelihood, otherwise)
        step = self._first + t
        given = self._seen.findings(self._slices.first, t)
        given += ["the steps before"] if step else []
        title = f"P({at_step(self._variable.name, step)} | {listing(given) or 'nothing'})"
        return Worksheet(title, self._variable.labels, prior, {"likelihood": likelihood})

    @cached_property
    def _open_minded(self) -> Slices:
        """The model in which the target takes any state at any step."""
        tables = [variable.numbers for variable in self._slices.variables]
        for v in self._target, self._slices.width + self._target:
            tables[v] = np.full(tables[v].shape, Fraction(1, tables[v].shape[-1]))
        return self._slices.with_tables(tables)

    def __len__(self) -> int:
        return len(self._tables)

    def __getitem__(self, step: int) -> Worksheet:
        return self._tables[step]

    def to_pandas(self) -> pd.DataFrame:
        """The posterior after each step, with a column for each state."""
        steps = pd.RangeIndex(self._first, self._first + len(self), name="step")
        states = pd.Index(self._variable.states, name=self._variable.name)
        return pd.DataFrame([table.columns["posterior"] for table in self._tables], steps, states)

    def tables_to_mark(self) -> Mapping[str, Worksheet | pd.DataFrame]:
        """What `compare` marks: the posteriors of all steps, or one step's table."""
        steps = {f"step {t}": table for t, table in enumerate(self._tables, self._first)}
        return {"filtered": self.to_pandas(), **steps}

    def _prediction(self, before: Belief, prior: Array) -> Table:
        """The prior as a sum over the states of the step before."""
        slices, step, rows = self._slices, before.steps, []
        for states, share in before._joint():
            certain = Belief(slices, states, np.array(Fraction(1)), steps=1, log_likelihood=0.0)
            names = [slices.variables[v].states[state] for v, state in states.items()]
            rows.append(
                [*names, *show_alike([share]), *show_alike(self._predicted(slices, certain))]
            )
        rows.append(["prediction", *[""] * len(before.variables), *show_alike(prior)])
        earlier = [at_step(name, step - 1) for name in before.variables]
        now = [f"× P({at_step(self._variable.name, step)}={s})" for s in self._variable.states]
        return Table([*earlier, "belief", *now], rows, len(earlier))

    def _steps(self, steps: Iterable[int]) -> Iterator[Block]:
        for t in steps:
            before, table = self._before[t], self._tables[t]
            if before and before.variables and before._weights.size <= MOST_ROWS:
                yield Heading(f"Step {self._first + t}: predict")
                yield self._prediction(before, table.prior)
            _, *working = table.blocks()
            yield Heading(f"Step {self._first + t}: update to {table.title}")
            yield from working

    def blocks(self) -> Iterable[Block]:
        return self._steps(range(len(self)))

    def preview(self) -> Iterable[Block]:
        blocks = self._steps(range(min(len(self), SHOWN_STEPS)))
        yield from (block.shortened() if isinstance(block, Table) else block for block in blocks)
        if len(self) > SHOWN_STEPS:
            yield Text(f"... and {len(self) - SHOWN_STEPS} more steps, which to_text() shows.")


class ViterbiTable(Report):
    """For each step and state, the probability of the best path there, with all seen so far."""

    def __init__(self, track: Track, scale_first: bool) -> None:
        _check_short(track.seen)
        variables = [track.slices.first.variables[v] for v in track.space.axes]
        self._name = ", ".join(variable.name for variable in variables)
        self._states = [", ".join(states) for states in product(*(v.states for v in variables))]
        self._findings = [track.seen.findings(track.slices.first, t) for t in range(track.rows)]
        path = track.best_path()
        self._path = np.ravel_multi_index(list(path.values()), track.space.shape).tolist()
        exact = _is_quick(track)
        chain = Track(track.slices, track.seen, track.space.axes, exact=exact).chain()
        arithmetic, senses = chain.arithmetic, chain.senses[chain.sense]
        best = [scaled(arithmetic, senses[:1])[0][0] if scale_first else senses[0]]
        self._came_from: list[Array] = []
        for move, sense in zip(chain.move[1:], senses[1:]):
            ways = arithmetic.times(best[-1][:, None], chain.moves[move])
            best.append(arithmetic.times(ways.max(axis=0), sense))
            self._came_from.append((first_best if exact else first_best_log)(ways, axis=0))
        self._best = best if exact else list(map(from_logs_in_full, best))

    @property
    def path(self) -> list[str]:
        """The most likely state at each step."""
        return [self._states[state] for state in self._path]

    def to_pandas(self) -> pd.DataFrame:
        """The table, with a row for each step and a column for each state."""
        steps = pd.RangeIndex(len(self._best), name="step")
        return pd.DataFrame(self._best, steps, pd.Index(self._states, name=self._name))

    def blocks(self) -> Iterable[Block]:
        rows = [
            [str(t), listing(self._findings[t]), *show_alike(x)] for t, x in enumerate(self._best)
        ]
        on_path = frozenset((t, 2 + state) for t, state in enumerate(self._path))
        yield Heading(f"Viterbi: the best path to each state of {self._name}")
        yield Table(["step", "seen", *self._states], rows, 2, on_path)
        if self._came_from:
            rows = [
                [str(t), *(self._states[s] if p else "" for s, p in zip(sources, self._best[t]))]
                for t, sources in enumerate(self._came_from, 1)
            ]
            on_path = frozenset((t, 1 + state) for t, state in enumerate(self._path[1:]))
            yield Heading("The state before, on each of those paths")
            yield Table(["step", *self._states], rows, 1 + len(self._states), on_path)
        last = show_total(self._best[-1][self._path[-1]])
        yield Text(f"The most likely path is {' → '.join(self.path)}, with {last}.")
