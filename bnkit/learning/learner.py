"""Learning a whole network from a table: its variables, its edges and its tables."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bnkit.core.codes import BLANK
from bnkit.core.errors import BnkitError, listing
from bnkit.core.model import About, Model
from bnkit.core.names import Labels, as_list
from bnkit.core.numbers import Array
from bnkit.data import BINS, Cases, Reading, centred, discover, rebinned
from bnkit.data.encoding import encode_column
from bnkit.learning.augmented import augment
from bnkit.learning.constraints import Constraints, Knowledge, Parents, edges_of
from bnkit.learning.estimation import Schedule
from bnkit.learning.fit_report import FitReport
from bnkit.learning.fitting import fit_problem, report_tables
from bnkit.learning.priors import JEFFREYS, Smoothing
from bnkit.learning.problem import Problem
from bnkit.learning.search import METHODS, Search
from bnkit.learning.target_cuts import measurements, standardised, target_cuts

TARGET_BINS = 8


@dataclass(frozen=True)
class Learner:
    """A way to learn a network, ready for any cases. `own_bins` says that the user chose them."""

    search: Search
    knowledge: Knowledge
    reading: Reading
    schedule: Schedule
    own_bins: bool
    target: Any
    ignore: list[Any]
    alpha: Any = None

    def __post_init__(self) -> None:
        if self.search.method == "tan" and self.target is None:
            raise BnkitError("method='tan' needs target=, the class.")
        if len(as_list(self.target)) > 1:
            raise BnkitError(f"target is one column, not {listing(self.target)}.")

    @property
    def kept(self) -> list[Any]:
        """The columns that are variables whatever they look like."""
        ends = (name for edge in self.knowledge.required for name in edge)
        return [*as_list(self.reading.keep), *as_list(self.target), *ends]

    def __call__(self, cases: Cases) -> FitReport:
        smoothing = Smoothing(JEFFREYS if self.alpha is None else self.alpha)
        problem, rules = self.prepare(cases)
        parents, tables, how = self.edges(problem, rules, np.random.default_rng(self.schedule.seed))
        names = problem.model.names
        about = About(undirected=tuple((names[u], names[v]) for u, v in rules.undirected(parents)))
        problem = problem.with_parents(parents, about)
        if tables and self.alpha is None:
            method = f"tuned to predict {problem.model[self.target].name}"
            report = report_tables(problem, tables, method, self)
        else:
            report = fit_problem(problem, smoothing, self.schedule, self)
        return replace(report, search=f"Edges: {how}.")

    def _linkable(self, problem: Problem, rules: Constraints) -> Array | None:
        """Which features may be linked, if the network is to be a classifier and may be one."""
        if self.target is None or self.search.method not in ("order", "tan"):
            return None
        return rules.linkable_under(problem.model.labels.find(self.target))

    def edges(
        self, problem: Problem, rules: Constraints, rng: np.random.Generator
    ) -> tuple[Parents, list[Array], str]:
        """Each variable's parents, any tables that come with them, and how they were found."""
        is_tan, linkable = self.search.method == "tan", self._linkable(problem, rules)
        if linkable is None and not is_tan:
            return self.search(problem, rules, rng), [], self.search.describe(problem)
        target = problem.model.labels.find(self.target)
        how = METHODS["tan"] if is_tan else "naive Bayes, selected and augmented"
        if linkable is not None:
            return *augment(problem, target, linkable, is_tan, rng), how
        # The constraints leave no room for TAN's shape, so they are imposed on its edges.
        free, _ = augment(problem, target, np.ones([len(problem.model)] * 2, bool), True, rng)
        class_first = sorted(edges_of(free), key=lambda edge: edge[0] != target)
        return rules.admit(class_first), [], how

    def prepare(self, cases: Cases) -> tuple[Problem, Constraints]:
        """The table's variables in the order of their names, so that column order cannot matter."""
        ignored = set(map(cases.labels.find, self.ignore))
        if needed := [name for name in self.kept if cases.labels.match(name) in ignored]:
            raise BnkitError(f"{needed[0]} is ignored, and another option needs it.")
        used = cases.without(*ignored)
        found = discover(used, replace(self.reading, keep=self.kept))
        left_out = found.left_out | {cases.columns[j]: "ignored" for j in sorted(ignored)}
        if not found.variables:
            reasons = listing(f"{name}: {why}" for name, why in left_out.items())
            raise BnkitError(f"no column can be a variable ({reasons}).").place(cases.name)
        variables, codes = zip(*sorted(zip(found.variables, found.codes), key=lambda p: p[0].name))
        model = Model(variables)
        rules = self.knowledge.constraints(model, Labels("the table", left_out))
        problem = Problem(model, dict(enumerate(codes)), len(cases), cases.weights, left_out)
        return (problem if self.target is None else self._for_target(problem, rules, used)), rules

    def _for_target(self, problem: Problem, rules: Constraints, cases: Cases) -> Problem:
        """The same problem, with numbers cut for the target and each state's place on its scale."""
        target = problem.model.labels.find(self.target)
        # A score charges for every bin, where a classifier takes them as points on a line.
        is_classifier = self._linkable(problem, rules) is not None
        bins = TARGET_BINS if is_classifier and not self.own_bins else self.reading.bins or BINS
        given = set(map(cases.labels.find, as_list(self.reading.cuts)))
        variables, codes, places = list(problem.model.variables), dict(problem.codes), {}
        for v, variable in enumerate(problem.model.variables):
            j = cases.labels.find(variable.name)
            numbers = measurements(cases.column(j), variable, codes[v])
            if v == target or numbers is None:
                continue
            if variable.cuts and j not in given:
                cuts = target_cuts(numbers, codes[target], cases.weights, bins, variable.unit)
                if cuts:
                    variables[v] = centred(rebinned(variable, cuts), numbers, cases.weights)
                    codes[v] = encode_column(cases, cases.column(j), variables[v])
            places[v] = _places(numbers, codes[v], len(variables[v].states), cases.weights)
        return replace(problem, model=Model(variables), codes=codes, places=places)


def _places(numbers: Array, codes: Array, size: int, weights: Array | None) -> Array:
    """Each state's mean number, in standard deviations; NaN for a state that holds none.

    They are rounded, so that the order of the rows does not show.
    """
    known = np.isfinite(numbers) & (codes != BLANK)
    weights = np.ones(known.sum()) if weights is None else weights[known]
    cases = np.bincount(codes[known], weights, size)
    sums = np.bincount(codes[known], weights * standardised(numbers[known], weights), size)
    return np.divide(sums, cases, np.full(size, np.nan), where=cases > 0).round(6)
