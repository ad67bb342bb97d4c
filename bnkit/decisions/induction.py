"""Backward induction: the last decision's policy first, each from ordinary queries.

A utility becomes a chance variable that is a gain with probability max(payoff, 0) / scale, and a
loss likewise. Its expectation is then the scale times P(gain) - P(loss). Once a decision is
solved, one such variable of its situation stands for all the utilities that it affects.
"""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from bnkit.core import limits
from bnkit.core.errors import BnkitError, at
from bnkit.core.evidence import Evidence
from bnkit.core.model import Model
from bnkit.core.numbers import Array, Number, to_fractions
from bnkit.core.progress import progress
from bnkit.core.variable import Variable, check_parent_count
from bnkit.decisions.knowledge import Stage, consequences
from bnkit.decisions.utilities import best_of, cleaned
from bnkit.inference import queries
from bnkit.inference.arithmetic import EXACT, FLOATS
from bnkit.inference.plan import Pattern, Scope
from bnkit.inference.program import Programs

MANY = 20  # decisions, from which solving may take long enough for a progress bar
BYTES_PER_CELL = 100  # of a policy, with the tables that it is chosen from


class Rule(NamedTuple):
    """A decision's policy. The arrays have an axis for each variable of its `situation`."""

    decision: int
    situation: Scope
    utilities: Scope
    values: Array  # the expected sum of `utilities`, with a last axis of actions
    chosen: Array
    possible: Array


class Induction(NamedTuple):
    """The rules, last decision first, and the expected utility of following them.

    `stakes` are the expected gains and losses, added up: rounding is in proportion to those.
    """

    rules: list[Rule]
    expected_utility: Number
    stakes: Number


class Skeleton(NamedTuple):
    """An ordinary model in which the decisions are made at random, and its queries.

    After the network's own variables come those that stand for each stage's utilities.
    """

    model: Model
    scales: dict[int, Any]
    programs: list[dict[int, Programs]]  # for each stage, and each variable that it adds up


def _skeleton(model: Model, stages: tuple[Stage, ...], pattern: Pattern, exact: bool) -> Skeleton:
    situations = {stage.decision: stage.situation for stage in stages}
    variables, scales = list(model.variables), {}
    for v in model.of_kind("decision"):
        variables[v] = _at_random(model, v, situations.get(v, ()), exact)
    for u in model.of_kind("utility"):
        variables[u], scales[u] = _as_lottery(variables[u], exact)
    owner = {u: u for u in scales}  # the variable that stands for each utility
    asked = []
    for stage in stages[:-1]:
        terms, new = {owner[u] for u in stage.utilities}, len(variables)
        asked.append(((*stage.situation, stage.decision), terms))
        owner.update(dict.fromkeys(stage.utilities, new))
        scales[new] = sum(scales[v] for v in terms) or min(scales.values())
        decision = variables[stage.decision]
        nothing = np.zeros((*decision.table.shape[:-1], 2))
        variables.append(_lottery(f"{decision.name}\0", decision.parents, nothing))
    first = (*stages[-1].situation, stages[-1].decision) if stages else ()
    asked.append((first, set(owner.values())))
    plain = Model(variables)
    programs = [
        {v: queries.query_programs(plain, (*axes, v), pattern) for v in sorted(terms)}
        for axes, terms in asked
    ]
    return Skeleton(plain, scales, programs)


def _at_random(model: Model, v: int, situation: Scope, exact: bool) -> Variable:
    shape = [model.graph.sizes[u] for u in (*situation, v)]
    with at(f"the policy of {model.names[v]}"):
        limits.check_memory(BYTES_PER_CELL * math.prod(shape), "it")
        limits.check_cells(math.prod(shape))
        check_parent_count("it", len(situation))
    table = np.full(shape, Fraction(1, shape[-1]) if exact else 1 / shape[-1])
    return model.variables[v].with_table(table, tuple(model.names[u] for u in situation))


def _as_lottery(utility: Variable, exact: bool) -> tuple[Variable, Any]:
    assert utility.payoffs is not None
    payoffs = to_fractions(utility.payoffs) if exact else utility.payoffs.astype(float)
    scale = np.max(abs(payoffs)) or (Fraction(1) if exact else 1.0)
    share = np.asarray(payoffs / scale)[..., None]
    sides = np.concatenate([abs(share) + share, abs(share) - share], axis=-1) / 2
    return _lottery(utility.name, utility.parents, sides), scale


