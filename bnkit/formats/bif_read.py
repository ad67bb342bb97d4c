"""Reading the Bayesian Interchange Format, as bnlearn, JavaBayes, pgmpy and pyAgrum write it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice, repeat
from typing import NamedTuple

import numpy as np

from bnkit.core.errors import BnkitError, counted, quoted
from bnkit.core.model import About, Model
from bnkit.core.numbers import Array
from bnkit.formats import notes
from bnkit.formats.draft import Draft, Family, not_discrete, tracked
from bnkit.formats.scanning import (
    STRING,
    Place,
    near,
    parse_numbers,
    parse_rows,
    skip_space,
    unexpected,
    unquote,
    without_comments,
)

_COMMENT = r"//[^\n]*+|/\*[\s\S]*?(?:\*/|\Z)"
_FLAT = rf'(?:[^{{}}"]++|{STRING})*+'
_KEYWORD = re.compile(r"(network|variable|probability)\b")
_BLOCK = re.compile(rf"({_FLAT})\{{({_FLAT}(?:\{{{_FLAT}\}}{_FLAT})*+)\}}[\s;]*+")
# Some files leave out a property's semicolon, so it also ends where a line starts a statement.
_PROPERTY = (
    rf'property\b(?:[^;"\n]++|{STRING}|\n(?![ \t]*+(?:\(|(?:property|type|table|default)\b)))*+'
)
_STATEMENT = re.compile(rf'({_PROPERTY}|(?:[^;"]++|{STRING})++)[\s;]*+')
_TYPE = re.compile(r"type\s++(\w++)\s*+(?:\[\s*+([0-9]{1,9})\s*+\]\s*+\{(.*)\}\s*+)?", re.DOTALL)
_FAMILY = re.compile(rf'((?:[^|"]++|{STRING})*+)(?:\|(.*))?', re.DOTALL)
_NAME = re.compile(rf'{STRING}|[^\s,"]++')
_WHOLE = re.compile(r"(table|default)\b")
_FUNCTION = re.compile(r"property\s++function\b[\s=]*+(\w++)")


class Block(NamedTuple):
    """`kind header { statements }`, with the offsets of its body in the file."""

    kind: str
    header: str
    statements: list[str]
    place: Place
    body: tuple[int, int]

    def matches(self) -> Iterator[re.Match[str]]:
        return _STATEMENT.finditer(self.place.text, *self.body)

    def place_of(self, i: int) -> Place:
        return Place(self.place.text, next(islice(self.matches(), i, None)).start())


def read(text: str) -> Model:
    if "//" in text or "/*" in text:
        text = without_comments(text, _COMMENT)
    draft = Draft()
    # Tables last, as one may come before its variables.
    blocks = sorted(_blocks(text), key=lambda block: block.kind == "probability")
    for block in tracked(blocks, len(text)):
        with near(block.place):
            _READERS[block.kind](draft, block)
    return draft.model()


def _blocks(text: str) -> Iterator[Block]:
    offset = skip_space(text, 0)
    while offset < len(text):
        if not (keyword := _KEYWORD.match(text, offset)):
            raise unexpected(Place(text, offset), "a BIF network, variable or probability block")
        place = Place(text, offset)
        if not (found := _BLOCK.match(text, keyword.end())):
            raise BnkitError(
                f"this {keyword[0]} block is cut short, or lacks a brace or a quote."
            ).place(place)
        body = skip_space(text, found.start(2)), found.end(2)
        yield Block(keyword[0], found[1].strip(), _STATEMENT.findall(text, *body), place, body)
        offset = found.end()


def _names(text: str, count: int | None = None) -> list[str]:
    """A list of names. Bare ones may hold spaces if commas part them, or if one is expected."""
    if '"' in text:
        return [unquote(name) for name in _NAME.findall(text)]
    if "," in text or count == 1:
        return [name for part in text.split(",") if (name := part.strip())]
    return text.split()


def _one_name(text: str) -> str:
    if len(names := _names(text, 1)) != 1:
        raise BnkitError(f"expected one name, and found {quoted(text)}.")
    return names[0]


def _read_network(draft: Draft, block: Block) -> None:
    if value := notes.find(block.statements):
        draft.about, _ = notes.read_model(value)
    elif (name := " ".join(_names(block.header))).lower() != "unknown":
        draft.about = About(name)


def _read_variable(draft: Draft, block: Block) -> None:
    name, states = _one_name(block.header), None
    for i, statement in enumerate(block.statements):
        if statement.startswith("property"):
            continue
        found = _TYPE.fullmatch(statement)
        if found and found[1] != "discrete":
            raise not_discrete(name, found[1])
        if not (found and found[2]) or states is not None:
            raise unexpected(block.place_of(i), "one `type discrete [ 2 ] { a, b };`")
        states = _names(found[3], size := int(found[2]))
        if len(states) != size:
            raise BnkitError(f"{name} declares {counted(size, 'state')}, and lists {len(states)}.")
    draft.declare(
        name, states or [], block.place, **notes.read_variable(notes.find(block.statements))
    )


def _read_probability(draft: Draft, block: Block) -> None:
    family = _read_family(draft, block.header)
    rows = np.empty((family.rows, family.shape[-1]))
    source = np.full(family.rows, -1)  # the statement that gave each row
    listed = [i for i, statement in enumerate(block.statements) if statement[0] == "("]
    whole = _whole_statement(block, family) if len(listed) < len(block.statements) else None
    if whole is not None:
        if listed and block.statements[whole].startswith("table"):
            raise BnkitError(f"{family.name} has both a whole table and single rows.")
        rows[:], source[:] = _read_whole(block, whole, family), whole
    if listed:
        keys, _, numbers = zip(*[block.statements[i].rpartition(")") for i in listed])
        positions = np.array(_positions(block, listed, keys, family))
        rows[positions], source[positions] = _read_rows(block, listed, numbers, family), listed
    if whole is None and len(listed) < family.rows:
        raise BnkitError(f"the row {family.describe(int(source.argmin()))} is missing.")
    draft.define(family, rows, lambda row: block.place_of(source[row]))


def _read_family(draft: Draft, header: str) -> Family:
    """`( child | a, b )`, or JavaBayes's `( "child" "a" "b" )`."""
    if header[:1] + header[-1:] != "()" or not (found := _FAMILY.fullmatch(header[1:-1])):
        raise BnkitError(f"expected `( variable | parents )`, and found {quoted(header)}.")
    child, parents = (
        _names(side, 1 if side in draft else None) for side in map(str.strip, found.groups(""))
    )
    if not child or (len(child) > 1 and parents):
        raise BnkitError(f"a table is for one declared variable, not {quoted(found[1].strip())}.")
    return draft.family(child[0], child[1:] + parents)


