"""One column as its distinct values and a code for each row, so that no work is cell by cell."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bnkit.core.cases import BLANK, code_type
from bnkit.core.errors import BnkitError, quoted
from bnkit.core.names import fold, text_of
from bnkit.core.numbers import Array
from bnkit.data import numerals

MISSING = frozenset({"", "?", "NA"})


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `values[codes[i]]`, or nothing where the code is BLANK.

    Some values may be in no row. `declared` says that they are the states, exactly and in order.
    `separator` is that of the file, which hints at what a comma in a number means.
    """

    name: str
    values: Array
    codes: Array
    declared: bool = False
    separator: str = ""

    @classmethod
    def from_series(cls, name: str, series: pd.Series) -> Column:
        if isinstance(cells := series.array, pd.Categorical):
            return cls(name, _as_array(cells.categories), cells.codes, cells.ordered)
        try:
            codes, values = cells.factorize()
        except TypeError as error:
            raise BnkitError(f"column {quoted(name)}: a cell is not one value ({error}).") from None
        return cls(name, _as_array(values), codes.astype(code_type(len(values))))

    @cached_property
    def texts(self) -> list[str]:
        return [text_of(value) for value in self.values]

    @cached_property
    def counts(self) -> Array:
        """How many rows hold each value."""
        return np.bincount(np.add(self.codes, 1, dtype=np.intp), minlength=len(self.values) + 1)[1:]

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind in "iuf"

    @cached_property
    def numbers(self) -> Array:
        """Each value as a number, or NaN."""
        if not self.is_numeric:
            return numerals.read(self.texts, self.separator)
        # Through text, a single-precision 0.1 is still 0.1.
        return (self.values.astype(str) if self.values.dtype == "f4" else self.values).astype(float)

    def take(self, rows: Any) -> Column:
        return replace(self, codes=self.codes[rows])

    def first_row(self, values: Any) -> int:
        """The first row that holds one of the values at these positions."""
        return int(np.isin(self.codes, values).argmax())

    def recode(self, states: Sequence[int] | Array, size: int) -> Array:
        """Each row's state, given the state of each value."""
        return np.append(states, BLANK).astype(code_type(size)).take(self.codes)

    def tidy(self) -> Column:
        """The column as states: each in use, spelt one way, and sorted."""
        spellings = self._spellings
        if self.declared:
            states = list(dict.fromkeys(filter(None, spellings)))
        else:
            states = numerals.in_order(set(filter(None, spellings)))
        position = {state: i for i, state in enumerate(states)}
        codes = self.recode([position.get(text, BLANK) for text in spellings], len(states))
        return Column(self.name, np.array(states, object), codes, self.declared)

    def count_states(self) -> tuple[int, int]:
        """How many states `tidy` would give, and how many rows hold one."""
        if self.is_numeric:  # a million ids need not be spelt out
            return int(np.count_nonzero(self.counts)), int(self.counts.sum())
        filled = np.array(list(map(bool, self._spellings)), bool)
        return len(set(self._spellings) - {""}), int(self.counts[filled].sum())

    @cached_property
    def _spellings(self) -> list[str]:
        """For each value its commonest spelling, or "" if it is missing or in no row."""
        counts = self.counts.tolist()
        texts = [text.strip() if n else "" for text, n in zip(self.texts, counts)]
        if self.declared:
            return texts
        texts = ["" if text in MISSING else text for text in texts]
        if self.separator in (";", "\t"):
            texts = numerals.with_points(texts, self.separator)
        totals: Counter[str] = Counter()
        for text, n in zip(texts, counts):
            totals[text] += n
        keys = {text: fold(text) for text in totals}
        commonest = {keys[text]: text for text in sorted(totals, key=lambda t: (totals[t], t))}
        return [commonest[keys[text]] for text in texts]

    def to_categorical(self) -> pd.Categorical:
        return categorical(self.codes, self.texts)


def categorical(codes: Array, states: Sequence[str]) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, pd.Index(states, dtype=str), validate=False)


def _as_array(values: Any) -> Array:
    """Numbers as they are, and all else as Python objects."""
    return np.asarray(values) if values.dtype.kind in "iuf" else np.asarray(values, object)
