"""One description of a result, as blocks, and its forms: text, HTML, Markdown and LaTeX."""

import base64
import html
import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise, takewhile
from typing import Any, TypeAlias

from bnkit.core.numbers import show_short

PREVIEW_ROWS = 60
WIDTH = 96
_PAGE = """\
<!DOCTYPE html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>bnkit</title>
<style>
body { font-family: sans-serif; margin: 2em; }
table { border-collapse: collapse; margin: 1em 0; }
th, td { border-bottom: 1px solid #ccc; padding: 0.2em 0.8em; }
th { overflow-wrap: anywhere; }
</style>
"""


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class LazyRows:
    """The rows of a long table, each formatted by `row(i)` only if it is shown."""

    length: int
    row: Callable[[int], Sequence[str]]

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, i: int) -> Sequence[str]:
        return self.row(i)

    def __iter__(self) -> Iterator[Sequence[str]]:
        return map(self.row, range(self.length))


@dataclass(frozen=True)
class Table:
    """The first `labels` columns are names, and the rest numbers. `marked` holds (row, column).

    `keep` are the rows to show if the table is cut. By default they are the first and last ten.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]] | LazyRows
    labels: int = 1
    marked: frozenset[tuple[int, int]] = frozenset()
    keep: Sequence[int] = ()

    def cells(self, escape: Callable[[str], str], mark: str) -> list[list[str]]:
        """The header and the rows, escaped. A marked cell stands for the @ of `mark`."""
        rows = [list(map(escape, row)) for row in self.rows]
        for i, j in self.marked:
            rows[i][j] = mark.replace("@", rows[i][j])
        return [list(map(escape, self.header)), *rows]

    def shortened(self) -> "Table":
        """At most PREVIEW_ROWS of the rows, with a count of the others wherever they were."""
        n = len(self.rows)
        if n <= PREVIEW_ROWS:
            return self
        shown = set(self.keep[:PREVIEW_ROWS] or [*range(10), *range(n - 10, n)])
        rows: list[Sequence[str]] = []
        moved = {}
        for before, i in pairwise([-1, *sorted(shown), n]):
            if i > before + 1:
                rows.append([f"({i - before - 1:,} more)", *["..."] * (len(self.header) - 1)])
            if i < n:
                moved[i] = len(rows)
                rows.append(self.rows[i])
        marked = frozenset((moved[i], j) for i, j in self.marked if i in moved)
        return Table(self.header, rows, self.labels, marked)


@dataclass(frozen=True)
class Picture:
    """A page holds the `png` itself. LaTeX names a `file` that lies beside it, and the other forms
    have only the `words`. `width` is in points."""

    words: str
    png: bytes
    file: str
    width: float


Block: TypeAlias = Heading | Text | Table | Picture


def frame_table(frame: Any) -> Table:
    """A DataFrame or a Series as a table. Its index is shown, unless it only counts the rows."""
    if frame.ndim == 1:
        frame = frame.to_frame()
    if any(frame.index.names) or frame.index.dtype.kind != "i":
        names = [name or "" for name in frame.index.names]
        frame = frame.reset_index(names=names, allow_duplicates=True)
    rows = list(frame.itertuples(index=False))
    words = list(takewhile(lambda cell: isinstance(cell, str), rows[0])) if rows else []
    return Table(list(map(str, frame.columns)), [list(map(_cell, row)) for row in rows], len(words))


def _cell(value: Any) -> str:
    if isinstance(value, float | Fraction | Decimal):
        is_nan = value != value
        return "" if is_nan else show_short(value)
    return str(value)


def _one_line(text: str) -> str:
    """Control characters would break a row, or drive a terminal."""
    return text if text.isprintable() else re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return wide + sum(not unicodedata.combining(c) for c in text)


def _padded(cells: list[list[str]], labels: int) -> tuple[list[list[str]], list[int]]:
    widths = [max(map(_width, column)) for column in zip(*cells)]

    def pad(cell: str, j: int) -> str:
        space = " " * (widths[j] - _width(cell))
        return cell + space if j < labels else space + cell

    return [[pad(cell, j) for j, cell in enumerate(row)] for row in cells], widths


def _text(block: Block) -> str:
    if isinstance(block, Picture):
        return _text(Text(block.words))
    if isinstance(block, Table):
        (header, *rows), widths = _padded(block.cells(_one_line, "*@*"), block.labels)
        rule = ["-" * width for width in widths]
        return "\n".join("  ".join(row).rstrip() for row in [header, rule, *rows])
    if isinstance(block, Heading):
        return _one_line(block.text)
    return textwrap.fill(
        _one_line(block.text), WIDTH, break_long_words=False, break_on_hyphens=False
    )


def escape_html(text: str) -> str:
    """Text that stays text in a page. In elements of their own, $ and \\ start no MathJax."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text))


