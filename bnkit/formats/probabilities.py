"""One typed row of probabilities, in any of its forms."""

import math
import re
from fractions import Fraction
from typing import Any

from bnkit.core.errors import BnkitError, counted, listing
from bnkit.core.floats import LARGEST, NOISE
from bnkit.core.model import indicator
from bnkit.core.names import Labels, fold
from bnkit.core.numbers import (
    decimals,
    parse_weight,
    to_fraction,
)
from bnkit.core.polarity import absent_state, is_true
from bnkit.core.variable import ROW_TOLERANCE
from bnkit.formats.plain import is_mapping, is_several, listed

REST = "rest"


def _cells(row: Any, states: Labels) -> list[Any]:
    """A row's numbers in state order. Of two states, a slide gives only one."""
    if is_mapping(row):
        return states.arrange(_completed(list(row.items()), states), "probability")
    cells = row.replace(",", " ").split() if isinstance(row, str) else listed(row)
    if len(cells) == 1 and _takes_lone_number(cells[0], states):
        return [cells[0], REST]
    return cells


def _completed(pairs: list[tuple[Any, Any]], states: Labels) -> list[tuple[Any, Any]]:
    """With the states that go without saying: the other of two, or all that have nothing left."""
    if len(pairs) >= len(states):
        return pairs
    named = {states.find(state) for state, _ in pairs}
    others = [state for i, state in enumerate(states.texts) if i not in named]
    if any(_is_rest(cell) for _, cell in pairs):
        return [*pairs, *((state, 0) for state in others)]
    if len(pairs) == len(others) == 1:
        return [*pairs, (others[0], REST)]
    total = sum(to_fraction(parse_weight(cell)) for _, cell in pairs)
    return [*pairs, *((state, 0) for state in others)] if total >= 1 - ROW_TOLERANCE else pairs


def _is_rest(cell: Any) -> bool:
    return isinstance(cell, str) and fold(cell) == REST


def _takes_lone_number(cell: Any, states: Labels) -> bool:
    """Only where the first of two states is the true one can it mean just one thing."""
    if len(states) != 2 or " " in str(cell).strip():
        return False
    is_state = states.match(cell) is not None
    return is_true(states.texts[0]) or (absent_state(states.texts) == 1 and not is_state)


def read_row(row: Any, states: Labels, floats: bool = False) -> list[Any]:
    """One distribution over `states`: all Fractions, or all floats. A state alone is certain."""
    try:
        return _read_numbers(row, states, floats)
    except BnkitError:
        if is_several(row):
            raise
        if states.match(row) is None and any(c.isdigit() for c in str(row)):
            raise
    return list(indicator(len(states), [states.find(row)]))


def _read_numbers(row: Any, states: Labels, floats: bool) -> list[Any]:
    cells = _cells(row, states)
    if len(cells) != len(states):
        raise BnkitError(
            f"the row has {counted(len(cells), 'number')} for "
            f"{counted(len(states), 'state')} ({listing(states.texts)}). "
            + _count_hint(cells, states)
        )
    if floats:
        try:
            return list(map(float, cells))
        except (ValueError, TypeError):
            pass  # the exact reading below names the cause
    if set(map(type, cells)) == {float} and min(cells) >= 0 and abs(sum(cells) - 1) < NOISE:
        return cells  # the usual case in Python, which needs no fractions
    return summing_to_one(cells)


def _count_hint(cells: list[Any], states: Labels) -> str:
    if len(cells) > len(states):
        return "Write decimals with a point."
    if any(len(re.split(r"[\s;]+", str(cell).strip())) > 1 for cell in cells):
        return "Put commas between them. One may be 'rest'."
    if len(cells) == 1 and len(states) == 2:
        meant = states.texts[1 if absent_state(states.texts) == 0 else 0]
        return (
            "A number may stand alone only where the first state is the true one, as in [yes, no]. "
            f"Name its state, as in {{{meant}: {cells[0]}}}, or give both. One may be 'rest'."
        )
    return "Give one for each state. One may be 'rest'."


def summing_to_one(cells: list[Any], what: str = "the row") -> list[Any]:
    """Typed probabilities, rescaled if only rounding keeps their sum from 1."""
    rest = [i for i, cell in enumerate(cells) if _is_rest(cell)]
    numbers = [Fraction(0) if [i] == rest else parse_weight(cell) for i, cell in enumerate(cells)]
    exact = float not in map(type, numbers)
    if not exact and not rest and abs(math.fsum(min(x, 2) for x in numbers) - 1) <= ROW_TOLERANCE:
        return list(map(float, numbers))
    fractions = list(map(to_fraction, numbers))
    total = sum(fractions, Fraction(0))
    if rest and total <= 1:
        fractions[rest[0]] = 1 - total
    elif total != 1:
        miss = abs(total - 1)
        if not total or (miss > to_fraction(ROW_TOLERANCE) and miss >= _rounding(cells, fractions)):
            shown = f"{float(total):.10g}" if total < LARGEST else f"over {LARGEST:g}"
            raise BnkitError(f"{what} sums to {shown}, not 1.")
        fractions = [x / total for x in fractions]
    return fractions if exact else list(map(float, fractions))


def _rounding(cells: list[Any], numbers: list[Fraction]) -> Fraction:
    """How far rounding to three or more decimals could have moved the row's sum."""
    places = [decimals(cell) for cell, number in zip(cells, numbers) if number]
    rounded = [p for p in places if p]
    if max(rounded, default=0) < 3:
        return Fraction(0)
    return Fraction(len(rounded), 2 * 10 ** max(rounded))
