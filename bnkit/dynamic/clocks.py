"""What a column or an index of times says of the rows: each is the next step, or some are missing.

Only step numbers can say how many are missing. Other times do not tell how long a step is, so they
must be evenly spaced.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from bnkit.core import dates, limits
from bnkit.core.errors import BnkitError, at, quoted
from bnkit.core.model import Model
from bnkit.core.names import fold
from bnkit.core.numbers import Array
from bnkit.data import Cases
from bnkit.data.column import Column
from bnkit.data.discovery import unit_in

_STEP = re.compile(r"^(time[ _]?)?step$")
_TIME = re.compile(r"(^|[^a-z])date($|[^a-z])|^((date)?time(stamp)?|t|hour|day|week|month|year)$")
# After how many of its units a numbered time may start again.
_CYCLES = {
    "time": (24,),
    "hour": (12, 24),
    "day": (7, 28, 29, 30, 31, 365, 366),
    "week": (52, 53),
    "month": (12,),
}
LEEWAY = 0.25  # of the usual interval, as months differ in length and clocks are put forward
_BY = "If the rows are several sequences, name the column that tells them apart with by=."


class Clock(NamedTuple):
    """Each row's time or NaN, from the `column` of this name, or for None from the index."""

    column: str | None
    times: Array
    cycles: tuple[int, ...] = ()
    numbers_steps: bool = False


def clocks_of(model: Model, cases: Cases) -> Iterator[Clock]:
    """Those that the table has. The column of a variable is none."""

    def names_time(name: str) -> bool:
        is_time = _STEP.search(fold(name)) or _TIME.search(fold(name))
        return bool(is_time) and model.labels.match(name) is None

    index = cases.index.get_level_values(-1)
    if isinstance(index, pd.DatetimeIndex) and index.freq:  # business days are even too
        yield Clock(None, np.arange(len(index)) * index.freq.n)
    elif isinstance(index, pd.DatetimeIndex | pd.PeriodIndex | pd.TimedeltaIndex):
        yield Clock(None, np.where(index.isna(), np.nan, index.asi8))
    elif names_time(str(index.name)):
        yield _clock_in(Column.from_series(index.name, index.to_series()))._replace(column=None)
    for j, name in enumerate(cases.columns):
        if names_time(name):
            yield _clock_in(cases.column(j))


def _clock_in(column: Column) -> Clock:
    name, unit, times = fold(column.name), "", np.full(len(column.codes), np.nan)
    with suppress(BnkitError):  # dates that could be read in two ways show nothing
        unit = unit_in(column)
        times = column.row_numbers(unit)
    if unit in dates.UNITS:
        return Clock(column.name, times, (24 * 3600,) if unit == dates.TIME else ())
    numbers_steps = _STEP.search(name) and (np.isfinite(times) & (times == times.round())).all()
    return Clock(column.name, times, _CYCLES.get(name, ()), bool(numbers_steps))


def missing_steps(clocks: list[Clock], cases: Cases, rows: Array, starts: Array) -> Array:
    """For each step that has no row, the position among `rows` that it comes before.

    Step numbers settle it. Otherwise, rows are refused if a clock shows that one is not the step
    after the last, unless another clock has them evenly spaced.
    """
    faults = []
    for clock in sorted(clocks, key=lambda clock: not clock.numbers_steps):
        later, intervals = _intervals(clock.times[rows], starts)
        if not intervals.any() and not clock.numbers_steps:
            continue  # such as a date of birth
        is_next = intervals > 0 if clock.numbers_steps else _are_even(intervals, clock.cycles)
        if is_next.all():
            return _skipped(clock, later, intervals)
        # Rows out of order are uneven too, so their order is blamed first.
        is_back = ~is_next & (intervals < 0)
        first = (is_back if is_back.any() else ~is_next).argmax()
        fault = BnkitError(_cause(clock, intervals[first])).place(cases.place(rows[later[first]]))
        if clock.numbers_steps or (clock.column is None and is_back.any()):
            raise fault
        faults.append(fault)
    if faults:
        raise faults[0]
    return np.zeros(0, int)


def _intervals(times: Array, starts: Array) -> tuple[Array, Array]:
    """The rows with a time that is not their sequence's first, and the time that each row took."""
    known = np.flatnonzero(np.isfinite(times))
    intervals = np.diff(times[known]) / np.diff(known)
    firsts = np.searchsorted(known, starts)
    across = firsts[(firsts > 0) & (firsts < len(known))] - 1  # from one sequence to the next
    return np.delete(known[1:], across), np.delete(intervals, across)


def _are_even(intervals: Array, cycles: tuple[int, ...]) -> Array:
    """Which intervals are the usual one, if need be past the end of one of the `cycles`."""
    if intervals.max() <= 0:
        return intervals > 0
    usual = np.quantile(intervals[intervals > 0], 0.5, method="lower")
    even = abs(intervals - usual) < LEEWAY * usual
    back = np.flatnonzero(intervals < 0)
    for cycle in cycles:
        even[back] |= abs(intervals[back] + cycle - usual) < LEEWAY * usual
    return even


def _skipped(clock: Clock, later: Array, intervals: Array) -> Array:
    if not clock.numbers_steps:
        return np.zeros(0, int)
    with at(_where(clock)):
        limits.check_memory(64 * int(intervals.sum() - len(later)), "the steps that it skips")
    skips = intervals > 1
    return later[skips].repeat(intervals[skips].astype(int) - 1)


def _where(clock: Clock) -> str:
    return "the index" if clock.column is None else f"the column {quoted(clock.column)}"


def _cause(clock: Clock, interval: float) -> str:
    if interval < 0:
        return f"this step is earlier than the one before it. Sort the rows, oldest first. {_BY}"
    numbering = "Number the rows in a column 'step', skipping any steps at which nothing was seen."
    if interval == 0:
        return f"{_where(clock)} has the same time here as in the step before. {numbering} {_BY}"
    return (
        f"{_where(clock)} is unevenly spaced here, and does not say how long a step is. {numbering}"
    )
