"""An estimate of a posterior: the choice of sampler, and the result with its error."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from bnkit.core import limits
from bnkit.core.aliases import Seed
from bnkit.core.errors import BnkitError, TooLargeError, check_choice, counted, quoted
from bnkit.core.evidence import Evidence
from bnkit.core.numbers import Array, from_log, show
from bnkit.inference import queries
from bnkit.inference.ancestral import generator
from bnkit.inference.kernels import log_sum
from bnkit.inference.plan import Scope
from bnkit.report.distribution import Distribution
from bnkit.report.render import Block, Document, Heading, LazyRows, Table, Text
from bnkit.sampling.convergence import FEWEST, SHOWN, Convergence, cells_of
from bnkit.sampling.gibbs import gibbs
from bnkit.sampling.weighting import likelihood_weighting, rejection

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SamplingMethod: TypeAlias = Literal["likelihood-weighting", "rejection", "gibbs"]
Sampler: TypeAlias = Callable[[Evidence, Scope, int, "np.random.Generator"], Convergence]

# Each method's sampler, its name in a sentence, and how it makes a sample.
METHODS: dict[str, tuple[Sampler, str, str]] = {
    "likelihood-weighting": (
        likelihood_weighting,
        "likelihood weighting",
        "The findings are held fixed, and the rest is drawn, parents first. A sample's weight is "
        "the probability of the findings given their parents in it.",
    ),
    "rejection": (
        rejection,
        "rejection sampling",
        "Each variable is drawn, parents first. A sample is kept if it fits the findings.",
    ),
    "gibbs": (
        gibbs,
        "Gibbs sampling",
        "These are the sweeps of one chain, once it has warmed up. In a sweep, each unobserved "
        "variable is drawn anew given its Markov blanket.",
    ),
}
BYTES_PER_CELL = 30_000  # of the answer: its counts at every stop, or in every chain
MOST_LINES = 6  # states in the plot
QUICK = 2e8  # multiplications that the exact answer is worth, for the plot
MOST_COLUMNS = 10  # variables in the worked table


def estimate(evidence: Evidence, targets: Scope, method: str, samples: int, seed: Seed) -> Estimate:
    check_choice("method", method, METHODS)
    if not isinstance(samples, Real) or not FEWEST <= samples < math.inf or samples % 1:
        raise BnkitError(f"samples is a whole number of at least {FEWEST}, not {quoted(samples)}.")
    cells = math.prod(evidence.model.graph.sizes[v] for v in targets)
    limits.check_memory(BYTES_PER_CELL * cells, "an estimate of so many states")
    sampler, _, _ = METHODS[method]
    record = sampler(evidence, targets, int(samples), generator(seed))
    return Estimate(evidence, targets, method, record)


class _Errors(Distribution):
    """Numbers by state, whose keys are matched as a distribution's are."""

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.title)
        yield Table([*self.variables, "standard error"], self._rows(), len(self.axes))


