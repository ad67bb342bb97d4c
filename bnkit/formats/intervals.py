"""The states of a node that a file gives as the boundaries of intervals."""

import math
from collections.abc import Sequence
from itertools import pairwise

from bnkit.core.errors import BnkitError, quoted
from bnkit.core.names import Bins
from bnkit.core.ranges import range_name


def read_bounds(words: Sequence[str]) -> list[float]:
    bounds = []
    for word in words:
        try:
            bounds.append(float(word))
        except ValueError:
            raise BnkitError(f"the boundary {quoted(word)} is not a number.") from None
    return bounds


def interval_names(bounds: Sequence[float]) -> list[str]:
    return [range_name(min(ends), max(ends)) for ends in pairwise(bounds)]


def interval_cuts(name: str, states: Sequence[str], bounds: Sequence[float]) -> tuple[float, ...]:
    """The inner boundaries. There are no cuts if they fall, or would belie a state's name."""
    if len(bounds) != len(states) + 1:
        raise BnkitError(
            f"{name} has {len(states)} states, so it needs {len(states) + 1} boundaries, "
            f"not {len(bounds)}."
        )
    # An interval from 5 to 5 holds just that number.
    cuts = tuple(math.nextafter(b, math.inf) if a == b else b for a, b in pairwise(bounds[:-1]))
    if not all(a < b for a, b in pairwise([-math.inf, *cuts, math.inf])) or bounds[0] > bounds[-1]:
        return ()
    bins = Bins(name, states, cuts)
    return cuts if all(bins.match(state) == i for i, state in enumerate(states)) else ()
