"""A plan of elimination: the contractions to make, known before any number is touched.

Every factor has a slot. The sources fill the first slots, and each step fills one more. A run
backwards is only further steps, as the derivative of a contraction is a contraction.
"""

import bisect
from collections.abc import Container, Iterable, Sequence, Set
from dataclasses import dataclass
from itertools import filterfalse
from typing import NamedTuple, Self, TypeAlias

from bnkit.core.graph import Graph
from bnkit.inference.order import choose_order

Scope: TypeAlias = tuple[int, ...]
Union: TypeAlias = dict[int, None]  # an ordered set of axes

CASES = -1  # the axis of cases, always a factor's last
SMALL = 1_500  # up to this many cells, one call multiplies several factors faster than pairs do
TINY = 32  # up to this many, no order of elimination beats one product
WIDEST = 8  # factors in one step


class Pattern(NamedTuple):
    """Which variables are observed.

    With `rows`, roughly that many cases go at once: `hard` are then the columns with no blank,
    and `soft` the others, and `order` may be one that suited a larger set of rows.
    """

    hard: frozenset[int] = frozenset()
    soft: frozenset[int] = frozenset()
    rows: int = 0
    order: Scope = ()


@dataclass(slots=True)
class Source:
    """The table of `variable` at the observed states of `fixed`, or else its likelihood."""

    variable: int
    fixed: Scope = ()
    likelihood: bool = False
    padded: bool = False  # fixed[0] may be blank, which selects an added row of ones


@dataclass(slots=True)
class Step:
    """Multiply `inputs`, a product of `cells` numbers, and eliminate `summed`."""

    inputs: tuple[int, ...]
    output: int
    summed: Scope
    cells: int


