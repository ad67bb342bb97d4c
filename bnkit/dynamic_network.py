"""DynamicNetwork: beliefs through time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, Self, TypeAlias

import numpy as np

from bnkit import editing, formats
from bnkit.core.aliases import Data, Keyed, Listed, Name, Names, Numeric, PathLike, Seed
from bnkit.core.errors import BnkitError, at, check_choice, listing
from bnkit.core.model import About, Model
from bnkit.core.numbers import Array
from bnkit.core.slices import Slices
from bnkit.dynamic.belief import Belief
from bnkit.dynamic.overview import overview
from bnkit.formats import time_fields
from bnkit.formats.plain import has_fields
from bnkit.graphical_model import GraphicalModel
from bnkit.inference.ancestral import generator
from bnkit.learning.options import amount, whole
from bnkit.network import Network
from bnkit.report import summary
from bnkit.report.render import Document

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from bnkit.dynamic.sequences import Sequences
    from bnkit.dynamic.tracking import Track
    from bnkit.dynamic.worked import FilterSteps, ViterbiTable

Seen: TypeAlias = (
    Data | Keyed | Listed | Sequence[Name | None] | Sequence[Data | Keyed | Sequence[Name]]
)
"""A row for each step: a table, {variable: its states}, only those states, or a list of such."""


class DynamicNetwork(GraphicalModel):
    """An immutable network that repeats at every step of time.

        DynamicNetwork({
            "Rain": {"states": ["yes", "no"], "previous": ["Rain"], "first": [0.5, 0.5],
                     "table": {"yes": [0.7, 0.3], "no": [0.3, 0.7]}},
            "Umbrella": {"states": ["yes", "no"], "parents": ["Rain"],
                         "table": {"yes": [0.9, 0.1], "no": [0.2, 0.8]}},
        })

    `previous` are parents in the step before, which come first in a table's rows. `first` is the
    table at the first step. A variable with `"static": True` keeps its state.

    Wherever a method takes `seen`, it has a row for each step, and may have blanks. The column `by`
    (by default one named "sequence") parts it into sequences, and a column "step" may skip steps at
    which nothing was seen. `start` is a `belief` to go on from. `engine="exact"` gives fractions,
    and the others floats. An `unknown` label can "raise" or be "blank".
    """

    def __init__(
        self, variables: Keyed | Model, name: str = "", description: str = "", source: str = ""
    ) -> None:
        if not isinstance(variables, Slices):
            if not time_fields.is_dynamic(variables):
                raise BnkitError(
                    "no variable has 'previous' or 'static', so nothing lasts from step to step. "
                    "Use a Network."
                )
            variables = time_fields.build(
                variables, About(str(name), str(description), str(source))
            )
        self._slices = variables
        super().__init__(variables.first)

    # What the network is

    @property
    def model(self) -> Slices:
        """The internal value, which may change between releases."""
        return self._slices

    @property
    def static(self) -> list[str]:
        """The variables that never change."""
        return [self._model.names[v] for v in sorted(self._slices.static)]

    def previous(self, variable: Name) -> list[str]:
        """The parents that `variable` has in the step before."""
        v = self._find(variable)
        before = [] if v in self._slices.static else self._slices.previous(v)
        return [self._model.names[u] for u in before]

    def cpt(self, variable: Name, exact: bool = False, *, first: bool = False) -> pd.DataFrame:
        """P(variable | parents in the step before, and in its own); or at the `first` step."""
        v = self._find(variable)
        if first or not self.previous(variable):
            return summary.cpt_frame(self._model, v, exact)
        return summary.cpt_frame(self._slices.any_step, self._slices.width + v, exact)

    def describe(self, variables: Names | None = None) -> Document:
        """The structure and the tables, or only the tables of `variables`."""
        wanted = None if variables is None else self._model.find_all(variables)
        return Document(overview(self._slices, wanted))

    def with_table(
        self,
        variable: Name,
        table: Keyed | Listed | Sequence[object] | Numeric,
        *,
        first: bool = False,
    ) -> Self:
        """The network with these rows of a table, or of that for the `first` step. Others stay."""
        slices, v = self._slices, self._find(variable)
        if has_fields(table):
            raise BnkitError("give rows of the table. For other parents, build a new network.")
        later = slices.width + v
        if self.previous(variable) and not first:
            source, own, changed = slices.any_step, later, [later]
        else:  # with no parents in the step before, one table serves every step
            source, own, changed = self._model, v, [v] if slices.previous(v) else [v, later]
        new = editing.with_table(source, source.names[own], table).variables[own].numbers
        variables = [
            x.with_table(new) if u in changed else x for u, x in enumerate(slices.variables)
        ]
        return type(self)(Slices(variables, slices.about, slices.static))

    def unroll(self, steps: int) -> Network:
        """An ordinary network of "Rain[0]", "Rain[1]", ... A static variable comes once."""
        return Network(self._slices.unroll(whole("steps", steps, 1)))

    def save(self, path: PathLike, rename: bool = False) -> None:
        """Write a YAML file. For another format, or to `rename`, save `unroll(steps)`."""
        with at(path):
            if rename or formats.format_of(path).name != "yaml":
                raise BnkitError(
                    "a dynamic network is saved as YAML, under its own names. For another tool, "
                    "unroll it first: unroll(steps), or bnkit unroll."
                )
        formats.write_model(self._slices, path)

    # Beliefs

    def _read(self, seen: Seen, by: Name | None = None, unknown: str = "raise") -> Sequences:
        from bnkit.dynamic.sequences import read_sequences

        return read_sequences(self._model, seen, by, unknown)

    def _track(
        self, seen: Sequences, wanted: Iterable[int], start: Belief | None, engine: str = "auto"
    ) -> Track:
        from bnkit.dynamic.tracking import Track

        check_choice("engine", engine, ["auto", "compiled", "exact"])
        return Track(self._slices, seen, wanted, start, engine == "exact")

    def _targets(self, target: Names | None, seen: Sequences) -> tuple[int, ...]:
        """As named, or else the variables that are never seen, or else those that last."""
        if target is None:
            unseen = [v for v in range(len(self._model)) if not seen.shows(v)]
            return tuple(unseen) or self._slices.interface
        targets = self._model.find_all(target)
        if not targets:
            raise BnkitError("name at least one variable to follow.")
        return targets

    def _beliefs(
        self,
        rows: Sequences,
        target: Names | None,
        start: Belief | None,
        engine: str,
        smooth: bool = False,
    ) -> pd.DataFrame:
        import pandas as pd

        targets, found = self._targets(target, rows), dict[int, Array]()
        # A target that does not last widens the hidden state, so each of those has its own pass.
        lasting = tuple(v for v in targets if v in self._slices.interface)
        for group in filter(None, [lasting, *((v,) for v in targets if v not in lasting)]):
            track = self._track(rows, group, start, engine)
            found.update(zip(group, track.smoothed(group) if smooth else track.filtered(group)))
        variables = [self._model.variables[v] for v in targets]
        columns = pd.Index(variables[0].states, name=variables[0].name)
        if len(targets) > 1:
            pairs = [(variable.name, state) for variable in variables for state in variable.states]
            columns = pd.MultiIndex.from_tuples(pairs, names=["variable", "state"])
        shares = rows.as_given(np.hstack([found[v] for v in targets]))
        return pd.DataFrame(shares, rows.index, columns, copy=False)

    def filter(
        self,
        seen: Seen,
        target: Names | None = None,
        *,
        by: Name | None = None,
        start: Belief | None = None,
        engine: Literal["auto", "compiled", "exact"] = "auto",
        unknown: Literal["raise", "blank"] = "raise",
    ) -> pd.DataFrame:
        """P(target at each step | the steps up to it), with a column for each state.

        Several targets, or by default all the variables never seen, get two rows of headings.
        """
        return self._beliefs(self._read(seen, by, unknown), target, start, engine)

    def smooth(
        self,
        seen: Seen,
        target: Names | None = None,
        *,
        by: Name | None = None,
        start: Belief | None = None,
        engine: Literal["auto", "compiled", "exact"] = "auto",
        unknown: Literal["raise", "blank"] = "raise",
    ) -> pd.DataFrame:
        """P(target at each step | all the steps, later ones too), laid out as by `filter`."""
        return self._beliefs(self._read(seen, by, unknown), target, start, engine, smooth=True)

    def forecast(
        self,
        seen: Seen | None = None,
        target: Names | None = None,
        steps: int = 1,
        *,
        by: Name | None = None,
        start: Belief | None = None,
        engine: Literal["auto", "compiled", "exact"] = "auto",
        unknown: Literal["raise", "blank"] = "raise",
    ) -> pd.DataFrame:
        """P(target | all that was seen) at each of the next `steps`, by how far ahead it is."""
        rows = self._read({} if seen is None else seen, by, unknown)
        return self._beliefs(rows.ahead(whole("steps", steps, 1)), target, start, engine)

    def belief(
        self,
        seen: Seen,
        *,
        start: Belief | None = None,
        engine: Literal["auto", "compiled", "exact"] = "auto",
        unknown: Literal["raise", "blank"] = "raise",
    ) -> Belief:
        """Where filtering one sequence ends. Its size does not grow with the steps."""
        return self._track(self._read(seen, None, unknown), (), start, engine).belief()

    def most_likely_path(
        self,
        seen: Seen,
        over: Names | None = None,
        *,
        by: Name | None = None,
        start: Belief | None = None,
        unknown: Literal["raise", "blank"] = "raise",
    ) -> pd.DataFrame:
        """The likeliest states at all steps together, with a column for each variable.

        It is `over` the variables never seen, unless others are named. Those that act on the next
        step are always part of it, where they have blanks. The rest are summed out.
        """
        import pandas as pd

        from bnkit.data.column import categorical

        rows = self._read(seen, by, unknown)
        path = self._track(rows, self._targets(over, rows), start).best_path()
        columns = {
            self._model.names[v]: categorical(
                rows.as_given(states), self._model.variables[v].states
            )
            for v, states in path.items()
        }
        return pd.DataFrame(columns, rows.index)

    def log_likelihood(
        self,
        seen: Seen,
        *,
        by: Name | None = None,
        start: Belief | None = None,
        per_row: bool = False,
        unknown: Literal["raise", "blank"] = "raise",
    ) -> float | pd.Series:
        """The natural log of P(seen); or `per_row`, that of each step given those before it.

        From an impossible step on, it is -inf.
        """
        import pandas as pd

        rows = self._read(seen, by, unknown)
        logs = self._track(rows, (), start).log_chances()
        if per_row:
            return pd.Series(rows.as_given(logs), rows.index, name="log_likelihood")
        return float(logs.sum())

    # The working

    def explain(
        self,
        seen: Seen,
        target: Names | None = None,
        *,
        start: Belief | None = None,
        unknown: Literal["raise", "blank"] = "raise",
    ) -> FilterSteps:
        """Filtering by hand: at each step a prediction, and then a Bayes table for `target`.

        It is in fractions, unless they would grow very long.
        """
        from bnkit.dynamic.worked import FilterSteps

        rows = self._read(seen, None, unknown)
        return FilterSteps(self._slices, rows, self._one_target(target, rows), start)

    def _one_target(self, target: Names | None, seen: Sequences) -> int:
        if not len(seen):
            raise BnkitError("nothing was seen: the table has no rows.")
        targets = self._targets(target, seen)
        if len(targets) > 1:
            names = listing(self._model.names[v] for v in targets)
            raise BnkitError(f"name one variable to follow, such as one of {names}.")
        return targets[0]

    def viterbi_table(
        self,
        seen: Seen,
        over: Names | None = None,
        *,
        scale_first: bool = False,
        unknown: Literal["raise", "blank"] = "raise",
    ) -> ViterbiTable:
        """The working of `most_likely_path`, in fractions unless they would grow very long.

        With `scale_first`, the first step is scaled to sum to 1, as Russell and Norvig have it.
        """
        from bnkit.dynamic.worked import ViterbiTable

        rows = self._read(seen, None, unknown)
        return ViterbiTable(self._track(rows, self._targets(over, rows), None), scale_first)

    # Sequences in and out

    def sample(
        self, steps: int = 1, *, sequences: int | None = None, seed: Seed = None
    ) -> pd.DataFrame:
        """A random sequence of `steps` rows; or so many `sequences`, numbered in a first column."""
        import pandas as pd

        from bnkit.data.column import categorical
        from bnkit.dynamic.sequences import SEQUENCE
        from bnkit.dynamic.simulation import simulate

        count = 1 if sequences is None else whole("sequences", sequences, 1)
        drawn = simulate(self._slices, whole("steps", steps, 0), count, generator(seed))
        columns = {v.name: categorical(x, v.states) for v, x in zip(self._model.variables, drawn)}
        if sequences is None:
            return pd.DataFrame(columns)
        if SEQUENCE in columns:
            raise BnkitError(
                f"a variable is named {SEQUENCE!r}, as the sequences' column would be."
            )
        return pd.DataFrame({SEQUENCE: np.arange(count).repeat(steps), **columns})

    def fit(
        self,
        data: Seen,
        *,
        by: Name | None = None,
        alpha: Numeric | None = None,
        restarts: int | None = None,
        max_iter: int = 500,
        tol: Numeric = 1e-6,
        seed: Seed = 0,
    ) -> DynamicNetwork:
        """The same structure with tables learnt from sequences. A zero in a table stays zero.

        Where states are hidden, EM climbs from this network's tables, and from random ones for
        further `restarts`, until an iteration gains less than `tol` a row or `max_iter` is reached.
        Tables whose rows are all alike count as unknown, and get three random starts.
        `alpha` is added to every count. By default, 1 is added to rows that have an empty cell.
        """
        from bnkit.dynamic.baum_welch import fit

        learnt = fit(
            self._slices,
            self._read(data, by),
            None if alpha is None else amount("alpha", alpha),
            generator(seed),
            max_iter=whole("max_iter", max_iter, 1),
            tol=amount("tol", tol),
            restarts=None if restarts is None else whole("restarts", restarts, 1),
        )
        return DynamicNetwork(learnt)

    # Pictures

    def plot(
        self, steps: int = 3, *, ax: Axes | None = None, title: str = "", shown: bool = True
    ) -> Axes:
        """Draw so many `steps` side by side. With `shown=False`, pyplot does not show it."""
        from bnkit.dynamic.time_plot import plot_slices

        return plot_slices(self._slices, whole("steps", steps, 1), ax, title, shown)

    def plot_beliefs(
        self,
        seen: Seen,
        target: Name | None = None,
        *,
        smoothed: bool = True,
        forecast: int = 0,
        unknown: Literal["raise", "blank"] = "raise",
        ax: Axes | None = None,
        title: str | None = None,
    ) -> Axes:
        """Draw P(target) against time: filtered, `smoothed`, and `forecast` so many steps ahead."""
        from bnkit.dynamic.time_plot import LABELLED_STEPS, plot_beliefs

        rows = self._read(seen, None, unknown)
        if len(rows.starts) > 1:
            raise BnkitError("a plot is of one sequence, and these are several.")
        v, n = self._one_target(target, rows), len(rows)
        longer = rows.ahead(whole("forecast", forecast, 0))
        (filtered,) = self._track(longer, [v], None).filtered((v,))
        steps = np.arange(len(longer))
        curves = {"filtered": (steps[:n], filtered[:n])}
        if smoothed:
            curves["smoothed"] = steps[:n], self._track(rows, [v], None).smoothed((v,))[0]
        if forecast:
            curves["forecast"] = steps[n - 1 :], filtered[n - 1 :]
        shown = [rows.states(self._model, t) for t in range(min(n, LABELLED_STEPS))]
        return plot_beliefs(self._model.variables[v], curves, list(map(listing, shown)), ax, title)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        from bnkit.dynamic.time_plot import slices_picture

        return slices_picture(self._slices)
