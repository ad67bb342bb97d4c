"""Numbers in a column of text: with decimal points or commas, and with grouped thousands.

A column may hold a million different texts, so Arrow does the matching.
"""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bnkit.core.numbers import Array

# What stands for a missing value among numbers. Among labels, most of these could be a state.
MARKERS = ["", "?", "na", "n/a", "#n/a", "n.a.", "nan", "null", "none", "-", "–", "."]
SORTED_NATURALLY = 10_000  # more labels than this are names, which nobody reads in order

_SPACERS = " '’\xa0\u202f"


def _style(point: str, group: str) -> str:
    whole = f"[1-9][0-9]{{0,2}}(?:[{group}{_SPACERS}][0-9]{{3}})+|[0-9]+"
    return f"^[-+−]?(?:(?:{whole})(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:[eE][-+]?[0-9]+)?$"


_STYLES = {".": _style(".", ","), ",": _style(",", ".")}
_GROUPING = {".": f"[,{_SPACERS}]", ",": f"[.{_SPACERS}]"}
_DIGITS = re.compile(r"([0-9]{1,18})")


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
    return matching(cells, "|".join(_STYLES.values()))


def _decimal_mark(cells: pa.Array, separator: str) -> str | None:
    """The mark that more cells need, or None if the marks in them could as well part thousands."""
    has_commas = matching(cells, ",").any()
    if not has_commas and separator != ";":
        return "."
    points, commas = (matching(cells, style) for style in _STYLES.values())
    if points.sum() != commas.sum():
        return "." if points.sum() > commas.sum() else ","
    if has_commas:
        return "," if separator == ";" else None
    dotted = matching(cells, r"\.")[points]
    return None if dotted.any() and not dotted.all() else "."  # which is larger, 987 or 1.234?


def _plain(cells: pa.Array, mark: str | None) -> pa.Array:
    """Each number as Python would write it, and null for any other cell."""
    valid = matching(cells, _STYLES[mark or "."])
    if mark is None:
        valid = valid & ~matching(cells, "[.,]")
    cells = pc.replace_substring_regex(pc.if_else(valid, cells, None), _GROUPING[mark or "."], "")
    return pc.replace_substring(pc.replace_substring(cells, ",", "."), "−", "-")


def read(cells: pa.Array, separator: str = "") -> Array:
    """The number in each cell, or NaN. The cells share one decimal mark."""
    plain = _plain(cells, _decimal_mark(cells, separator))
    return np.asarray(plain.cast(pa.float64()).fill_null(math.nan))


def with_points(texts: list[str], separator: str) -> list[str]:
    """The texts with decimal points, if they are all numbers and have decimal commas."""
    if (
        any("," in text for text in texts)
        and _decimal_mark(cells := trimmed(texts), separator) == ","
    ):
        plain = _plain(cells, ",")
        if (np.asarray(plain.is_valid()) | are_markers(cells)).all():
            return pc.coalesce(plain, cells).to_pylist()
    return texts


def in_order(texts: Collection[str]) -> list[str]:
    """Numbers by size, and then labels by alphabet, with "s2" before "s10"."""
    natural = len(texts) <= SORTED_NATURALLY
    ordered = sorted(sorted(texts), key=_natural_key) if natural else sorted(texts)
    sizes = np.array([_size(text) for text in ordered])
    return [ordered[i] for i in np.argsort(sizes, kind="stable").tolist()]


def _size(text: str) -> float:
    try:
        return float(text) if text[-1].isdigit() else math.inf
    except ValueError:
        return math.inf


def _natural_key(text: str) -> list[int | str]:
    return [int(part) if i % 2 else part for i, part in enumerate(_DIGITS.split(text.casefold()))]
