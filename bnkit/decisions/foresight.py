"""What it is worth to know a variable before a decision."""

from fractions import Fraction

from bnkit.core.errors import BnkitError
from bnkit.core.evidence import Evidence
from bnkit.core.floats import NOISE
from bnkit.core.numbers import Number
from bnkit.core.progress import progress
from bnkit.decisions.induction import Induction, induct
from bnkit.decisions.knowledge import KnownAtDecisions, stages_of
from bnkit.inference.plan import Scope


def values_of_knowing(
    evidence: Evidence,
    knowledge: KnownAtDecisions,
    before: int,
    candidates: Scope | None,
    now: Induction,
    exact: bool,
) -> dict[int, Number]:
    """The gain in expected utility if each candidate were known from the decision `before` on.

    For one that the decision knows anyway, it is the loss if it were never known. `now` is the
    solution with `knowledge` as it is.
    """
    model, start = evidence.model, [v for v, _ in knowledge].index(before)
    later = {v for v, _ in knowledge[start:]} - {*evidence.hard, *evidence.do}
    effects = model.graph.descendants(later)
    if candidates is None:
        ruled_out = {*effects, *knowledge[start][1], *evidence.hard, *evidence.do}
        candidates = tuple(v for v in model.of_kind("chance") if v not in ruled_out)
    for v in candidates:
        if v in effects or model.variables[v].kind != "chance":
            raise BnkitError(
                f"{model.names[v]} cannot be known before {model.names[before]}: only a chance "
                "variable that does not depend on that decision can."
            )
        if v in evidence.hard or any(v in known for _, known in knowledge[:start]):
            raise BnkitError(f"{model.names[v]} is known already, and nothing is forgotten.")
    stages = stages_of(evidence, knowledge)
    gains: dict[int, Number] = dict.fromkeys(candidates, Fraction(0) if exact else 0.0)
    for v in progress(candidates, "solving", unit=" variables"):
        change = frozenset.difference if v in knowledge[start][1] else frozenset.union
        otherwise = ((decision, change(known, {v})) for decision, known in knowledge[start:])
        other = stages_of(evidence, (*knowledge[:start], *otherwise))
        if other != stages:
            both = induct(evidence, other, exact).expected_utility, now.expected_utility
            gain = max(both) - min(both)
            if gain > (0 if exact else NOISE * now.stakes):
                gains[v] = gain
    return gains
