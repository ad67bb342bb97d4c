"""Matching what a user typed to a name: by its text, exactly first and then loosely."""

import math
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np

from bnkit.core import dates
from bnkit.core.errors import BnkitError, UnknownNameError, at, listing, nearest, quoted
from bnkit.core.raw_values import read_number

_NEEDLESS_DIGITS = re.compile(r"(?P<whole>-?\d+)\.0+|-?\d+\.\d*(0{8}|9{8})\d{0,2}")


def text_of(value: object) -> str:
    """The text by which a value is matched: 1.0 is "1", and a date at midnight has no time."""
    if type(value) is str:
        return value
    if isinstance(value, float | np.floating) and value.is_integer() and -1e16 < value < 1e16:
        return str(int(value))
    if isinstance(value, np.datetime64) and not np.isnat(value):
        value = value.astype("M8[us]").item()
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def fold(text: str) -> str:
    """What is left of a name without its letter case, outer spaces and needless digits.

    Those are the ".0" of a whole number, and the noise in 0.30000000000000004.
    """
    text = unicodedata.normalize("NFC", text).strip().casefold()
    number = _NEEDLESS_DIGITS.fullmatch(text)
    if not number:
        return text
    return number["whole"] or (f"{float(text):.14g}" if len(text) > 16 else text)


def spaced(finding: str) -> str:
    """ "Age = >50" for "Age=>50", which would read as 50 or more."""
    return re.sub(r"(?<![<>= ])=(?=[<>=≤≥])", " = ", finding)


def is_missing(value: object) -> bool:
    """None, NaN and pandas' own markers for no value."""
    if value is None or (isinstance(value, float | np.floating) and math.isnan(value)):
        return True
    pandas = sys.modules.get("pandas")
    return pandas is not None and (value is pandas.NA or value is pandas.NaT)


def as_list(names: Any) -> list[Any]:
    """One name or several, as a list."""
    if names is None:
        return []
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


def repeated(items: Iterable[Hashable]) -> list[Any]:
    return [item for item, count in Counter(items).items() if count > 1]


class Labels:
    """An ordered set of names: a variable's states, a model's variables, a table's hypotheses."""

    def __init__(
        self,
        owner: str,
        labels: Iterable[Any],
        kind: str = "state",
        aliases: Mapping[str, int] | None = None,
    ) -> None:
        self.owner, self.kind = owner, kind
        self.labels = tuple(labels)
        self.texts = tuple(map(text_of, self.labels))
        self.index = {text: i for i, text in enumerate(self.texts)}
        if len(self.index) < len(self.labels):
            raise BnkitError(f"{owner} has the {kind} {quoted(repeated(self.texts)[0])} twice.")
        self.index.update(aliases or {})

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def _folded(self) -> dict[str, set[int]]:
        folded: dict[str, set[int]] = {}
        for text, i in self.index.items():
            folded.setdefault(fold(text), set()).add(i)
        return folded

    def match(self, value: object) -> int | None:
        """The position of the one label that `value` names, or None."""
        text = value if isinstance(value, str) else text_of(value)
        if text in self.index:
            return self.index[text]
        if text.strip() in self.index:
            return self.index[text.strip()]
        loose = self._folded.get(fold(text), ())
        return next(iter(loose)) if len(loose) == 1 else None

    def find(self, value: object) -> int:
        """The position of the label that `value` names, or an error that lists the labels."""
        if type(value) is str and value in self.index:
            return self.index[value]
        found = self.match(value)
        if found is not None:
            return found
        text = text_of(value)
        if rivals := self._folded.get(fold(text)):
            options = " or ".join(quoted(self.texts[i]) for i in sorted(rivals))
            raise UnknownNameError(f"{quoted(text)} could be {options} of {self.owner}.")
        raise UnknownNameError(
            f"{self.owner} has no {self.kind} {quoted(text)}.{nearest(text, self.texts)} "
            f"Choose from: {listing(self.texts)}."
        )

    def arrange(self, pairs: Iterable[tuple[Any, Any]], what: str) -> list[Any]:
        """The values of (label, value) pairs in label order. Each label must come once."""
        found: dict[int, Any] = {}
        for label, value in pairs:
            i = self.find(label)
            if i in found:
                raise BnkitError(f"the {self.kind} {quoted(self.texts[i])} is given twice.")
            found[i] = value
        if missing := [quoted(text) for i, text in enumerate(self.texts) if i not in found]:
            raise BnkitError(f"no {what} is given for {listing(missing)} of {self.owner}.")
        return [found[i] for i in range(len(self))]


class Bins(Labels):
    """The states of a binned variable. A raw number names the state whose range holds it."""

    def __init__(
        self,
        owner: str,
        labels: Iterable[str],
        cuts: tuple[float, ...],
        centres: tuple[float, ...] = (),
        unit: str = "",
    ) -> None:
        kind = f"state or number of {unit}" if unit else "state or number"
        if unit in dates.UNITS:
            kind = "state or time" if unit == dates.TIME else "state or date"
        super().__init__(owner, labels, kind)
        self.cuts, self.centres, self.unit = cuts, centres, unit

    def match(self, value: object) -> int | None:
        text = text_of(value)
        if "," in text and text in self.index:
            return self.index[text]
        with at(self.owner):
            number = read_number(text, self.unit)
        if number is None:
            return super().match(value)
        return int(np.searchsorted(self.cuts, number, "right"))


class WholeNumbers(Labels):
    """The states of a count. A whole number that is none of them names the nearest."""

    def match(self, value: object) -> int | None:
        found, digits = super().match(value), fold(text_of(value))
        if found is not None or not digits.isdecimal():
            return found
        counts = {i: float(text) for i, text in enumerate(self.texts) if text.isdecimal()}
        number = min(float(digits), max(counts.values(), default=0))
        return min(counts, key=lambda i: abs(counts[i] - number), default=None)
