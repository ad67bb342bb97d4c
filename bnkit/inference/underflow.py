"""Telling a real zero from a product that floats have lost.

Each factor has a floor: a log that none of its numbers above zero is below. A product's floor is
the sum of its factors', and -inf once a number may have been lost.
"""

import math
from collections.abc import Container, Sequence
from typing import Any

from bnkit.core.floats import WIDEST_LOG, floor_of
from bnkit.core.variable import Variable
from bnkit.inference.plan import Plan

UNKNOWN = -WIDEST_LOG - 1.0  # a floor so low that it gets measured


def of_sources(plan: Plan, variables: Sequence[Variable]) -> list[float] | None:
    """The floors to start from, or None if not even the smallest product can underflow."""
    likelihood = 0.0 if plan.pattern.rows else UNKNOWN  # in a table of cases, it is 0 or 1
    floors = [likelihood if s.likelihood else variables[s.variable].floor for s in plan.sources]
    if sum(floors) > -WIDEST_LOG:
        return None
    floors += [0.0] * (len(plan.scopes) - len(floors))
    for step in plan.steps:
        floors[step.output] = UNKNOWN
    return floors


def ahead(
    plan: Plan, values: list[Any], floors: list[float], done: Container[int]
) -> list[float] | None:
    """The floors that hold for any evidence, once the slots `done` have their `values`.

    A run need attend only to those that are too low, and there may be none.
    """
    for step in plan.steps:
        if step.output in done:
            continue
        for slot in step.inputs:
            if slot in done and slot >= len(plan.sources) and -math.inf < floors[slot] < -1:
                floors[slot] = floor_of(values[slot])
        floors[step.output] = sum([floors[slot] for slot in step.inputs])
    return floors if min(floors) <= -WIDEST_LOG else None


def measured(slots: Sequence[int], values: list[Any], floors: list[float]) -> float:
    """The floor of a product, once its lowest `floors` are taken from the numbers themselves."""
    total = sum([floors[slot] for slot in slots])
    for slot in sorted(slots, key=floors.__getitem__):
        if not -math.inf < total < -WIDEST_LOG / 2:
            break
        total -= floors[slot]
        floors[slot] = floor_of(values[slot])
        total += floors[slot]
    return total if total > -WIDEST_LOG else -math.inf
