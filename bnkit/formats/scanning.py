"""Pieces of text formats: places, quoted strings, comments and lists of numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from bnkit.core.errors import BnkitError, quoted
from bnkit.core.numbers import Array

# Quantifiers are possessive throughout, so that no file can make a pattern backtrack for long.
STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
_ESCAPE = re.compile(r'\\([\\"nr])')
_UNESCAPED = {"n": "\n", "r": "\r"}
_ESCAPED = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r"})
_WORD = re.compile(r"[^\s,]++")
_NUMBER = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_SPACE = re.compile(r"\s*+")


class Place(NamedTuple):
    """An offset in a text. Its line is counted only if a message needs it."""

    text: str
    offset: int
    first_line: int = 1

    def __str__(self) -> str:
        line = self.first_line + self.text.count("\n", 0, self.offset)
        return f"line {line}"


@contextmanager
def near(place: object) -> Iterator[None]:
    """Name the place of an error raised inside, unless it has named a closer line itself."""
    try:
        yield
    except BnkitError as error:
        if not (error.placed and str(error).startswith("line ")):
            error.place(place)
        raise


def unexpected(place: Place, wanted: str) -> BnkitError:
    """The error for what stands at `place`, where `wanted` should."""
    found = place.text[place.offset : place.offset + 80].partition("\n")[0].strip()
    error = BnkitError(f"expected {wanted}, and found {quoted(found) if found else 'nothing'}.")
    return error.place(place)


def skip_space(text: str, offset: int) -> int:
    space = _SPACE.match(text, offset)
    return space.end() if space else offset


def unquote(word: str) -> str:
    if not word.startswith('"'):
        return word
    return _ESCAPE.sub(lambda escape: _UNESCAPED.get(escape[1], escape[1]), word[1:-1])


def quote(text: str) -> str:
    return f'"{text.translate(_ESCAPED)}"'


def without_comments(text: str, comment: str) -> str:
    """`text` without what `comment` matches outside strings. Lines keep their numbers."""

    def blank(found: re.Match[str]) -> str:
        return found[0] if found[0][0] == '"' else " " + "\n" * found[0].count("\n")

    return re.sub(f"{STRING}?|{comment}", blank, text)


def parse_rows(rows: Sequence[str]) -> Array | None:
    """A row of numbers for each text, read in one call. None if any is not like the others."""
    lines = [row.replace(",", " ").replace("\n", " ") for row in rows]
    if not all(map(str.strip, lines)):  # NumPy would pass over these
        return None
    try:
        return np.loadtxt(lines, ndmin=2, comments=None)
    except ValueError:
        return None


def parse_numbers(text: str, start: Place) -> Array:
    """The numbers in `text`, which stands in the file at `start`."""
    if (rows := parse_rows([text])) is not None:
        return rows[0]
    for word in _WORD.finditer(text):
        if not _NUMBER.fullmatch(word[0]):
            place = start._replace(offset=start.offset + word.start())
            raise BnkitError(f"{quoted(word[0])} is not a number.").place(place)
    return np.array(_WORD.findall(text), dtype=float)


def number_rows(table: Array, separator: str = " ") -> list[str]:
    """A table's rows as text that reads back to the very same floats."""
    return [separator.join(map(repr, row)) for row in table.reshape(-1, table.shape[-1]).tolist()]
