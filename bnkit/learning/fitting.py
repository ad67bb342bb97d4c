"""Fitting the tables of a given structure."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bnkit.core.counts import Counts, filled_in
from bnkit.core.numbers import Array
from bnkit.data import Cases, Reading, discover
from bnkit.inference import batch
from bnkit.learning.estimation import FittedTables, Schedule, estimate
from bnkit.learning.fit_report import FitReport, Recipe, describe
from bnkit.learning.priors import Smoothing, with_prior
from bnkit.learning.problem import Outline, Problem, prepare, read_outline


def fit_problem(
    problem: Problem, smoothing: Smoothing, schedule: Schedule, recipe: Recipe
) -> FitReport:
    seen = problem.counts()
    pseudo = smoothing.pseudo_counts(problem.model, seen, problem.weights)
    found = estimate(problem, seen, pseudo, schedule)
    behind = [
        with_prior(counts, added, smoothing.is_default, filled_in(counts, complete))
        for complete, counts, added in zip(seen, found.counts, pseudo)
    ]
    found = found._replace(model=found.model.with_counts(behind))
    return describe(problem, seen, found, str(smoothing), recipe)


def report_tables(problem: Problem, tables: list[Array], method: str, recipe: Recipe) -> FitReport:
    """The report on tables that are not shares of counts. Each row is worth the cases it had."""
    seen = problem.counts()
    counts = [table * n.sum(axis=-1, keepdims=True) for table, n in zip(tables, seen)]
    behind = [Counts(n, np.zeros(n.shape)) for n in counts]
    model = problem.model.with_tables(tables).with_counts(behind)
    if problem.gappy:
        logs = batch.log_likelihoods(model, problem.codes, problem.rows)
        total = problem.total * float(np.average(logs, weights=problem.weights))
    else:
        total = batch.log_weight(seen, tables)
    return describe(problem, seen, FittedTables(model, counts, total), method, recipe)


def with_all_columns(outline: Outline, cases: Cases, reading: Reading) -> Outline:
    """The structure, with every other column that is a variable standing alone."""
    usable = [variable.name for variable in discover(cases, reading).variables]
    return replace(outline, names=(*outline.names, *usable))


@dataclass(frozen=True)
class Fitter:
    """A way to fit a structure, ready for any cases."""

    outline: Outline
    smoothing: Smoothing
    schedule: Schedule
    reading: Reading
    hidden: Any = None
    origin: Recipe | None = None  # how the structure itself came from the same cases

    def __call__(self, cases: Cases) -> FitReport:
        outline = read_outline(self.origin(cases).model) if self.origin else self.outline
        return self.fit(outline, cases)

    def fit(self, outline: Outline, cases: Cases) -> FitReport:
        if not outline.names:
            outline = with_all_columns(outline, cases, self.reading)
        problem = prepare(outline, cases, self.hidden, self.reading)
        return fit_problem(problem, self.smoothing, self.schedule, self)
