"""Whatever a learner has, as lists of numbers with the labels that each stands under."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from bnkit.checking.agreement import is_numeric
from bnkit.checking.grids import Field, HandCell, HandGrid, grid_entries, is_blank
from bnkit.checking.text_rows import TextRows, UnreadableError, grids_in, read_text_rows
from bnkit.checking.vocabulary import Vocabulary
from bnkit.core import limits
from bnkit.core.errors import BnkitError, TooLargeError, quoted
from bnkit.core.model import Question
from bnkit.core.names import is_missing, text_of
from bnkit.report.distribution import Distribution
from bnkit.report.factor import Factor
from bnkit.report.worksheet import Worksheet

# One table. Which of its parts are labels depends on the key that it is held to.
HandTable: TypeAlias = Callable[[Vocabulary], list[HandCell]]


def passages(manual: Any, words: Vocabulary) -> list[HandTable]:
    """The tables in `manual`. Only a file can hold several."""
    if isinstance(manual, str):
        manual = _numbers_in(manual) or manual
    if isinstance(manual, Factor):
        manual = manual.to_pandas()
    if isinstance(manual, TextRows):
        return [partial(grid_entries, grid) for grid in grids_in(manual, words)]
    if is_numeric(manual):
        return [lambda words: [HandCell({}, manual)]]
    if isinstance(manual, str | os.PathLike):
        return [found for rows in _read(manual) for found in passages(rows, words)]
    if isinstance(manual, list) and manual and all(isinstance(row, dict) for row in manual):
        keys = dict.fromkeys(key for row in manual for key in row)
        manual = {key: [row.get(key) for row in manual] for key in keys}
    if _is_column_dict(manual, words):
        grid = HandGrid([(text_of(key),) for key in manual], [*map(list, zip(*manual.values()))])
        return [partial(grid_entries, grid)]
    if _is_list_of_rows(manual):
        rows = [["" if is_missing(cell) else text_of(cell) for cell in row] for row in manual]
        return passages(TextRows(rows, [""] * len(rows)), words)
    if getattr(manual, "ndim", 0) == 2 and hasattr(manual, "columns"):
        return [partial(grid_entries, _frame_grid(manual))]
    table, labels, names = _as_mapping(manual)
    return [lambda words: list(_nested(table, labels, names, words))]


def _read(path: str | os.PathLike[str]) -> list[TextRows]:
    try:
        return read_text_rows(path)
    except BnkitError as error:
        if not os.path.isfile(os.path.expanduser(path)):
            raise
        raise UnreadableError(str(error)) from None


def _numbers_in(text: str) -> list[str] | None:
    """The numbers in "<0.284, 0.716>"."""
    parts = re.split(r";\s*|,\s+|(?<=\.\d),|(?<=\.\d\d),|(?<=\.\d\d\d),", text.strip("<>⟨⟩()[] "))
    return parts if len(parts) > 1 and all(map(is_numeric, parts)) else None


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _is_word(value: Any) -> bool:
    return isinstance(value, bool | str) and not is_numeric(value) and not is_blank(value)


def _is_list_of_rows(manual: Any) -> bool:
    """Whether this is [("yes", 0.284), ("no", 0.716)], and not an array of numbers."""
    if not _is_list(manual) or not all(map(_is_list, manual)):
        return False
    return any(_is_word(cell) for row in manual for cell in row)


def _is_column_dict(manual: Any, words: Vocabulary) -> bool:
    """Whether this is {"bowl": ["first", "second"], "prior": [...]}, as DataFrame takes it."""
    if not isinstance(manual, dict) or not all(map(_is_list, manual.values())):
        return False
    has_labels = any(
        all(map(_is_word, cells))
        or (not words.knows(text_of(name)) and all(words.is_state(text_of(x)) for x in cells))
        or (len(manual) > 1 and words.axis(text_of(name)) is not None and not words.is_state(name))
        for name, cells in manual.items()
    )
    return has_labels and len(set(map(len, manual.values()))) == 1


def _as_mapping(manual: Any) -> tuple[Any, dict[Field, str], Sequence[str]]:
    """The numbers by key; any labels that they all share; and the names of the keys' parts."""
    if isinstance(manual, Question):
        rows = {states: dict(zip(manual.columns, typed)) for states, typed in manual.table}
        return rows, {}, manual.targets
    if isinstance(manual, Distribution):
        # As fractions, since a computed 0.5 is not a rounded one.
        exact = {states: Fraction(p) for states, p in manual.items()}
        return exact, {}, manual.variables
    if hasattr(manual, "index") and hasattr(manual, "items"):  # a Series
        name = "" if manual.name is None else text_of(manual.name)
        heading = {Field((99,), is_heading=True): name} if name else {}
        # As objects, or a single-precision 0.6 would come out as 0.60000002.
        series = type(manual)(list(manual.array), manual.index, object)
        if type(manual.index).__name__ == "RangeIndex" and manual.index.name is None:
            return list(series), heading, ()
        return series, heading, [text_of(level or "") for level in manual.index.names]
    worksheet = getattr(manual, "worksheet", manual)
    if isinstance(worksheet, Worksheet):
        labels, columns = worksheet.labels.texts, worksheet.columns.items()
        return {name: dict(zip(labels, map(Fraction, x))) for name, x in columns}, {}, ()
    if isinstance(manual, Mapping) or _is_list(manual):
        return manual, {}, ()
    raise BnkitError(
        "your table must be a dict, a Series, a DataFrame, a file or a number, "
        f"and {quoted(manual)} is none."
    )


def _nested(
    table: Any, labels: dict[Field, str], names: Sequence[str], words: Vocabulary, depth: int = 0
) -> Iterator[HandCell]:
    if depth > limits.NESTING:
        raise TooLargeError(f"your table is nested more than {limits.NESTING} deep.")
    if hasattr(table, "items"):
        for key, inner in table.items():
            # A hypothesis may itself be a tuple.
            parts = key if isinstance(key, tuple) and words.axes[0].match(key) is None else (key,)
            named = names if len(names) == len(parts) else [""] * len(parts)
            own = {Field((depth, i), named[i]): text_of(part) for i, part in enumerate(parts)}
            yield from _nested(inner, labels | own, (), words, depth + 1)
    elif _is_list(table):
        for i, inner in enumerate(table):
            own = {Field((depth,), length=len(table)): str(i)}
            yield from _nested(inner, labels | own, (), words, depth + 1)
    else:
        yield HandCell(labels, None if is_blank(table) else table)


def _frame_grid(frame: Any) -> HandGrid:
    index = frame.index
    headings = [tuple(map(_heading, c if isinstance(c, tuple) else (c,))) for c in frame.columns]
    if type(frame.columns).__name__ == "RangeIndex" and not frame.columns.name:
        headings = [("",)] * len(headings)
    # Column by column, as a row would turn whole numbers into floats, and widen narrow floats.
    columns = [list(frame.iloc[:, j].to_numpy()) for j in range(frame.shape[1])]
    keys = [key if index.nlevels > 1 else (key,) for key in index]
    rows = [[*key, *row] for key, row in zip(keys, zip(*columns))]
    names = [(text_of(name or ""),) for name in index.names]
    levels = tuple(text_of(name or "") for name in frame.columns.names)
    return HandGrid([*names, *headings], rows, (), index.nlevels, levels)


def _heading(label: Any) -> str:
    text = "" if is_missing(label) else text_of(label).strip()
    return "" if text.startswith("Unnamed: ") else text  # what pandas calls a blank one
