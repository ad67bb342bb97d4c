"""A probability for each state of one variable, or for each joint state of several."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from bnkit.core import limits, quantities
from bnkit.core.aliases import Keyed, Name, Names, Numeric
from bnkit.core.errors import BnkitError, UnknownNameError, at, listing, quoted
from bnkit.core.evidence import Evidence
from bnkit.core.floats import NOISE, first_best
from bnkit.core.names import Bins, Labels, as_list, spaced
from bnkit.core.numbers import (
    Array,
    Number,
    exact_sum,
    is_exact,
    parse,
    parse_weights,
    printable,
    show,
    show_fraction,
    to_floats,
    to_fraction,
)
from bnkit.core.progress import progress
from bnkit.core.ranges import shares_within
from bnkit.report.render import Block, Heading, LazyRows, Report, Table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

LONGEST_FRACTION = 10**40


class Distribution(Report, Mapping[Any, Number]):
    """A read-only mapping in state order. Its keys are states, or tuples of them for a joint."""

    def __init__(
        self,
        axes: tuple[Labels, ...],
        array: Array,
        engine: str = "",
        evidence: Evidence | None = None,
        targets: tuple[int, ...] = (),
        title: str = "",
    ) -> None:
        array.setflags(write=False)
        self.axes, self.array, self.engine = axes, array, engine
        self.evidence, self.targets, self._title = evidence, targets, title

    def __reduce__(self) -> tuple[Any, ...]:
        parts = self.axes, self.array, self.engine, self.evidence, self.targets, self._title
        return Distribution, parts

    @property
    def variables(self) -> list[str]:
        """What it is a distribution of: a name for each axis of `array`."""
        return [axis.owner for axis in self.axes]

    @property
    def title(self) -> str:
        """The question that it answers, as in "P(Fraud | Gas=yes)"."""
        asked = listing(self.variables)
        return spaced(self._title) or (
            self.evidence.title(asked) if self.evidence else f"P({asked})"
        )

    def __getitem__(self, key: Name | tuple[Name, ...]) -> Number:
        return printable(self.array.item(*self._cell(key)))

    def _cell(self, key: object) -> tuple[int, ...]:
        if len(self.axes) == 1 and not (isinstance(key, tuple) and len(key) == 1):
            return (self.axes[0].find(key),)
        if not isinstance(key, tuple) or len(key) != len(self.axes):
            raise UnknownNameError(
                f"{quoted(key)} is not one state each of {listing(self.variables)}."
            )
        return tuple(map(Labels.find, self.axes, key))

    def __iter__(self) -> Iterator[Any]:
        labels = [axis.labels for axis in self.axes]
        return iter(labels[0]) if len(labels) == 1 else product(*labels)

    def __len__(self) -> int:
        return self.array.size

    def _position(self, cell: int) -> list[tuple[Labels, int]]:
        return list(zip(self.axes, map(int, np.unravel_index(cell, self.array.shape))))

    @property
    def most_likely(self) -> Any:
        """The key with the highest probability; of several, the first."""
        best = int(first_best(self.array.ravel()))
        key = tuple(axis.labels[i] for axis, i in self._position(best))
        return key if len(key) > 1 else key[0]

    # Events

    def _arguments(self) -> list[Any]:
        columns = [quantities.arguments(axis) for axis in self.axes]
        return columns[0] if len(columns) == 1 else list(product(*columns))

    def _share_of_each(self, event: Any) -> Array:
        """For each cell, whether the event holds, or for a bin how much of it does."""
        axis = self.axes[0]
        if callable(event):
            try:
                return np.array([int(bool(event(x))) for x in self._arguments()], object)
            except TypeError:
                if isinstance(axis, Bins):
                    cause = f"the states of {axis.owner} are ranges, and not numbers"
                    raise BnkitError(f"{cause}. Give a range, such as '>30'.") from None
                raise
        if len(self.axes) == 1 and isinstance(axis, Bins):
            shares = shares_within(axis, event)
            if shares is not None:
                return shares
        holds = np.zeros(self.array.shape, object)
        is_key = isinstance(event, tuple) and (len(self.axes) > 1 or axis.match(event) is not None)
        for key in [event] if is_key else as_list(event):
            holds[self._cell(key)] = 1
        return holds.ravel()

    def _mass(self, shares: Array) -> Number:
        terms = self.array.ravel() * shares
        return printable(exact_sum(terms)) if is_exact(terms) else math.fsum(terms)

    def probability(self, event: Callable[[Any], object] | Names) -> Number:
        """P(event): a test of the state, such as `lambda x: x > 0.5`, or a list of states.

        Of a binned variable, it may be a range such as ">30".
        """
        return self._mass(self._share_of_each(event))

    def odds(self, event: Callable[[Any], object] | Names, against: Names | None = None) -> Number:
        """P(event) / P(`against`), which by default is everything else."""
        shares = self._share_of_each(event)
        other = self._mass(1 - shares if against is None else self._share_of_each(against))
        if not other and not self._mass(shares):
            raise BnkitError("both sides of the odds have probability 0.")
        return printable(self._mass(shares) / other) if other else math.inf

    # Summaries of a number

    @property
    def _axis(self) -> Labels:
        if len(self.axes) > 1:
            raise BnkitError("a joint distribution has no mean or interval: ask for one variable.")
        return self.axes[0]

    def mean(self) -> Number:
        """The expected value, where the states are numbers or bins."""
        return self._mass(np.array(quantities.numbers_of(self._axis), object))

    def std(self) -> float:
        """The standard deviation. Each bin counts as its centre."""
        values = np.array(quantities.numbers_of(self._axis), object)
        values = (values - values[first_best(self.array)]).astype(float)  # to keep their digits
        weights = to_floats(self.array)
        return math.hypot(*(np.sqrt(weights) * (values - weights @ values)))

    def quantile(self, share: Numeric | Iterable[Numeric]) -> Any:
        """The first state at which the probability so far reaches `share`: 0.5 is the median.

        Several shares give a list.
        """
        share = share.tolist() if isinstance(share, np.ndarray) else share
        if isinstance(share, Iterable) and not isinstance(share, str):
            return list(map(self.quantile, share))
        wanted = to_fraction(parse(share))
        if not 0 <= wanted <= 1:
            raise BnkitError(f"a quantile is from 0 to 1, and {share} is not.")
        possible = [i for i in quantities.rising(self._axis) if self.array[i]]
        slack = 0 if self.array.dtype == object else NOISE
        short = np.cumsum(self.array[possible[:-1]]) < wanted - slack
        return self._axis.labels[possible[-1 if wanted == 1 else short.sum()]]

    def credible_interval(self, mass: Numeric = 0.9) -> tuple[Any, Any]:
        """The states that cut off an equal tail on each side, and hold at least `mass`."""
        share = to_fraction(parse(mass))
        if not 0 < share <= 1:
            raise BnkitError(f"an interval's mass is above 0 and at most 1, and {mass} is not.")
        return self.quantile((1 - share) / 2), self.quantile((1 + share) / 2)

    # New distributions

    def _gathered(self, name: str, outcomes: Iterable[Hashable], weights: Array) -> Distribution:
        labels, array = quantities.gather(name, outcomes, weights)
        return Distribution((labels,), array, "exact" if array.dtype == object else "compiled")

    def map(self, function: Callable[[Any], Hashable], name: str = "Value") -> Distribution:
        """The distribution of function(state). Of pairs, `lambda pair: pair[0]` is a marginal."""
        weights = quantities.whole_weights(self.array).ravel()
        return self._gathered(name, map(function, self._arguments()), weights)

    def combine(
        self, other: Distribution, function: Callable[[Any, Any], Hashable], name: str = "Value"
    ) -> Distribution:
        """The distribution of function(x, y), such as `max`, for independent x and y.

        x is drawn from this distribution, and y from `other`.
        """
        other = getattr(other, "posterior", other)
        if not isinstance(other, Distribution):
            raise BnkitError(f"combine takes another Distribution, not a {type(other).__name__}.")
        limits.check_memory(150 * len(self) * len(other), "combining these distributions")
        weights = map(quantities.whole_weights, quantities.alike(self.array, other.array))
        xs, ys = progress(self._arguments(), "combining"), other._arguments()
        outcomes = (function(x, y) for x in xs for y in ys)
        return self._gathered(name, outcomes, np.outer(*weights).ravel())

    def predictive(self, outcomes: Callable[[Any], Keyed], name: str = "Outcome") -> Distribution:
        """Σ P(state) P(outcome | state), where `outcomes(state)` maps each to its probability."""
        keys: list[Hashable] = []
        terms = []
        for state, p in zip(progress(self._arguments(), "predicting"), self.array.flat):
            if p:
                with at(f"the outcomes of {quoted(state)}"):
                    row = quantities.read_outcomes(outcomes(state))
                keys += row.keys()
                terms += [p * q for q in row.values()]
        weights = parse_weights(terms)
        quantities.check_complete(weights.sum())
        return self._gathered(name, keys, quantities.whole_weights(weights))

    # Other forms

    def to_pandas(self) -> pd.Series:
        """The probabilities, indexed by state."""
        import pandas as pd

        return pd.Series(printable_cells(self.array), index_of(self.axes), name=self.title)

    def blocks(self) -> Iterable[Block]:
        header = [*self.variables, *number_headings(self.array.dtype == object)]
        return Heading(self.title), Table(
            header, self._rows(), len(self.axes), keep=around_peak(self.array)
        )

    def _rows(self) -> LazyRows:
        certain = np.count_nonzero(self.array) == 1

        def row(cell: int) -> list[str]:
            p = self.array.item(cell)
            texts = [*(axis.texts[i] for axis, i in self._position(cell)), show(p, certain=certain)]
            return [*texts, _fraction(p)] if isinstance(p, Fraction) else texts

        return LazyRows(len(self), row)

    def plot(
        self, ax: Axes | None = None, *, title: str | None = None, label: str | None = None
    ) -> Axes:
        """Draw bars, a curve over many numbers, or a shaded grid for two variables.

        Several distributions may share one `ax`, each in its own colour and under its `label`.
        """
        from bnkit.plots.distribution_chart import plot_distribution

        return plot_distribution(self.axes, self.array, self.title, ax, title, label)

    def to_json(self) -> dict[str, Any]:
        """Plain values for `json.dumps`. A joint's keys are its states, joined by commas."""
        keys = list(map(",".join, product(*(axis.texts for axis in self.axes))))
        if len(set(keys)) < len(keys):
            raise BnkitError("the states hold commas that would make two JSON keys the same.")
        found: dict[str, Any] = {"query": self.title, "variables": self.variables}
        found["engine"] = self.engine
        found["probabilities"] = dict(zip(keys, to_floats(self.array).ravel().tolist()))
        if self.array.dtype == object:
            found["exact"] = dict(zip(keys, map(show_fraction, self.array.flat)))
        return found


def around_peak(probabilities: Array) -> Sequence[int]:
    """The 20 rows to show of a long table. None are named if its two ends hold the peak."""
    n, peak = probabilities.size, int(first_best(probabilities.ravel()))
    return range(peak - 10, peak + 10) if 10 <= peak < n - 10 else ()


def printable_cells(values: Array) -> Array:
    if values.dtype != object:
        return values.flatten()
    return np.array(list(map(printable, values.flat)), object)


def number_headings(exact: bool) -> list[str]:
    return ["probability", "exactly"] if exact else ["probability"]


def _fraction(p: Fraction) -> str:
    if p.denominator < LONGEST_FRACTION:
        return show_fraction(p)
    return f"(over {int(math.log10(p.denominator)):,} digits)"


def index_of(axes: Iterable[Labels]) -> pd.Index:
    import pandas as pd

    levels = [pd.Index(axis.labels, name=axis.owner, tupleize_cols=False) for axis in axes]
    return levels[0] if len(levels) == 1 else pd.MultiIndex.from_product(levels)
