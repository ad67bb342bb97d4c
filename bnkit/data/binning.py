"""Cutting a range of numbers into states."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from bnkit.core import dates
from bnkit.core.names import text_of
from bnkit.core.numbers import Array
from bnkit.core.ranges import range_name
from bnkit.core.raw_values import BLANK_STATE, COUNT
from bnkit.core.variable import Variable


def quantile_cuts(numbers: Array, counts: Array, bins: int, unit: str = "") -> tuple[float, ...]:
    """Cuts that share the rows out evenly. Ties stay together, so there may be fewer bins."""
    values, which = np.unique(numbers, return_inverse=True)
    if len(values) < 2:
        return ()
    below = np.cumsum(np.bincount(which, counts))
    last = np.searchsorted(below, below[-1] * np.arange(1, bins) / bins)
    gaps = np.unique(np.minimum(last, len(values) - 2))
    return tuple(cut_between(float(values[i]), float(values[i + 1]), unit) for i in gaps)


def cut_between(low: float, high: float, unit: str = "") -> float:
    """A round value with low < cut <= high, which splits the rows as `high` would."""
    rounded = _round_moments(high) if unit in dates.UNITS else _round_numbers(low, high)
    return next((cut for cut in rounded if low < cut <= high), high)


def _round_numbers(low: float, high: float) -> Iterator[float]:
    for digits in range(1, 17):
        yield float(f"{(low + high) / 2:.{digits}g}")
        yield float(f"{high:.{digits}g}")


def _round_moments(seconds: float) -> Iterator[float]:
    """The start of the year, the month, the day, the hour, the minute and the second."""
    for span in "YMDhms":
        start = np.datetime64(math.floor(seconds), "s").astype(f"M8[{span}]")
        yield float(start.astype("M8[s]").astype(int))


def bin_names(cuts: Sequence[float], unit: str = "") -> tuple[str, ...]:
    show: Callable[[float], str] = text_of
    if unit in dates.UNITS:
        show = partial(dates.show_seconds, unit=unit)
    return tuple(
        range_name(low, high, show) for low, high in pairwise([-math.inf, *cuts, math.inf])
    )


def centred(variable: Variable, numbers: Array, weights: Array | None = None) -> Variable:
    """A binned variable that knows the mean of `numbers` in each of its ranges."""
    cuts, known = np.array(variable.cuts), np.isfinite(numbers)
    weights = (np.ones(len(numbers)) if weights is None else weights)[known]
    bins = np.searchsorted(cuts, numbers[known], "right")
    totals = np.bincount(bins, weights, len(cuts) + 1)
    lows, highs = np.append(cuts[0], cuts), np.append(cuts, cuts[-1])
    shares = weights / np.where(totals > 0, totals, 1)[bins]
    means = np.bincount(bins, shares * numbers[known], len(totals))
    means = np.where(totals > 0, means, lows / 2 + highs / 2)
    # Six digits beyond those that the ranges share.
    size, spread = abs(means).max(), np.ptp(means)
    digits = 6 + int(math.log10(max(size / spread, 1))) if spread else 15
    return replace(variable, centres=tuple(float(f"{mean:.{digits}g}") for mean in means))


def rebinned(variable: Variable, cuts: Sequence[float]) -> Variable:
    """A variable of numbers with other cuts, and a table yet to be learnt."""
    unit = "" if variable.unit == COUNT else variable.unit
    blank = () if variable.blank is None else (BLANK_STATE,)
    states = bin_names(cuts, unit) + blank
    return Variable.uniform(variable.name, states, tuple(cuts), unit=unit, missing=variable.missing)
