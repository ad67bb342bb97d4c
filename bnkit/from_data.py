"""Learning from data: fit, learn, score, compare_structures, edge_strengths and evaluate.

A `structure` is a Network, a model's name or file, a Structure or its text, a list of
(parent, child) edges, or the DataFrame from `edge_strengths`.
`data` is a DataFrame, a file, or the name of a data set.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from bnkit.bayes_table import BayesTable
from bnkit.catalog import load
from bnkit.core.aliases import Data, Edges, Frame, Keyed, Name, Names, Numeric, PathLike, RowWeights
from bnkit.core.errors import BnkitError, counted, warn
from bnkit.core.graph_text import is_graph_text
from bnkit.core.model import Model
from bnkit.core.names import Labels, as_list
from bnkit.data import BINS, Cases, Reading, read_cases, weighed
from bnkit.data.doubts import warn_of_na, warn_of_unused_codes
from bnkit.learning import strengths
from bnkit.learning.constraints import Knowledge
from bnkit.learning.estimation import Schedule
from bnkit.learning.fit_report import FitReport, Recipe, is_from, recipe_of
from bnkit.learning.fitting import Fitter, with_all_columns
from bnkit.learning.frequencies import occurring
from bnkit.learning.learner import Learner
from bnkit.learning.priors import JEFFREYS, Smoothing
from bnkit.learning.problem import Outline, prepare, read_outline
from bnkit.learning.scores import Score, score_all
from bnkit.learning.search import METHODS, Search
from bnkit.network import Network
from bnkit.structure import Structure

if TYPE_CHECKING:
    import pandas as pd

    from bnkit.learning.metrics import Evaluation
    from bnkit.naive_bayes import NaiveBayes

StructureSource: TypeAlias = Network | Structure | PathLike | Edges | Frame
Arrows: TypeAlias = Edges | str | Structure
Hidden: TypeAlias = Keyed | Names | None
Cuts: TypeAlias = Mapping[Any, Iterable[float]] | None
Missing: TypeAlias = Names | Keyed | None
StateSource: TypeAlias = Literal["seen", "declared"] | Keyed

MAX_ITER = 300  # of EM, for a learnt structure


def _loaded(given: Any) -> Any:
    """The network that a name or a path stands for, and anything else as it is."""
    if isinstance(given, str) and is_graph_text(given) and not os.path.exists(given):
        return given
    return load(given, kind=Network) if isinstance(given, str | os.PathLike) else given


def _outline(given: object, prior: Model | None = None) -> Outline:
    found = strengths.averaged(given) if strengths.are_strengths(given) else _loaded(given)
    return read_outline(found.model if isinstance(found, Network) else found, prior)


def _bins(bins: int | Literal["auto"] | None) -> int | None:
    return BINS if bins == "auto" else bins


def _prior(given: object) -> Model | None:
    net = _loaded(given)
    if net is not None and not isinstance(net, Network):
        raise BnkitError(f"prior is a Network, not a {type(net).__name__}. See also alpha and ess.")
    return None if net is None else net.model


def _cases(
    data: Data, weights: RowWeights, variables: Iterable[object], shares: bool = False
) -> Cases:
    """The cases with their weights, but for the rows that never occur."""
    cases = weighed(read_cases(data), weights, variables)
    are_shares = cases.weights is not None and cases.weights.sum() < 2 and (cases.weights % 1).any()
    if are_shares and not shares:
        raise BnkitError(
            "the weights are shares, and this needs to know how many cases there were. Multiply "
            "them by that number."
        )
    return occurring(cases)


def _doubt_blanks(
    cases: Cases, reading: Reading, outlines: Iterable[Outline] = (), ignore: Iterable[object] = ()
) -> None:
    """Warn once, and not in each fold. With no `outlines`, every column may become a variable."""
    warn_of_unused_codes(cases, reading)
    names = [
        name
        for outline in outlines or [Outline((), ())]
        for name in outline.names or cases.columns
        if outline.declared is None or outline.declared.labels.match(name) is None
    ]
    ignored = set(map(cases.labels.match, ignore))
    warn_of_na(cases, reading, [name for name in names if cases.labels.match(name) not in ignored])


def _cases_for(learner: Learner, data: Data, weights: RowWeights) -> Cases:
    cases = _cases(data, weights, learner.kept)
    _doubt_blanks(cases, learner.reading, ignore=learner.ignore)
    return cases


def _report_on(net: object, cases: Cases) -> FitReport | None:
    """The network's report, if it was learnt from these very cases."""
    report = getattr(net, "report", None)
    return report if isinstance(report, FitReport) and is_from(report, cases) else None


