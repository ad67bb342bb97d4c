"""Questions about one case: a posterior, P(evidence), every marginal, and derivatives."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from bnkit.core.errors import ImpossibleEvidenceError, TooLargeError, listing
from bnkit.core.evidence import Evidence
from bnkit.core.floats import SMALLEST, TRUSTED
from bnkit.core.model import Model
from bnkit.core.numbers import Array, Number, from_log, to_logs
from bnkit.inference import prune
from bnkit.inference.arithmetic import EXACT, FLOATS, LOGS
from bnkit.inference.fractions_cost import is_quick
from bnkit.inference.plan import Pattern, Plan, Scope
from bnkit.inference.program import Program, Programs


class Run(NamedTuple):
    """A finished forward run, and the total of its root."""

    program: Program
    values: list[Any]
    total: Any

    def normalised(self, slot: int) -> Array:
        arithmetic = self.program.arithmetic
        return arithmetic.lower(np.asarray(arithmetic.over(self.values[slot], self.total)))


def pattern_of(evidence: Evidence) -> Pattern:
    return Pattern(frozenset(evidence.hard), frozenset(evidence.soft))


def run(program: Program, evidence: Evidence) -> Run:
    findings = evidence.hard | evidence.scaled().soft if evidence.soft else evidence.hard
    values = program.run(findings)
    return Run(program, values, program.arithmetic.total(values[program.plan.root]))


def solve(programs: Programs, evidence: Evidence, exact: bool = False) -> Run:
    """Run on fractions, or else on floats, and again on logs if those may have underflowed."""
    done = run(programs[EXACT if exact else FLOATS], evidence)
    if not exact and done.total < TRUSTED:
        done = run(programs[LOGS], evidence)
    return done


def checked(done: Run, evidence: Evidence) -> Run:
    arithmetic = done.program.arithmetic
    if arithmetic is not FLOATS and arithmetic.log(done.total) == -math.inf:
        raise impossible(evidence)
    return done


def _programs(model: Model, plan: Plan) -> Programs:
    return Programs(plan, model.variables, has_zeros=bool(model.with_zeros or plan.pattern.soft))


def query_programs(model: Model, targets: Scope, pattern: Pattern) -> Programs:
    tables = prune.needed(model, targets, pattern.hard, pattern.soft)
    return _programs(model, Plan(model.graph, tables, targets, pattern))


def _probability_programs(model: Model, pattern: Pattern) -> Programs:
    tables = model.graph.ancestors(pattern.hard | pattern.soft)
    return _programs(model, Plan(model.graph, tables, (), pattern))


def _marginal_programs(model: Model, wanted: Scope | None, pattern: Pattern) -> Programs:
    asked = range(len(model)) if wanted is None else wanted
    tables = prune.needed(model, set(asked) - pattern.hard, pattern.hard, pattern.soft)
    return _programs(model, Plan(model.graph, tables, (), pattern).with_marginals())


def _gradient_programs(model: Model, target: int, pattern: Pattern) -> Programs:
    tables = prune.needed(model, [target], pattern.hard, pattern.soft)
    return _programs(model, Plan(model.graph, tables, (target,), pattern).with_gradients())


def posterior(evidence: Evidence, targets: Scope, exact: bool = False) -> tuple[Array, Program]:
    """P(targets | evidence), with an axis for each target, and the program that gave it."""
    model, softened = evidence.model, evidence.softened(targets)
    programs = model.remember(query_programs, targets, pattern_of(softened))
    done, root = checked(solve(programs, softened, exact), evidence), programs.plan.root
    if done.program.may_have_underflowed(done.values) and done.values[root].min() < SMALLEST:
        done = run(programs[LOGS], softened)
    answer = done.normalised(root)
    if answer.ndim < len(targets):
        answer = answer.reshape([model.graph.sizes[v] for v in targets])
    return answer, done.program


def plan_of(evidence: Evidence, targets: Scope) -> Plan:
    """The plan that `posterior` runs."""
    pattern = pattern_of(evidence.softened(targets))
    return evidence.model.remember(query_programs, targets, pattern).plan


def is_quick_in_fractions(evidence: Evidence, targets: Scope) -> bool:
    pattern = pattern_of(evidence.softened(targets))
    plans = (
        plan_of(evidence, targets),
        evidence.model.remember(_probability_programs, pattern).plan,
    )
    return all(is_quick(plan, evidence.model.variables) for plan in plans)


def _total(evidence: Evidence, exact: bool) -> tuple[Run, Fraction]:
    """A run that totals the evidence, and what scaling the likelihoods took out of that total."""
    programs = evidence.model.remember(_probability_programs, pattern_of(evidence))
    scale = math.prod((weights.max() for weights in evidence.soft.values()), start=Fraction(1))
    return solve(programs, evidence, exact), scale


def _log_total(done: Run, scale: Fraction) -> float:
    return float(done.program.arithmetic.log(done.total) + to_logs(np.array([scale]))[0])


def log_probability(evidence: Evidence) -> float:
    return _log_total(*_total(evidence, False))


def probability(evidence: Evidence, exact: bool = False) -> Number | Decimal:
    """P(evidence). Below the range of a float, it is a Decimal."""
    done, scale = _total(evidence, exact)
    if exact:
        return Fraction(done.total * scale)
    if done.program.arithmetic is FLOATS and TRUSTED < scale < 1 / TRUSTED:
        return float(done.total) * float(scale)
    return from_log(_log_total(done, scale))


def marginals(evidence: Evidence, wanted: Scope | None = None, exact: bool = False) -> list[Array]:
    """The posterior of each of `wanted` (by default all), from one run forwards and one back."""
    programs = evidence.model.remember(_marginal_programs, wanted, pattern_of(evidence))
    found, doubtful = _run_back(checked(solve(programs, evidence, exact), evidence))
    if doubtful and found and np.concatenate(list(found.values())).min() < TRUSTED:
        found, _ = _run_back(run(programs[LOGS], evidence))
    sizes, lift = evidence.model.graph.sizes, (EXACT if exact else FLOATS).lift
    return [
        found[v] if v in found else lift(_certain(sizes[v], evidence.hard.get(v, 0)))
        for v in (range(len(sizes)) if wanted is None else wanted)
    ]


def _certain(size: int, state: int) -> Array:
    values = np.zeros(size)
    values[state] = 1
    return values


def _run_back(done: Run) -> tuple[dict[int, Array], bool]:
    """The marginals, and whether they may have underflowed."""
    program, arithmetic = done.program, done.program.arithmetic
    # Starting from 1 / P(evidence), the marginals arrive normalised.
    values = program.run_back(done.values, arithmetic.over(arithmetic.one, done.total))
    found = {v: arithmetic.lower(values[slot]) for v, slot in program.plan.outputs.items()}
    return found, program.may_have_underflowed(values)


def gradients(evidence: Evidence, target: int, weights: Array) -> list[dict[int, Array]]:
    """For each row w of `weights`, the derivative of Σ w[t] P(target=t, evidence) by each table
    that takes part, over P(evidence)."""
    softened = evidence.softened([target])
    programs = evidence.model.remember(_gradient_programs, target, pattern_of(softened))
    program, values, total = checked(solve(programs, softened), evidence)
    arithmetic, plan, found = program.arithmetic, program.plan, []
    for row in weights:
        back = program.run_back(values, arithmetic.over(arithmetic.lift(row.squeeze()), total))
        found.append(
            {
                plan.sources[slot].variable: program.gradient(slot, back, softened.hard)
                for slot in plan.outputs
            }
        )
    return found


def impossible(evidence: Evidence) -> ImpossibleEvidenceError:
    """An error that names findings which conflict, and none that is not needed for it."""
    try:
        culprits = _conflict(evidence, [], evidence.observed)
    except TooLargeError:  # with fewer findings, less is cut away
        culprits = evidence.observed
    named = listing(map(evidence.finding, culprits))
    cause = "cannot occur together" if len(culprits) > 1 else "cannot occur"
    under = f" under {evidence.only([])}" if evidence.do else ""
    return ImpossibleEvidenceError(f"the evidence is impossible: {named} {cause}{under}.")


def _conflict(evidence: Evidence, settled: list[int], suspects: list[int]) -> list[int]:
    """The fewest of `suspects` that are impossible together with `settled`, by bisection."""

    def is_impossible(variables: list[int]) -> bool:
        return log_probability(evidence.only(variables)) == -math.inf

    if len(suspects) < 2:
        return suspects
    first, second = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
    if is_impossible(settled + first):
        return _conflict(evidence, settled, first)
    second = _conflict(evidence, settled + first, second)
    if is_impossible(settled + second):
        return second
    return _conflict(evidence, settled + second, first) + second


def joint_with_each(
    evidence: Evidence, target: int, belief: Array, others: Scope, exact: bool = False
) -> Array:
    """P(target, x | evidence): a row for each state of the target, whose posterior is `belief`,
    and a column for each state of each of `others` in turn."""
    columns = sum(evidence.model.graph.sizes[v] for v in others)
    joint = np.zeros((len(belief), columns), belief.dtype)
    for t in np.flatnonzero(belief).tolist():
        given_t = marginals(evidence.observing(target, t), others, exact)
        joint[t] = belief[t] * np.concatenate(given_t)
    return joint