def _whole_statement(block: Block, family: Family) -> int | None:
    """Which statement is the `table` or the `default`. Anything unknown is refused."""
    whole = None
    for i, statement in enumerate(block.statements):
        if function := _FUNCTION.match(statement):
            raise BnkitError(
                f"the table of {family.name} is given as a {quoted(function[1])} function, which "
                "BIF does not define. Export the network with full tables."
            )
        if whole is None and _WHOLE.match(statement):
            whole = i
        elif not statement.startswith(("(", "property")):
            raise unexpected(block.place_of(i), "a row, or one `table` or `default`")
    return whole


def _read_whole(block: Block, i: int, family: Family) -> Array:
    statement = block.statements[i]
    keyword = "table" if statement.startswith("table") else "default"
    place = block.place_of(i)
    with near(place):
        numbers = parse_numbers(statement.replace(keyword, " " * len(keyword), 1), place)
        if keyword == "default":
            return family.as_rows(numbers, 1)
        # In a `table`, the variable's own state changes slowest.
        return family.as_rows(numbers).reshape(family.shape[-1], -1).T


def _positions(block: Block, listed: list[int], keys: Sequence[str], family: Family) -> list[int]:
    """The row that each `(state, state` names."""
    rows = _plain_positions(keys, family)
    if rows and len(set(rows)) == len(rows):
        return rows
    seen: dict[int, None] = {}
    for i, key in zip(listed, keys):
        try:
            if (row := _position(key, family)) in seen:
                raise BnkitError(f"{family.describe(row)} is given twice.")
        except BnkitError as error:
            raise error.place(block.place_of(i)) from None
        seen[row] = None
    return list(seen)


def _plain_positions(keys: Sequence[str], family: Family) -> list[int] | None:
    """The same, a parent at a time, if the keys are spelled as nearly every tool writes them."""
    text, count = ", ".join([key[1:] for key in keys]), len(family.parents)
    if '"' in text or set(map(str.count, keys, repeat(", "))) != {count - 1}:
        return None
    states, rows = text.split(", "), [0] * len(keys)
    try:
        for i, parent in enumerate(family.parents):
            size, index = len(parent), parent.index
            rows = [row * size + index[state] for row, state in zip(rows, states[i::count])]
    except KeyError:
        return None
    return rows


def _position(key: str, family: Family) -> int:
    states, row = _names(key[1:], len(family.parents)), 0
    if not key or len(states) != len(family.parents):
        raise BnkitError(
            f"a row of {family.name} starts with {counted(len(family.parents), 'state')} in "
            f"brackets, one for each parent, not with {quoted(key + ')')}."
        )
    for parent, state in zip(family.parents, states):
        row = row * len(parent) + parent.find(state)
    return row


def _read_rows(block: Block, listed: list[int], texts: Sequence[str], family: Family) -> Array:
    rows = parse_rows(texts)
    if rows is not None and rows.shape[1] == family.shape[-1]:
        return rows
    # Row by row, only to find the one at fault.
    ends = [found.end(1) for found in block.matches()]
    starts = (Place(block.place.text, ends[i] - len(text)) for i, text in zip(listed, texts))
    return np.array([_read_row(text, start, family) for text, start in zip(texts, starts)])


def _read_row(text: str, start: Place, family: Family) -> Array:
    if len(row := parse_numbers(text, start)) != family.shape[-1]:
        raise BnkitError(
            f"the row has {counted(len(row), 'number')}, and {family.name} has "
            f"{counted(family.shape[-1], 'state')}."
        ).place(start)
    return row


_READERS = {"network": _read_network, "variable": _read_variable, "probability": _read_probability}
