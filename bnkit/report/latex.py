"""Text as LaTeX that pdflatex compiles with no package, and how wide it will be."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

LONG_WORD = 60  # points; a longer word may break after _ or =
LONGEST_PIECE = 100  # and it may break anywhere, to keep its pieces this short

BREAK = r"\penalty900{}"  # a line may break here, if it must

_SPECIAL = {
    **{c: "\\" + c for c in "&%$#_{}"},
    **{c: f"{{{c}}}" for c in "[*`"},  # after \\ or ! these would not be text
    **{c: f"${c}$" for c in "<>|"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': r"\texttt{\char34}",
}
_MATHS = {
    "Σ": r"\sum",
    "·": r"\cdot",
    "×": r"\times",
    "→": r"\to",
    "←": r"\gets",
    "∝": r"\propto",
    "⊥": r"\perp",
    "≈": r"\approx",
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "−": "-",
    "∞": r"\infty",
    **{
        letter: "\\" + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
        for letter in "αβγδεζηθικλμνξπρστυφχψω"
    },
}
_WIDTHS = {
    " .,:;!'ijlft": 3.4,
    "()[]-_rsI": 4.2,
    "0123456789/ceoz": 5.1,
    "abdghknpquvxyJS": 5.6,
    "EFLPZ": 6.8,
    "mMW%@—…→←∞": 11.8,
}
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327")


@cache
def _character(c: str) -> str:
    if c in _SPECIAL:
        return _SPECIAL[c]
    if c in _MATHS:
        return f"${_MATHS[c]}$"
    if not c.isprintable():
        return " "
    parts = unicodedata.normalize("NFD", c)
    latin = c < "\u0180" and parts[0].isascii() and _ACCENTS.issuperset(parts[1:])
    if latin or c in "ßæÆœŒøØłŁ£€°±µ–—‘’“”…¿¡":
        return c
    # XeTeX and LuaTeX take any character. pdfTeX would stop at it, so it gets the code point.
    return rf"\ifdefined\Umathcode{{}}{c}\else{{}}[U+{ord(c):04X}]\fi{{}}"


def _escaped(text: str) -> str:
    escaped = "".join(map(_character, text))
    return re.sub(r"([-'])(?=\1)", r"\1{}", escaped)  # two would join, as a dash or a quote


@cache
def _points(c: str) -> float:
    if "U+" in _character(c):
        return 56
    return next((points for group, points in _WIDTHS.items() if c in group), 7.9)


def width(text: str) -> float:
    """The points that `text` takes at most, upright or in italics, in a 10 pt article."""
    return sum(map(_points, text))


def pieces(word: str) -> Iterator[str]:
    """The parts of a word between which a line may break."""
    if width(word) <= LONG_WORD:
        yield word
        return
    piece = ""
    for c in word:
        if piece.endswith(("_", "=")) or width(piece + c) > LONGEST_PIECE:
            yield piece
            piece = ""
        piece += c
    yield piece


def escape(text: str, form: str = "{}", space: str = " ") -> str:
    """Text that stays text. Each unbreakable piece is put in `form`; `space` parts the words."""
    words = unicodedata.normalize("NFC", text).split(" ")
    return space.join(
        BREAK.join(form.format(_escaped(piece)) for piece in pieces(word)) for word in words
    )


def document(body: str) -> str:
    packages = [r"\usepackage{graphicx}"] if r"\includegraphics" in body else []
    start = [r"\documentclass{article}", *packages, r"\sloppy\raggedbottom", r"\begin{document}"]
    return "\n".join([*start, body, r"\end{document}", ""])
