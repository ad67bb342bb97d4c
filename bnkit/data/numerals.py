"""Numbers in a column of text: with decimal points or commas, and with grouped thousands."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

from bnkit.core.numbers import Array

# What stands for a missing value among numbers. Among labels, most of these could be a state.
MARKERS = frozenset({"", "?", "na", "n/a", "#n/a", "n.a.", "nan", "null", "none", "-", "–", "."})


def _style(point: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{group} '’\xa0\u202f]\d{{3}})+|\d+"
    return re.compile(rf"[-+−]?(?:(?:{whole})(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][-+]?\d+)?")


_STYLES = {".": _style(".", ","), ",": _style(",", ".")}
_PLAIN = {
    point: str.maketrans(f"{point}−", ".-", f"{group} '’\xa0\u202f")
    for point, group in (".,", ",.")
}
_DIGITS = re.compile(r"(\d{1,18})")


def is_marker(text: str) -> bool:
    return text.strip().casefold() in MARKERS


def is_number(text: str) -> bool:
    """Whether the text is a number in either style."""
    return any(style.fullmatch(text.strip()) for style in _STYLES.values())


def _decimal_mark(texts: Sequence[str], separator: str) -> str | None:
    """The mark that more cells need, or None if the marks in them could as well part thousands."""
    if not any("," in text for text in texts):
        return None if separator == ";" and _may_be_grouped(texts) else "."
    points, commas = (sum(bool(style.fullmatch(t)) for t in texts) for style in _STYLES.values())
    if points != commas:
        return "." if points > commas else ","
    return "," if separator == ";" else None


def _may_be_grouped(texts: Sequence[str]) -> bool:
    """Whether these are such as 987 and 1.234, whose order depends on what the point means."""
    numbers = [text for text in texts if _STYLES["."].fullmatch(text)]
    mixed = len({"." in text for text in numbers}) == 2
    return mixed and all(map(_STYLES[","].fullmatch, numbers))


def _plain(texts: Sequence[str], separator: str) -> list[str]:
    """Each text as Python would write the number, or "" if it is none."""
    texts = [text.strip() for text in texts]
    if (mark := _decimal_mark(texts, separator)) is None:
        mark, texts = ".", ["" if "," in text or "." in text else text for text in texts]
    style, table = _STYLES[mark], _PLAIN[mark]
    return [text.translate(table) if style.fullmatch(text) else "" for text in texts]


def read(texts: Sequence[str], separator: str = "") -> Array:
    """The number in each text, or NaN. The texts share one decimal mark."""
    return np.array([float(text) if text else math.nan for text in _plain(texts, separator)])


def with_points(texts: list[str], separator: str) -> list[str]:
    """The texts with decimal points, if they are all numbers and have decimal commas."""
    if _decimal_mark(texts, separator) != ",":
        return texts
    pairs = list(zip(_plain(texts, separator), texts))
    if all(plain or is_marker(text) for plain, text in pairs):
        return [plain or text for plain, text in pairs]
    return texts


def in_order(texts: Iterable[str]) -> list[str]:
    """Numbers by size, and then labels by alphabet, with "s2" before "s10"."""

    def key(text: str) -> tuple[float, list[int | str], str]:
        if _STYLES["."].fullmatch(text):
            return float(text.translate(_PLAIN["."])), [], text
        parts = _DIGITS.split(text.casefold())
        return math.inf, [int(part) if i % 2 else part for i, part in enumerate(parts)], text

    return sorted(texts, key=key)
