"""The best next test: the one whose result is expected to tell the most about the target."""

import math
from typing import Any

import numpy as np
import pandas as pd

from bnkit.core.errors import BnkitError, at, counted, listing
from bnkit.core.evidence import Evidence
from bnkit.core.floats import NOISE, SMALLEST, fits_float
from bnkit.core.model import Model
from bnkit.core.names import as_list
from bnkit.core.numbers import Array, parse
from bnkit.diagnosis.ranking import rising
from bnkit.inference import queries
from bnkit.inference.plan import Scope


def best_test(
    evidence: Evidence, target: int, candidates: Any = None, costs: Any = None
) -> pd.Series:
    """The mutual information of each candidate and the target, given the evidence; best first."""
    model = evidence.model
    tests, prices = _candidates(evidence, target, candidates, costs)
    belief = queries.posterior(evidence, (target,))[0]
    bits = _information(evidence, target, belief, tests)
    worth = bits if prices is None else bits / prices
    order = rising(-worth)
    names = model.remember(_names).take(np.array(tests, int)[order])
    ranking = pd.Series(worth[order], names, name="bits" if prices is None else "bits per cost")
    possible, given = belief[belief > 0], str(evidence)
    ranking.attrs = {
        "kind": "best_test",
        "title": f"Expected information about {model.names[target]}"
        + (f", given {given}" if given else ""),
        "entropy": abs(float(possible @ np.log2(possible))),
    }
    return ranking


def _names(model: Model) -> pd.Index:
    return pd.Index(model.names, name="test")


def _candidates(
    evidence: Evidence, target: int, candidates: Any, costs: Any
) -> tuple[Scope, Array | None]:
    model = evidence.model
    if isinstance(candidates, dict):
        if costs is not None:
            raise BnkitError("the costs are given twice: in candidates and in costs.")
        candidates, costs = None, candidates
    if hasattr(costs, "items"):
        priced = dict(zip(model.find_all(list(costs.keys())), (cost for _, cost in costs.items())))
        tests = tuple(priced) if candidates is None else model.find_all(candidates)
        if unpriced := [model.names[v] for v in tests if v not in priced]:
            raise BnkitError(f"no cost is given for {listing(unpriced)}.")
        costs = [priced[v] for v in tests]
    elif costs is not None and any(isinstance(x, set | frozenset) for x in (candidates, costs)):
        raise BnkitError(
            "a set has no order to pair tests and costs by. Map each test to its cost."
        )
    elif candidates is not None:
        tests = model.find_all(candidates)
    elif costs is not None:
        raise BnkitError("costs maps each test to its cost, or is a list as long as candidates.")
    else:
        known = {target, *evidence.hard, *evidence.do}
        tests = tuple([v for v in range(len(model)) if v not in known])
    if costs is None:
        return tests, None
    costs = as_list(costs)
    if len(costs) != len(tests):
        raise BnkitError(f"{counted(len(costs), 'cost')} for {counted(len(tests), 'candidate')}.")
    return tests, np.array([_price(model.names[v], cost) for v, cost in zip(tests, costs)])


def _price(name: str, cost: Any) -> float:
    with at(f"the cost of {name}"):
        price = parse(cost)
        if not (price > 0 and fits_float(price)):
            raise BnkitError(f"it must be a finite number above 0, and {cost} is not.")
    return float(price)


def _information(evidence: Evidence, target: int, belief: Array, tests: Scope) -> Array:
    """I(T; X) = Σ P(t) KL(P(X | t) ‖ P(X)), from one run of all marginals for each state t."""
    states = np.flatnonzero(belief > SMALLEST)
    if len(states) < 2 or not tests:
        return np.zeros(len(tests))
    weights = belief[states]
    given = queries.joint_with_each(evidence, target, belief, tests)[states] / weights[:, None]
    overall = weights @ given
    change = np.divide(given - overall, overall, out=np.zeros_like(given), where=overall > 0)
    # Each term, q log(q/m) - (q - m), is at least 0, so the sum cannot cancel to noise.
    terms = given * np.log1p(change, out=np.zeros_like(given), where=change > -1) - overall * change
    terms[abs(change) < NOISE] = 0
    sizes = evidence.model.graph.sizes
    starts = np.cumsum([0, *(sizes[v] for v in tests[:-1])])
    return np.add.reduceat(np.maximum(weights @ terms, 0), starts) / math.log(2)