def _network(report: FitReport) -> Network:
    if not report.converged:
        iterations = counted(report.iterations, "iteration")
        warn(f"EM had not converged after {iterations}. Raise max_iter, or tol.")
    return Network(report.model, report=report)


def fit(
    structure: StructureSource,
    data: Data,
    alpha: Numeric | None = None,
    *,
    weights: RowWeights = None,
    prior: Network | PathLike | None = None,
    ess: Numeric | None = None,
    hidden: Hidden = None,
    max_iter: int = 100,
    tol: float = 1e-6,
    seed: int = 0,
    restarts: int | None = None,
    bins: int | None = BINS,
    cuts: Cuts = None,
    missing: Missing = None,
    blank_state: bool | Names = (),
    states: StateSource = "seen",
) -> Network:
    """The structure with tables estimated from `data`, and a `.report`.

    A table row holds the plain shares of its counts, unless one is 0: then each gets 1 more.
    Instead, `alpha` is added to every count (0 is pure maximum likelihood), or `ess` imaginary
    cases are: from the network `prior`, or else uniform. `weights` names a column of counts, or
    has a number for each row.

    Numbers are cut into `bins`, or at `cuts`. `missing` are codes for a blank, such as -999. In
    the columns of `blank_state`, a blank is a state. `states` are those "seen", those "declared"
    by a Categorical, or listed by column.

    Blanks and `hidden` variables, such as {"H": 2}, go through EM: the best of `restarts` runs from
    `seed`, each until an iteration gains less than `tol` for each row, or for `max_iter`.
    """
    reading = Reading(_bins(bins), cuts, (), missing, blank_state, states)
    smoothing = Smoothing(alpha, _prior(prior), ess)
    outline = _outline(structure, smoothing.prior)
    cases = _cases(data, weights, outline.names, shares=True)
    _doubt_blanks(cases, reading, [outline])
    earlier = _report_on(structure, cases)
    origin = recipe_of(earlier) if earlier else None
    schedule = Schedule(max_iter, tol, seed, restarts)
    fitter = Fitter(outline, smoothing, schedule, reading, hidden, origin)
    return _network(fitter.fit(outline, cases))


def learn(
    data: Data,
    method: str = "order",
    *,
    target: Name | None = None,
    weights: RowWeights = None,
    required: Arrows = (),
    forbidden: Arrows = (),
    tiers: Iterable[Names] = (),
    max_parents: int | None = None,
    score: str = "bic",
    alpha: Numeric | None = None,
    seed: int = 0,
    restarts: int | None = None,
    max_iter: int = MAX_ITER,
    bins: int | Literal["auto"] | None = "auto",
    cuts: Cuts = None,
    missing: Missing = None,
    blank_state: bool | Names = (),
    states: StateSource = "seen",
    keep: Names = (),
    ignore: Names = (),
) -> Network:
    """A network for `data`, edges and tables both, with a `.report`.

    With a `target`, the cuts, the edges and the tables are chosen to predict it.
    `method` is "order", "hill-climb", "pc", or "tan" (which needs a target).
    The search maximises `score`, "bic" or "aic", taking the best of `restarts` runs from `seed`.
    It keeps to `required` and `forbidden` edges ("*" is any variable), to `max_parents`, and to
    `tiers`: lists of variables, in which nothing later causes anything earlier.

    The tables are counts plus `alpha`, by default 0.5; with a target and no `alpha` they are tuned.
    `bins="auto"` is 5, or 8 for a tuned network. Ids and names are left out, unless in `keep`, and
    so are the columns in `ignore`. The other options are those of `fit`.
    """
    learner = Learner(
        Search(method, score, restarts),
        Knowledge.of(required, forbidden, tiers, max_parents),
        Reading(_bins(bins), cuts, keep, missing, blank_state, states),
        Schedule(max_iter, seed=seed),
        own_bins=bins != "auto",
        target=target,
        ignore=as_list(ignore),
        alpha=alpha,
    )
    return _network(learner(_cases_for(learner, data, weights)))


