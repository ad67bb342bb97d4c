"""The statements of a BIF block, and its `probability` blocks, which DSC has too."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, repeat

import numpy as np

from bnkit.core import limits
from bnkit.core.builder import Family
from bnkit.core.errors import BnkitError, counted, quoted
from bnkit.core.numbers import Array
from bnkit.formats import scanning
from bnkit.formats.foreign import Importer
from bnkit.formats.scanning import STRING, FileBlock, Passage

# Some files leave out a property's semicolon, so it also ends where a line starts a statement.
_PROPERTY = (
    rf'property\b(?:[^;"\n]++|{STRING}|\n(?![ \t]*+(?:\(|(?:property|type|table|default)\b)))*+'
)
_STATEMENT = re.compile(rf'({_PROPERTY}|(?:[^;"]++|{STRING})++)[\s;]*+')
_FAMILY = re.compile(rf'((?:[^|"]++|{STRING})*+)(?:\|(.*))?', re.DOTALL)
_NAME = re.compile(rf'{STRING}|[^\s,"]++')
_WHOLE = re.compile(r"(table|default)\b")
_FUNCTION = re.compile(r"property\s++function\b[\s=]*+(\w++)")


def _matches(block: FileBlock) -> Iterator[re.Match[str]]:
    return _STATEMENT.finditer(block.body.source, block.body.start, block.body.end)


def statements_of(block: FileBlock, most: int | None = None) -> list[str]:
    if block.body.is_long:
        return [found[1] for found in islice(_matches(block), most)]
    return _STATEMENT.findall(block.body.text)


def statement_at(block: FileBlock, i: int) -> Passage:
    return Passage(block.body.source, *next(islice(_matches(block), i, None)).span(1))


def names_of(text: str, count: int | None = None) -> list[str]:
    """A list of names. Bare ones may hold spaces if commas part them, or if one is expected."""
    scanning.check_declaration(len(text))
    if '"' in text:
        return [scanning.unquote(name) for name in _NAME.findall(text)]
    if "," in text or count == 1:
        return [name for part in text.split(",") if (name := part.strip())]
    return text.split()


def states_of(name: str, declared: str, listed: str) -> list[str]:
    """The states in `[ declared ] { listed }`."""
    size = int(declared)
    states = names_of(listed, size)
    if len(states) != size:
        raise BnkitError(f"{name} declares {counted(size, 'state')}, and lists {len(states)}.")
    return states


def one_name(text: str) -> str:
    names = names_of(text, 1)
    if len(names) != 1:
        raise BnkitError(f"expected one name, and found {quoted(text)}.")
    return names[0]


def read_family(builder: Importer, block: FileBlock) -> Family:
    """`( child | a, b )`, or JavaBayes's `( "child" "a" "b" )`."""
    header = block.header
    found = _FAMILY.fullmatch(header[1:-1])
    if not (found and header.startswith("(") and header.endswith(")")):
        raise BnkitError(f"expected `( variable | parents )`, and found {quoted(header)}.")
    child, parents = (
        names_of(side, 1 if side in builder else None) for side in map(str.strip, found.groups(""))
    )
    if not child or (len(child) > 1 and parents):
        raise BnkitError(f"a table is for one declared variable, not {quoted(found[1].strip())}.")
    return builder.family(child[0], child[1:] + parents)


