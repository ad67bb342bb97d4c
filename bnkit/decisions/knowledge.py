"""The order of a network's decisions, what each knows, and how much of that matters."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from bnkit.core.errors import BnkitError
from bnkit.core.evidence import Evidence
from bnkit.core.graph import Graph
from bnkit.core.model import Model
from bnkit.inference import prune
from bnkit.inference.plan import Pattern, Scope
from bnkit.inference.queries import pattern_of

# The decisions in order, each with all that is known when it is made.
KnownAtDecisions: TypeAlias = tuple[tuple[int, frozenset[int]], ...]


class Stage(NamedTuple):
    """A decision, the known variables that matter to it, and the utilities that it affects."""

    decision: int
    situation: Scope
    utilities: Scope


def knowledge_of(model: Model) -> KnownAtDecisions:
    """Nothing is forgotten: a decision knows the earlier ones, and whatever they knew."""
    graph, decisions = model.graph, set(model.of_kind("decision"))
    order = [v for v in graph.order if v in decisions]
    for first, second in pairwise(order):
        if first not in graph.ancestors([second]):
            a, b = (model.names[v] for v in sorted((first, second)))
            raise BnkitError(
                f"the decisions {a} and {b} have no clear order. Make the earlier one a parent of "
                f"the later, as in '{b}: {{knows: [{a}]}}'."
            )
    known: set[int] = set()
    knowledge = []
    for v in order:
        known.update(graph.parents[v])
        knowledge.append((v, frozenset(known)))
        known.add(v)
    return tuple(knowledge)


def consequences(model: Model, decisions: Iterable[int]) -> dict[int, int]:
    """The variables that depend on `decisions` other than through a policy, each with one."""
    cause = {v: v for v in decisions}
    for v in model.graph.order:
        if model.variables[v].kind != "decision":
            cause.update((v, cause[u]) for u in model.graph.parents[v] if u in cause)
    return cause


def stages_of(evidence: Evidence, knowledge: KnownAtDecisions) -> tuple[Stage, ...]:
    """The decisions that the evidence leaves open, last first."""
    left = tuple(pair for pair in knowledge if pair[0] not in evidence.hard | evidence.do)
    return evidence.model.remember(_stages, left, pattern_of(evidence))


def _stages(model: Model, knowledge: KnownAtDecisions, pattern: Pattern) -> tuple[Stage, ...]:
    """What is d-separated from a decision's utilities does not matter to it."""
    decisions = model.of_kind("decision")
    parents = [() if v in decisions else own for v, own in enumerate(model.graph.parents)]
    found = []
    for v, known in reversed(knowledge):
        graph = Graph(model.names, model.graph.sizes, parents)
        effects = graph.descendants([v])
        utilities = tuple(u for u in model.of_kind("utility") if u in effects)
        tables = prune.relevant(graph, utilities, {v, *known, *pattern.hard}, pattern.soft)
        near = {u for owner in tables for u in graph.families[owner]}
        # In the order in which they became known, as a policy is read.
        situation = (near & known) - pattern.hard
        parents[v] = tuple(u for u in model.graph.order if u in situation)
        found.append(Stage(v, parents[v], utilities))
    return tuple(found)
