"""Lines such as "So P(b | j) = 0.28", which become the rows of a table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bnkit.checking.agreement import PLAIN, is_numeric
from bnkit.checking.expressions import LONGEST, without_latex
from bnkit.checking.vocabulary import Vocabulary

PROBABILITY = re.compile(r"\.\d|\d/\d|\d ?%")
# "P(B=yes | j) = 0.28", or "Bowl 1  0.6"
_STATEMENT = re.compile(r"((?:[^=:≈→()]|\([^()]*\))+)(?:[=:≈→]|\s(?=\S*[./%]\S*$))(.+)")
# "P(B | j, m) = α <0.00059, 0.0015> ≈ <0.28, 0.72>"
_VECTOR = re.compile(
    r"(?:(?P<name>(?:[^=:≈∝()]|\([^()]*\))+)(?:[=:≈∝].*)?(?P<sign>[=:≈∝]))?\s*"
    r"(?P<alpha>(?:α|alpha)[\s*×·]*)?[<⟨\[(](?P<numbers>[^<>⟨⟩\[\]()]+)[>⟩\])]"
)
_LEAD_IN = re.compile(r"(?i)^(?:(?:so|thus|hence|therefore|and)\b[,:]?|∴|•|\d+[.)](?= )|\{)\s*")
_AND = re.compile(r"(?<=[\d%])\s+and\s+(?=[^=:≈]+[=:≈])")
_EMPHASIS = re.compile(r"^(\*\*|[$`])([^$`]+)\1$")
_RULE = re.compile(r"(?=.*---)[-+=:| ]+|\s*\\(?:begin|end|hline|\w*rule|centering)\b[^&]*")
_BAR = re.compile(r"\|(?![^()]*\))")  # but not that of P(A | B)
_ROW_END = re.compile(r"\\\\\s*(?:\\hline)?$")


class Row(NamedTuple):
    cells: list[str]
    place: str
    is_statement: bool = False


def as_rows(lines: Iterable[tuple[Sequence[str], str]], words: Vocabulary) -> Iterator[Row]:
    """Each line's cells and its place, with a row for each statement that a line makes."""
    for cells, place in _continued(lines):
        filled = [cell for cell in cells if cell]
        if filled and filled[0][0] in "<⟨[" and filled[-1][-1] in ">⟩]":
            yield Row([cell.strip("<>⟨⟩[]") for cell in cells], place)
            continue
        said = _said(filled) if filled and _may_state(filled) else []
        stated = _vector(said, words) or _statements(said, words)
        yield from (Row(row, place, bool(stated)) for row in stated or [cells])


def _continued(lines: Iterable[tuple[Sequence[str], str]]) -> list[tuple[list[str], str]]:
    """A line such as "= 0.28" carries on the equation above it."""
    joined: list[tuple[list[str], str]] = []
    for typed, place in lines:
        cells = [_plain(cell.strip()) for cell in _unframed(typed)]
        above = joined[-1][0] if joined else []
        goes_on = cells and cells[0].startswith(("=", "≈")) and not any(cells[1:])
        if goes_on and above and "=" in above[0][1:LONGEST] and not any(above[1:]):
            above[0] = f"{above[0][: LONGEST + 1]} {cells[0]}"
        else:
            joined.append((cells, place))
    return joined


def _unframed(cells: Sequence[str]) -> Sequence[str]:
    """The cells of a line of Markdown's, LaTeX's or pgmpy's tables. Their rules have none."""
    line = cells[0].strip() if cells and not any(cells[1:]) else ""
    if _RULE.fullmatch("".join(cells)):
        return []
    if len(line) > 1 and line[0] == line[-1] == "|":
        return _BAR.split(line[1:-1])
    return _ROW_END.sub("", line).split("&") if _ROW_END.search(line) else cells


def _plain(cell: str) -> str:
    """A cell without Markdown's emphasis or LaTeX's commands."""
    if cell.startswith(("*", "$", "`")):
        cell = _EMPHASIS.sub(r"\2", cell)
    return without_latex(cell)


def _may_state(cells: list[str]) -> bool:
    """A line that ends in a plain number is a table's own row."""
    return sum(map(len, cells)) <= LONGEST and not PLAIN.fullmatch(cells[-1])


def _said(cells: list[str]) -> list[str]:
    """The parts of a line, without the words that lead in and the marks that close."""
    parts = (part for cell in cells for part in _AND.split(cell.replace("->", "→")))
    bare = (_LEAD_IN.sub("", part).rstrip(" }✓✔") for part in parts)
    if any("=" in cell or "≈" in cell for cell in cells):  # or else a full stop ends a sentence
        bare = (re.sub(r"(?<!\.)\.$", "", part) for part in bare)
    return [part for part in bare if part]


def _vector(parts: list[str], words: Vocabulary) -> list[list[str]]:
    """The name and the numbers of a line that ends in a vector. The last vector counts."""
    line = ";".join(parts)
    found = _VECTOR.fullmatch(line) if line.endswith(tuple(">⟩])")) else None
    if not found:
        return []
    numbers = [text.strip() for text in re.split(r";|, |,(?=\d*\.)", found["numbers"])]
    name = (found["name"] or "").strip()
    if len(numbers) < 2 or not all(map(is_numeric, numbers)) or (name and not words.knows(name)):
        return []
    if found["alpha"] or found["sign"] == "∝":
        name = "unnormalized"
    return [[name, *numbers] if name else numbers]


def _statements(parts: list[str], words: Vocabulary) -> list[list[str]]:
    """A label and a number for each part, if every part has them."""
    rows = []
    for part in parts:
        found = _STATEMENT.fullmatch(part)
        if not found or is_numeric(found[1]) or not is_numeric(found[2]):
            return []
        if len(parts) > 1 and not PROBABILITY.search(found[2]) and "(" not in found[1]:
            return []  # headings such as X=1, X=2
        label = found[1].strip(" '\"")
        # A dash is a bullet only if it is no negation.
        known = next(filter(words.knows, [label, re.sub(r"^[-*] ", "", label)]), None)
        if known is None:
            return []
        rows.append([known, found[2].strip()])
    are_headings = len(parts) > 1 and len({label for label, _ in rows}) == 1  # p=0.25, p=0.5
    return [] if are_headings and all(map(words.is_state, parts)) else rows