def read_table(
    builder: Importer, block: FileBlock, family: Family, keyed: Family | None = None
) -> None:
    """`keyed` has the states as the rows name them, if that is not as they were declared."""
    most = family.rows + limits.PROPERTIES
    statements = statements_of(block, most + 1)
    if len(statements) > most:
        raise BnkitError(f"the table of {family.name} has over {counted(family.rows, 'row')}.")
    rows = np.empty((family.rows, family.shape[-1]))
    source = np.full(family.rows, -1)  # the statement that gave each row
    listed = [i for i, statement in enumerate(statements) if statement[0] == "("]
    whole = _whole_statement(block, statements, family) if len(listed) < len(statements) else None
    if whole is not None:
        is_table = not statements[whole].startswith("default")
        if listed and is_table:
            raise BnkitError(f"{family.name} has both a whole table and single rows.")
        rows[:], source[:] = _read_whole(statement_at(block, whole), is_table, family), whole
    if listed:
        keys, _, numbers = zip(*[statements[i].rpartition(")") for i in listed])
        positions = np.array(_positions(block, listed, keys, keyed or family))
        rows[positions], source[positions] = _read_rows(block, listed, numbers, family), listed
    if whole is None and len(listed) < family.rows:
        raise BnkitError(f"the row {family.describe(int(source.argmin()))} is missing.")
    builder.define(family, rows, lambda row: statement_at(block, source[row]))


def _whole_statement(block: FileBlock, statements: list[str], family: Family) -> int | None:
    """Which statement is the `table` or the `default`. Anything unknown is refused."""
    whole = None
    for i, statement in enumerate(statements):
        if function := _FUNCTION.match(statement):
            raise BnkitError(
                f"the table of {family.name} is given as a {quoted(function[1])} function, which "
                "BIF does not define. Export the network with full tables."
            )
        is_bare = not family.parents and statement[0] in "0123456789."  # as DSC gives a prior
        if whole is None and (is_bare or _WHOLE.match(statement)):
            whole = i
        elif not statement.startswith(("(", "property")):
            raise statement_at(block, i).unexpected("a row, or one `table` or `default`")
    return whole


def _read_whole(statement: Passage, is_table: bool, family: Family) -> Array:
    keyword, size = statement.match(_WHOLE), family.shape[-1]
    numbers = statement.after(keyword.end()) if keyword else statement
    if not is_table:
        return numbers.numbers(size, family.name)
    # In a `table`, the variable's own state changes slowest.
    return numbers.numbers(size * family.rows, family.name).reshape(size, -1).T


def _positions(
    block: FileBlock, listed: list[int], keys: Sequence[str], family: Family
) -> list[int]:
    """The row that each `(state, state` names."""
    rows = _plain_positions(keys, family)
    if rows and len(set(rows)) == len(rows):
        return rows
    seen: dict[int, None] = {}
    for i, key in zip(listed, keys):
        try:
            row = _position(key, family)
            if row in seen:
                raise BnkitError(f"{family.describe(row)} is given twice.")
        except BnkitError as error:
            raise error.place(statement_at(block, i)) from None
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
    states, row = names_of(key[1:], len(family.parents)), 0
    if not key or len(states) != len(family.parents):
        raise BnkitError(
            f"a row of {family.name} starts with {counted(len(family.parents), 'state')} in "
            f"brackets, one for each parent, not with {quoted(key + ')')}."
        )
    for parent, state in zip(family.parents, states):
        row = row * len(parent) + parent.find(state)
    return row


def _read_rows(block: FileBlock, listed: list[int], texts: Sequence[str], family: Family) -> Array:
    size = family.shape[-1]
    if not block.body.is_long or _hold(texts, size * len(texts)):
        rows = scanning.parse_rows(texts)
        if rows is not None and rows.shape[1] == size:
            return rows
    # Row by row, only to find the one at fault.
    ends = [found.end(1) for found in islice(_matches(block), listed[-1] + 1)]
    passages = (
        Passage(block.body.source, ends[i] - len(t), ends[i]) for i, t in zip(listed, texts)
    )
    return np.array([_read_row(passage, family) for passage in passages])


def _hold(rows: Sequence[str], count: int) -> bool:
    """Whether the rows hold `count` words in all, and none is too long to copy."""
    return max(map(len, rows)) <= scanning.LONG and Passage.of(" ".join(rows)).words == count


def _read_row(row: Passage, family: Family) -> Array:
    count = row.words
    if count != family.shape[-1]:
        raise BnkitError(
            f"the row has {counted(count, 'number')}, and {family.name} has "
            f"{counted(family.shape[-1], 'state')}."
        ).place(row)
    return row.all_numbers()
