"""Numbers in a column of text: with decimal points or commas, and with grouped thousands.

A column may hold a million different texts, so Arrow does the matching.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bnkit.core.numbers import Array
from bnkit.core.raw_values import GROUPING, MARKERS, STYLES, unit_removers

SAMPLE = 1_000  # different values of a column that are looked at for its decimal mark


def trimmed(texts: Sequence[str]) -> pa.Array:
    return pc.utf8_trim_whitespace(pa.array(texts, pa.large_string()))


def matching(cells: pa.Array, pattern: str) -> Array:
    return np.asarray(pc.match_substring_regex(cells, pattern))


def among(cells: pa.Array, texts: Collection[str]) -> Array:
    return np.asarray(pc.is_in(cells, pa.array(list(texts), cells.type)))


def are_markers(cells: pa.Array) -> Array:
    return among(pc.utf8_lower(cells), MARKERS)


def are_numbers(cells: pa.Array) -> Array:
    """Which cells are numbers in either style."""
    return matching(cells, "|".join(STYLES.values()))


def without_unit(cells: pa.Array, unit: str) -> pa.Array:
    for pattern, replacement in unit_removers(unit):
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def _needed_mark(cells: pa.Array) -> str | None:
    """The decimal mark that more cells need, if either."""
    points, commas = (matching(cells, style).sum() for style in STYLES.values())
    return None if points == commas else "." if points > commas else ","


@dataclass(frozen=True, eq=False)
class Dialect:
    """A text file's separator and its columns' values, which hint at what 1.250 or 1,250 means."""

    separator: str = ""
    values: Sequence[Array] = ()

    def __deepcopy__(self, memo: object) -> Dialect:
        return self  # pandas copies a frame's attrs at every step

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that the columns of numbers show beyond doubt."""
        samples = (trimmed(values[:SAMPLE].tolist()) for values in self.values if len(values))
        numeric = (c for c in samples if (are_numbers(c) | are_markers(c)).mean() >= 0.9)
        return set(filter(None, map(_needed_mark, numeric)))

    @property
    def mark(self) -> str:
        """The decimal mark for numbers that are added to the file."""
        if len(self.marks) == 1:
            return min(self.marks)
        return "," if self.separator == ";" else "."


def decimal_mark(cells: pa.Array, dialect: Dialect) -> str | None:
    """The column's own mark or else the file's, or None if its marks could part thousands."""
    semicolons, has_commas = dialect.separator == ";", matching(cells, ",").any()
    if not has_commas:  # the usual columns, without a full match
        if not dialect.separator or not matching(cells, r"\.").any():
            return "."
        if not semicolons and _needed_mark(cells[:SAMPLE]) == ".":
            return "."
    mark = _needed_mark(cells)
    if mark:
        return mark
    if not matching(cells, "[.,]")[are_numbers(cells)].any() or dialect.marks == {"."}:
        return "."
    if dialect.marks:  # without semicolons, a column of 1,2 may hold lists, and proves too little
        return "," if dialect.marks == {","} and (semicolons or has_commas) else None
    if has_commas:
        return "," if semicolons else None
    return None if semicolons else "."  # where commas are decimal marks, 55.000 is thousands


def plain(cells: pa.Array, dialect: Dialect) -> pa.Array:
    """Each number as Python would write it, and null for any other cell."""
    mark = decimal_mark(cells, dialect)
    valid = matching(cells, STYLES[mark or "."])
    if mark is None:
        valid = valid & ~matching(cells, "[.,]")
    cells = pc.replace_substring_regex(pc.if_else(valid, cells, None), GROUPING[mark or "."], "")
    return pc.replace_substring(pc.replace_substring(cells, ",", "."), "−", "-")


def read(cells: pa.Array, dialect: Dialect) -> Array:
    """The number in each cell, or NaN. The cells share one decimal mark."""
    return np.asarray(plain(cells, dialect).cast(pa.float64()).fill_null(math.nan))


def with_points(texts: list[str], dialect: Dialect, mixed: bool = False) -> list[str]:
    """The texts with 1,5 as 1.5 and 1.250,5 as 1250.5, if all are numbers or `mixed` is set."""
    joined = "".join(texts)
    if "," in joined or ("." in joined and dialect.separator == ";"):
        cells = trimmed(texts)
        numbers = plain(cells, dialect)
        if mixed or (np.asarray(numbers.is_valid()) | are_markers(cells)).all():
            return pc.coalesce(numbers, cells).to_pylist()
    return texts