class Plan:
    """Eliminate all but `targets` from the tables of `tables`.

    `phases` are sets of variables to eliminate one set after the other. With `traced`, every
    factor stays in its slot, to be shown or walked back through.
    """

    def __init__(
        self,
        graph: Graph,
        tables: Set[int],
        targets: Scope,
        pattern: Pattern,
        phases: Sequence[Set[int]] | None = None,
        traced: bool = False,
    ) -> None:
        self.graph, self.targets, self.pattern, self.traced = graph, targets, pattern, traced
        self.sizes = (*graph.sizes, pattern.rows)
        self.scopes: list[Scope] = []
        self.cells: list[int] = []
        self.sources: list[Source] = []
        self.steps: list[Step] = []
        self.outputs: dict[int, int] = {}  # what a backward run is for: the slot of each result
        self._adjoints: dict[int, int] = {}
        self._add_sources(tables)
        self.root = self._eliminate([tables - set(targets)] if phases is None else phases)
        self.forward = self.steps[:]

    @property
    def cost(self) -> int:
        """Roughly, the number of multiplications."""
        return sum([step.cells for step in self.steps])

    def count(self, scope: Iterable[int]) -> int:
        cells, sizes = 1, self.sizes
        for v in scope:
            cells *= sizes[v]
        return cells

    def _slot(self, scope: Scope, cells: int = 0) -> int:
        self.scopes.append(scope)
        self.cells.append(cells or self.count(scope))
        return len(self.scopes) - 1

    def _add_sources(self, tables: Set[int]) -> None:
        hard, soft, rows, _ = self.pattern
        graph, cases = self.graph, (CASES,) if rows else ()
        for v in sorted(tables):
            scope, source = graph.scopes[v], Source(v)
            if not hard.isdisjoint(scope):
                source.fixed = tuple(filter(hard.__contains__, scope))
                scope = tuple(filterfalse(hard.__contains__, scope))
            if v in soft and v in scope:
                leaf = tables.isdisjoint(graph.children[v]) and v not in self.targets
                source.padded = rows > 0 and leaf and not self.traced
                if source.padded:
                    source.fixed, scope = (v, *source.fixed), scope[:-1]
                else:
                    self.sources.append(Source(v, likelihood=True))
                    self.scopes.append((v, *cases))
            self.sources.append(source)
            self.scopes.append(scope + cases if source.fixed else scope)
        self.cells += map(self.count, self.scopes)

    def _eliminate(self, phases: Sequence[Set[int]]) -> int:
        """Each factor waits in the bucket of its first variable to go, or else in the last one."""
        scopes, sizes = self.scopes, self.sizes
        holders: dict[int, int] = {}  # how many factors have each variable
        for scope in scopes:
            for v in scope:
                holders[v] = holders.get(v, 0) + 1
        is_tiny = len(phases) == 1 and len(holders) < 8 and self.count(holders) <= TINY
        self.order = [] if is_tiny else choose_order(scopes, phases, sizes, self.pattern.order)
        last = len(self.order)
        turn = dict.fromkeys(holders, last) | dict(zip(self.order, range(last)))
        buckets: list[list[int]] = [[] for _ in range(last + 1)]

        def put_in_bucket(slot: int) -> None:
            first = last
            for v in scopes[slot]:
                if turn[v] < first:
                    first = turn[v]
            buckets[first].append(slot)

        for slot in range(len(scopes)):
            put_in_bucket(slot)
        later = iter(phases)
        phase: Set[int] = set()
        for v, bucket in zip(self.order, buckets):
            if not bucket:
                continue
            while v not in phase:
                phase = next(later)
            union: Union = {}
            for slot in bucket:
                for u in scopes[slot]:
                    union[u] = None
                    holders[u] -= 1
            if CASES in union:
                union[CASES] = union.pop(CASES)
            kept, summed, size, cells = [], [], 1, 1
            for u in union:
                cells *= sizes[u]
                # A variable that no other factor holds goes in the same step.
                if holders[u] or u not in phase:
                    kept.append(u)
                    holders[u] += 1
                    size *= sizes[u]
                else:
                    summed.append(u)
            if cells <= SMALL and len(bucket) <= WIDEST:  # what `contract` does, without its calls
                self.steps.append(Step(tuple(bucket), len(scopes), tuple(summed), cells))
                scopes.append(tuple(kept))
                self.cells.append(size)
            else:
                self.contract(bucket, kept, union)
            put_in_bucket(len(scopes) - 1)
        scope = tuple([v for v in (*self.targets, CASES) if holders.get(v)])
        if len(buckets[last]) == 1 and scopes[-1] == scope and self.steps:
            return len(scopes) - 1
        root = self.contract(buckets[last], scope)
        scopes[root] = scope
        return root

    def contract(self, slots: list[int], keep: Container[int], union: Union | None = None) -> int:
        """Add the steps that multiply `slots`, whose axes are `union`, and sum all but `keep`."""
        union = union or self._union(slots)
        cells = self.count(union)
        if cells <= SMALL:
            while len(slots) > WIDEST:
                groups = [slots[i : i + WIDEST] for i in range(0, len(slots), WIDEST)]
                slots = [self.contract(group, union) for group in groups]
            return self._step(slots, union, keep, cells)
        slots = sorted(slots, key=self.cells.__getitem__)
        while len(slots) > 2:
            first = slots.pop(0)
            second = min(slots[:WIDEST], key=lambda slot: self.count(self._union([first, slot])))
            slots.remove(second)
            # With many factors left, a search for what to sum early costs more than it saves.
            later = self._union(slots) if len(slots) < WIDEST else union
            product = self._pair([first, second], {v for v in union if v in keep or v in later})
            bisect.insort(slots, product, key=self.cells.__getitem__)
        return self._pair(slots, keep)

    def _union(self, slots: Iterable[int]) -> Union:
        scopes = self.scopes
        union: Union = {}
        for slot in slots:
            for v in scopes[slot]:
                union[v] = None
        if CASES in union:
            union[CASES] = union.pop(CASES)
        return union

    def _pair(self, slots: list[int], keep: Container[int]) -> int:
        """A step laid out as a matrix product leaves it: shared axes, the left's, the right's."""
        slots = sorted(slots, key=lambda slot: (CASES in self.scopes[slot], self.cells[slot]))
        left, right = self.scopes[slots[0]], self.scopes[slots[-1]]
        shared = [v for v in right if v in left and v != CASES]
        union = dict.fromkeys([*shared, *(v for v in left if v != CASES), *right])
        return self._step(slots, union, keep, self.count(union))

    def _step(
        self, slots: list[int], union: Iterable[int], keep: Container[int], cells: int
    ) -> int:
        scope: Scope = ()
        summed: Scope = ()
        size = cells
        for v in union:  # one plain loop, as planning is most of a first query's time
            if v in keep:
                scope += (v,)
            else:
                summed += (v,)
                size //= self.sizes[v]
        self.steps.append(Step(tuple(slots), len(self.scopes), summed, cells))
        return self._slot(scope, size)

    @property
    def seed(self) -> int:
        """The slot in which a backward run starts: a weight for each cell of the root."""
        return self._adjoints[self.root]

    def _differentiate(self, slots: Iterable[int]) -> None:
        """Add the steps that give the derivative of the weighted root by each of `slots`."""
        wanted = set(slots)
        for step in self.forward:
            if not wanted.isdisjoint(step.inputs):
                wanted.add(step.output)
        self._adjoints[self.root] = self._slot(self.scopes[self.root])
        for step in reversed(self.forward):
            for slot in step.inputs:
                if slot in wanted:
                    others = [other for other in step.inputs if other != slot]
                    others.append(self._adjoints[step.output])
                    self._adjoints[slot] = self.contract(others, self.scopes[slot])

    def with_marginals(self) -> Self:
        """Run backwards as well, for each eliminated variable's unnormalised marginal."""
        # Any factor times its derivative holds the marginal: take the cheapest such product.
        best: dict[int, tuple[int, list[int], int]] = {}
        for step in self.forward:
            for v in self.scopes[step.output]:
                if v not in best or self.cells[step.output] < best[v][0]:
                    best[v] = self.cells[step.output], [step.output], step.output
            for v in step.summed:
                best.setdefault(v, (step.cells, list(step.inputs), step.output))
        self._differentiate(slot for _, _, slot in best.values())
        for v, (_, factors, slot) in best.items():
            self.outputs[v] = self.contract([*factors, self._adjoints[slot]], (v,))
        return self

    def with_gradients(self) -> Self:
        """Run backwards as well, for the derivative by each table's source."""
        tables = [slot for slot, source in enumerate(self.sources) if not source.likelihood]
        self._differentiate(tables)
        self.outputs = {slot: self._adjoints[slot] for slot in tables}
        return self

    def spent(self) -> list[list[int]]:
        """For each step, the slots that no later step reads."""
        kept = {self.root, *self.outputs.values()}
        last = {slot: i for i, step in enumerate(self.steps) for slot in step.inputs}
        spent: list[list[int]] = [[] for _ in self.steps]
        if not self.traced:
            for slot in last.keys() - kept:
                spent[last[slot]].append(slot)
        return spent

    def peak(self, products: bool, per_case: bool = False) -> int:
        """The most cells held at once: for each case, or whatever their number.

        With `products`, a step builds its whole product before it sums.
        """

        def held(cells: int, slots: Iterable[int]) -> int:
            if any(CASES in self.scopes[slot] for slot in slots):
                return cells // self.pattern.rows if per_case else 0
            return 0 if per_case else cells

        sizes = [held(cells, [slot]) for slot, cells in enumerate(self.cells)]
        now = peak = sum(sizes[: len(self.sources)])
        for step, spent in zip(self.steps, self.spent()):
            now += sizes[step.output]
            copies = sum(sizes[slot] for slot in step.inputs)
            peak = max(peak, now + (2 * held(step.cells, step.inputs) if products else copies))
            now -= sum(sizes[slot] for slot in spent)
        return max(peak, now + sizes[self.root])
