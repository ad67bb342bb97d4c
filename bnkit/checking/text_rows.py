"""The tables in a learner's file, among its titles, names and remarks."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from bnkit.checking.agreement import as_float, read_number
from bnkit.checking.conclusions import SAID, concluded_in
from bnkit.checking.expressions import evaluate
from bnkit.checking.grids import SAMPLE, HandCell, HandGrid, is_blank
from bnkit.checking.notation import probabilities
from bnkit.checking.statements import PROBABILITY, as_rows
from bnkit.checking.vocabulary import Vocabulary
from bnkit.core.aliases import PathLike
from bnkit.core.errors import BnkitError
from bnkit.core.files import user_path
from bnkit.core.totals import is_total

SPARE_ROWS = 2_000
_NO_TABLES = {".pdf", ".rtf", ".html", ".ipynb", ".py", ".doc", ".docx", ".png", ".jpg"}
_CALL = re.compile(r"\(|(?<=\w)\[")
_CORNER = r"\s*[\\/]\s*"


class UnreadableError(BnkitError):
    """A learner's file is there, and is no table."""


class TextRows(NamedTuple):
    """Rows of cells as they were typed, and where each row stands."""

    rows: Sequence[Sequence[str]]
    places: Sequence[str]


def read_text_rows(path: PathLike) -> list[TextRows]:
    """Each sheet of a file that has anything on it."""
    from bnkit import data
    from bnkit.data.delimited import Delimited

    file, found = user_path(path), []
    if file.suffix.lower() in _NO_TABLES and file.exists():
        raise BnkitError(f"{file.name}: only CSV files and xlsx workbooks are read.")
    grids = data.read_grids(path)
    separator = Delimited(file).separator if "" in grids else ""
    for name, (rows, lines) in grids.items():
        where = f"{file.name}, {name}" if len(grids) > 1 else file.name
        places = [f"{where}, line {line}" for line in lines]
        if not name:
            rows = [_rejoined(row, separator) for row in rows]
        found.append(TextRows(with_formulas_worked(rows, lines), places))
    return found


def _rejoined(row: Sequence[str], separator: str) -> list[str]:
    """Put P(B | j, m) together again, where it was typed with no quotation marks."""
    cells: list[str] = []
    for j, cell in enumerate(row):
        begun = _CALL.search(cells[-1]) if cells else None  # not the ) of "1)", nor a vector
        is_open = begun and _depth(cells[-1][begun.start() :]) > 0
        if is_open and any(_depth(later) < 0 for later in row[j : j + SAMPLE]):
            cells[-1] += separator + cell
        else:
            cells.append(cell)
    return cells


def _depth(text: str) -> int:
    return text.count("(") + text.count("[") - text.count(")") - text.count("]")


def with_formulas_worked(rows: Sequence[Sequence[str]], lines: Sequence[int]) -> list[list[str]]:
    """The rows with a value for each formula such as =B2*C2 that no spreadsheet has worked out."""
    by_line = dict(zip(lines, rows))

    def is_formula(text: str) -> bool:
        return text.startswith("=") and bool(re.search(r"(?<![\w.])[A-Za-z]\$?\d", text))

    @cache
    def value(line: int, column: int) -> Fraction | None:
        row = by_line.get(line, ())
        text = row[column].strip() if column < len(row) else ""
        if is_formula(text):
            return evaluate(text[1:], value)
        return Fraction(read_number(text).number) if text else None

    worked = [list(row) for row in rows]
    for line, row in zip(lines, worked):
        for j, text in enumerate(row):
            if is_formula(text):
                with suppress(BnkitError):  # it stays, and is reported where it is needed
                    row[j] = f"{as_float(value(line, j)):.15g}"
    return worked


@dataclass
class _Stretch:
    """Rows of words, of which the last may be the headings, and then rows of numbers."""

    above: list[list[str]] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    of_statements: bool = False
    conclusions: list[HandCell] = field(default_factory=list)


