"""A number as a learner typed it, and when it counts as the right one."""

import math
import re
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from bnkit.checking.expressions import NUMBER, evaluate
from bnkit.core.aliases import Numeric
from bnkit.core.errors import BnkitError, at
from bnkit.core.floats import LARGEST, NOISE, SMALLEST
from bnkit.core.numbers import Array, Number, decimals, is_number, parse, parse_weight, show_short

CLOSE = 1e-9  # relative, for what floats lose
ROUGH = 0.099  # relative: a number that rounding has moved by a tenth is another number
THREE_DIGITS = 0.005  # relative: the most that keeping three digits can lose
FEWEST_PLACES = 2

PLAIN = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,30})?(e-[0-9]{1,2})?")  # most cells, read quickly
_EQUALS = re.compile(r"[=≈≃≅~→]|->|\\approx|\b(?:about|approx(?:imately)?|roughly|ca)\b\.?", re.I)
_MONEY = re.compile(r"(?<![\w$])[$€£¥] ?(?=[-−\d])|(?<=\d) ?[$€£¥]$")
_ASIDE = re.compile(r"(.*\S)\s+(?:\((.*)\)|or (.*))")  # "3/5 (60%)"


class Typed(NamedTuple):
    """A learner's number. `places` are its decimals: None for a fraction or for arithmetic.

    `working` is the value of arithmetic on rounded numbers that it came from, if that was shown.
    """

    number: Number
    value: float
    places: int | None
    text: str
    place: str = ""
    working: float | None = None

    def is_exactly(self, right: float) -> bool:
        return abs(self.value - right) <= CLOSE * abs(right) + SMALLEST

    def rounds(self, right: float, fewest_places: int = 0) -> bool:
        """Whether `right` gives this when rounded to the places typed, or to `fewest_places`."""
        if self.places is None:
            return self.is_exactly(right)
        half = 0.5 * 10.0 ** min(-max(self.places, fewest_places), 300)
        return abs(self.value - right) <= half + CLOSE * abs(right)

    def restates(self, other: "Typed") -> bool:
        """Whether the two are one number, as 2/3 and 0.67 are."""
        return self.rounds(other.value) or other.rounds(self.value)

    def is_near(self, right: float) -> bool:
        return abs(self.value - right) < ROUGH * abs(right)

    def agrees(self, right: float) -> bool:
        """Whether this is `right` in full, or well rounded and still close in relative terms."""
        if self.is_exactly(right):
            return True
        if right and not self.is_near(right):
            return False
        if not right:  # a computed 1 - 1/3 - 2/3
            return abs(self.value) < NOISE / 100 and (self.places or 0) > 20
        fewest_places = 0 if abs(self.value) > 1 and self.digits > 2 else FEWEST_PLACES
        return self.rounds(right, fewest_places)

    def follows_its_working(self, right: float) -> bool:
        """Whether this comes from arithmetic in its own cell, on numbers kept to three digits."""
        if self.working is None or abs(self.working - right) > THREE_DIGITS * abs(right):
            return False
        return self.agrees(self.working)

    @property
    def digits(self) -> float:
        """The significant digits that were typed. A fraction has them all."""
        if self.places is None:
            return math.inf
        return (
            math.floor(math.log10(abs(self.value)) + CLOSE) + 1 + self.places if self.value else 0
        )


def read_number(value: Any, place: str = "", percent: bool = False) -> Typed:
    """What a cell holds: a number, arithmetic, or working that ends in a number."""
    if isinstance(value, float | np.floating):  # as it was typed, not as it is stored
        number = float(parse(value))
        typed = Typed(number, number, _places(repr(number)), f"{number:.12g}", place)
    elif isinstance(value, str) and PLAIN.fullmatch(value):
        number = float(value)
        typed = Typed(number, number, _places(value), value, place)
    elif isinstance(value, str) and not is_number(value):
        typed = _read_working(value.strip(), place)
    elif isinstance(value, bool | np.bool_):
        raise BnkitError(f"{value} is not a number.")
    else:
        exact = parse(value)
        is_fraction = isinstance(value, Fraction)
        text = show_short(exact) if is_fraction else str(value).strip()
        typed = Typed(exact, as_float(exact), None if is_fraction else decimals(value), text, place)
    if not percent or "%" in typed.text:
        return typed
    places = None if typed.places is None else typed.places + 2
    return Typed(typed.number / 100, typed.value / 100, places, typed.text + "%", place)


