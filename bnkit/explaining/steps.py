"""A worked solution: the trace of a real elimination, in words and tables."""

from collections.abc import Iterable, Iterator
from itertools import chain
from numbers import Integral

import numpy as np

from bnkit.core.errors import BnkitError, counted, listing
from bnkit.core.evidence import Evidence
from bnkit.core.names import Labels
from bnkit.core.numbers import show, show_alike, show_both, show_figures, show_total
from bnkit.explaining.trace import Trace, plan_by_hand
from bnkit.inference.plan import Plan, Scope, Step
from bnkit.report import summary
from bnkit.report.distribution import Distribution
from bnkit.report.factor import Factor
from bnkit.report.render import Block, Heading, Report, Table, Text

MOST_STEPS = 16  # a longer elimination is summarised
MOST_ROWS = 64  # a larger product is described, not listed
MOST_COLUMNS = 5  # factors shown beside their product


class Steps(Report):
    """An elimination, step by step. `answer` is the posterior, `order` names the variables as they
    are summed out, `cost` counts the numbers computed, and `largest` those of the largest table."""

    def __init__(
        self,
        evidence: Evidence,
        targets: Scope,
        first: Scope = (),
        prune: bool = True,
        digits: int | None = None,
    ) -> None:
        if digits is not None and (not isinstance(digits, Integral) or not 2 <= digits <= 15):
            raise BnkitError(f"digits is a whole number from 2 to 15, not {digits!r}.")
        plan = plan_by_hand(evidence, targets, first, prune)
        self._digits = digits
        self._evidence, self._plan, self._trace = evidence, plan, Trace(evidence, plan)
        self._default = plan_by_hand(evidence, targets, (), prune) if first else None
        axes = self._axes(targets)
        array = self._trace.posterior.reshape([len(axis) for axis in axes])
        engine = "exact" if self._trace.exact else "compiled"
        self.answer = Distribution(axes, array, engine, evidence, targets)
        self.order, self.cost = self._order(plan), plan.cost
        self.largest = max(step.cells for step in plan.steps)

    @property
    def factors(self) -> dict[str, Factor]:
        """What each step makes, as "f1", "f2" and so on. `compare` marks any of them."""
        return {f"f{number}": self._factor(slot) for slot, number in self._trace.numbers.items()}

    def _factor(self, slot: int) -> Factor:
        scope = self._plan.scopes[slot]
        axes = self._axes(scope)
        array = self._trace.product([slot], scope).reshape([len(axis) for axis in axes])
        array.setflags(write=False)
        return Factor(self._trace.name(slot), axes, array, self._digits)

    def _axes(self, scope: Scope) -> tuple[Labels, ...]:
        return tuple(self._evidence.model.variables[v].labels for v in scope)

    def _order(self, plan: Plan) -> list[str]:
        return self._names(v for step in plan.steps for v in step.summed)

    def _names(self, variables: Iterable[int]) -> list[str]:
        return [self._evidence.model.names[v] for v in variables]

    def blocks(self) -> Iterator[Block]:
        yield Heading(f"{self.answer.title}, step by step")
        yield from map(Text, self._setting())
        yield Text(self._price())
        if len(self._trace.steps) > MOST_STEPS:
            yield from self._summary()
        else:
            for step in self._trace.steps:
                yield from self._step(step)
        yield from self._normalisation()

    def _setting(self) -> Iterator[str]:
        evidence, model, sources = self._evidence, self._evidence.model, self._plan.sources
        if evidence.do:
            yield f"The intervention cuts the arrows into {listing(self._names(evidence.do))}."
        if len(model) <= MOST_STEPS:
            yield f"The network says {summary.factorization(model)}."
        ancestors = model.graph.ancestors([*self._plan.targets, *evidence.observed])
        pruned = sorted(set(range(len(model))) - {source.variable for source in sources})
        barren = self._names(v for v in pruned if v not in ancestors)
        separated = self._names(v for v in pruned if v in ancestors)
        if barren:
            yield (
                "Pruned, as nothing asked or observed depends on them, so that their tables sum "
                f"to 1: {listing(barren)}."
            )
        if separated:
            yield (
                "Pruned, as their tables scale every answer alike (they are d-separated from the "
                f"question), which normalising undoes: {listing(separated)}."
            )
        if len(sources) <= MOST_STEPS:
            terms = " ".join(map(self._trace.name, range(len(sources))))
            yield f"So {self.answer.title} ∝ {_sum_over(self.order)}{terms}."

    def _price(self) -> str:
        if not self.order:
            return "There is nothing to sum out."
        text = (
            f"The order of elimination is {listing(self.order)}. It computes "
            f"{counted(self.cost, 'number')}, and its largest table has {self.largest:,}."
        )
        if self._default:
            order = listing(self._order(self._default))
            text += f" The default order ({order}) computes {self._default.cost:,}."
        return text

    def _table(self, scope: Scope, columns: list[tuple[str, list[int]]]) -> Table:
        """Each column has a heading, and holds the product of some factors."""
        cells = zip(*(self._trace.product(slots, scope).tolist() for _, slots in columns))
        texts = show_alike(chain.from_iterable(cells), self._digits)
        return summary.state_table(self._axes(scope), [name for name, _ in columns], texts)

    def _step(self, step: Step) -> Iterator[Block]:
        trace, kept, summed = self._trace, self._plan.scopes[step.output], self._names(step.summed)
        factors, made = trace.factors(step), trace.name(step.output)
        action = f"sum out {', '.join(summed)}" if summed else "multiply what is left"
        yield Heading(f"Step {trace.numbers[step.output]}: {action}")
        terms = [trace.name(slot) for slot in factors[:MOST_STEPS]]
        if len(factors) > MOST_STEPS:
            terms.append("...")
        yield Text(f"{made} = {_sum_over(summed)}{' × '.join(terms)}")
        columns = [(trace.name(slot), [slot]) for slot in factors if len(factors) <= MOST_COLUMNS]
        if len(factors) > 1:
            columns.append(("product" if summed else made, factors))
        if step.cells > MOST_ROWS:
            yield Text(f"The product has {step.cells:,} rows, too many to list.")
        else:
            yield self._table((*kept, *step.summed), columns)
        if summed and self._plan.cells[step.output] <= MOST_ROWS:
            yield from self._factor(step.output).blocks()

    def _summary(self) -> Iterator[Block]:
        steps = self._trace.steps
        largest = sorted(steps, key=lambda step: -step.cells)[:10]
        rows = [
            [
                str(self._trace.numbers[step.output]),
                listing(self._names(step.summed)),
                listing(self._names(self._plan.scopes[step.output]), 5),
                f"{step.cells:,}",
            ]
            for step in sorted(largest, key=lambda step: step.output)
        ]
        yield Heading(f"The {len(largest)} largest of {len(steps):,} steps")
        yield Table(["step", "sums out", "leaves a table over", "rows"], rows, 3)

    def _normalisation(self) -> Iterator[Block]:
        trace, root, answer = self._trace, self._plan.root, self.answer
        yield Heading("Normalise")
        yield Text(
            f"Divide {trace.name(root)} by its sum, {show_total(trace.total, self._digits)}."
        )
        if len(answer) > MOST_ROWS:
            yield from answer.preview()
            return
        table = self._table(self._plan.targets, [(trace.name(root), [root])])
        rows = [[*row, share] for row, share in zip(table.rows, self._shares())]
        yield Table([*table.header, answer.title], rows, table.labels)

    def _shares(self) -> list[str]:
        posterior = self.answer.array.ravel().tolist()
        certain = np.count_nonzero(self.answer.array) == 1
        if self._digits is not None:
            return [show_figures(p, self._digits, certain) for p in posterior]
        return [show_both(p) if self._trace.exact else show(p, certain=certain) for p in posterior]


def _sum_over(names: list[str]) -> str:
    return f"Σ over {', '.join(names)} of " if names else ""
