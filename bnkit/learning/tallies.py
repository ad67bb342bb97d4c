"""Naive Bayes as counts: P(class | x) ∝ P(class) ∏ P(x_i | class)."""

from collections.abc import Container
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bnkit.core import dates, limits
from bnkit.core.codes import BLANK, Codes, count
from bnkit.core.counts import Counts, where_empty
from bnkit.core.errors import BnkitError, listing
from bnkit.core.model import Model
from bnkit.core.names import Labels, text_of
from bnkit.core.numbers import (
    Array,
    from_logs_in_full,
    normalised,
    to_fraction,
    to_fractions,
    to_logs,
)
from bnkit.core.variable import Variable
from bnkit.data import Cases, Discovery, raw_numbers, rebinned
from bnkit.data.binning import quantile_cuts
from bnkit.data.encoding import encode_column
from bnkit.inference.kernels import log_sum
from bnkit.learning.normals import Normals
from bnkit.learning.priors import one_case
from bnkit.learning.target_cuts import measurements
from bnkit.report.tally import CountedWorksheet, FeatureCounts

EXACT_CELLS = 50_000  # up to this many numbers, the model holds fractions
_LAPLACE = (
    "A count is 0, which would rule a class out. So Laplace's correction adds {} to every count of "
    "a feature, and that for each of its states to the total."
)
_LIMIT = "Every class meets a zero. Those that meet the fewest remain, each zero counting as 1."


@dataclass(frozen=True, eq=False)
class Tallies:
    """For each of `features`, by its column, either `counts[class, state]` or `normals`.

    With no `alpha` the counts are used as they are, but a case that meets a zero gets `laplace`.
    Where a method takes `codes`, those of a normal feature are its numbers.
    """

    classes: Labels
    class_counts: Array
    features: dict[int, Variable]
    counts: dict[int, Array]
    normals: dict[int, Normals]
    alpha: Fraction | None
    laplace: Fraction

    @classmethod
    def of(
        cls,
        classes: Labels,
        truth: Array,
        cases: Cases,
        found: Discovery,
        alpha: Fraction | None,
        normal: Container[str] = (),
    ) -> "Tallies":
        """Count. The columns named in `normal` get densities, if they hold over two numbers."""
        size, weights = len(classes), cases.weights
        limits.check_cells(size * sum(len(v.states) for v in found.variables))
        features, counts, normals = {}, {}, {}
        for variable, codes in zip(found.variables, found.codes):
            j = cases.labels.find(variable.name)
            is_asked = variable.name in normal
            numbers = measurements(cases.column(j), variable, codes) if is_asked else None
            # Two numbers are a flag, and a blank that is a state has no density.
            if (
                numbers is not None
                and variable.blank is None
                and (variable.cuts or len(variable.states) > 2)
            ):
                normals[j] = Normals.of(_finite(numbers, cases, j), truth, size, weights)
                features[j] = variable if variable.cuts else _binned(variable, numbers)
            else:
                counts[j] = count([truth, codes], [size, len(variable.states)], weights)
                features[j] = variable
        laplace = to_fraction(one_case(weights))
        return cls(
            classes, count([truth], [size], weights), features, counts, normals, alpha, laplace
        )

    @property
    def prior(self) -> Array:
        return normalised(to_fractions(self.class_counts))

    def encode(self, cases: Cases, columns: dict[int, int], unseen: list[str]) -> Codes:
        """`columns` gives each feature's place in `cases`. New labels are added to `unseen`."""
        codes = {}
        for j in sorted(columns.keys() & self.features.keys()):
            column, variable = cases.column(columns[j]), self.features[j]
            codes[j] = encode_column(cases, column, variable, unseen)
            if j in self.normals:
                numbers = np.where(codes[j] == BLANK, np.nan, raw_numbers(column, variable))
                ranges = np.unique(codes[j][np.isnan(numbers) & (codes[j] != BLANK)])
                unseen += [f"{variable.name}={variable.states[state]}" for state in ranges]
                codes[j] = _finite(numbers, cases, columns[j])
        return codes

    def model(self, without_zeros: bool = False) -> Model:
        """The class as the one parent of every feature. `without_zeros` smooths as `fit` does."""
        exact = sum(counts.size for counts in self.counts.values()) <= EXACT_CELLS
        name = self.classes.owner
        tables = {j: normals.table(self.features[j].cuts) for j, normals in self.normals.items()}
        behind: dict[int, Counts] = {}
        for j, counts in self.counts.items():
            seen, corrected = counts.astype(float), without_zeros and self.alpha is None
            if corrected:
                counts = counts + where_empty(counts, float(self.laplace))
            smoothed = _smoothed(to_fractions(counts) if exact else counts, self.alpha or 0)
            tables[j] = normalised(smoothed, -1)
            prior = _smoothed(counts, self.alpha or 0) - seen
            behind[j] = Counts(seen, None if corrected and self.laplace == 1 else prior)
        root = Variable.of(name, self.classes.texts, (), self.prior)
        model = Model([root, *(v.with_table(tables[j], (name,)) for j, v in self.features.items())])
        classes = Counts(self.class_counts.astype(float), np.zeros(len(self.classes)))
        return model.with_counts([classes, *map(behind.get, self.features)])

    def log_posteriors(self, codes: Codes, rows: int) -> Array:
        """log P(class | row)."""
        limits.check_memory(32 * rows * len(self.classes), "classifying this table")
        zeros = self._zeros(codes, rows)
        logs = self._log_products(codes, rows, self.alpha or 0)
        if self.alpha is None and zeros.any():
            met = np.flatnonzero(zeros.any(axis=1))
            again = {j: column[met] for j, column in codes.items()}
            logs[met] = self._log_products(again, len(met), self.laplace)
        elif zeros.any():
            # As alpha goes to 0, only the classes with the fewest zeros are left.
            logs[zeros > zeros.min(axis=1, keepdims=True)] = -np.inf
        if self.normals:  # far out, a log density is so large that it would swallow the sum's
            logs -= logs.max(axis=1, keepdims=True)
        return logs - log_sum(logs, 1)[:, None]

    def _zeros(self, codes: Codes, rows: int) -> Array:
        """For each row and class, how many of the factors are 0."""
        zeros = np.zeros((rows, len(self.classes)), np.int32)
        for j in codes.keys() & self.counts.keys():
            empty = _smoothed(self.counts[j], self.alpha or 0) == 0
            if empty.any():
                zeros += _look_up(empty, codes[j])
        return zeros

    def _log_products(self, codes: Codes, rows: int, alpha: Fraction | int) -> Array:
        logs = np.tile(to_logs(self.prior), (rows, 1))
        for j, column in codes.items():
            if j in self.normals:
                logs += self.normals[j].log_densities(column)
            else:
                logs += _look_up(np.log(_in_the_limit(_smoothed(self.counts[j], alpha))), column)
        return logs

    def worksheet(self, codes: Codes) -> CountedWorksheet:
        """The working for one row, in fractions unless it has a density."""
        zeros, alpha, remark, note = self._zeros(codes, 1)[0], self.alpha or Fraction(0), "", ""
        if self.alpha is None and zeros.any():
            zeros, alpha = np.zeros_like(zeros), self.laplace
            remark, note = ", with Laplace's correction", _LAPLACE.format(alpha)
        elif zeros.all():
            remark, note = ", in the limit as alpha goes to 0", _LIMIT
        factors, tallies, normals = {}, {}, {}
        for j, (value,) in codes.items():
            variable = self.features[j]
            if j in self.normals and not np.isnan(value):
                name = _finding(variable.name, _shown(value, variable.unit))
                factors[name] = from_logs_in_full(self.normals[j].log_densities(codes[j])[0])
                normals[name] = self.normals[j]
            elif j in self.counts and value != BLANK:
                name = _finding(variable.name, variable.states[value])
                counts = _smoothed(to_fractions(self.counts[j]), alpha)
                plain, limit = normalised(counts, -1)[:, value], _in_the_limit(counts)[:, value]
                factors[name] = np.where(zeros == zeros.min(), limit, plain)
                tallies[name] = FeatureCounts(variable.labels, int(value), self.counts[j])
        given = f" | {listing(factors)}" if factors else ""
        return CountedWorksheet(
            f"P({self.classes.owner}{given}){remark}",
            self.classes,
            self.prior,
            factors,
            class_counts=self.class_counts,
            alpha=alpha,
            tallies=tallies,
            normals=normals,
            note=note,
        )


