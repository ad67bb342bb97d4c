"""Which columns of a table are labels, and so which labels each number stands under."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from bnkit.checking.vocabulary import Vocabulary
from bnkit.core.names import is_missing, text_of

SAMPLE = 50  # cells that tell what a column holds
TICKS = {"✓", "✔", "*", "←", "<-", "<--"}  # that single out a row
_SHRUGS = "n/?a|nan|todo|tbd|idk|no idea|not sure|(?:i )?don.t know"
_NO_ANSWER = re.compile(rf"[\W_]*(?:{_SHRUGS})?[\W_]*", re.IGNORECASE)


class Field(NamedTuple):
    """One source of labels: a column of them, the headings, or one depth of a dict's keys.

    With `length`, the labels are positions in a list of that length.
    """

    order: tuple[int, ...]
    name: str = ""
    length: int = 0
    is_heading: bool = False


class HandCell(NamedTuple):
    """The value of a cell that was left blank is None. `column` tells like headings apart."""

    labels: dict[Field, str]
    value: Any
    place: str = ""
    column: int = 0


class HandGrid(NamedTuple):
    """A table whose first `indexed` columns are a DataFrame's index."""

    headings: list[tuple[str, ...]]
    rows: list[list[Any]]
    places: Sequence[str] = ()
    indexed: int = 0
    levels: tuple[str, ...] = ("",)  # what each row of headings is called
    title: str = ""
    conclusions: Sequence[HandCell] = ()  # in the lines below it


def is_blank(value: Any) -> bool:
    """Whether a cell is empty, or holds a mark such as "?" in place of a number."""
    return bool(_NO_ANSWER.fullmatch(value)) if isinstance(value, str) else is_missing(value)


def _label(cell: Any) -> str:
    return "" if is_missing(cell) else text_of(cell).strip()


def grid_entries(grid: HandGrid, words: Vocabulary) -> list[HandCell]:
    is_numbered = _is_numbered(grid)
    labelling = _label_columns(grid, is_numbered, words)
    others = [j for j in range(len(grid.headings)) if j not in labelling and j >= grid.indexed]
    labelling = [
        j for j in labelling if not (others and j > others[0] and _is_margin(grid, j, words))
    ]
    valued = [j for j in others if not all(is_blank(row[j]) for row in grid.rows)]
    if is_numbered and not _are_states(grid, labelling, words):
        labelling, valued = [j for j in labelling if j], [j for j in valued if j]
    fields = {j: Field((0, j), grid.headings[j][0]) for j in labelling}
    above = {j: _labels_above(grid, j, valued) for j in valued}
    above |= {j: _headings_of(grid, j) for j in others if j not in valued and any(grid.headings[j])}
    entries = []
    before: dict[Field, str] = {}
    for i, row in enumerate(grid.rows):
        own = {field: _label(row[j]) for j, field in fields.items()}
        before = own if all(own.values()) else _filled_in(own, before)
        place = grid.places[i] if grid.places else ""
        for j, labels in above.items():
            entries.append(
                HandCell(before | labels, None if is_blank(row[j]) else row[j], place, j)
            )
    return [*entries, *grid.conclusions]


def _is_margin(grid: HandGrid, j: int, words: Vocabulary) -> bool:
    """Whether a column with no heading, among the numbers, holds only remarks."""
    cells = [_label(row[j]) for row in grid.rows[:SAMPLE]]
    return not any(grid.headings[j]) and not all(cell and words.knows(cell) for cell in cells)


def _is_numbered(grid: HandGrid) -> bool:
    """Whether the first column has no name and only numbers the rows, as pandas writes them."""
    if not grid.headings or grid.headings[0][0].casefold() not in ("", "#", "index", "row"):
        return False
    cells = [_label(row[0]) for row in grid.rows]
    if not all(map(str.isdecimal, cells)):
        return False
    numbers = sorted(map(int, cells))
    return grid.indexed > 0 or numbers in ([*range(len(cells))], [*range(1, len(cells) + 1)])


def _are_states(grid: HandGrid, labelling: list[int], words: Vocabulary) -> bool:
    """Row numbers are labels only as a last resort, and a count from 0 is no word for "no"."""
    if len(labelling) > 1 or not words.last:
        return False
    cells = [_label(row[0]) for row in grid.rows[:SAMPLE]]
    if cells[:1] != ["0"]:
        return True
    return len(cells) > 1 and any(None not in map(axis.match, cells) for axis in words.key.rows)


def _label_columns(grid: HandGrid, is_numbered: bool, words: Vocabulary) -> list[int]:
    found: list[int] = []
    numbers_seen = False
    for j in range(len(grid.headings)):
        cells = [row[j] for row in grid.rows[:SAMPLE] if _label(row[j])]
        labelled = len([k for k in found if k or not is_numbered])
        has_room = not numbers_seen and labelled < max(words.last, 1) and j < len(grid.headings) - 1
        is_only_hope = (
            j == len(grid.headings) - 1 and not numbers_seen and any(map(words.is_number, cells))
        )
        if is_only_hope and j >= grid.indexed:
            break
        if j < grid.indexed or (cells and _holds_labels(grid.headings[j], cells, has_room, words)):
            found.append(j)
        else:
            numbers_seen |= bool(cells)
    return found


def _holds_labels(
    heading: tuple[str, ...], cells: list[Any], room: bool, words: Vocabulary
) -> bool:
    """Numbers are labels under a variable's name, or else where there is `room`: on the left."""
    texts = list(map(_label, cells))
    states = sum(words.is_state(text) or _is_code(text, words) for text in texts)
    is_axis = words.axis(heading[0]) is not None
    says_numbers = any(words.knows(part) for part in heading if part)
    if 2 * sum(map(words.is_number, cells)) < len(cells):
        if any(map(words.knows, texts)) or TICKS.issuperset(texts):
            return True
        return not all(map(is_blank, cells)) and (is_axis or room or not says_numbers)
    are_like_states = 2 * states > len(cells) or all(map(str.isdecimal, texts))
    return are_like_states and (is_axis or (room and not says_numbers))


def _is_code(text: str, words: Vocabulary) -> bool:
    """Whether this is "011", which a spreadsheet turns into 11."""
    return words.last > 1 and text.isdigit() and len(text) <= words.last


def _labels_above(grid: HandGrid, j: int, valued: list[int]) -> dict[Field, str]:
    if any(any(grid.headings[k]) for k in valued):
        return _headings_of(grid, j)
    if len(valued) > 1:
        return {Field((1,), length=len(valued)): str(valued.index(j))}
    return {Field((1, 0), is_heading=True): grid.title}


def _headings_of(grid: HandGrid, j: int) -> dict[Field, str]:
    levels = enumerate(zip(grid.levels, grid.headings[j]))
    return {Field((1, i), name, is_heading=True): text for i, (name, text) in levels}


def _filled_in(own: dict[Field, str], before: dict[Field, str]) -> dict[Field, str]:
    """Blanks on the left repeat the row above, as merged cells do. No label at all is a total."""
    texts = list(own.values())
    if not any(texts):
        return dict.fromkeys(own, "total") if before else own
    first = next(i for i, text in enumerate(texts) if text)
    return {f: before.get(f, "") if i < first else text for i, (f, text) in enumerate(own.items())}
