"""States as quantities: their numbers, and what a function of them comes to."""

import math
from collections.abc import Hashable, Iterable
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np

from bnkit.core.errors import BnkitError, quoted, warn
from bnkit.core.floats import NOISE
from bnkit.core.hypotheses import Hypotheses, coordinates
from bnkit.core.names import Bins, Labels
from bnkit.core.numbers import (
    Array,
    Number,
    is_number,
    over_common_denominator,
    parse,
    parse_weight,
    to_floats,
)
from bnkit.core.variable import ROW_TOLERANCE


def numbers_of(labels: Labels) -> list[Number]:
    """The number that each state stands for. For a bin, that is its centre."""
    if isinstance(labels, Bins) and not all(map(is_number, labels.texts)):
        if len(labels) > len(labels.cuts) + 1:
            raise BnkitError(
                f"the state {labels.texts[-1]} of {labels.owner} stands for no number. Give as "
                "evidence that it is one of the others."
            )
        return list(labels.centres or _midpoints(labels))
    try:
        return [x if isinstance(x, float) else parse(x) for x in labels.labels]
    except BnkitError as error:
        raise error.place(f"{labels.owner} is not numeric") from None


def _midpoints(bins: Bins) -> list[float]:
    """As for grouped data, an open-ended bin is as wide as the next, but does not cross zero."""
    cuts, fix = bins.cuts, "Give the variable 'centres', a typical value for each state."
    if len(cuts) < 2:
        raise BnkitError(f"both states of {bins.owner} are open-ended. {fix}")
    low, high = 2 * cuts[0] - cuts[1], 2 * cuts[-1] - cuts[-2]
    low = max(low, 0) if cuts[0] > 0 else low
    warn(f"took {bins.owner} to lie between {low:g} and {high:g}, evenly within each bin. {fix}")
    return [(start + stop) / 2 for start, stop in pairwise([low, *cuts, high])]


def rising(labels: Labels) -> list[int]:
    """The positions of the states, from the smallest to the largest."""
    if isinstance(labels, Bins):
        return list(range(len(labels)))
    return sorted(range(len(labels)), key=numbers_of(labels).__getitem__)


class _AlsoText:
    """A number that equals its own text, so that both `x > 3` and `x == "3"` mean what they say."""

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, str):
            return is_number(other) and float(parse(other)) == super().__float__()  # type: ignore[misc]
        return super().__eq__(other)

    def __ne__(self, other: Any) -> Any:
        return not self.__eq__(other)


class _Whole(_AlsoText, int):
    __hash__ = int.__hash__


class _Fractional(_AlsoText, float):
    __hash__ = float.__hash__


def arguments(labels: Labels) -> list[Any]:
    """The states as a user's function gets them. A network's are text, and may all be numbers."""
    if not all(isinstance(label, str) and is_number(label) for label in labels.labels):
        return list(labels.labels)
    values = map(parse, labels.labels)
    return [_Fractional(x) if x % 1 else _Whole(x) for x in values]


def whole_weights(weights: Array) -> Array:
    """Fractions as integers in the same proportions, which multiply and add much faster."""
    return over_common_denominator(weights)[0] if weights.dtype == object else weights


def gather(name: str, outcomes: Iterable[Hashable], weights: Array) -> tuple[Labels, Array]:
    """Each different outcome, in order if they have one, and its share of the `weights`."""
    seen: dict[Hashable, int] = {}
    try:
        codes = np.fromiter((seen.setdefault(x, len(seen)) for x in outcomes), np.intp)
    except TypeError as error:
        if "unhashable" not in str(error):
            raise
        raise BnkitError(f"an outcome is a number, text or a tuple ({error}).") from None
    meant = _as_meant(list(seen))
    different = list(dict.fromkeys(meant))
    with suppress(TypeError):
        different = sorted(different)
    position = {x: i for i, x in enumerate(different)}
    totals = np.zeros(len(different), weights.dtype)
    np.add.at(totals, np.array([position[x] for x in meant])[codes], weights)
    total = Fraction(totals.sum()) if weights.dtype == object else totals.sum()
    return Hypotheses(name, different), totals / total


def _as_meant(outcomes: list[Any]) -> list[Any]:
    """Sums that differ only by rounding, as 0.1 + 0.2 and 0.3 do, are one outcome."""
    floats = {x for outcome in outcomes for x in coordinates(outcome) if isinstance(x, float)}
    points = sorted(filter(math.isfinite, floats))
    rounding = 16 * math.ulp(max(map(abs, points), default=0))
    # What is left of a difference that should be 0 lies far below all the true outcomes.
    is_apart = 0 in floats and not any(rounding < abs(x) < 1e6 * rounding for x in points)
    same = {x: 0.0 if is_apart and abs(x) <= rounding else float(x) for x in points}
    for x, y in pairwise(points):
        if y - x <= min(rounding, 100 * NOISE * abs(y)):
            same[y] = same[x]

    def meant(x: Any) -> Any:
        if isinstance(x, tuple):
            return tuple(map(meant, x))
        if isinstance(x, float):
            return same.get(x, x)
        return int(x) if isinstance(x, _Whole) else x

    return list(map(meant, outcomes))


def alike(*arrays: Array) -> list[Array]:
    """The arrays all in Fractions, or else all in floats."""
    exact = all(array.dtype == object for array in arrays)
    return [array if exact else to_floats(array) for array in arrays]


def read_outcomes(given: Any) -> dict[Hashable, Number]:
    """One hypothesis's {outcome: probability}. Whole numbers are counts."""
    if hasattr(given, "pmf"):  # one of SciPy's distributions
        values = np.arange(int(given.ppf(NOISE)), int(given.ppf(1 - NOISE)) + 1)
        given = dict(zip(values.tolist(), given.pmf(values)))
    if not hasattr(given, "items"):
        raise BnkitError(f"they map each outcome to its probability, and {quoted(given)} does not.")
    row = {outcome: parse_weight(p) for outcome, p in given.items()}
    total = sum(row.values())
    if total > 1 + ROW_TOLERANCE and any(p % 1 for p in row.values()):
        raise BnkitError(f"they sum to {float(total):.6g}, not 1.")
    return {outcome: p / total for outcome, p in row.items()} if total > 1 else row


def check_complete(total: Number) -> None:
    """An endless list of outcomes, such as a Poisson's, may stop where little is left."""
    lacking = f"the outcomes that are listed have a probability of {float(total):.4g} in all"
    if total < 0.95:
        raise BnkitError(f"{lacking}. List the others too.")
    if total < 1 - 1e-4:
        warn(f"{lacking}, and were scaled up to 1.")
