"""What a run in fractions costs. Their digits add up as tables are multiplied."""

import math
from collections.abc import Sequence

from bnkit.core import limits
from bnkit.core.errors import TooLargeError
from bnkit.core.numbers import to_fractions
from bnkit.core.variable import Variable
from bnkit.inference.plan import Plan

SECONDS = 0.8e-6  # to multiply or add two short fractions
CONVERSION = 30  # a float takes as long as this many of those to become a fraction
MOMENT = 0.06  # seconds that nobody waits for
SAMPLE = 32  # entries of a table from which the length of its fractions is judged


def exact_seconds(plan: Plan, variables: Sequence[Variable], enough: float = math.inf) -> float:
    """Roughly how long the plan takes in fractions. The count stops once it is `enough`."""
    bits: dict[int, float] = {}
    work = float(plan.cost + _conversions(plan, variables))
    for step in plan.steps:
        if work * SECONDS >= enough:
            break
        length = 0.0
        for slot in step.inputs:
            if slot < len(plan.sources):
                bits[slot] = _bits(variables[plan.sources[slot].variable], plan.cells[slot])
            length += bits.get(slot, 0)
        bits[step.output] = length
        # Measured: arithmetic grows with the length, and cancelling with its square.
        work += step.cells * (len(step.inputs) * (1 + length / 400 + (length / 2_000) ** 2) - 1)
    return work * SECONDS


def is_quick(plan: Plan, variables: Sequence[Variable], seconds: float = MOMENT) -> bool:
    """Whether fractions get through the plan in about `seconds`."""
    return exact_seconds(plan, variables, seconds) < seconds


def _conversions(plan: Plan, variables: Sequence[Variable]) -> int:
    used = (variables[source.variable] for source in plan.sources)
    return CONVERSION * sum(variable.table.size for variable in used if variable.typed is None)


def _bits(variable: Variable, cells: int) -> float:
    """The length of a common denominator for `cells` entries of the table."""
    table = variable.table if variable.typed is None else variable.typed
    sample = to_fractions(table.ravel()[:: table.size // SAMPLE + 1])
    denominators = [x.denominator for x in sample]
    longest, common = max(denominators).bit_length(), math.lcm(*denominators).bit_length()
    if common > 4 * longest:  # they share few factors, so each further entry brings its own
        common = common * table.size // len(sample)
    return min(common, longest * cells)


def check_exact_time(plan: Plan, variables: Sequence[Variable]) -> None:
    seconds = exact_seconds(plan, variables)
    if seconds > limits.EXACT_SECONDS:
        raise TooLargeError(
            f"in fractions, this query would take {plan.cost:,} multiplications of ever longer "
            f"numbers, or about {seconds / 60:,.0f} minutes, and the limit is "
            f"{limits.EXACT_SECONDS / 60:g}. Ask for less, or use the default engine."
        )
