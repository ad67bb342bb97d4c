"""The workbook that a student fills in: written blank, and read back.

Its version is a code in the text of its cells, which no renaming or spreadsheet program loses.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from bnkit.core.errors import BnkitError
from bnkit.data.write import new_workbook, write_cell
from bnkit.report.render import Table
from bnkit.teaching.task import Task

CODE_LETTERS = "BCDFGHJKLMNPRSTVWXZ"  # these make no word, number or date
CODE_LENGTH = 6
ADVICE = (
    "Fill in the shaded cells, and keep the headings as they are.",
    "Write fractions, decimals of three or more significant digits, or products such as 0.3*0.25.",
)
_VERSION = re.compile(rf"version \d+, code [{CODE_LETTERS}]{{{CODE_LENGTH}}}\b")
_QUESTION = re.compile(r"Question (\d+) \(version")


class BookRow(NamedTuple):
    """A row of a returned file."""

    cells: list[str]
    place: str


def write_blank(path: Path, title: str, version: str, tasks: Sequence[Task]) -> None:
    """One sheet with every question, so that even a CSV file saved from it is whole."""
    with new_workbook(path) as book:
        sheet, bold = book.add_worksheet("Answers"), book.add_format({"bold": True})
        # As text, or a spreadsheet would turn 3/4 into a date and 0.10 into 0.1.
        answer = book.add_format({"num_format": "@", "bg_color": "#FFF6D6", "border": 1})
        label = book.add_format({"bold": True, "border": 1, "align": "left"})
        headings = [text for task in tasks for text in task.blank.header]
        widest = max(len(task.blank.header) for task in tasks)
        sheet.set_column(0, widest - 1, min(40, max(16, *map(len, headings)) + 2))
        write_cell(sheet, 0, 0, f"{title} ({version})", bold)
        for row, advice in enumerate(ADVICE, 1):
            write_cell(sheet, row, 0, advice)
        row = len(ADVICE) + 2
        for number, task in enumerate(tasks, 1):
            write_cell(sheet, row, 0, f"Question {number} ({version}): {task.answer.title}", bold)
            table = task.blank
            for i, cells in enumerate([table.header, *table.rows], row + 1):
                for j, cell in enumerate(cells):
                    write_cell(sheet, i, j, cell, label if cell else answer)
            row += len(table.rows) + 4


def rows_of(sheets: Iterable[tuple[Sequence[Sequence[str]], Sequence[str]]]) -> list[BookRow]:
    """The rows of a returned file, from the cells and the rows' places on each of its sheets."""
    return [BookRow(_tidy(cells), place) for sheet in sheets for cells, place in zip(*sheet)]


def _tidy(cells: Sequence[str]) -> list[str]:
    return [" ".join(cell.split()) for cell in cells]


def version_of(lines: Sequence[BookRow]) -> str:
    """The one version that the file names, as "version 7, code BKDTRM"."""
    names = {name for line in lines for cell in line.cells for name in _VERSION.findall(cell)}
    if not names:
        raise BnkitError(
            "it has no version code, so its numbers cannot be marked. Copy the answers into the "
            "student's own answer workbook."
        )
    if len(names) > 1:
        raise BnkitError(f"it mixes several versions: {'; '.join(sorted(names))}.")
    return names.pop()


def answer_to(number: int, task: Task, lines: Sequence[BookRow]) -> list[BookRow]:
    """The table under the question's heading, without any rough work beside or below it.

    Of several copies it is the fullest.
    """
    tables = [_table(block, task.blank) for block in _blocks(number, lines)]
    if not tables:
        raise BnkitError(
            f"the heading of question {number} is gone, so its answer cannot be found."
        )
    return max(tables, key=_filled)


def _filled(table: list[BookRow]) -> int:
    return sum(bool(cell) for line in table for cell in line.cells)


def _heading(line: BookRow) -> int | None:
    """The number of the question that this row starts."""
    return next((int(found[1]) for found in map(_QUESTION.match, line.cells) if found), None)


def _blocks(number: int, lines: Sequence[BookRow]) -> Iterator[list[BookRow]]:
    for i, line in enumerate(lines):
        if _heading(line) == number:
            yield list(takewhile(lambda below: _heading(below) is None, lines[i + 1 :]))


def _table(block: list[BookRow], blank: Table) -> list[BookRow]:
    """The row of headings and the first row for each state, as wide as the headings are."""
    header = _tidy(blank.header)
    top = next((line for line in block if set(header) <= set(line.cells)), None)
    if top is None:
        return block  # its headings were changed, so the marker makes of it what it can
    columns: list[int] = []
    for heading in header:  # a variable may have the name of a column to fill in
        places = [j for j, cell in enumerate(top.cells) if cell == heading]
        columns.append(next((j for j in places if j not in columns), places[0]))
    states = {tuple(_tidy(row[: blank.labels])): row[: blank.labels] for row in blank.rows}
    rows: dict[tuple[str, ...], BookRow] = {}
    for line in block[block.index(top) + 1 :]:
        cells = [line.cells[j] if j < len(line.cells) else "" for j in columns]
        key, numbers = tuple(cells[: blank.labels]), cells[blank.labels :]
        if all(key):  # a state gets back the very spaces that the model has
            rows.setdefault(key, BookRow([*states.get(key, key), *numbers], line.place))
    if rows.keys() >= states.keys():
        rows = {key: rows[key] for key in states}
    return [BookRow(list(blank.header), top.place), *rows.values()]
