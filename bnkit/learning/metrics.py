"""Predictions held against the truth, by scikit-learn's measures."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from sklearn import metrics

from bnkit.core.aliases import Name
from bnkit.core.codes import count
from bnkit.core.errors import BnkitError
from bnkit.core.floats import first_best
from bnkit.core.names import Labels
from bnkit.core.numbers import Array, show
from bnkit.learning.options import whole
from bnkit.report.render import Block, Heading, Report, Table, Text

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation(Report):
    """For each row with a known class: its `truth`, the model's `predicted` probabilities,
    the class shares that the `baseline` goes by, and its `weights`.
    `folds` is 0 if the model was taken as it stood.
    """

    classes: Labels
    index: pd.Index
    truth: Array
    predicted: Array
    baseline: Array
    weights: Array
    folds: int
    notes: tuple[str, ...]

    @property
    def rows(self) -> int:
        """How many cases were predicted."""
        return round(self.weights.sum())

    @property
    def title(self) -> str:
        """What was predicted, and how."""
        how = f", {self.folds}-fold cross-validation" if self.folds else ""
        return f"Predicting {self.classes.owner} in {self.rows:,} rows{how}"

    def _accuracy(self, shares: Array) -> float:
        return float(np.average(first_best(shares) == self.truth, weights=self.weights))

    def _log_loss(self, shares: Array) -> float:
        labels = range(len(self.classes))
        return metrics.log_loss(self.truth, shares, sample_weight=self.weights, labels=labels)

    @cached_property
    def accuracy(self) -> float:
        """The share of cases whose most probable class is the true one."""
        return self._accuracy(self.predicted)

    @cached_property
    def baseline_accuracy(self) -> float:
        """The accuracy of always naming the commonest class."""
        return self._accuracy(self.baseline)

    @cached_property
    def log_loss(self) -> float:
        """The mean of -log P(the true class). Lower is better."""
        return self._log_loss(self.predicted)

    @cached_property
    def baseline_log_loss(self) -> float:
        """The log loss of always giving the class shares."""
        return self._log_loss(self.baseline)

    @cached_property
    def aucs(self) -> dict[str, float]:
        """The area under the ROC curve of each class that some rows have and others lack."""
        return {
            self.classes.texts[i]: float(
                metrics.roc_auc_score(
                    self.truth == i, self.predicted[:, i], sample_weight=self.weights
                )
            )
            for i in np.unique(self.truth)
            if (self.truth != i).any()
        }

    @property
    def auc(self) -> float:
        """The mean of `aucs`, or NaN if all rows are of one class."""
        return float(np.mean(list(self.aucs.values()))) if self.aucs else np.nan

    @property
    def precision(self) -> pd.Series:
        """For each class, the share of the cases called so that are; NaN if none was called so."""
        return (np.diag(self.confusion) / self.confusion.sum(axis=0)).rename("precision")

    @property
    def recall(self) -> pd.Series:
        """For each class, the share of its cases that were found; NaN if it has none."""
        return (np.diag(self.confusion) / self.confusion.sum(axis=1)).rename("recall")

    @property
    def probabilities(self) -> pd.DataFrame:
        """P(class | row), under the table's own index."""
        return pd.DataFrame(self.predicted, self.index, list(self.classes.texts), copy=True)

    @cached_property
    def _counts(self) -> Array:
        shape = [len(self.classes)] * 2
        counts = count([self.truth, first_best(self.predicted)], shape, self.weights)
        return counts.round().astype(int) if np.allclose(counts, counts.round(), rtol=0) else counts

    @property
    def confusion(self) -> pd.DataFrame:
        """How many rows of each true class (down) were given each class (across)."""
        true, predicted = (pd.Index(self.classes.texts, name=x) for x in ("true", "predicted"))
        return pd.DataFrame(self._counts, true, predicted, copy=True)

    def roc(self, state: Name) -> pd.DataFrame:
        """The ROC curve of one class against the rest."""
        i = self.classes.find(state)
        if self.classes.texts[i] not in self.aucs:
            raise BnkitError(f"a ROC curve needs rows both with and without {state}.")
        curve = metrics.roc_curve(self.truth == i, self.predicted[:, i], sample_weight=self.weights)
        names = ["false_positive_rate", "true_positive_rate", "threshold"]
        return pd.DataFrame(dict(zip(names, curve)))

    def calibration(self, state: Name, bins: int = 10) -> pd.DataFrame:
        """In `bins` groups of rows with like predictions, how often the class was `state`."""
        i, bins = self.classes.find(state), whole("bins", bins, 1)
        shares, steps = self.predicted[:, i], np.arange(1, bins) / bins
        edges = np.quantile(shares, steps, method="inverted_cdf", weights=self.weights)
        rows = pd.DataFrame({"predicted": shares, "observed": self.truth == i, "cases": 1})
        sums = rows.mul(self.weights, axis=0).groupby(np.searchsorted(edges, shares)).sum()
        return sums.div(sums.pop("cases"), axis=0).astype(float).reset_index(drop=True)

    def to_pandas(self) -> pd.DataFrame:
        """The main figures, beside those of the majority class."""
        figures = {
            "accuracy": (self.accuracy, self.baseline_accuracy),
            "log loss": (self.log_loss, self.baseline_log_loss),
            "ROC area": (self.auc, 0.5),
        }
        return pd.DataFrame.from_dict(figures, "index", columns=["model", "majority class"])

    def plot(
        self, ax: "Axes | None" = None, *, view: str | None = None, state: Name | None = None
    ) -> "Axes":
        """Draw the `view` "confusion", "roc" or "calibration" on `ax`, or all three side by side.

        The curves are those of `state`: by default the rarer of two classes, or each of more.
        """
        from bnkit.learning.evaluation_plot import plot_evaluation

        return plot_evaluation(self, ax, view, state)

    def blocks(self) -> Iterable[Block]:
        """The report's parts, for the renderer."""
        figures = self.to_pandas().dropna()
        yield Heading(self.title)
        yield Table(
            ["", *figures.columns], [[name, *map(show, row)] for name, *row in figures.itertuples()]
        )
        header = ["true class", *(f"called {text}" for text in self.classes.texts)]
        confusion = zip(self.confusion.itertuples(), self.precision, self.recall)
        rows = [
            [
                name,
                *(f"{n:,.10g}" for n in counts),
                *("" if np.isnan(x) else show(x) for x in rates),
            ]
            for (name, *counts), *rates in confusion
        ]
        yield Table([*header, "precision", "recall"], rows)
        yield from map(Text, self.notes)
        ruled_out = np.count_nonzero(self.predicted[np.arange(len(self.truth)), self.truth] == 0)
        if ruled_out:
            yield Text(
                f"The true class had probability 0 in {ruled_out:,} of the rows. Strictly the log "
                "loss is infinite; the figure above charges 36 for each."
            )
