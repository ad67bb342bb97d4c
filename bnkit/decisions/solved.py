"""A decision network under its policies, as an ordinary model."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from bnkit.core import limits
from bnkit.core.builder import assemble
from bnkit.core.evidence import Evidence
from bnkit.core.model import About, Model
from bnkit.core.numbers import Array, show_exactly, to_fractions
from bnkit.core.variable import Variable
from bnkit.decisions.induction import Rule
from bnkit.inference import queries

WHOLE_JOINT = 50_000  # joint states of the utilities


def under_policies(evidence: Evidence, rules: Sequence[Rule]) -> Evidence:
    """The findings, on a model in which each decision follows its rule, or is as it was given.

    A utility's states are its payoffs.
    """
    model = evidence.model
    variables = list(model.variables)
    policies: dict[int, tuple[Array, tuple[str, ...]]]
    policies = {v: (np.array(action), ()) for v, action in evidence.hard.items()}
    for rule in rules:
        policies[rule.decision] = rule.chosen, tuple(model.names[u] for u in rule.situation)
    for v in model.of_kind("decision"):
        chosen, parents = policies[v]
        variables[v] = variables[v].with_table(np.eye(model.graph.sizes[v])[chosen], parents)
    for v in model.of_kind("utility"):
        utility = variables[v]
        assert utility.payoffs is not None
        variables[v] = _certain(utility.name, utility.parents, utility.payoffs, **utility.notes)
    about = About(model.about.name, model.about.description, model.about.source)
    return Evidence(assemble(variables, about), evidence.hard, evidence.soft, evidence.do)


def payoffs_of(variable: Variable) -> Array:
    """The numbers that a solved utility's states are."""
    return np.array(list(map(Fraction, variable.states)))


def _certain(name: str, parents: tuple[str, ...], payoffs: Array, **notes: Any) -> Variable:
    """A variable that is sure to be the payoff for its parents' states."""
    different, which = np.unique(payoffs.ravel(), return_inverse=True)
    limits.check_cells(which.size * len(different))
    table = which.reshape(*payoffs.shape, 1) == np.arange(len(different))
    states = tuple(map(show_exactly, to_fractions(different).tolist()))
    return Variable.of(name, states, parents, table.astype(float), **notes)


def total_utility(solved: Evidence, utilities: Sequence[int], exact: bool) -> tuple[Array, Array]:
    """The sums that the utilities can come to, some more than once, and their probabilities."""
    variables, terms = list(solved.model.variables), list(utilities)
    # Of many utilities the joint is too large, and running totals are added to the network.
    while len(terms) > 2 and math.prod(len(variables[v].states) for v in terms) > WHOLE_JOINT:
        a, b = (variables[v] for v in terms[:2])
        sums = np.add.outer(payoffs_of(a), payoffs_of(b))
        terms[:2] = [len(variables)]
        variables.append(_certain(f"{a.name} + {b.name} ", (a.name, b.name), sums))
    joint, _ = queries.posterior(replace(solved, model=Model(variables)), tuple(terms), exact)
    cells = np.nonzero(joint)
    each = (payoffs_of(variables[v])[states] for v, states in zip(terms, cells))
    return np.sum(list(each), axis=0), joint[cells]