class Estimate(Distribution):
    """A posterior found by sampling. It prints only the digits that its error leaves standing.

    `standard_error` has the same keys. The exact answer lies within two of them about 95% of the
    time. The `samples` are worth `effective_samples` independent draws from the posterior.
    """

    def __init__(
        self, evidence: Evidence, targets: Scope, method: str, record: Convergence
    ) -> None:
        axes = tuple(evidence.model.variables[v].labels for v in targets)
        shape = [len(axis) for axis in axes]
        super().__init__(axes, record.estimates[-1].reshape(shape), method, evidence, targets)
        self._evidence, self._record = evidence, record
        self.samples, self.effective_samples = int(record.stops[-1]), record.effective
        self.standard_error: Mapping[Any, Any] = _Errors(
            axes, record.errors[-1].reshape(shape), title=f"The standard error of {self.title}"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Estimate, (self._evidence, self.targets, self.engine, self._record)

    def blocks(self) -> Iterator[Block]:
        def row(cell: int) -> list[str]:
            p, error = self.array.item(cell), self._record.errors[-1, cell]
            return [*self._states(cell), *_earned(p, error)]

        header = [*self.variables, "estimate", "standard error"]
        yield Heading(f"{self.title}, estimated by {METHODS[self.engine][1]}")
        yield Table(header, LazyRows(len(self), row), len(self.axes))
        worth = f"{self.effective_samples:,.0f} independent ones"
        yield Text(f"The {self.samples:,} samples are worth {worth}.")

    def _gathered(self, name: str, outcomes: Iterable[Hashable], weights: Array) -> Distribution:
        """What `map` and the like make of an estimate has no errors of its own, and says so."""
        found = super()._gathered(name, outcomes, weights)
        largest = self._record.errors[-1].max()
        title = f"{found.title}, from an estimate with standard errors of up to {largest:.1g}"
        return Distribution(found.axes, found.array, self.engine, title=title)

    def _states(self, cell: int) -> list[str]:
        return [axis.texts[i] for axis, i in self._position(cell)]

    def first_samples(self, rows: int = 10) -> Document:
        """The first `rows` samples, at most 100, as a worked table with their weights."""
        if rows not in range(1, SHOWN + 1):
            raise BnkitError(f"rows is a whole number from 1 to {SHOWN}, not {quoted(rows)}.")
        return Document(self._worked(min(int(rows), len(self._record.first_logs))))

    def _worked(self, rows: int) -> Iterator[Block]:
        model, first = self._evidence.model, self._record.first
        logs = self._record.first_logs[:rows]
        by_interest = list(dict.fromkeys([*self.targets, *self._evidence.observed, *first]))
        shown = [v for v in first if v in by_interest[:MOST_COLUMNS]]
        columns = [("sample", [str(i + 1) for i in range(rows)])]
        for v in shown:
            states = model.variables[v].states
            columns.append((model.names[v], [states[i] for i in first[v][:rows]]))
        if self.engine == "rejection":
            columns.append(("kept", ["yes" if log == 0 else "no" for log in logs]))
        elif self.engine == "likelihood-weighting":
            columns.append(("weight", [f"{from_log(log):.4g}" for log in logs]))
        yield Heading(f"{self.title}: the first {counted(rows, 'sample')}")
        yield Text(METHODS[self.engine][2])
        header, cells = zip(*columns)
        yield Table(header, list(zip(*cells)), 1 + len(shown))
        if len(shown) < len(first):
            yield Text(f"Not shown: {counted(len(first) - len(shown), 'more variable')}.")
        yield from self._shares(rows)

    def _shares(self, rows: int) -> Iterator[Block]:
        """What the first samples alone would give."""
        first, logs = self._record.first, self._record.first_logs[:rows]
        if logs.max() == -np.inf:
            yield Text("None of these fits the findings, so they give no estimate yet.")
            return
        cells = cells_of(first, self.targets, self._evidence.model.graph)[:rows]
        met, total = np.unique(cells[logs > -np.inf]), log_sum(logs)
        table = []
        for cell in met:
            part = log_sum(logs[cells == cell])
            table.append(
                [*self._states(cell), f"{from_log(part):.4g}", show(math.exp(part - total))]
            )
        amount = "weight" if self.engine == "likelihood-weighting" else "count"
        yield Text(f"From these alone, the estimate is each state's share of the {amount}.")
        yield Table([*self.variables, amount, "share"], table, len(self.axes))

    def plot(
        self, ax: Axes | None = None, *, title: str | None = None, label: str | None = None
    ) -> Axes:
        """Draw the estimate closing in on the exact answer, if that is quick to find.

        Several estimates may share one `ax`, each under its `label`.
        """
        from bnkit.sampling.convergence_plot import plot_convergence

        ranked = np.argsort(-self.array.ravel(), kind="stable")
        # The second of two states only mirrors the first.
        cells = [0] if len(self) == 2 else sorted(ranked[:MOST_LINES])
        lines = {cell: ", ".join(filter(None, [label, *self._states(cell)])) for cell in cells}
        if title is None:
            title = self.title if label else f"{self.title} by {METHODS[self.engine][1]}"
        return plot_convergence(
            self._record, lines, _exact(self._evidence, self.targets), title, ax
        )

    def to_json(self) -> dict[str, Any]:
        """Plain values for `json.dumps`, with the errors and the numbers of samples."""
        found = super().to_json()
        found["standard_error"] = dict(
            zip(found["probabilities"], self._record.errors[-1].tolist())
        )
        return found | {"samples": self.samples, "effective_samples": self.effective_samples}


def _exact(evidence: Evidence, targets: Scope) -> Array | None:
    with suppress(TooLargeError):
        if queries.plan_of(evidence, targets).cost < QUICK:
            return queries.posterior(evidence, targets)[0].ravel()
    return None


def _earned(p: float, error: float) -> list[str]:
    """The estimate and its error, both to the place of the error's first digit."""
    places = max(-Decimal(f"{error:.0e}").adjusted(), 1)
    unit = 10.0**-places
    text = f"{p:.{places}f}"
    if float(text) in (0, 1):  # a bound, as sampling cannot show that anything is certain
        doubt = min(math.ceil((min(p, 1 - p) + 2 * error) / unit) * unit, 1)
        text = f"<{doubt:.{places}f}" if p < 0.5 else f">{1 - doubt:.{places}f}"
    return [text, f"{error:.{places}f}"]
