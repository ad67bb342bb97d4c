"""Pieces of text formats: passages, blocks, quoted strings, comments and lists of numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bnkit.core import limits
from bnkit.core.builder import check_variable_count
from bnkit.core.errors import BnkitError, TooLargeError, counted, quoted
from bnkit.core.numbers import Array

LONG = 5_000_000  # characters; longer text is counted before it is parsed

# Quantifiers are possessive throughout, so that no file can make a pattern backtrack for long.
STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
C_COMMENT = r"/(?:/[^\n]*+|\*[\s\S]*?(?:\*/|\Z))"
FLAT = rf'[^{{}}"]*+(?:{STRING}[^{{}}"]*+)*+'
_BLOCK = re.compile(rf"({FLAT})\{{\s*+({FLAT}(?:\{{{FLAT}\}}{FLAT})*+)\}}[\s;]*+")
_ESCAPE = re.compile(r'\\([\\"nr])')
_UNESCAPED = {"n": "\n", "r": "\r"}
_ESCAPED = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r"})
WORD = re.compile(r"[^\s,:()[\]]++")
_WORD_START = re.compile(r"[^\s,:()[\]]")
_NUMBER = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_WORDS_AS_X = bytes(ord("x" if WORD.match(chr(byte)) else " ") for byte in range(256))
_SPACE = re.compile(r"\s*+")


class Passage(NamedTuple):
    """A stretch of a file, not copied. It prints as its line, counted only for a message."""

    source: str
    start: int
    end: int
    first_line: int = 1

    @classmethod
    def of(cls, text: str, first_line: int = 1) -> "Passage":
        return cls(text, 0, len(text), first_line)

    def __str__(self) -> str:
        return f"line {self.line}"

    @property
    def line(self) -> int:
        return self.first_line + self.source.count("\n", 0, self.start)

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    def after(self, start: int) -> "Passage":
        """What is left from the offset `start` on."""
        return Passage(self.source, start, self.end, self.first_line)

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.source, self.start, self.end)

    def skip(self, pattern: re.Pattern[str]) -> "Passage":
        found = self.match(pattern)
        return self.after(found.end()) if found else self

    def inside(self, what: str) -> "Passage":
        """Up to the file's last brace, which closes `what`."""
        end = self.source.rfind("}", self.start, self.end)
        if end < 0 or self.source[end + 1 : self.end].strip("; \t\n"):
            raise BnkitError(f"this {what} is cut short.").place(self)
        return Passage(self.source, self.start, end)

    def unexpected(self, wanted: str) -> BnkitError:
        """The error for what stands here, where `wanted` should."""
        found = self.source[self.start : self.start + 80].partition("\n")[0].strip()
        error = BnkitError(f"expected {wanted}, and found {quoted(found) if found else 'nothing'}.")
        return error.place(self)

    def numbers(self, needed: int, owner: str) -> Array:
        """The `needed` numbers of the table of `owner`, parted by spaces, commas or brackets."""
        count = self.words if self.is_long else needed
        if count == needed:
            numbers = self.all_numbers()
            count = numbers.size
        if count == needed:
            return numbers
        raise BnkitError(
            f"the table of {owner} has {counted(count, 'number')}, and needs {needed:,}."
        ).place(self)

    @property
    def words(self) -> int:
        """How many there are, counted in little time and memory however many that is."""
        count = 1 if self.match(_WORD_START) else 0
        for i in range(self.start, self.end, LONG):
            piece = self.source[i : min(i + LONG + 1, self.end)]
            count += piece.encode("ascii", "replace").translate(_WORDS_AS_X).count(b" x")
        return count

    @property
    def is_long(self) -> bool:
        return self.end - self.start > LONG

    def all_numbers(self) -> Array:
        text = self.text
        for bracket in "()[]":
            text = text.replace(bracket, " ")
        if (rows := parse_rows([text])) is not None:
            return rows[0]
        for word in WORD.finditer(self.source, self.start, self.end):
            if not _NUMBER.fullmatch(word[0]):
                error = BnkitError(f"{quoted(word[0])} is not a number.")
                raise error.place(self.after(word.start()))
        return np.array(WORD.findall(self.text), dtype=float)


class FileBlock(NamedTuple):
    """`kind header { body }`."""

    kind: str
    header: str
    body: Passage
    place: Passage


class Blocks(defaultdict[str, list[FileBlock]]):
    """A file's blocks by their kind. Only those of the kind `table` may be long."""

    def __init__(self, table: str) -> None:
        super().__init__(list)
        self._table = table

    def take(self, kind: str, rest: Passage) -> Passage:
        """Add the block whose header starts `rest`, and give what follows it."""
        end = (
            rest.end if kind == self._table else min(rest.end, rest.start + limits.DECLARATION + 1)
        )
        found = _BLOCK.match(rest.source, rest.start, end)
        with near(rest):
            check_variable_count(len(self[kind]) + 1)
            if not found:
                if end < rest.end:
                    check_declaration(end - rest.start)
                raise BnkitError(f"this {kind} block is cut short, or lacks a brace or a quote.")
            check_declaration(found.end(1) - found.start(1))
        self[kind].append(
            FileBlock(kind, found[1].strip(), Passage(rest.source, *found.span(2)), rest)
        )
        return rest.after(found.end())


def check_declaration(length: int) -> None:
    if length > limits.DECLARATION:
        raise TooLargeError(
            f"a declaration is limited to {limits.show_size(limits.DECLARATION)}. "
            "This one is longer, or lacks a brace or a quote."
        )


def whole(text: str, comment: str) -> Passage:
    """A file from its first word on, without what `comment` matches outside strings.

    Lines keep their numbers.
    """

    def line_breaks(found: re.Match[str]) -> str:
        return " " + "\n" * found[0].count("\n")

    def blank(found: re.Match[str]) -> str:
        if found[0].startswith('"'):
            return found[0]
        return re.sub(comment, line_breaks if "/*" in found[0] else "", found[0])

    if re.search(comment, text):
        # A file may have millions of either, so one match takes many strings or many comments.
        strings = rf'{STRING}?(?:[^"/%]*+{STRING}){{0,999}}+'
        text = re.sub(rf'{strings}|{comment}(?:[^"/%]*+{comment}){{0,999}}+', blank, text)
    return Passage.of(text).skip(_SPACE)


class near:  # a class, which is quicker than a generator, as it runs for every block
    """Name the place of an error raised inside, unless it has named a closer line itself."""

    def __init__(self, place: object) -> None:
        self.place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, BnkitError) and not (error.placed and str(error).startswith("line ")):
            error.place(self.place)


def unquote(word: str) -> str:
    if not word.startswith('"'):
        return word
    if "\\" not in word:
        return word[1:-1]
    return _ESCAPE.sub(lambda escape: _UNESCAPED.get(escape[1], escape[1]), word[1:-1])


def quote(text: str) -> str:
    return f'"{text.translate(_ESCAPED)}"'


def parse_rows(rows: Sequence[str]) -> Array | None:
    """A row of numbers for each text, read in one call. None if any is not like the others."""
    lines = [row.replace(",", " ").replace(":", " ").replace("\n", " ") for row in rows]
    if not all(map(str.strip, lines)):  # NumPy would pass over these
        return None
    try:
        return np.loadtxt(lines, ndmin=2, comments=None)
    except ValueError:
        return None


def number_rows(table: Array, separator: str = " ") -> list[str]:
    """A table's rows as text that reads back to the very same floats."""
    return [separator.join(map(repr, row)) for row in table.reshape(-1, table.shape[-1]).tolist()]