def edge_strengths(
    data: Data,
    samples: int = 100,
    *,
    method: str = "order",
    target: Name | None = None,
    weights: RowWeights = None,
    required: Arrows = (),
    forbidden: Arrows = (),
    tiers: Iterable[Names] = (),
    max_parents: int | None = None,
    score: str = "bic",
    seed: int = 0,
    restarts: int | None = None,
    bins: int | Literal["auto"] | None = "auto",
    cuts: Cuts = None,
    missing: Missing = None,
    blank_state: bool | Names = (),
    states: StateSource = "seen",
    keep: Names = (),
    ignore: Names = (),
) -> pd.DataFrame:
    """The links learnt from bootstrap `samples` of the rows, strongest first.

    `strength` is the share of samples with the link, and `direction` the share of those in which
    it points this way: 0.5 where the data cannot tell. The options are those of `learn`.
    `averaged`, `fit` and `plot` take the result.
    """
    learner = Learner(
        Search(method, score, restarts),
        Knowledge.of(required, forbidden, tiers, max_parents),
        Reading(_bins(bins), cuts, keep, missing, blank_state, states),
        Schedule(seed=seed),
        own_bins=bins != "auto",
        target=target,
        ignore=as_list(ignore),
    )
    return strengths.edge_strengths(learner, _cases_for(learner, data, weights), samples)


def score(
    structure: StructureSource,
    data: Data,
    method: str = "bic",
    *,
    weights: RowWeights = None,
    prior: Network | PathLike | None = None,
    ess: Numeric | None = None,
    hidden: Hidden = None,
    seed: int = 0,
    bins: int | None = BINS,
    cuts: Cuts = None,
    missing: Missing = None,
    blank_state: bool | Names = (),
    states: StateSource = "seen",
) -> float:
    """The structure's "log-likelihood", "bic", "aic", "k2", "bdeu" or "bde": a natural log.

    Higher is better. A list of edges is scored on all the columns, so that any two lists compare.
    The options are those of `fit`.
    """
    reading = Reading(_bins(bins), cuts, (), missing, blank_state, states)
    scorer = Score(method, _prior(prior), ess, seed)
    outline = _outline(structure, scorer.prior)
    cases = _cases(data, weights, outline.names)
    _doubt_blanks(cases, reading, [outline])
    if outline.only_edges:
        outline = with_all_columns(outline, cases, reading)
    return scorer(prepare(outline, cases, hidden, reading))


def compare_structures(
    candidates: Mapping[Any, StructureSource],
    data: Data,
    method: str = "bdeu",
    *,
    beliefs: Keyed | None = None,
    weights: RowWeights = None,
    prior: Network | PathLike | None = None,
    ess: Numeric | None = None,
    hidden: Hidden = None,
    seed: int = 0,
    bins: int | None = BINS,
    cuts: Cuts = None,
    missing: Missing = None,
    blank_state: bool | Names = (),
    states: StateSource = "seen",
) -> BayesTable:
    """A Bayes table whose hypotheses are structures, and whose likelihoods are exp(score).

    `beliefs` maps each candidate's name to its prior probability. By default they are equal.
    The other options are those of `score`.
    """
    reading = Reading(_bins(bins), cuts, (), missing, blank_state, states)
    if not isinstance(candidates, Mapping) or not candidates:
        raise BnkitError("candidates maps names to structures, as in {'linked': [('A', 'B')]}.")
    priors = [1] * len(candidates)
    if beliefs is not None:
        priors = Labels("Structure", candidates).arrange(beliefs.items(), "prior probability")
    table = BayesTable(dict(zip(candidates, priors)), "Structure")
    scorer = Score(method, _prior(prior), ess, seed)
    outlines = {name: _outline(given, scorer.prior) for name, given in candidates.items()}
    cases = _cases(data, weights, (name for one in outlines.values() for name in one.names))
    _doubt_blanks(cases, reading, outlines.values())
    return table.update(score_all(outlines, cases, scorer, hidden, reading), log=True)