def _html(block: Block) -> str:
    if isinstance(block, Picture):
        source = f"data:image/png;base64,{base64.b64encode(block.png).decode()}"
        style = f"width:{block.width:.0f}pt;max-width:100%"
        return f'<p><img alt="{html.escape(block.words)}" style="{style}" src="{source}"></p>'
    if not isinstance(block, Table):
        text = escape_html(block.text)
        return f"<p><strong>{text}</strong></p>" if isinstance(block, Heading) else f"<p>{text}</p>"
    lines = []
    for i, row in enumerate(block.cells(escape_html, "<mark>@</mark>")):
        tag = "td" if i else "th"
        if i == 0:  # headings such as credit_rating=fair may break, or a wide table is clipped
            row = [re.sub(r"(?<=\w)=", "<wbr>=", cell) for cell in row]
        cells = (
            f'<{tag} style="text-align:{"left" if j < block.labels else "right"}">{cell}</{tag}>'
            for j, cell in enumerate(row)
        )
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table><thead>{lines[0]}</thead><tbody>{''.join(lines[1:])}</tbody></table>"


def _markdown_escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~#]", r"\\\g<0>", _one_line(text))


def _markdown(block: Block) -> str:
    if isinstance(block, Picture):
        return _markdown(Text(block.words))
    if isinstance(block, Table):
        (header, *rows), widths = _padded(block.cells(_markdown_escape, "**@**"), block.labels)
        dashes = ["-" * max(width - 1, 2) for width in widths]
        rule = [f":{d}" if j < block.labels else f"{d}:" for j, d in enumerate(dashes)]
        return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])
    text = _markdown_escape(block.text.strip()).replace(r" \| ", " | ")
    if isinstance(block, Heading):
        return f"**{text}**"
    return re.sub(r"^(\d*)([-+.)])(?= |-|$)", r"\1\\\2", text)  # else a list or a rule


def _latex(block: Block) -> str:
    from bnkit.report import latex_formulas, latex_tables  # their patterns are slow to compile

    if isinstance(block, Picture):
        size = f"width={min(block.width, latex_tables.PAGE_WIDTH):.0f}pt"
        return f"\\begin{{center}}\\includegraphics[{size}]{{{block.file}}}\\end{{center}}\n"
    if isinstance(block, Table):
        return latex_tables.table(block.cells(str, "@"), block.labels, block.marked) + "\n"
    text = latex_formulas.sentence(block.text)
    if isinstance(block, Heading):
        return rf"\medbreak{{\raggedright\bfseries\boldmath {text}\par}}\nopagebreak"
    return rf"{{\raggedright {text}\par}}\nopagebreak[3]"  # words stay with the table that follows


class Report:
    """A result that shows itself. On screen long tables are cut; the `to_` forms are whole."""

    def blocks(self) -> Iterable[Block]:
        """The headings, sentences and tables that every form is made from."""
        raise NotImplementedError

    def preview(self) -> Iterable[Block]:
        """The blocks as they are shown on screen."""
        return [b.shortened() if isinstance(b, Table) else b for b in self.blocks()]

    def __repr__(self) -> str:
        return Document(self.preview()).to_text()

    def _repr_html_(self) -> str:
        return Document(self.preview()).to_html()

    def to_text(self) -> str:
        """Plain text, with aligned columns."""
        return "\n\n".join(map(_text, self.blocks()))

    def to_html(self, standalone: bool = False) -> str:
        """A fragment of HTML, or with `standalone` a whole page."""
        body = "<div>\n" + "\n".join(map(_html, self.blocks())) + "\n</div>"
        return f"{_PAGE}{body}\n" if standalone else body

    def to_markdown(self) -> str:
        """Markdown, with tables as GitHub and Jupyter read them."""
        return "\n\n".join(map(_markdown, self.blocks())) + "\n"

    def to_latex(self, standalone: bool = False) -> str:
        """LaTeX that needs no package: a fragment, or with `standalone` a whole document."""
        from bnkit.report import latex

        body = "\\par\n" + "\n\\medskip\n".join(map(_latex, self.blocks()))
        return latex.document(body) if standalone else body


class Document(Report):
    """Blocks that are ready to show."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        self._blocks = tuple(blocks)

    def blocks(self) -> Iterable[Block]:
        return self._blocks
