"""From a file's columns of text to cases, refusing the rows that are none."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from bnkit.core.errors import BnkitError, quoted
from bnkit.core.numbers import Array
from bnkit.core.polarity import NEGATION
from bnkit.core.raw_values import BLANKS, STYLES, is_marker
from bnkit.core.totals import is_total
from bnkit.data import numerals
from bnkit.data.cases import Cases, Origin
from bnkit.data.column import Column

_DASHES = ("-", "–", "—", "[-]", "(-)")  # among units, these say that a column has none
_COINCIDENCE = 1e-3  # a first row that is less likely than this is no case
_LOOKED_AT = 100  # different values of a column, to tell a header from a case
_NEGATION = re.compile(rf"(?i)(?:{NEGATION})? ?")


def _rows_where(columns: Sequence[Column], texts: Sequence[str]) -> Array:
    """The rows in which every column holds its text."""
    rows = np.arange(len(columns[0].codes))
    for column, text in zip(columns, texts):
        if not len(rows):
            break
        holds = np.array([value.strip() == text for value in column.texts], bool)
        rows = rows[holds[column.codes[rows]]] if holds.any() else rows[:0]
    return rows


def assemble(
    header: Sequence[str], parts: Iterable[list[Column]], origin: Origin
) -> Iterator[Cases]:
    """Cases from the parts of a file: named columns, without the empty rows and columns."""
    start, spare = 0, None
    for columns in parts:
        names = [cell.strip() for cell in header[: len(columns)]]
        names += [""] * (len(columns) - len(names))
        empty = _rows_where(columns, [""] * len(columns))
        if len(empty):
            kept = np.delete(np.arange(len(columns[0].codes)), empty)
            columns = [column.take(kept) for column in columns]
        if start == 0 and _is_a_case(names, columns):
            raise BnkitError(
                "the table seems to have no header, as this row reads like the cases below it. Add "
                "a first row that names the columns, in words that are not their values."
            ).place(f"{origin.name}, {origin.unit} {origin.header}")
        unnamed = {j: _filled_values(columns[j]) for j, name in enumerate(names) if not name}
        if spare is None:
            spare = {j for j, filled in unnamed.items() if not filled}
        named = [replace(c, name=names[j] or f"column {j + 1}") for j, c in enumerate(columns)]
        index = pd.RangeIndex(start, start + len(columns[0].codes))
        cases = Cases([c for j, c in enumerate(named) if j not in spare], origin, index)
        for j in spare:
            if unnamed[j]:
                where = cases.place(columns[j].first_row(unnamed[j]))
                text = quoted(columns[j].values[unnamed[j][0]])
                raise BnkitError(f"{text} stands in a column with no header.").place(where)
        _check_one_header(cases, columns, names)
        if start == 0:
            _check_first_row(cases)
        _check_no_total(cases)
        start += len(cases)
        yield cases


def _filled_values(column: Column) -> list[int]:
    return [i for i, value in enumerate(column.values) if value.strip()]


def _is_a_case(names: list[str], columns: list[Column]) -> bool:
    """Whether most of the header's cells are labels of their own columns, or numbers like them."""
    given = [name for name in names if name]
    if any(given == [str(first + j) for j in range(len(given))] for first in (0, 1)):
        return False  # numbered columns, as pandas writes them
    again = len(_rows_where(columns, names))  # a repeated header has a message of its own
    labels = numbers = others = 0
    for name, column in zip(names, columns):
        texts = [text.strip() for text in column.values[:_LOOKED_AT]]
        filled = [text for text in texts if not is_marker(text)]
        if is_marker(name) and name in texts:
            continue
        if 2 * sum(map(_is_numeral, filled)) > len(filled):
            if not (_is_numeral(name) or is_marker(name)):
                return False
            numbers += _is_numeral(name)
        elif name in texts and column.counts[texts.index(name)] > again:
            # Rain over "Rain" and "no Rain" or blanks is a name.
            rests = (text.removesuffix(name) for text in filled if text.endswith(name))
            labels += sum(bool(_NEGATION.fullmatch(rest)) for rest in rests) < len(filled)
        else:
            others += 1
    if not labels:
        return numbers > 0 and not others
    return labels + numbers > max(others, 1)


def _is_numeral(text: str) -> bool:
    return any(re.match(style, text) for style in STYLES.values())


def _check_one_header(cases: Cases, columns: list[Column], names: list[str]) -> None:
    # Under names such as 0 and 1, a case may well look like the header.
    if len(names) > 1 and not all(name.isdigit() for name in names):
        for row in _rows_where(columns, names)[:1]:
            raise BnkitError("the header comes again. Remove this row.").place(cases.place(row))


def _check_first_row(cases: Cases) -> None:
    """A row of units, or a second row of names, would otherwise count as a case."""
    if len(cases) < 3 or len(cases.columns) < 2:
        return
    dashes, chances = 0, []
    for column in map(cases.column, range(len(cases.columns))):
        first = column.codes[0]
        text, is_new = column.values[first].strip(), column.counts[first] == 1
        if text in _DASHES:
            dashes += is_new
        elif text not in BLANKS:
            if not is_new or not np.isnan(column.numbers[first]):
                return
            chances.append(_chance_of_first(column, text))
    unlikely = 0 in chances or (len(chances) > 1 and math.prod(chances) < _COINCIDENCE)
    if unlikely or (dashes and not chances):
        raise BnkitError(
            "this looks like a row of units or a second header. Remove it, or move it down if it "
            "is a case."
        ).place(cases.place(0))


def _chance_of_first(column: Column, text: str) -> float:
    """The chance of a value seen nowhere else, by Good and Turing; 0 for a word over numbers."""
    others = (column.counts > 0) & ~numerals.are_markers(column.cells)
    is_word = others[column.codes[0]] and not re.match(r"[-+<>=≤≥ ]*\d", text)
    others[column.codes[0]] = False
    if others.any() and numerals.are_numbers(column.cells)[others].all():
        return 0 if is_word else 1
    return np.count_nonzero(column.counts == 1) / len(column.codes) if others.sum() > 1 else 1


def _check_no_total(cases: Cases) -> None:
    """A last row of "Total" and then only numbers would otherwise count as a case."""
    if len(cases) > 2 and len(cases.columns) > 1:
        first = cases.column(0)
        last = first.codes[-1]
        if is_total(first.values[last], alone=True) and first.counts[last] == 1:
            rest = (cases.column(j) for j in range(1, len(cases.columns)))
            cells = [column.values[column.codes[-1]].strip() for column in rest]
            if numerals.are_numbers(numerals.trimmed([cell or "0" for cell in cells])).all():
                raise BnkitError(
                    "this looks like a row of totals. Remove it, or move it up if it is a case."
                ).place(cases.place(len(cases) - 1))
