"""BayesTable: hypotheses, their prior, and the updates that lead to a posterior."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, reduce
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from bnkit.core import numbers
from bnkit.core.aliases import Keyed, Numeric, Utilities
from bnkit.core.errors import (
    BnkitError,
    ImpossibleEvidenceError,
    at,
    check_choice,
    counted,
    listing,
    quoted,
    warn,
)
from bnkit.core.evidence import Evidence, read_evidence
from bnkit.core.hypotheses import ROUNDED_SUM, Hypotheses, look_like_priors
from bnkit.core.model import Model
from bnkit.core.names import fold
from bnkit.core.numbers import Array, Number
from bnkit.core.totals import check_no_totals
from bnkit.core.variable import Variable
from bnkit.decisions.choice import Decision
from bnkit.inference.bayes import Weights, prior_and_likelihood
from bnkit.network import Network
from bnkit.report.distribution import Distribution
from bnkit.report.render import Block, Report, Text
from bnkit.report.worksheet import Worksheet

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from bnkit.checking.comparison import Comparison

MOST_DATA_NODES = 20
FEW_HYPOTHESES = 20  # more are a grid, whose prior is often a density


class BayesTable(Report):
    """An immutable Bayes table, exact while all its numbers are.

        BayesTable({"first": "1/3", "second": "2/3"})  # probabilities or counts
        BayesTable(["first", "second"], ["1/3", "2/3"])
        BayesTable([6, 8, 12], "Sides")  # equally likely, and with a `name`

    A list of numbers that sum to 1 could be meant as priors, so it needs priors of its own.
    """

    def __init__(
        self,
        hypotheses: Keyed | Iterable[Hashable] | None = None,
        prior: Keyed | Iterable[Numeric] | str | None = None,
        name: str = "Hypothesis",
    ) -> None:
        is_name = isinstance(prior, str)
        given, weights = _read_prior(hypotheses, None if is_name else prior)
        self._labels = Hypotheses(str(prior if is_name else name), given)
        typed = self._per_hypothesis(weights, "prior")
        first = self._weights(typed, "prior")
        if first.is_zero():
            raise BnkitError("every prior is zero.")
        self._scaling = _scaling(typed, first)
        # Beliefs are normalised only when asked for, which for long fractions is most of the work.
        self._first = self._before = self._after = first
        self._background = ""
        self._origin: tuple[Evidence, int, tuple[int, ...]] | None = None  # a network's question
        self._updates: Any = None  # (earlier updates, data, likelihood): tables share their past

    @classmethod
    def from_pandas(cls, frame: pd.DataFrame) -> BayesTable:
        """From the column `prior`, updated by each column whose name starts with `likelihood`.

        The products and the posterior are worked out afresh.
        """
        if not hasattr(frame, "columns"):
            raise BnkitError(f"from_pandas takes a DataFrame, not a {type(frame).__name__}.")

        def named(*starts: str) -> list[Any]:
            return [column for column in frame.columns if _quantity(column).startswith(starts)]

        priors = named("prior")
        if len(priors) != 1 or frame.columns.has_duplicates:
            raise BnkitError(
                f"the table needs one column 'prior', and has {listing(frame.columns)}."
            )
        known = named("prior", "likelihood", "unnorm", "posterior")
        others = [column for column in frame.columns if column not in known]
        if others and frame.index.dtype.kind == "i" and not frame.index.name:
            chosen = [*named("hypo"), *others][0]
            if named("likelihood", "hypo") or frame[chosen].dtype.kind != "f":
                frame = frame.set_index(others.pop(others.index(chosen)))  # the hypotheses
        if others and not named("likelihood"):
            raise BnkitError(f"the table has no column 'likelihood'. Is it {listing(others)}?")
        if others:
            warn(f"The Bayes table leaves out the columns {listing(others)}.")
        table = cls(frame[priors[0]], str(frame.index.name or "Hypothesis"))
        check_no_totals(table._labels.owner, table._labels.texts, table._first.plain().tolist())
        # Beside the likelihoods, their ratio is no further update.
        updates = [
            column for column in named("likelihood") if "ratio" not in _quantity(column).split()
        ]
        for column in updates or named("likelihood"):
            table = table.update(frame[column])
        return table

    @classmethod
    def _behind(cls, evidence: Evidence, target: int, background: list[int]) -> BayesTable:
        """The table behind a network's posterior."""
        prior, likelihood = prior_and_likelihood(evidence, target, background)
        variable = evidence.model.variables[target]
        table = cls(variable.states, prior, variable.name)
        table._background = str(evidence.only(background))
        data = Evidence(evidence.model, evidence.hard, evidence.soft).without(*background)
        table = table._then(str(data), Weights.of(likelihood))
        table._origin = evidence, target, tuple(background)
        return table

    def _per_hypothesis(self, given: Any, what: str) -> Any:
        """A value for each hypothesis, from a mapping, a function or a sequence."""
        if hasattr(given, "items"):
            return self._labels.arrange(given.items(), what)
        if callable(given):
            return list(map(given, self._labels.given))
        if isinstance(given, str | Set) or not isinstance(given, Iterable):
            raise BnkitError(f"{what}s are a sequence, a mapping or a function of the hypothesis.")
        values = given if isinstance(given, np.ndarray) else list(given)
        if len(values) != len(self._labels) or getattr(values, "ndim", 1) != 1:
            raise BnkitError(
                f"got {counted(len(values), what)} for the {len(self._labels)} hypotheses "
                f"{listing(self._labels.texts)}."
            )
        return values

    def _weights(self, values: Any, what: str) -> Weights:
        try:
            return Weights(numbers.parse_weights(values))
        except BnkitError:
            for hypothesis, value in zip(self._labels.texts, values):
                with at(f"the {what} of {quoted(hypothesis)}"):
                    numbers.parse_weight(value)
            raise

    def update(
        self,
        likelihood: Keyed | Iterable[Numeric] | Callable[[Any], Numeric],
        data: object = None,
        log: bool = False,
    ) -> BayesTable:
        """The table after more data, whose name may be given as `data`.

        `likelihood` is P(data | hypothesis), or a density, or with `log` its natural log: a
        sequence in the hypotheses' order, a mapping, or a function of the hypothesis.
        """
        values = self._per_hypothesis(likelihood, "likelihood")
        weights = _logs(values) if log else self._weights(values, "likelihood")
        return self._then("" if data is None else str(data), weights)

    def _then(self, data: str, likelihood: Weights) -> BayesTable:
        products = self._after.times(likelihood)
        if products.is_zero():
            named = f"the data ({data})" if data else "the data"
            raise ImpossibleEvidenceError(
                f"{named} is impossible under every hypothesis still open."
            )
        table = self._copy()
        table._before, table._after = self._after, products
        table._updates, table._origin = (self._updates, data, likelihood), None
        return table

    def _copy(self) -> BayesTable:
        table = object.__new__(BayesTable)
        table.__dict__.update(self.__dict__)
        for cached in "posterior", "worksheet":
            table.__dict__.pop(cached, None)
        return table

    def _steps(self) -> list[tuple[str, Weights]]:
        steps, updates = [], self._updates
        while updates:
            updates, data, likelihood = updates
            steps.append((data, likelihood))
        return steps[::-1]

    def __getstate__(self) -> dict[str, Any]:
        # Flat, as pickle would recurse once for each update.
        return self._copy().__dict__ | {"_updates": self._steps()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _updates=None)
        for data, likelihood in state["_updates"]:
            self._updates = self._updates, data, likelihood

    @property
    def history(self) -> list[BayesTable]:
        """The table after each update, oldest first."""
        table, tables = self._copy(), []
        table._after, table._updates = self._first, None
        for data, likelihood in self._steps():
            table = table._then(data, likelihood)
            tables.append(table)
        return tables

    @property
    def hypotheses(self) -> list[Any]:
        """The hypotheses, as they were given."""
        return list(self._labels.given)

    @property
    def updates(self) -> list[tuple[str, Array]]:
        """The name and the likelihoods of each update, oldest first."""
        return [(data, likelihood.in_full()) for data, likelihood in self._steps()]

    def _title(self, names: list[str]) -> str:
        if not all(names) or len(names) > 6:
            names = ["data" if len(names) == 1 else f"data of {len(names):,} updates"]
        given = ", ".join(filter(None, [self._background, *names]))
        return f"P({self._labels.owner} | {given})" if given else f"P({self._labels.owner})"

    def _distribution(self, weights: Weights, steps: list[tuple[str, Weights]]) -> Distribution:
        engine = "exact" if weights.exact else "compiled"
        title = self._title([data for data, _ in steps])
        return Distribution((self._labels,), weights.normalised().plain(), engine, title=title)

    @property
    def prior(self) -> Distribution:
        """The prior of the last update."""
        return self._distribution(self._before, self._steps()[:-1])

    @cached_property
    def posterior(self) -> Distribution:
        """The belief after all the updates."""
        return self._distribution(self._after, self._steps())

    @cached_property
    def worksheet(self) -> Worksheet:
        """The last update's four columns."""
        steps = self._steps()
        last = steps[-1][1].in_full() if steps else np.full(len(self._labels), Fraction(1), object)
        return Worksheet(
            self._title([data for data, _ in steps]),
            self._labels,
            self._before.normalised().in_full(),
            {"likelihood": last},
            [(data or f"update {i}", w.plain()) for i, (data, w) in enumerate(steps[:-1], 1)],
        )

    @property
    def prob_data(self) -> Number | Decimal:
        """The total probability of the last update's data, given all data before it."""
        return self.worksheet.prob_data

    @property
    def most_likely(self) -> Any:
        """The hypothesis with the highest posterior; of several, the first."""
        return self.posterior.most_likely

    def mean(self) -> Number:
        """The posterior mean, where the hypotheses are numbers."""
        return self.posterior.mean()

    def credible_interval(self, mass: Numeric = 0.9) -> tuple[Any, Any]:
        """The hypotheses that cut off equal tails of the posterior, and hold at least `mass`."""
        return self.posterior.credible_interval(mass)

    def predictive(self, outcomes: Callable[[Any], Keyed], name: str = "Outcome") -> Distribution:
        """What comes next: `outcomes(hypothesis)` maps each outcome to its probability."""
        return self.posterior.predictive(outcomes, name)

    def decide(self, utilities: Utilities) -> Decision:
        """The best action: `utilities` maps each to its worth under each hypothesis."""
        return Decision(self.posterior, utilities)

    def to_pandas(self) -> pd.DataFrame:
        """prior, likelihood, unnormalized and posterior: in Fractions if the table is exact."""
        return self.worksheet.to_pandas()

    def plot(
        self,
        ax: Axes | None = None,
        *,
        view: Literal["update", "path"] | None = None,
        title: str | None = None,
        label: str | None = None,
    ) -> Axes:
        """Draw the last "update", or the "path" of the posterior: the default after several.

        With a `label`, only the posterior is drawn, so that other tables can share the `ax`.
        """
        from bnkit.plots.bayes_chart import plot_path

        if label is not None and view is None:
            return self.posterior.plot(ax, title=title, label=label)
        likelihoods = [likelihood for _, likelihood in self._steps()]
        view = view or ("path" if len(likelihoods) > 1 else "update")
        check_choice("view", view, ["update", "path"])
        if view == "update":
            return self.worksheet.plot(ax, title=title)
        beliefs = accumulate(likelihoods, Weights.times, initial=Weights(*self._first.in_logs()))
        return plot_path(self._labels, [b.normalised().plain() for b in beliefs], ax, title)

    def blocks(self) -> Iterable[Block]:
        note = [Text(self._scaling)] if self._scaling else []
        return [*self.worksheet.blocks(), *note]

    def _likelihoods(self) -> dict[str, Weights]:
        """A likelihood for each data node. A long history is one node."""
        weights = [likelihood for _, likelihood in self._steps()]
        if len(weights) > MOST_DATA_NODES:
            weights = [reduce(Weights.times, weights)]
        name = "Observation" if fold(self._labels.owner).startswith("data") else "Data"
        return {name if len(weights) == 1 else f"{name} {i}": w for i, w in enumerate(weights, 1)}

    @property
    def given(self) -> dict[str, str]:
        """The evidence under which `to_network()` gives this posterior."""
        return dict.fromkeys(self._likelihoods(), "observed")

    def to_network(self) -> Network:
        """The hypothesis, with a child for each update whose states are `observed` and `other`.

        Densities and logs are scaled to a largest of 1, which leaves the posterior as it is.
        """
        name, variables = self._labels.owner, []
        variables.append(
            Variable.of(name, self._labels.texts, (), self._first.normalised().plain())
        )
        for node, weights in self._likelihoods().items():
            if weights.offset is not None:
                weights = Weights(weights.in_logs()[0], 0.0)
            p = weights.plain() / max(weights.plain().max(), 1)
            variables.append(
                Variable.of(node, ("observed", "other"), (name,), np.stack([p, 1 - p], 1))
            )
        return Network(Model(variables))

    def crosscheck(self) -> Comparison:
        """pgmpy's answer for `to_network()` beside this table's."""
        from bnkit import checking

        evidence = read_evidence(self.to_network().model, self.given)
        return checking.crosscheck(evidence, (0,), exact=self.posterior)


