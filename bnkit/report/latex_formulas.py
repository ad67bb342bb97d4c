"""The notation that results write as plain text, set as mathematics.

A user's text that happens to look like a formula changes only its font, as every name is escaped.
"""

import re

from bnkit.report import latex

_OPERATORS = {"=": "=", "+": "+", "−": "-", "×": r"\times", "·": r"\cdot", "∝": r"\propto"}
_OPERATORS |= {"≈": r"\approx", "/": "/"}
_INSIDE = {" | ": r" \mid ", ", ": r",\penalty400{}", "=": r"{=}\penalty2000{}"}
_INSIDE |= {" = ": r"\,{=}\penalty2000\,", "(": "(", ")": ")"}

_BRACKETS = r"\((?:[^()]++|\([^()]*+\))*+\)"
_TERM = rf"\b(?:P|L|EU|f[0-9]+){_BRACKETS}"  # P(Gas=yes | do(Fraud=no))
_SUM = rf"Σ over [^Σ]{{1,2000}}? of (?={_TERM})"
# Digits are [0-9], as those of other scripts must be escaped like letters.
_POWER = r"[0-9]\.[0-9]+e[-+][0-9]+"
_WHOLE = r"(?:[0-9]+|\([0-9.]+(?: ?[+×] ?[0-9./]+)+\))"  # 3, or (3 + 1)
_FRACTION = rf"{_WHOLE}/{_WHOLE}"
_UNSIGNED = rf"(?:{_POWER}|{_FRACTION}|[0-9]+(?:\.[0-9]+)?)"
_NUMBER = rf"(?<![\w./,-])(?:-?{_UNSIGNED}|\(-[0-9.]+\))(?![\w/%]|[.,][0-9])"
_OPERATOR = rf" [{''.join(_OPERATORS)}] "
_ATOM = rf"(?:{_SUM})?{_TERM}(?: {_TERM})*+|{_NUMBER}"
_FORMULA = re.compile(rf"(?:{_ATOM})(?:{_OPERATOR}(?:{_ATOM}))*+")
_SPACED = re.compile(rf"{_OPERATOR}| \| |-(?=[0-9])")  # wider as mathematics
_TOKEN = re.compile(f"(?P<sum>{_SUM})|(?P<term>{_TERM})|(?P<number>{_NUMBER})|{_OPERATOR}| ")


def sentence(text: str) -> str:
    """Prose with formulas in it. A lone 24/7 or 0.5 is prose."""
    parts, end = [], 0
    for found in _FORMULA.finditer(text):
        if not re.fullmatch(r"[\d./]+", found[0]):
            parts += [latex.escape(text[end : found.start()]), _formula(found[0])]
            end = found.end()
    return "".join([*parts, latex.escape(text[end:])])


def label(text: str) -> str:
    """A name is text, unless all of it is a term such as P(A | B)."""
    return _formula(text) if re.fullmatch(_TERM, text) else latex.escape(text)


def number(text: str) -> str:
    """A cell that holds a number, or else words."""
    if text.replace(".", "").isdecimal() and text.isascii():
        return text
    return _formula(text) if re.fullmatch(_FRACTION, text) else sentence(text)


def width(text: str) -> float:
    """The points that a number or a heading takes at most."""
    operators = len(_SPACED.findall(text))
    return (
        latex.width(text)
        + 4 * operators
        + 2 * text.count("(")
        + 14 * (text.count("e-") + text.count("e+"))
    )


def _formula(text: str) -> str:
    return f"${_TOKEN.sub(_token, text)}$"


def _token(match: re.Match[str]) -> str:
    text = match[0]
    if match["sum"]:
        return _sum(text.removeprefix("Σ over ").removesuffix(" of "))
    if match["term"]:
        return _term(text)
    if match["number"]:
        return _number(text)
    between = r"\," if text == " " else _OPERATORS[text.strip()]
    return rf" {between}\allowbreak "


def _sum(names: str) -> str:
    """A sign for each variable, as a line cannot break inside a subscript."""
    below = (latex.escape(name) for name in names.split(", "))
    return "".join(rf"\sum_{{\mbox{{\scriptsize\itshape {name}}}}}\allowbreak " for name in below)


def _term(text: str) -> str:
    symbol, _, inside = text.partition("(")
    symbol = re.sub(r"\d+", r"_{\g<0>}", symbol)
    parts = filter(None, re.split(r"( \| |, | = |(?<![<>=])=|[()])", inside))
    return f"{symbol}({''.join(_INSIDE.get(part) or _name(part) for part in parts)}"


def _name(text: str) -> str:
    return latex.escape(text, r"\textit{{{}}}", rf"\ {latex.BREAK}")


def _number(text: str) -> str:
    if text.startswith("-"):
        return f"-{_number(text[1:])}"
    if re.fullmatch(_POWER, text):
        digits, _, power = text.partition("e")
        return rf"{{{digits} \times 10^{{{int(power)}}}}}"
    if fraction := re.fullmatch(f"({_WHOLE})/({_WHOLE})", text):
        top, bottom = (part.strip("()").replace("×", r"\times ") for part in fraction.groups())
        return rf"\frac{{{top}}}{{{bottom}}}"
    return text