def _lottery(name: str, parents: tuple[str, ...], sides: Array) -> Variable:
    """`sides[..., 0]` is the probability of a gain, and `sides[..., 1]` that of a loss."""
    neither = abs(1 - sides.sum(axis=-1, keepdims=True))
    return Variable.of(
        name, ("gain", "loss", "neither"), parents, np.concatenate([sides, neither], -1)
    )


def induct(evidence: Evidence, stages: tuple[Stage, ...], exact: bool) -> Induction:
    _check_findings(evidence, [stage.decision for stage in stages])
    model = evidence.model
    skeleton = model.remember(_skeleton, stages, queries.pattern_of(evidence), exact)
    for programs in skeleton.programs:
        for of_term in programs.values():
            of_term[EXACT if exact else FLOATS].check_memory()
    variables = list(skeleton.model.variables)  # with the values of the decisions solved so far
    findings = Evidence(skeleton.model, evidence.hard, evidence.soft)

    def expect(axes: Scope, terms: dict[int, Programs]) -> tuple[Array, Array]:
        """For each joint state of `axes`: the expected gain and loss, and its probability."""
        shape = [skeleton.model.graph.sizes[v] for v in axes]
        chance = np.ones(shape, object if exact else float)
        sides = np.zeros([*shape, 2], chance.dtype)
        for v, programs in terms.items():
            if variables[v] is not programs.variables[v]:
                programs = Programs(programs.plan, variables)
            done = queries.checked(queries.solve(programs, findings, exact), findings)
            joint = done.normalised(programs.plan.root).reshape(*shape, 3)
            chance = joint.sum(axis=-1, keepdims=True)
            sides += joint[..., :2] / np.where(chance == 0, 1, chance) * skeleton.scales[v]
        return sides, chance.reshape(shape)

    if not stages:
        sides, _ = expect((), skeleton.programs[0])
        return Induction([], _value(sides).item(), sides.sum())
    rules = []
    for i, stage in enumerate(progress(stages, "solving") if len(stages) > MANY else stages):
        sides, chance = expect((*stage.situation, stage.decision), skeleton.programs[i])
        values, chance = _value(sides), np.asarray(chance.sum(axis=-1))
        chosen = np.asarray(best_of(values, sides.sum(axis=-1)))
        possible = np.asarray(chance != 0)
        rule = Rule(stage.decision, stage.situation, stage.utilities, values, chosen, possible)
        rules.append(rule)
        taken = np.take_along_axis(sides, chosen[..., None, None], -2)[..., 0, :]
        if stage is not stages[-1]:
            v = len(model) + i  # it stands for the stage's utilities
            old = variables[v]
            variables[v] = _lottery(old.name, old.parents, taken / skeleton.scales[v])
    # The first decision's table holds the whole expected utility.
    rules[-1] = rules[-1]._replace(utilities=tuple(model.of_kind("utility")))
    total = chance.ravel() @ taken.reshape(-1, 2)
    return Induction(rules, _value(total).item(), total.sum())


def _value(sides: Array) -> Array:
    """The expected gain less the expected loss."""
    gain, loss = sides[..., 0], sides[..., 1]
    return cleaned(np.asarray(gain - loss), np.asarray(gain + loss))


def _check_findings(evidence: Evidence, undecided: list[int]) -> None:
    model = evidence.model
    later = consequences(model, undecided) if evidence.observed else {}
    for v in (*evidence.observed, *evidence.do):
        name, kind = model.names[v], (evidence.original or model).variables[v].kind
        if kind == "utility":
            raise BnkitError(f"{name} is a utility, which cannot be observed or set.")
        if kind == "decision" and v in evidence.soft:
            raise BnkitError(f"{name} is a decision: give it one action, or leave it open.")
        if v in later and v not in evidence.do:
            raise BnkitError(
                f"{name} cannot be known before {model.names[later[v]]} is decided, as it depends "
                "on that. Give the action that was taken too."
            )
