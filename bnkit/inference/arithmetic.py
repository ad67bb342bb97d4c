"""The kinds of number that a plan runs on."""

from fractions import Fraction
from typing import Any

import numpy as np

from bnkit.core.floats import SMALLEST
from bnkit.core.numbers import Array, from_logs, to_floats, to_fractions, to_logs
from bnkit.core.variable import Variable
from bnkit.inference.kernels import Kernel, float_kernel, log_sum, product_kernel
from bnkit.inference.plan import Plan, Step


class Arithmetic:
    """Floats, which are the fastest, and may underflow."""

    one: Any = np.float64(1)
    cell_bytes = 8
    builds_products = False
    slowness = 1  # the time of a multiplication

    def lift(self, numbers: Array) -> Array:
        """Ordinary numbers in this arithmetic."""
        return to_floats(numbers)

    def lower(self, values: Array) -> Array:
        """The reverse of `lift`."""
        return values

    def table(self, variable: Variable) -> Array:
        return variable.table

    def total(self, values: Array, axis: int | None = None) -> Any:
        return np.add.reduce(values, axis)

    def times(self, a: Any, b: Any) -> Any:
        return a * b

    def over(self, a: Any, b: Any) -> Any:
        return a / b

    def log(self, values: Any) -> Array:
        return to_logs(np.asarray(values))

    def kernel(self, plan: Plan, step: Step) -> Kernel:
        if not step.inputs:
            return lambda: self.one
        scopes, out = [plan.scopes[slot] for slot in step.inputs], plan.scopes[step.output]
        if self.builds_products:
            return product_kernel(self.times, self.eliminator(step), scopes, out)
        return float_kernel(scopes, out, plan.sizes, step.cells)

    def eliminator(self, step: Step) -> Kernel:
        return self.total


class Exact(Arithmetic):
    one = Fraction(1)
    cell_bytes = 200  # a guess, as fractions grow
    builds_products = True
    slowness = 1000

    def lift(self, numbers: Array) -> Array:
        return to_fractions(numbers)

    def table(self, variable: Variable) -> Array:
        return variable.fractions


class Logs(Arithmetic):
    """Natural logs, which never underflow. The variables `maximised` are not summed."""

    one = np.float64(0)
    builds_products = True
    slowness = 10

    def __init__(self, maximised: frozenset[int] = frozenset()) -> None:
        self.maximised = maximised

    def lift(self, numbers: Array) -> Array:
        return to_logs(numbers)

    def lower(self, values: Array) -> Array:
        return from_logs(values)

    def table(self, variable: Variable) -> Array:
        # A typed 1e-400 is beyond a float, and its log is not.
        beyond = variable.typed is not None and variable.least < SMALLEST
        return to_logs(variable.fractions if beyond else variable.table)

    def total(self, values: Array, axis: int | None = None) -> Any:
        return log_sum(values, axis)

    def times(self, a: Any, b: Any) -> Any:
        return a + b

    def over(self, a: Any, b: Any) -> Any:
        return a - b

    def log(self, values: Any) -> Array:
        return np.asarray(values)

    def eliminator(self, step: Step) -> Kernel:
        return log_sum if self.maximised.isdisjoint(step.summed) else np.maximum.reduce


FLOATS, EXACT, LOGS = Arithmetic(), Exact(), Logs()