def _places(plain: str) -> int:
    """The decimal places of "0.25" or "2.5e-05"."""
    digits, _, exponent = plain.partition("e")
    return len(digits.partition(".")[2]) - int(exponent or 0)


def _read_working(text: str, place: str) -> Typed:
    *steps, last = (step.strip() for step in _EQUALS.split(text))
    last = _MONEY.sub("", last).removesuffix("...").removesuffix("…")
    aside = _ASIDE.fullmatch(last)
    if aside and _restates(aside[1], aside[2] or aside[3]):
        last = aside[1]
    number = parse(last) if is_number(last) else evaluate(last or text)
    places = decimals(last)
    power = re.fullmatch(r"([\d.,]+)\s*\D\s*10\s*(?:\^|\*\*|⁻).*", last)  # 5.9 × 10^-4
    if power and number:
        places = (decimals(power[1]) or 0) + round(math.log10(parse(power[1])) - _log10(number))
    worked = (_on_rounded_numbers(step) for step in [*steps, last])
    working = next((value for value in worked if value is not None), None)
    return Typed(number, as_float(number), places, text, place, working)


def _log10(x: Number) -> float:
    top, bottom = x.as_integer_ratio()
    return math.log10(abs(top)) - math.log10(bottom)


def _restates(number: str, aside: str) -> bool:
    """Whether `aside` is a remark, or `number` once more in another form."""
    if re.search(r"[^\W\d]\.?[^\W\d]", aside):
        return True
    are_numbers = is_number(number) and is_number(aside)
    return are_numbers and read_number(number).restates(read_number(aside))


def _on_rounded_numbers(step: str) -> float | None:
    """The value of `step`, if it is arithmetic on some number of three or more decimals."""
    operands = NUMBER.findall(step)
    if len(operands) < 2 or all((decimals(operand) or 0) < 3 for operand in operands):
        return None
    try:
        return as_float(evaluate(step))
    except BnkitError:  # words, such as "P(A | B)"
        return None


def is_numeric(value: Any) -> bool:
    """Whether `read_number` can read this."""
    if isinstance(value, str) and PLAIN.fullmatch(value):
        return True
    if isinstance(value, str) and not any(map(str.isnumeric, value)):
        return False
    try:
        read_number(value)
    except BnkitError:
        return False
    return True


def as_float(x: Any) -> float:
    try:
        return float(x)
    except OverflowError:
        return LARGEST if x > 0 else -LARGEST


class Tolerance(NamedTuple):
    """A teacher's own rule, in place of the rule for digits."""

    absolute: float
    relative: float

    def allows(self, typed: Typed, right: float) -> bool:
        return abs(typed.value - right) <= self.absolute + (self.relative + CLOSE) * abs(right)


def read_tolerance(tolerance: Numeric | None) -> Tolerance | None:
    """A number is the largest difference, and a percentage is one of the right value."""
    if tolerance is None:
        return None
    with at("tolerance"):
        size = as_float(parse_weight(tolerance))
    return Tolerance(0, size) if str(tolerance).strip().endswith("%") else Tolerance(size, 0)


def rounded(x: Any, places: Any) -> Any:
    """Halves go up, as they do by hand."""
    return np.floor(x * 10.0**places + 0.5 + CLOSE) / 10.0**places


def to_digits(x: Array, digits: int) -> Array:
    """Rounded to significant digits."""
    size = np.floor(np.log10(np.maximum(abs(x), 1e10 * SMALLEST)))
    return rounded(x, digits - 1 - size)
