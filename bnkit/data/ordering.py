"""The order in which a person would list a column's labels."""

import math
import re
from collections.abc import Collection

import numpy as np

from bnkit.core import dates
from bnkit.data import units

SORTED_NATURALLY = 10_000  # more labels than this are names, which nobody reads in order

_DIGITS = re.compile(r"([0-9]{1,18})")
_BELOW = r"<=?|≤|under|below|less than|fewer than|up to|at most"
_ABOVE = r">=?|≥|over|above|more than|at least"
_RANGE = re.compile(
    rf"(?:(?P<below>{_BELOW}|[(\[]-inf,)|(?P<above>{_ABOVE}|\())?[\s\[]*[$€£¥]?"
    r"(?P<number>[-−]?\d+(?:,\d{3})*(?:\.\d+)?)(?P<size>[km]\b)?"
    r"(?P<at_most>.*\b(?:or|and) (?:less|under|below|fewer|younger))?.*"
)
_SIZES = {None: 1, "k": 1e3, "m": 1e6}


def in_order(texts: Collection[str]) -> list[str]:
    """Months, weekdays, dates, numbers and ranges in their own order, and then other labels.

    Those go by the alphabet, with "s2" before "s10".
    """
    is_short = len(texts) <= SORTED_NATURALLY
    ordered = sorted(sorted(texts), key=_natural_key) if is_short else sorted(texts)
    places = list(map(_number, ordered))
    if is_short and math.inf in places:
        places = _in_calendar(ordered) or _on_scale(ordered, places)
    return [ordered[i] for i in np.argsort(places, kind="stable").tolist()]


def _natural_key(text: str) -> list[int | str]:
    return [int(part) if i % 2 else part for i, part in enumerate(_DIGITS.split(text.casefold()))]


def _number(text: str) -> float:
    try:
        return float(text) if text[-1].isdigit() else math.inf
    except ValueError:
        return math.inf


def _in_calendar(texts: list[str]) -> list[float]:
    """Each label's place in the year, in the week or in time, if nearly all have one."""
    words = [text.lower().removesuffix(".") for text in texts]
    orders = [
        [names.get(word, math.inf) for word in words] for names in (dates.MONTHS, dates.WEEKDAYS)
    ]
    if all(_DIGITS.search(text) for text in texts):
        for unit in dates.TIME, dates.DATE, dates.DAY_FIRST, dates.MONTH_FIRST:
            orders.append(units.read_dates(texts, unit).tolist())
    needed = len(texts) - 1 if len(texts) > 3 else len(texts)  # one may be "unknown"
    best = max(orders, key=lambda places: np.isfinite(places).sum())
    return best if np.isfinite(best).sum() >= needed else []


def _on_scale(texts: list[str], numbers: list[float]) -> list[float]:
    """Numbers by size, and ranges such as "<30", "30-50" and "50+" by where they start."""
    places = list(numbers)
    ranges = [_RANGE.fullmatch(text.lower()) for text in texts]
    # In 5m and 10m it could be metres or millions, which sort alike; 5m and 500k are millions.
    scaled = any(found and found["size"] == "k" for found in ranges)
    for i, found in enumerate(ranges):
        if found and places[i] == math.inf:
            start = float(found["number"].replace(",", "").replace("−", "-"))
            start *= _SIZES[found["size"]] if scaled else 1
            if found["below"] or found["at_most"]:
                start = math.nextafter(start, -math.inf)
            places[i] = math.nextafter(start, math.inf) if found["above"] else start
    return places
