"""The things that can be evaluated: how each is learnt again from a fold, and how it predicts."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bnkit.core.errors import BnkitError, BnkitWarning
from bnkit.core.model import Model
from bnkit.core.names import Labels
from bnkit.core.numbers import Array, from_logs
from bnkit.core.variable import Variable
from bnkit.data import Cases, Reading
from bnkit.data.encoding import encode_column, match_columns
from bnkit.inference import batch
from bnkit.learning import evaluation
from bnkit.learning.evaluation import Labelled, Predictor
from bnkit.learning.fit_report import Recipe
from bnkit.learning.fitting import Fitter
from bnkit.learning.frequencies import Pieces
from bnkit.learning.metrics import Evaluation
from bnkit.learning.tallies import Tallies

_AFRESH = "Each fold was predicted by a network learnt afresh, cuts included, from the other folds."
_REFITTED = "Each fold was predicted by tables fitted to the other folds. The edges were given."


@dataclass(frozen=True)
class Trainer:
    """`standing` is the model as it is, if it is learnt already; `seen`, from these very cases."""

    train: Callable[[Labelled], Predictor]
    note: str = _AFRESH
    standing: Predictor | None = None
    seen: bool = False

    def evaluate(self, data: Labelled, folds: int | None, seed: int) -> Evaluation:
        if folds is None:
            folds = 0 if self.standing and not self.seen else evaluation.FOLDS
        if folds != 0:
            return evaluation.cross_validate(self.train, data, folds, seed, self.note)
        if self.standing is None:
            raise BnkitError(
                "folds=0 tests a network as it stands, and this one is yet to be learnt."
            )
        return evaluation.as_it_stands(self.standing, data)


def of_recipe(recipe: Recipe, data: Labelled, model: Model | None, seen: bool) -> Trainer:
    """A way of learning or fitting, and the `model` that it made, if any."""
    source, note = recipe, _AFRESH
    while isinstance(source, Fitter) and source.origin:
        source = source.origin
    if isinstance(source, Fitter):
        note = _REFITTED + (" So were the states and cuts." if source.outline.declared else "")
    standing = _network(model, data.target) if model else None
    return Trainer(
        lambda part: _network(recipe(part.cases).model, part.target), note, standing, seen
    )


def of_function(function: Callable[[Any], Any]) -> Trainer:
    """A function from a DataFrame to a Network. It gets a row for each case."""

    def train(part: Labelled) -> Predictor:
        pieces = Pieces.of(len(part.cases), part.cases.weights)
        if pieces.weights is not None:
            raise BnkitError("a function takes no weights but counts, up to a million in all.")
        net = function(part.cases.take(pieces.rows).frame)
        if not isinstance(getattr(net, "model", None), Model):
            raise BnkitError(f"the function must return a Network, not a {type(net).__name__}.")
        return _network(net.model, part.target)

    return Trainer(train)


def of_classifier(classifier: Any, data: Labelled) -> Trainer:
    """A NaiveBayes, fitted or not."""
    from sklearn.base import clone

    def fit(part: Labelled) -> Any:
        cases, j, _, truth = part.known()
        names = getattr(classifier, "feature_names_in_", None)
        features = cases.without(j) if names is None else cases.only(map(cases.labels.find, names))
        weights = np.ones(len(cases)) if cases.weights is None else cases.weights
        missing = Reading(missing=classifier.missing).within(features.columns).missing
        # The evaluation names the columns left out once, where the classifier would in every fold.
        with warnings.catch_warnings(action="ignore", category=BnkitWarning):
            return clone(classifier).set_params(missing=missing).fit(features, truth, weights)

    def train(part: Labelled) -> Predictor:
        fitted = fit(part)
        return _classifier(fitted.tallies_, part.target, fitted.classes_)

    if not hasattr(type(classifier), "network_"):
        raise BnkitError(f"a {type(classifier).__name__} is not a classifier of bnkit's.")
    _check_cuts(data.target, ())
    if not hasattr(classifier, "tallies_"):
        return Trainer(train)
    known = classifier.tallies_.classes.owner
    if data.target.name != known:
        raise BnkitError(
            f"this classifier predicts {known}. For {data.target.name}, evaluate its network_, or "
            "a NaiveBayes that is not fitted yet."
        )
    try:
        ours, again = _numbers(classifier.tallies_), _numbers(fit(data).tallies_)
        seen = ours.shape == again.shape and np.allclose(ours, again, rtol=1e-9)
    except BnkitError:
        seen = False
    standing = _classifier(classifier.tallies_, data.target, slice(None))
    return Trainer(train, _AFRESH, standing, seen)


def _numbers(tallies: Tallies) -> Array:
    parts: list[Any] = [tallies.class_counts, *tallies.counts.values(), *tallies.normals.values()]
    return np.concatenate([np.ravel(part) for part in parts])


def _check_cuts(target: Variable, cuts: tuple[float, ...]) -> None:
    if cuts != target.cuts:
        raise BnkitError(
            f"{target.name} is a number, and each fold would bin it differently. Fix its classes "
            f"by learning the model with cuts={{{target.name!r}: [...]}}."
        )


def _network(model: Model, target: Variable) -> Predictor:
    v = model.labels.find(target.name)
    _check_cuts(target, model.variables[v].cuts)
    classes = [target.labels.find(state) for state in model.variables[v].states]

    def predict(cases: Cases, unseen: list[str]) -> Array:
        codes = {
            u: encode_column(cases, cases.column(j), model.variables[u], unseen)
            for u, j in match_columns(cases, model).items()
            if u != v
        }
        return batch.posteriors(model, codes, len(cases), v) @ np.eye(len(target.states))[classes]

    return Predictor(model.labels, predict)


def _classifier(tallies: Tallies, target: Variable, classes: Array | slice) -> Predictor:
    """`classes` are the target's states that the classifier knows."""

    def predict(cases: Cases, unseen: list[str]) -> Array:
        found = {j: cases.labels.match(v.name) for j, v in tallies.features.items()}
        codes = tallies.encode(cases, {j: k for j, k in found.items() if k is not None}, unseen)
        shares = from_logs(tallies.log_posteriors(codes, len(cases)))
        return shares @ np.eye(len(target.states))[classes]

    names = [target.name, *(v.name for v in tallies.features.values())]
    return Predictor(Labels("the classifier", names), predict)
