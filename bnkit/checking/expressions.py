"""The arithmetic in a learner's cell. It is parsed and worked out in fractions, and never run."""

import ast
import operator
import re
import unicodedata
from collections.abc import Callable, Mapping
from fractions import Fraction
from math import prod
from typing import Any

from bnkit.core.errors import BnkitError, quoted
from bnkit.core.numbers import parse

LONGEST = 500  # characters
MOST_BITS = 100_000  # of a power

NUMBER = re.compile(r"(?<![\w.])(?:\d+(?:[.,]\d+)*\.?|\.\d+)(?:[eE][-+]?\d+)?")
_SUPERSCRIPT = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?/\d\d?/\d{4}|\d\d?-[A-Za-z]{3}|[A-Za-z]{3}-\d\d")
_CELL = re.compile(r"\$?\b([A-Z])\$?(\d{1,5})(?::\$?([A-Z])\$?(\d{1,5}))?\b")
_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}")
_SIGNS = {"mid": "|", "approx": "≈", "times": "×", "cdot": "×", "neg": "¬", "alpha": "α"}
_SIGNS |= {"propto": "∝", "langle": "⟨", "rangle": "⟩", "%": "%", "left": "", "right": "", ",": ""}
_SPELLINGS = {
    r"[×·⋅∙]|(?<=[\d)])\s*[xX]\s*(?=[\d(.])|(?<=[\d)])\s*(?=\()": "*",
    r"(?<=\))\s*(?=[\d.])": "*",
    r"÷|\b(?:in|out of|over)\b": " / ",
    r"[−–]": "-",
    r"⁄": "/",
    r"\^": "**",
    r"\s*(?:%|per ?cent)": "%",
    r"[{\[]": "(",
    r"[}\]]": ")",
    r"\$|\.\.\.": "",
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "SUM": lambda *terms: sum(terms),
    "PRODUCT": lambda *terms: prod(terms),
}


def evaluate(text: str, cell: Callable[[int, int], Fraction | None] | None = None) -> Fraction:
    """The value of "1/6 / 1/2" or "5.9 × 10^-4".

    With `cell`, which gives the value at (row from 1, column from 0), also of "=B2/SUM(B2:B3)".
    """
    if _DATE.fullmatch(text):
        raise BnkitError(
            f"{quoted(text)} is a date, which is what a spreadsheet makes of 1/2. Type =1/2."
        )
    values: dict[str, Fraction] = {}

    def named(value: Fraction) -> str:
        name = f"_{len(values)}"
        values[name] = value
        return name

    def number(match: re.Match[str]) -> str:
        grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", match[0]) and match[0] != text
        return named(Fraction(parse(match[0].replace(",", "") if grouped else match[0])))

    def cells(match: re.Match[str]) -> str:
        assert cell is not None
        rows = range(int(match[2]), int(match[4] or match[2]) + 1)
        columns = range(ord(match[1]) - ord("A"), ord(match[3] or match[1]) - ord("A") + 1)
        found = (cell(row, column) for row in rows[:LONGEST] for column in columns)
        return ",".join(named(value) for value in found if value is not None)

    try:
        if len(text) > LONGEST:
            raise ValueError
        source = _CELL.sub(cells, text.upper()) if cell else text
        source = NUMBER.sub(number, _respelt(source))
        source = re.sub(r"(_\d+)%", r"(\1/hundred)", source).strip()
        return _value(ast.parse(source, mode="eval").body, values | {"hundred": Fraction(100)})
    except ZeroDivisionError:
        raise BnkitError(f"{quoted(text)} divides by zero.") from None
    except BnkitError:
        raise
    except (SyntaxError, ValueError, KeyError, RecursionError):
        raise BnkitError(f"{quoted(text)} is not a number such as 0.25, 1/4 or 25%.") from None


def without_latex(text: str) -> str:
    """LaTeX's fractions and signs as they are typed in plain text."""
    if "\\" not in text:
        return text
    text = _FRACTION.sub(r"((\1)/(\2))", text)
    return re.sub(r"\\([a-z]+|[%,])", lambda found: _SIGNS.get(found[1], found[0]), text)


def _respelt(text: str) -> str:
    """Arithmetic as it is written by hand, in Python's spelling."""
    text = without_latex(text)
    text = re.sub("[¼-¾⅐-⅞]", r"(\g<0>)", _SUPERSCRIPT.sub(r"^(\g<0>)", text))
    text = unicodedata.normalize("NFKC", text)
    for pattern, replacement in _SPELLINGS.items():
        text = re.sub(pattern, replacement, text)
    if " / " in text:  # in "1/6 / 1/2" the spaces say what is divided by what
        text = re.sub(r"[\d.,]+/[\d.,]+(?![\d.,eE])", r"(\g<0>)", text)
    return text


def _value(node: ast.expr, values: Mapping[str, Fraction]) -> Fraction:
    match node:
        case ast.Name(name):
            return values[name]
        case ast.UnaryOp(sign, operand):
            return _OPERATORS[type(sign)](_value(operand, values))
        case ast.BinOp(left, ast.Pow(), right):
            base, power = _value(left, values), _value(right, values)
            bits = abs(power) * max(abs(base.numerator), base.denominator).bit_length()
            if power.denominator == 1 and bits <= MOST_BITS:
                return base**power.numerator
        case ast.BinOp(left, sign, right):
            return _OPERATORS[type(sign)](_value(left, values), _value(right, values))
        case ast.Call(ast.Name(name), terms, []):
            return Fraction(_FUNCTIONS[name](*(_value(term, values) for term in terms)))
    raise ValueError
