"""Where filtering stopped."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

import numpy as np

from bnkit.core.aliases import Name
from bnkit.core.errors import BnkitError, counted, listing
from bnkit.core.numbers import Array, Number, from_logs, show_alike
from bnkit.core.slices import Slices, at_step
from bnkit.report.distribution import Distribution
from bnkit.report.render import Block, Heading, Report, Table


class Belief(Report):
    """All that the steps so far say of the next. Give it as `start=`, to go on from here.

    `steps` is how many there were, and `log_likelihood` the natural log of their probability.
    """

    def __init__(
        self,
        slices: Slices,
        known: Mapping[int, int],
        weights: Array,
        steps: int,
        log_likelihood: float,
    ) -> None:
        # `weights`, logs or Fractions, have an axis for each variable of the interface not `known`.
        self._slices, self._known, self._weights = slices, dict(known), weights
        self._axes = tuple(v for v in slices.interface if v not in known)
        self.steps, self.log_likelihood = steps, log_likelihood

    @property
    def exact(self) -> bool:
        """Whether it is in fractions."""
        return self._weights.dtype == object

    @property
    def variables(self) -> list[str]:
        """Those that it is about: the ones that act on the next step."""
        return [self._slices.first.names[v] for v in self._slices.interface]

    def _shares(self) -> Array:
        return self._weights if self.exact else np.asarray(from_logs(self._weights))

    def __getitem__(self, variable: Name) -> Distribution:
        """The distribution of one of `variables` at the last step."""
        step = self._slices.first
        v = step.labels.find(variable)
        if v not in self._slices.interface:
            raise BnkitError(
                f"a belief holds only {listing(self.variables)}. Use filter for {step.names[v]}."
            )
        if v in self._known:
            shares = np.full(step.graph.sizes[v], Fraction(0) if self.exact else 0.0)
            shares[self._known[v]] += 1
        else:
            shares = self._shares().sum(tuple(i for i, u in enumerate(self._axes) if u != v))
        engine = "exact" if self.exact else "compiled"
        title = self._title([step.names[v]])
        return Distribution((step.variables[v].labels,), shares, engine, title=title)

    def _title(self, names: list[str]) -> str:
        asked = listing(at_step(name, self.steps - 1) for name in names)
        return f"P({asked} | {counted(self.steps, 'step')} seen)"

    def _joint(self) -> Iterator[tuple[dict[int, int], Number]]:
        """Each joint state of the interface, and its probability."""
        for cell, share in np.ndenumerate(self._shares()):
            states = self._known | dict(zip(self._axes, cell))
            yield {v: states[v] for v in self._slices.interface}, share

    def blocks(self) -> Iterable[Block]:
        variables, rows = self._slices.variables, []
        for (states, _), share in zip(self._joint(), show_alike(self._shares().ravel().tolist())):
            rows.append([*(variables[v].states[state] for v, state in states.items()), share])
        table = Table([*self.variables, "probability"], rows, len(self.variables))
        return Heading(self._title(self.variables)), table