def _finite(numbers: Array, cases: Cases, j: int) -> Array:
    if np.isinf(numbers).any():
        place = cases.cell(int(np.isinf(numbers).argmax()), cases.column(j))
        raise BnkitError("an infinite number has no normal density.").place(place)
    return numbers


def _binned(variable: Variable, numbers: Array) -> Variable:
    """A variable of few numbers as ranges, so that it takes the numbers between them too."""
    values = np.unique(numbers[np.isfinite(numbers)])
    cuts = quantile_cuts(values, np.ones(len(values)), len(values))
    return rebinned(variable, cuts)


def _finding(name: str, state: str) -> str:
    """A factor's name. One with "=" in it is bracketed, or two factors could be named alike."""
    return f"({name})={state}" if "=" in name else f"{name}={state}"


def _shown(number: float, unit: str) -> str:
    return dates.show_seconds(number, unit) if unit in dates.UNITS else text_of(number)


def _smoothed(counts: Array, alpha: Fraction | int) -> Array:
    """A class that never shows the feature gets a uniform row, as it would at any alpha > 0."""
    added = np.where(counts.any(axis=1, keepdims=True), np.array(alpha), 1)
    return counts + (added if counts.dtype == object else added.astype(float))


def _in_the_limit(counts: Array) -> Array:
    """Each row's shares, a zero counting as 1: it stands for alpha, which cancels among equals."""
    return np.where(counts == 0, 1, counts) / counts.sum(axis=1, keepdims=True)


def _look_up(table: Array, states: Array) -> Array:
    """table[class, state] for each row, and 0 for a blank."""
    padded = np.zeros((table.shape[1] + 1, len(table)), table.dtype)
    padded[:-1] = table.T
    return padded.take(states, axis=0)
