"""The naive Bayes classifier: P(class | x) ∝ P(class) ∏ P(x_i | class), with counts for tables."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import column_or_1d

from bnkit.core.aliases import Data, Keyed, Names, Numeric, PathLike, RowWeights, Utilities
from bnkit.core.codes import BLANK, Codes
from bnkit.core.errors import BnkitError, at, check_choice, counted, listing, quoted, warn
from bnkit.core.floats import first_best
from bnkit.core.names import Labels, as_list, repeated, text_of
from bnkit.core.numbers import Array, from_logs, parse_weight, to_fraction
from bnkit.core.raw_values import BLANKS
from bnkit.data import BINS, Cases, Reading, discover, read_cases, weighed
from bnkit.data.column import Column
from bnkit.data.discovery import checked_states
from bnkit.data.doubts import warn_of_na, warn_of_unused_codes
from bnkit.data.encoding import UNKNOWN, states_of, warn_of_columns
from bnkit.decisions.utilities import best_actions
from bnkit.learning.tallies import Tallies
from bnkit.network import Network
from bnkit.report.tally import CountedWorksheet

Features: TypeAlias = Data | Keyed | ArrayLike


class UnfittedError(BnkitError, NotFittedError):
    """The classifier was used before `fit`."""


class NaiveBayes(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier for columns of labels and numbers, with blanks anywhere.

    The tables are plain counts, and a case that meets a count of zero gets Laplace's correction.
    Instead, `alpha` is added to every count of a feature's table. At 0 zeros stand, and a case
    that they rule out in every class gets the limit as alpha goes to 0.
    A column of many numbers is cut into `bins` quantiles, or at its own `cuts`. With
    `numeric="normal"`, a column of numbers has a normal density in each class instead.
    Columns that look like ids or names are left out, but for those in `keep`.
    `missing`, `blank_state` and `states` are as in `bnkit.fit`.

    After `fit`: `classes_`, `network_`, `left_out_`, `n_features_in_` and `feature_names_in_`.
    """

    def __init__(
        self,
        alpha: Numeric | None = None,
        *,
        numeric: Literal["bins", "normal"] = "bins",
        bins: int | None = BINS,
        cuts: Mapping[Any, Iterable[float]] | None = None,
        keep: Names = (),
        missing: Names | Keyed | None = None,
        blank_state: bool | Names = (),
        states: Literal["seen", "declared"] | Keyed = "seen",
    ) -> None:
        self.numeric = numeric
        self.alpha, self.bins, self.cuts, self.keep = alpha, bins, cuts, keep
        self.missing, self.blank_state, self.states = missing, blank_state, states

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Features, y: ArrayLike, sample_weight: RowWeights = None) -> Self:
        """Count. `X` is a table, a path or a data set's name; `y` the classes, or their column.

        `sample_weight` says how many cases each row stands for, or names the column that does.
        """
        with at("alpha"):
            alpha = None if self.alpha is None else to_fraction(parse_weight(self.alpha))
        cases, named = _read(X)
        reading = self._reading()
        warn_of_unused_codes(cases, reading)
        cases, labels = _split(cases, y, sample_weight, reading)
        if labels.name in cases.columns:
            raise BnkitError(
                f"the class {quoted(labels.name)} is a column of X too. Drop it, or call "
                f"fit(X, {labels.name!r})."
            )
        classes, states, codes = _classes(labels)
        labelled = _labelled(labels, codes)
        if not labelled.all():
            cases, codes = cases.take(labelled), codes[labelled]
        if isinstance(y, str):  # what is said of the class is not for the features
            reading = replace(reading, missing=reading.within(cases.columns).missing)
        found = discover(cases, reading)
        warn_of_na(cases, reading, [variable.name for variable in found.variables])
        if reasons := [f"{quoted(name)}, as {why}" for name, why in found.left_out.items()]:
            warn(f"left out {listing(reasons)}. To use such a column, name it in keep= (--keep).")

        self.classes_, self.left_out_ = classes, found.left_out
        self.n_features_in_ = len(cases.columns)
        if named:
            self.feature_names_in_ = np.array(cases.columns, object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        self._columns = Labels("the classifier", cases.columns, "feature")
        normal = self._may_be_normal(cases)
        self.tallies_ = Tallies.of(Labels(labels.name, states), codes, cases, found, alpha, normal)
        return self

    def _reading(self) -> Reading:
        return Reading(self.bins, self.cuts, self.keep, self.missing, self.blank_state, self.states)

    def _may_be_normal(self, cases: Cases) -> set[str]:
        """All the columns but those that have cuts of their own, or are declared categories."""
        check_choice("value of numeric=", self.numeric, ["bins", "normal"])
        if self.numeric == "bins":
            return set()
        listed = () if isinstance(self.states, str) else dict(self.states.items())
        barred = set(map(cases.labels.find, [*(self.cuts or ()), *listed]))
        columns = (cases.column(j) for j in range(len(cases.columns)) if j not in barred)
        return {c.name for c in columns if not (c.declared or (c.categorical and c.is_numeric))}

    def predict_log_proba(self, X: Features) -> Array:
        """log P(class | row), with a column for each of `classes_`."""
        cases, named = _read(X)
        codes = self._encode(cases, named, isinstance(X, Mapping))
        return self.tallies_.log_posteriors(codes, len(cases))

    def predict_proba(self, X: Features) -> Array:
        """P(class | row), with a column for each of `classes_`."""
        return from_logs(self.predict_log_proba(X))

    def predict(self, X: Features, *, utilities: Utilities | None = None) -> Array:
        """The most probable class of each row. A tie goes to the first of `classes_`.

        With `utilities`, {action: {class: worth}}, it is each row's best action instead.
        """
        shares = self.predict_proba(X)
        if utilities is None:
            return self.classes_[first_best(shares)]
        return best_actions(pd.DataFrame(shares), self.tallies_.classes, utilities).to_numpy()

    def score(self, X: Features, y: ArrayLike, sample_weight: RowWeights = None) -> float:
        """The accuracy, with the arguments of `fit`. Rows with no class are left out."""
        cases, named = _read(X)
        cases, labels = _split(cases, y, sample_weight, self._reading())
        codes = self._encode(cases, named, isinstance(X, Mapping))
        states = states_of(labels, self.tallies_.classes)
        truth = labels.recode(states, len(self.classes_))
        if (truth == BLANK).all():
            raise BnkitError("no row has a class to score against.").place(cases.name)
        weights = _labelled(labels, truth) * (1 if cases.weights is None else cases.weights)
        new = [
            quoted(labels.texts[i]) for i in np.flatnonzero(states == UNKNOWN) if labels.counts[i]
        ]
        if new:
            warn(f"classes never seen in training count as wrong: {listing(new)}.")
        best = first_best(from_logs(self.tallies_.log_posteriors(codes, len(cases))))
        return float(np.average(best == truth, weights=weights))

    def explain(self, case: Features) -> CountedWorksheet:
        """The working for one case, in fractions: the prior, each known feature, the product."""
        if isinstance(case, pd.Series):
            case = case.to_frame().T
        elif isinstance(case, list | tuple | np.ndarray) and np.ndim(case) == 1:
            case = np.array([case], object)
        cases, named = _read(case)
        if len(cases) != 1:
            raise BnkitError(f"explain takes one case, and this is {counted(len(cases), 'row')}.")
        codes = self._encode(cases, named, isinstance(case, Mapping))
        return self.tallies_.worksheet(codes)

    @property
    def network_(self) -> Network:
        """The classifier as a network, in which the class is the one parent of every feature."""
        self._check_fitted()
        return Network(self.tallies_.model())

    def save(self, path: PathLike) -> None:
        """Write a model file. With no `alpha`, table rows with a zero get Laplace's correction."""
        self._check_fitted()
        Network(self.tallies_.model(without_zeros=True)).save(path)

    def _check_fitted(self) -> None:
        if not hasattr(self, "classes_"):
            raise UnfittedError("this NaiveBayes is not fitted yet. Call fit(X, y) first.")

    def _encode(self, cases: Cases, named: bool, partial: bool) -> Codes:
        self._check_fitted()
        unseen: list[str] = []
        columns = self._match(cases, named, partial)
        codes = self.tallies_.encode(cases, columns, unseen)
        for j in codes if partial else ():  # nobody types a finding for it to be dropped
            feature, typed = self.tallies_.features[j], cases.column(columns[j]).texts
            is_known = feature.blank is not None or "NA" in (*feature.states, *feature.missing)
            if typed == ["NA"] and not is_known:
                warn(f"{feature.name}=NA counts as missing, so that finding is not used.")
        if unseen:
            warn(f"never seen in training, so counted as blank: {listing(unseen)}.")
        return codes

    def _match(self, cases: Cases, named: bool, partial: bool) -> dict[int, int]:
        """For each column of the training table, its position in `cases`."""
        if not partial and not (named and hasattr(self, "feature_names_in_")):
            if len(cases.columns) != self.n_features_in_:
                raise BnkitError(
                    f"X has {len(cases.columns)} features, but NaiveBayes is expecting "
                    f"{self.n_features_in_} features as input."
                )
            return {j: j for j in range(self.n_features_in_)}
        # In a single typed case, a name that is no feature is a slip; in a table, another column.
        find = self._columns.find if partial else self._columns.match
        is_target = Labels("", [self.tallies_.classes.owner]).match
        found = {
            k: find(name)
            for k, name in enumerate(cases.columns)
            if is_target(name) is None or name in self._columns.index
        }
        matched = {j: k for k, j in found.items() if j is not None}
        if twice := repeated(j for j in found.values() if j is not None):
            raise BnkitError(f"{self._columns.texts[twice[0]]} is given twice.").place(cases.name)
        absent = [v.name for j, v in self.tallies_.features.items() if j not in matched]
        if absent and not partial:
            if not matched:
                raise BnkitError(f"no column is a feature: {listing(absent)}.").place(cases.name)
            warn(f"no column, so counted as blank: {listing(map(quoted, absent))}.")
        warn_of_columns([cases.columns[k] for k, j in found.items() if j is None], absent)
        return matched


def _read(X: Any) -> tuple[Cases, bool]:
    """The cases, and whether their columns have names of their own."""
    if issparse(X):
        raise BnkitError("sparse input is not supported. Give the columns as they are, or dense.")
    if isinstance(X, Mapping):
        return read_cases([dict(X)]), True
    is_records = isinstance(X, list) and bool(X) and isinstance(X[0], dict)
    if is_records or isinstance(X, pd.DataFrame | Cases | str | os.PathLike):
        return read_cases(X), True
    cells = np.array(X, object) if isinstance(X, list | tuple) else np.asarray(X)
    if cells.ndim != 2:
        raise BnkitError("X must be a table with a row for each case. Reshape your data.")
    if cells.dtype.kind == "c":
        raise BnkitError("Complex data not supported.")
    if not cells.shape[1]:
        raise BnkitError(
            f"X has 0 feature(s) (shape={cells.shape}) while a minimum of 1 is required."
        )
    return Cases(pd.DataFrame(cells, columns=[f"x{j}" for j in range(cells.shape[1])])), False


def _split(cases: Cases, y: Any, weights: RowWeights, reading: Reading) -> tuple[Cases, Column]:
    """The features with their weights, and the column of classes."""
    if hasattr(weights, "__array__") and not isinstance(weights, pd.Series):
        weights = np.asarray(weights)
    if isinstance(y, str):
        cases = weighed(cases, weights, [y, *as_list(reading.keep)])
        j = cases.labels.find(y)
        column = cases.column(j).without(reading.missing_codes(cases)[j])
        # A file holds only text, in which Yes and yes are one class as they are one state.
        return cases.without(j), column.tidy() if cases.origin else column.without(tuple(BLANKS))
    if y is None:
        raise BnkitError("NaiveBayes requires y to be passed, but the target y is None.")
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if not isinstance(y, pd.Series):
        y = pd.Series(y if isinstance(y, list) and np.ndim(y) == 1 else column_or_1d(y, warn=True))
    if len(y) != len(cases):
        raise BnkitError(f"X has {counted(len(cases), 'row')}, and y has {len(y):,}.")
    if y.name is None:
        name = "class"
        while name in cases.columns:
            name += "_"
    else:
        name = text_of(y.name)
    labels = Column.from_series(name, y)
    # Whether a column counts the rows shows only in the whole table.
    columns = [replace(labels, name=" "), *map(cases.column, range(len(cases.columns)))]
    whole = weighed(Cases(columns, cases.origin, cases.index), weights, as_list(reading.keep))
    return whole.without(0), replace(labels, weights=whole.weights)


def _labelled(labels: Column, truth: Array) -> Array:
    """Which rows have a class. Those that lack one, but for a weight of 0, are warned of."""
    lacking = (truth == BLANK) & (True if labels.weights is None else labels.weights > 0)
    if lacking.any():
        warn(f"left out {counted(lacking.sum(), 'row')} with no class.")
    return truth != BLANK


def _classes(labels: Column) -> tuple[Array, tuple[str, ...], Array]:
    """The classes in y's own type and scikit-learn's order, their texts, and each row's class."""
    if labels.is_numeric and not (
        np.isfinite(labels.values).all() and not (labels.values % 1).any()
    ):
        raise BnkitError(
            f"{labels.name} is continuous, and classes must be labels. Cut it into ranges."
        )
    used = [i for i in np.flatnonzero(labels.counts) if labels.texts[i].strip()]
    values = labels.values[used]
    is_text = any(isinstance(value, str) for value in values)
    if values.dtype == object and not is_text:
        values = np.array(values.tolist())
    order = np.argsort(values.astype(str) if is_text else values)
    texts = [labels.texts[used[i]] for i in order]
    if not repeated(text.strip() for text in texts):
        texts = [text.strip() for text in texts]
    position = np.full(len(labels.values), BLANK)
    position[np.array(used, int)[order]] = range(len(used))
    states = checked_states(replace(labels, values=np.array(texts, object)))
    return values[order], states, labels.recode(position, len(used))
