"""A range of numbers, such as ">30" or "18 to 65", held against the bins of a variable."""

import math
import re
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise

import numpy as np

from bnkit.core.errors import BnkitError, listing, quoted
from bnkit.core.names import Bins, text_of
from bnkit.core.numbers import Array, to_fraction
from bnkit.core.raw_values import read_number

_OPEN = {"low": -math.inf, "high": math.inf}
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?:>=?|≥|over|above|after|since|at least) ?(?P<low>.+)",
        r"(?P<low>.+?) ?(?:\+|or more)",
        r"(?:<=?|≤|under|below|before|until|at most|up to) ?(?P<high>.+)",
        r"(?P<high>.+?) or less",
        r"[\[(](?P<low>[^,;]+)[,;](?P<high>[^,;]+)[\])]",
        r"(?:from |between )?(?P<low>.+?) ?(?:to|and|\.{2,3}|–|(?<![eE])-) ?(?P<high>.+)",
    )
]


def read_range(text: str, unit: str = "") -> tuple[float, float] | None:
    """The two ends, if `text` is a range."""
    for form in _FORMS if len(text) < 200 else ():
        found = form.fullmatch(text.strip())
        if found:
            ends = found.groupdict()
            low, high = (
                read_number(ends[side].strip(), unit) if side in ends else default
                for side, default in _OPEN.items()
            )
            if low is not None and high is not None:
                return low, high
    return None


def range_name(low: float, high: float, show: Callable[[float], str] = text_of) -> str:
    """The name of a state of a binned variable: "<0", "0 to 30" or ">=30"."""
    if low == high:
        return show(low)
    if low == -math.inf:
        return f"<{show(high)}"
    return f">={show(low)}" if high == math.inf else f"{show(low)} to {show(high)}"


def shares_within(bins: Bins, value: object, as_finding: bool = False) -> Array | None:
    """How much of each bin lies in the range `value`. None if it is a state, a number or no range.

    Values are taken to be spread evenly within a bin, which an open-ended one cannot be. But
    `as_finding`, a range inside one bin names that bin, as a number does.
    """
    text = text_of(value)
    ends = (
        None if text in bins.index or bins.match(text) is not None else read_range(text, bins.unit)
    )
    if ends is None:
        return None
    low, high = ends
    if low >= high:
        raise BnkitError(f"the range {quoted(text)} of {bins.owner} must run from low to high.")
    shares = []
    for state, (start, stop) in zip(bins.texts, pairwise([-math.inf, *bins.cuts, math.inf])):
        inside = max(low, start), min(high, stop)
        if inside[0] >= inside[1]:
            shares.append(Fraction(0))
        elif inside == (start, stop) or (as_finding and inside == ends):
            shares.append(Fraction(1))
        elif math.isfinite(stop - start):
            shares.append(_width(*inside) / _width(start, stop))
        else:
            raise BnkitError(
                f"{quoted(text)} takes an unknown part of the state {quoted(state)} of "
                f"{bins.owner}. End the range on a cut: {listing(map(text_of, bins.cuts))}."
            )
    blank = [Fraction(0)] * (len(bins) - len(shares))  # a state for blanks lies outside the cuts
    return np.array(shares + blank, object)


def _width(low: float, high: float) -> Fraction:
    return to_fraction(float(high)) - to_fraction(float(low))