def evaluate(
    model: StructureSource | NaiveBayes | Callable[[pd.DataFrame], Network],
    data: Data,
    target: Name,
    folds: int | None = None,
    *,
    weights: RowWeights = None,
    seed: int = 0,
    required: Arrows = (),
    forbidden: Arrows = (),
    tiers: Iterable[Names] = (),
    max_parents: int | None = None,
    score: str = "bic",
    restarts: int | None = None,
    bins: int | Literal["auto"] | None = "auto",
    cuts: Cuts = None,
    missing: Missing = None,
    blank_state: bool | Names = (),
    states: StateSource = "seen",
    keep: Names = (),
    ignore: Names = (),
) -> Evaluation:
    """How well `model` predicts the column `target` from the others, beside the majority class.

    A Network or a fitted NaiveBayes is tested as it stands, unless it was learnt from these very
    rows: then its learning is repeated in 5-fold cross-validation, dealt by `seed`. `folds` forces
    that, and `folds=0` prevents it. `model` may also be a list of edges, an unfitted NaiveBayes, a
    function from a DataFrame to a Network, or a method of `learn`, which takes that call's options.
    """
    from bnkit.learning import trainers  # scikit-learn is slow to import
    from bnkit.learning.evaluation import labelled

    method = model if isinstance(model, str) and model in METHODS else None
    reading = Reading(_bins(bins), cuts, keep, missing, blank_state, states)
    learner = Learner(
        Search(method or "order", score, restarts),
        Knowledge.of(required, forbidden, tiers, max_parents),
        reading,
        Schedule(MAX_ITER, seed=seed),
        own_bins=bins != "auto",
        target=target,
        ignore=as_list(ignore),
    )
    subject = None if method else _loaded(model)
    is_classifier = hasattr(subject, "get_params")
    net = subject if isinstance(subject, Network) else getattr(subject, "network_", None)
    has_own_states = net or is_classifier or callable(subject)
    if not method:
        _refuse(required=required, forbidden=forbidden, tiers=tiers, max_parents=max_parents)
        _refuse(score=score, restarts=restarts, ignore=ignore)
    if has_own_states:
        _refuse(bins=bins, cuts=cuts, keep=keep, missing=missing)
        _refuse(blank_state=blank_state, states=states)
        reading = Reading(missing=getattr(subject, "missing", None) if is_classifier else None)
    cases = _cases(data, weights, [*learner.kept, *(net.variables if net else ())])
    if not has_own_states:
        _doubt_blanks(cases, reading, ignore=learner.ignore)
    rows = labelled(cases, target, net.model if net else None, reading)
    if is_classifier:
        trainer = trainers.of_classifier(subject, rows)
    elif callable(subject):
        trainer = trainers.of_function(subject)
    else:
        recipe: Recipe = learner
        if net and net.report:
            recipe = recipe_of(net.report)
        elif not method:
            recipe = Fitter(_outline(subject), Smoothing(JEFFREYS), Schedule(), reading)
        seen = _report_on(net, cases) is not None
        trainer = trainers.of_recipe(recipe, rows, net.model if net else None, seen)
    return trainer.evaluate(rows, folds, seed)


def _refuse(**unused: object) -> None:
    """Refuse these options of `evaluate`, which its model has no use for, if they were given."""
    defaults = evaluate.__kwdefaults__ or {}
    for name, value in unused.items():
        if repr(value) != repr(defaults[name]):
            raise BnkitError(f"{name}= goes with a method's name, such as 'order'.")
