"""One column as its distinct values and a code for each row, so that no work is cell by cell."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bnkit.core import dates
from bnkit.core.codes import BLANK, code_type
from bnkit.core.errors import BnkitError, quoted
from bnkit.core.names import fold, text_of
from bnkit.core.numbers import Array
from bnkit.core.raw_values import BLANKS
from bnkit.data import numerals, units
from bnkit.data.ordering import in_order

_NO_FILE = numerals.Dialect()


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `values[codes[i]]`, or nothing where the code is BLANK.

    Some values may be in no row. `declared` says that they are the states, exactly and in order,
    and `categorical` that they are a Categorical's. `moments` are those of pandas' dates.
    `dialect` is that of the file, and `weights` those of the rows.
    """

    name: str
    values: Array
    codes: Array
    declared: bool = False
    dialect: numerals.Dialect = _NO_FILE
    weights: Array | None = None
    categorical: bool = False
    moments: Array | None = None
    _numbers: dict[str, Array] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def from_series(cls, name: str, series: pd.Series) -> Column:
        cells = series.array
        if isinstance(cells, pd.Categorical):
            return cls(
                name, _as_array(cells.categories), cells.codes, cells.ordered, categorical=True
            )
        try:
            # A bare array of objects is spared a slow pass that looks for missing values.
            codes, values = pd.factorize(np.asarray(cells) if series.dtype == object else series)
        except TypeError as error:
            raise BnkitError(f"column {quoted(name)}: a cell is not one value ({error}).") from None
        codes = codes.astype(code_type(len(values)))
        if values.dtype.kind != "M":
            return cls(name, _as_array(values), codes)
        moments = np.asarray(values.values, "M8[us]").astype(float) / 1e6
        return cls(name, _as_array(values), codes, moments=moments)

    @classmethod
    def from_arrow(cls, cells: pa.DictionaryArray) -> Column:
        """A column, yet to be named, from dictionary-encoded text."""
        values = np.array(cells.dictionary.to_pylist(), object)
        return cls("", values, cells.indices.to_numpy().astype(code_type(len(values))))

    @cached_property
    def texts(self) -> list[str]:
        return list(map(text_of, self.values))

    @cached_property
    def cells(self) -> pa.Array:
        """The texts without their outer spaces."""
        return numerals.trimmed(self.texts)

    @cached_property
    def counts(self) -> Array:
        """How many cases hold each value."""
        return self._tally(self.weights)

    @cached_property
    def sightings(self) -> Array:
        """How often each value was seen. Only whole weights say that a row was seen again."""
        if self.weights is None or not (self.weights % 1).any():
            return self.counts
        return self._tally(self.weights > 0)

    def _tally(self, weights: Array | None) -> Array:
        return np.bincount(np.add(self.codes, 1, dtype=np.intp), weights, len(self.values) + 1)[1:]

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind in "iuf"

    @property
    def numbers(self) -> Array:
        """Each value as a plain number, or NaN."""
        return self.numbers_in("")

    def numbers_in(self, unit: str) -> Array:
        """Each value as a number of `unit`, or NaN."""
        if unit not in self._numbers:
            self._numbers[unit] = self._read_numbers(unit)
        return self._numbers[unit]

    def _read_numbers(self, unit: str) -> Array:
        if unit in dates.UNITS:
            known = self.moments is not None and unit != dates.TIME
            return np.asarray(self.moments) if known else units.read_dates(self.texts, unit)
        if self.is_numeric:  # through text, a single-precision 0.1 is still 0.1
            return (self.values.astype(str) if self.values.dtype == "f4" else self.values).astype(
                float
            )
        return numerals.read(numerals.without_unit(self.cells, unit), self._dialect_of(unit))

    def _dialect_of(self, unit: str) -> numerals.Dialect:
        # Euros after the number are as sure a sign of a decimal comma as semicolons are.
        european = unit == "€" and numerals.matching(self.cells, "€$").any()
        return replace(self.dialect, separator=";") if european else self.dialect

    def look_numeric(self, unit: str) -> Array:
        """Which values are numbers of `unit`, with one decimal mark or the other."""
        return numerals.are_numbers(numerals.without_unit(self.cells, unit))

    def plain_texts(self, unit: str = "") -> Array:
        """Each row's text, with a number of `unit` as Python writes it, if it is unambiguous."""
        bare = numerals.without_unit(self.cells, unit)
        plain = numerals.plain(bare, self._dialect_of(unit))
        is_ambiguous = numerals.are_numbers(bare) & np.asarray(plain.is_null())
        if is_ambiguous.any():
            text = self.texts[is_ambiguous.argmax()]
            raise BnkitError(f"{quoted(text)} is ambiguous: write no mark between thousands.")
        return np.array([*pc.coalesce(plain, self.cells).to_pylist(), ""], object)[self.codes]

    def row_numbers(self, unit: str = "") -> Array:
        """Each row's number, or NaN."""
        return np.append(self.numbers_in(unit), np.nan)[self.codes]

    def without(self, missing: Sequence[str]) -> Column:
        """The column with a blank in place of each of these codes."""
        if not missing:
            return self
        codes = set(map(fold, missing))
        kept = np.array([fold(text) not in codes for text in self.texts], bool)
        moved = self.recode(np.where(kept, np.cumsum(kept) - 1, BLANK), len(kept))
        moments = None if self.moments is None else self.moments[kept]
        return replace(self, values=self.values[kept], codes=moved, moments=moments)

    def take(self, rows: Array | Sequence[int] | slice) -> Column:
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, codes=self.codes[rows], weights=weights)

    def first_row(self, values: Array | Sequence[int]) -> int:
        """The first row that holds one of the values at these positions."""
        return int(np.isin(self.codes, values).argmax())

    def recode(self, states: Sequence[int] | Array, size: int) -> Array:
        """Each row's state, given the state of each value."""
        table = np.full(len(states) + 1, BLANK, code_type(size))
        table[:-1] = states
        return table.take(self.codes)

    def tidy(self) -> Column:
        """The column as states: each in use, spelt one way, and sorted."""
        spellings = self._spellings()
        if self.declared:
            states = list(dict.fromkeys(filter(None, spellings)))
        else:
            states = in_order(set(filter(None, spellings)))
        position = {state: i for i, state in enumerate(states)}
        codes = self.recode([position.get(text, BLANK) for text in spellings], len(states))
        return Column(
            self.name, np.array(states, object), codes, self.declared, weights=self.weights
        )

    def count_states(self) -> tuple[int, int]:
        """How many values differ by more than their case, and how many rows hold one."""
        filled = self.counts > 0
        if self.is_numeric or self.declared:
            return int(filled.sum()), int(self.sightings.sum())
        filled &= ~numerals.among(self.cells, BLANKS)
        different = pc.utf8_lower(self.cells.filter(filled)).unique()
        return len(different), int(self.sightings[filled].sum())

    def _spellings(self) -> list[str]:
        """For each value its commonest spelling, or "" if it is missing or in no row."""
        counts = self.counts.tolist()
        texts = [text.strip() if n else "" for text, n in zip(self.texts, counts)]
        if self.declared:
            return texts
        texts = ["" if text in BLANKS else text for text in texts]
        if self.dialect.separator in (";", "\t"):
            texts = numerals.with_points(texts, self.dialect)
        keys = list(map(fold, texts))
        if len(set(keys)) == len(set(texts)):
            return texts
        totals = dict.fromkeys(texts, 0)
        for text, n in zip(texts, counts):
            totals[text] += n
        commonest = {fold(text): text for text in sorted(totals, key=lambda t: (totals[t], t))}
        return [commonest[key] for key in keys]

    def to_categorical(self) -> pd.Categorical:
        return categorical(self.codes, self.texts)


def categorical(codes: Array, states: Sequence[str]) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, pd.Index(states, dtype=str), validate=False)


def _as_array(values: Array | pd.Index) -> Array:
    """Numbers as they are, and all else as Python objects."""
    return np.asarray(values) if values.dtype.kind in "iuf" else np.asarray(values, object)