def _quantity(heading: object) -> str:
    """A column's name in lower case, or "unnormalized" for one such as "Likelihood × Prior"."""
    name = fold(str(heading)).replace("_", " ")
    is_product = re.fullmatch(r"(prior|likelihood)\W*(x|times)?\W*(?!\1)(prior|likelihood)", name)
    return "unnormalized" if is_product else name


def _read_prior(hypotheses: Any, prior: Any) -> tuple[list[Any], Any]:
    """The hypotheses, and their priors in any form."""
    if hypotheses is None:
        hypotheses, prior = prior, None
    is_list = isinstance(hypotheses, Iterable) and not isinstance(hypotheses, str)
    if not is_list or hasattr(hypotheses, "columns"):
        raise BnkitError(
            "a prior is a mapping or a list of hypotheses. For a DataFrame, use from_pandas."
        )
    if prior is None and hasattr(hypotheses, "items"):
        pairs = list(hypotheses.items())
        hypotheses, prior = [h for h, _ in pairs], [weight for _, weight in pairs]
    elif isinstance(hypotheses, Mapping):
        raise BnkitError("the priors are given twice: in the mapping, and after it.")
    given = list(hypotheses)
    if not given:
        raise BnkitError("a Bayes table needs at least one hypothesis.")
    if prior is None and look_like_priors(given):
        shown, ones = listing(given), f"[1] * {len(given)}"
        raise BnkitError(
            f"{shown} sum to 1, so they could be priors or hypotheses. For priors, name the "
            f"hypotheses first: BayesTable(['a', 'b', ...], [{shown}]). For equally likely "
            f"hypotheses, write BayesTable([{shown}], {ones})."
        )
    return given, [1] * len(given) if prior is None else prior


def _scaling(typed: Sequence[Any], prior: Weights) -> str:
    """What to say of a few priors that look like probabilities, and do not sum to 1."""
    if len(typed) > FEW_HYPOTHESES or prior.values.max() >= 1:
        return ""
    total = float(prior.values.sum())
    if abs(total - 1) < ROUNDED_SUM:
        return ""
    if all(str(x).strip().endswith("%") for x in typed):
        raise BnkitError(f"the priors sum to {100 * total:g}%, not 100%.")
    return f"The priors summed to {total:g}, and were taken as weights."


def _logs(values: Any) -> Weights:
    with at("the log-likelihoods"):
        logs = [x if x == -math.inf else float(numbers.parse(x)) for x in values]
    return Weights(np.array(logs), 0.0)