def grids_in(text: TextRows, words: Vocabulary) -> Iterator[HandGrid]:
    """A new table starts wherever words follow numbers, or statements and rows meet."""
    if len(text.rows) > SPARE_ROWS + 2 * words.key.values.size:
        raise UnreadableError(f"it has {len(text.rows):,} rows, far more than the answer needs.")
    stretches = [_Stretch()]
    for row, place, is_statement in as_rows(zip(text.rows, text.places), words):
        if not any(row):
            continue
        above = next((stretch for stretch in reversed(stretches) if stretch.rows), None)
        state = concluded_in(row, words) if above else None
        if above and state:
            above.conclusions.append(HandCell({SAID: "conclusion"}, state, place))
            continue
        if stretches[-1].rows and is_statement != stretches[-1].of_statements:
            stretches.append(_Stretch())
        if is_statement and row in stretches[-1].rows[-SAMPLE:]:
            continue  # said again
        if _is_body(row, stretches[-1], words):
            stretches[-1].of_statements = is_statement
            stretches[-1].rows.append(row)
            stretches[-1].places.append(place)
            continue
        if stretches[-1].rows:
            stretches.append(_Stretch())
        stretches[-1].above.append(row)
    if not stretches[0].rows and any(PROBABILITY.search(c) for row in text.rows for c in row):
        raise UnreadableError("its numbers stand in sentences, and not in a table.")
    return (_grid(stretch, words) for stretch in stretches if stretch.rows)


def _filled(row: list[str]) -> list[str]:
    return [cell for cell in row if cell]


def _is_body(row: list[str], stretch: _Stretch, words: Vocabulary) -> bool:
    first, *rest = cells = _filled(row)
    has_headings = bool(stretch.above) and len(_filled(stretch.above[-1])) >= max(len(cells), 2)
    if any(map(words.is_number, reversed(cells))):
        return has_headings or len(stretch.rows) > SAMPLE or not _lists_the_states(cells, words)
    if words.axis(first) is not None:
        return False
    if rest and all(map(words.knows, rest)):  # headings, unless it is a joint state left blank
        return has_headings and len(words.axes) > 2 and words.is_state(first)
    if words.is_state(first) and not is_total(first):
        return bool(stretch.above or stretch.rows or rest)
    return bool(stretch.rows) and words.knows(first) and all(map(is_blank, rest))


def _lists_the_states(cells: list[str], words: Vocabulary) -> bool:
    """Headings are numbers only where they are all the states, after a corner cell or none."""
    names = re.split(_CORNER, cells[0])
    if not words.is_state(cells[0]) or words.axis(names[0]) is not None:
        cells = cells[1:]
    cells = [cell for cell in cells if not is_total(cell)]
    for axis, labels in enumerate(words.axes):
        if len(cells) == len(labels) > 1:
            found = sorted(i for cell in cells for i in words.positions(axis, cell))
            if found == [*range(len(labels))]:
                return True
    return False


def _grid(stretch: _Stretch, words: Vocabulary) -> HandGrid:
    above, rows = stretch.above, stretch.rows
    headings: list[str] = []
    if above and any(above[-1][1:]):
        *above, headings = above
    used = sorted({j for row in [headings, *rows] for j, cell in enumerate(row) if cell})
    headings, *rows = ([row[j] if j < len(row) else "" for j in used] for row in [headings, *rows])
    title = " ".join(_filled(above[-1])) if above else ""
    if len(title.split()) > 3 and not probabilities(title):  # a sentence names no column
        title = ""
    levels = ("",)
    corner = re.split(_CORNER, headings[0])
    if len(corner) == 2 and None not in map(words.axis, corner):  # "Y / X": rows, then columns
        headings[0], levels = corner[0], (corner[1],)
    names: list[tuple[str, ...]] = [(cell,) for cell in headings]
    return HandGrid(names, rows, stretch.places, 0, levels, title, stretch.conclusions)
