"""Where floats stop being trustworthy, and the one rule for ties."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

TINIEST = math.ulp(0.0)  # stands for whatever is possible but too small for a float
SMALLEST, LARGEST = 1e-300, 1e300  # between these, a float has all its digits and room to spare
TRUSTED = 1e-150  # beside a total above this, all that underflow can have cost it is nothing
LOWEST_LOG = -LARGEST  # stands in for log 0 wherever subtracting -inf would give NaN
WIDEST_LOG = 700  # exp() of anything smaller in size is a full float
NOISE = 1e-12  # a relative difference below this is the rounding of floats


def fits_float(x: Any) -> bool:
    """Whether a float can hold `x` with all its digits."""
    return not x or SMALLEST < abs(x) < LARGEST


def least(values: NDArray[Any]) -> float:
    """`values.min()`, which takes several times as long to start."""
    return values.item(values.argmin())


def most(values: NDArray[Any]) -> float:
    return values.item(values.argmax())


def floor_of(values: NDArray[Any]) -> float:
    """The log of the smallest number above zero, and at most 0."""
    if values.size < 64:  # NumPy is slow to start
        return math.log(min([1, *filter(None, values.ravel().tolist())]))
    return math.log(np.minimum.reduce(values, None, initial=1, where=values > 0))


def first_best(values: NDArray[Any], axis: int = -1) -> NDArray[Any]:
    """The position of the largest value along `axis`. Of several that tie, it is the first.

    Floats tie if only rounding parts them. Fractions tie if they are equal.
    """
    best = values.max(axis=axis, keepdims=True)
    slack = 0 if values.dtype == object else NOISE * abs(best)
    return (values >= best - slack).argmax(axis=axis)


def log_slack(best: Any) -> Any:
    """How far below `best` a log still ties. The rounding of a sum of logs grows with its size."""
    return NOISE * np.clip(-best / 100, 1, 1000)


def tied_logs(logs: NDArray[Any], axis: int = -1) -> NDArray[Any]:
    """Which logs tie for the largest."""
    best = logs.max(axis=axis, keepdims=True)
    return logs >= best - log_slack(best)


def first_best_log(logs: NDArray[Any], axis: int = -1) -> NDArray[Any]:
    """`first_best` of exp(logs)."""
    return tied_logs(logs, axis).argmax(axis=axis)
