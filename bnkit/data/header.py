"""Finding the header among a sheet's first rows, past any titles and comments."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bnkit.data import numerals

HEAD = 100  # rows looked at to find the separator and the header

Cells = Sequence[str]


def reach(row: Cells) -> int:
    """The row's length without the empty cells at its end."""
    return next((j for j in range(len(row), 0, -1) if row[j - 1].strip()), 0)


def commonest(sizes: Iterable[int]) -> int:
    counts = Counter(sizes)
    return max(counts, key=lambda size: (counts[size], size), default=0)


def _filled(row: Cells) -> int:
    return sum(bool(cell.strip()) for cell in row)


def find_header(rows: Sequence[Cells], lines: Sequence[int]) -> int:
    """Which of the non-empty `rows`, on these `lines`, is the header."""
    rows = rows[:HEAD]
    top = _below_short_rows(rows, lines)
    width = commonest(map(reach, rows[top + 1 :]))
    if len(rows[top]) < width or _filled(rows[top][1:]) >= width - 1:
        return top
    # A row with gaps may be a wide title, if the first row without any reads as a header.
    full = next((i for i in range(top + 1, len(rows)) if _filled(rows[i]) >= width), None)
    if full is not None and _heads(rows[full][:width], [*rows[top + 1 : full], *rows[full + 1 :]]):
        return full if full < len(rows) - 1 else top
    return top


def _heads(row: Cells, others: Sequence[Cells]) -> bool:
    """Whether a row holds words seen nowhere else, over numbers or over labels that recur."""
    names = numerals.trimmed(row)
    if (numerals.are_numbers(names) | numerals.are_markers(names)).any():
        return False
    numeric, recurring = False, True
    for j, name in enumerate(row):
        texts = [other[j].strip() for other in others if j < len(other) and other[j].strip()]
        if name.strip().casefold() in map(str.casefold, texts):
            return False
        numeric |= 2 * numerals.are_numbers(numerals.trimmed(texts)).sum() > len(texts)
        recurring &= 0 < 3 * len(set(texts)) <= len(texts)
    return numeric or recurring


def _below_short_rows(rows: Sequence[Cells], lines: Sequence[int]) -> int:
    """The first row that could be the header.

    Above it may stand titles (one cell), rows that are half empty, comments, and short rows that
    an empty line sets apart. Any other short row is the header, so that a ragged table is refused
    and not misread.
    """
    wide = [row for row in rows if _filled(row) > 1]
    if not wide:
        return 0
    width, columns = commonest(map(reach, wide)), max(map(_filled, wide))
    full = next(
        (i for i, row in enumerate(rows) if reach(row) >= width and 2 * _filled(row) > columns), 0
    )
    for i, row in enumerate(rows[:full]):
        if reach(row) >= width and columns == 2:  # the first of two columns has no name
            return i
        sparse = _filled(row) == 1 or (len(row) >= width and 2 * _filled(row) <= columns)
        set_apart = lines[full] - lines[i] > full - i
        if not (sparse or set_apart or row[0].startswith("# ")):
            return i
    return full
