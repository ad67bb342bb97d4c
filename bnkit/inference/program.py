"""A plan bound to a model's tables in one arithmetic, ready to run."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from bnkit.core import limits
from bnkit.core.codes import code_type, flat_index
from bnkit.core.floats import WIDEST_LOG
from bnkit.core.numbers import Array
from bnkit.core.progress import progress
from bnkit.core.variable import Variable
from bnkit.inference import underflow
from bnkit.inference.arithmetic import EXACT, FLOATS, Arithmetic
from bnkit.inference.fractions_cost import check_exact_time
from bnkit.inference.kernels import EVERY, Kernel, aligner
from bnkit.inference.plan import CASES, Plan, Source

# For each observed variable: its state or likelihoods in one case, or its column of a table.
Findings: TypeAlias = Mapping[int, Any]
Instruction: TypeAlias = tuple[Kernel, Callable[..., Any], int, Sequence[int]]

FOLDED = 20_000  # the largest evidence-free factor that is kept with a plan for one case
ROOMY = 100_000  # below this cost, no factor is worth freeing
SLOW = 2e8  # a cost that takes a second or so in floats
BY_SAMPLING = " A posterior can also be estimated by sampling: net.estimate, or bnkit estimate."
UNOBSERVED = -2  # among the findings, it stands for every state


class Bound(NamedTuple):
    """The slots as a run finds them, how to fill those that evidence selects, and the steps."""

    start: list[Any]
    lookups: list[tuple[int, Callable[[Findings], Any]]]
    forward: list[Instruction]
    backward: list[Instruction]


class Program:
    """Steps that no evidence reaches are done once, at the first run.

    Where floats could underflow, one more slot, the last, holds the floors of `underflow`.
    Without `has_zeros` in the tables or the findings there is no need, as every zero is a loss.
    """

    def __init__(
        self,
        plan: Plan,
        variables: Sequence[Variable],
        arithmetic: Arithmetic,
        has_zeros: bool = True,
    ) -> None:
        self.plan, self.variables, self.arithmetic = plan, variables, arithmetic
        self._has_zeros = has_zeros
        self._bound: Bound | None = None
        self.cost = plan.cost
        self._slow = not plan.pattern.rows and self.cost * arithmetic.slowness > SLOW

    @cached_property
    def bytes(self) -> int:
        """The memory that a run needs, apart from what each of many cases adds."""
        return self.plan.peak(self.arithmetic.builds_products) * self.arithmetic.cell_bytes

    @cached_property
    def bytes_per_case(self) -> int:
        return self.plan.peak(self.arithmetic.builds_products, True) * self.arithmetic.cell_bytes

    def check_memory(self) -> None:
        # The bound spares most plans the exact count.
        if 16 * self.cost * self.arithmetic.cell_bytes > limits.memory():
            advice = "" if self.plan.pattern.rows else BY_SAMPLING
            limits.check_memory(self.bytes + self.bytes_per_case, advice=advice)

    def run(self, findings: Findings) -> list[Any]:
        """The slots after a forward run. The answer, unnormalised, is in `plan.root`."""
        self.check_memory()
        bound = self._bound or self._bind()
        values, findings = bound.start.copy(), {**findings, UNOBSERVED: EVERY}
        for slot, look_up in bound.lookups:
            values[slot] = look_up(findings)
        return self._execute(bound.forward, values)

    def run_back(self, values: list[Any], seed: Any) -> list[Any]:
        """The slots after a backward run from `seed`. `values` are left as they are."""
        values = values.copy()
        values[self.plan.seed] = seed
        return self._execute((self._bound or self._bind()).backward, values)

    def may_have_underflowed(self, values: list[Any]) -> bool:
        """Whether a zero that this run made may stand for something possible."""
        if not self._has_zeros:
            return self.arithmetic is FLOATS
        return values[-1] is not None and -math.inf in values[-1]

    def _execute(self, steps: Iterable[Instruction], values: list[Any]) -> list[Any]:
        floors = values[-1] = values[-1] and values[-1].copy()
        for kernel, fetch, output, spent in progress(steps, "eliminating") if self._slow else steps:
            values[output] = kernel(*fetch(values))
            if floors and floors[output] <= -WIDEST_LOG:
                floors[output] = sum(fetch(floors))
                if floors[output] <= -WIDEST_LOG:
                    floors[output] = underflow.measured(fetch(range(len(floors))), values, floors)
            for slot in spent:
                values[slot] = None
        return values

    def _bind(self) -> Bound:
        plan = self.plan
        if self.arithmetic is EXACT:
            check_exact_time(plan, self.variables)
        start: list[Any] = [None] * len(plan.scopes)
        lookups, known = [], set()
        for slot, source in enumerate(plan.sources):
            if source.likelihood or source.fixed:
                lookups.append((slot, self._lookup(source)))
            else:
                start[slot] = self._table(source.variable)
                known.add(slot)
        largest = math.inf if plan.pattern.rows else FOLDED
        if self._slow or not lookups:  # with nothing to look up, the answer itself would be kept
            largest = 0
        spent = plan.spent() if self.cost > ROOMY else [[]] * len(plan.steps)
        folded: list[Instruction] = []
        forward: list[Instruction] = []
        backward: list[Instruction] = []
        for i, step in enumerate(plan.steps):
            part = forward if i < len(plan.forward) else backward
            if known.issuperset(step.inputs) and step.cells <= largest:
                known.add(step.output)
                part = folded
            kernel = self.arithmetic.kernel(plan, step)
            part.append((kernel, _fetcher(step.inputs), step.output, spent[i]))
        is_watched = self.arithmetic is FLOATS and self._has_zeros
        start.append(underflow.of_sources(plan, self.variables) if is_watched else None)
        self._execute(folded, start)
        if start[-1]:
            start[-1] = underflow.ahead(plan, start, start[-1], known)
        self._bound = Bound(start, lookups, forward, backward)
        return self._bound

    def _table(self, v: int) -> Array:
        table = self.arithmetic.table(self.variables[v])
        return table.squeeze() if 1 in table.shape else table

    def _axes(self, source: Source) -> list[int]:
        """The table's axes, with the observed ones first."""
        scope, fixed = self.plan.graph.scopes[source.variable], source.fixed
        return [scope.index(v) for v in fixed] + [i for i, v in enumerate(scope) if v not in fixed]

    def _lookup(self, source: Source) -> Callable[[Findings], Any]:
        v, fixed = source.variable, source.fixed
        if not self.plan.pattern.rows:
            if source.likelihood:
                return lambda findings: self.arithmetic.lift(findings[v])
            keys = [u if u in fixed else UNOBSERVED for u in self.plan.graph.scopes[v]]
            table, index = self._table(v), itemgetter(*keys)
            return lambda findings: table[index(findings)]
        if source.likelihood:
            size, lift = self.plan.sizes[v], self.arithmetic.lift
            states = np.arange(size, dtype=code_type(size))[:, None]
            return lambda findings: lift(
                ((findings[v] == states) | (findings[v] < 0)).astype(float)
            )
        table = self._table(v).transpose(self._axes(source))
        if source.padded:  # BLANK is -1, so it selects the last row
            table = np.concatenate([table, np.full_like(table[:1], self.arithmetic.one)])
        flat = table.reshape(-1, *table.shape[len(source.fixed) :])
        flat = np.ascontiguousarray(np.moveaxis(flat, 0, -1))
        return lambda findings: flat.take(self._index(source, findings), axis=-1)

    def _index(self, source: Source, findings: Findings) -> Array:
        columns = [findings[v] for v in source.fixed]
        return flat_index(columns, [self.plan.sizes[v] for v in source.fixed], len(columns[0]))

    def gradient(self, slot: int, values: list[Any], findings: Findings) -> Array:
        """After a backward run, the derivative by the whole table that `slot` was cut from."""
        plan, source = self.plan, self.plan.sources[slot]
        output, scope = plan.outputs[slot], plan.scopes[slot]
        part = aligner(plan.scopes[output], scope)(self.arithmetic.lower(values[output]))
        shape = [plan.sizes[v] for v in scope if v != CASES]
        observed = [plan.sizes[v] for v in source.fixed]
        if CASES in scope:
            whole = _scatter(part, self._index(source, findings), shape, plan.count(source.fixed))
        else:
            whole = np.zeros(observed + shape)
            whole[tuple(findings[v] for v in source.fixed)] = part
        whole = whole.reshape(observed + shape).transpose(np.argsort(self._axes(source)))
        return whole.reshape(plan.graph.shape(source.variable))


def _fetcher(slots: tuple[int, ...]) -> Callable[..., Any]:
    """What takes these slots from a list, always as a sequence."""
    if len(slots) > 1:
        return itemgetter(*slots)
    return itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))


def _scatter(part: Array, index: Array, shape: list[int], size: int) -> Array:
    """Add up each case's numbers at its index. Blank cases have a negative one, and are dropped."""
    part = np.broadcast_to(part, (*shape, len(index))).reshape(-1, len(index))
    cells = np.maximum(index, -1).astype(np.intp) + 1 + (size + 1) * np.arange(len(part))[:, None]
    sums = np.bincount(cells.ravel(), part.ravel(), (size + 1) * len(part))
    return sums.reshape(len(part), size + 1)[:, 1:].T


class Programs(dict[Arithmetic, Program]):
    """One plan's program in each arithmetic, made when first asked for."""

    def __init__(self, plan: Plan, variables: Sequence[Variable], has_zeros: bool = True) -> None:
        self.plan, self.variables, self._has_zeros = plan, variables, has_zeros

    def __missing__(self, arithmetic: Arithmetic) -> Program:
        return self.setdefault(
            arithmetic, Program(self.plan, self.variables, arithmetic, self._has_zeros)
        )
