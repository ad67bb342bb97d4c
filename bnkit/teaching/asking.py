"""What to ask about a network, and how much of it to show."""

import re
from collections.abc import Sequence

from bnkit.core.errors import BnkitError, TooLargeError
from bnkit.core.evidence import Evidence
from bnkit.core.model import About, Model, Question
from bnkit.core.variable import Variable
from bnkit.inference import queries
from bnkit.inference.plan import Scope

MOST_CELLS = 200  # numbers in the tables of one sheet
MOST_FINDINGS = 12  # as many as a title spells out
FINDINGS = 2  # in a question that nobody has set
_SHARE = re.compile(
    r"%|per ?cent|\d[.,/]\d| (in|of) \d|likel|chance|probab|half|third|quarter|times"
)


def usual_target(model: Model) -> int:
    """The first cause that has the most effects."""
    return max(range(len(model)), key=lambda v: len(model.graph.descendants([v])))


def usual_findings(evidence: Evidence, targets: Scope) -> Evidence:
    """`evidence` with effects of the targets, each in its most surprising state.

    They lie two arrows away if they can. Where there are none, a cause is observed instead.
    """
    graph = evidence.model.graph
    taken = {*targets, *evidence.do}
    children = {child for v in targets for child in graph.children[v]}
    near = children.union(*(graph.children[v] for v in children)) - taken
    last = [v for v in sorted(near) if near.isdisjoint(graph.children[v])]
    last.sort(key=lambda v: len(graph.ancestors([v])))
    for v in last[:FINDINGS] or sorted(graph.ancestors(targets) - taken)[:1]:
        chances = queries.posterior(evidence, (v,))[0].tolist()
        options = [
            evidence.observing(v, state)
            for state in sorted(range(len(chances)), key=chances.__getitem__)
            if chances[state]
        ]
        undecided = (e for e in options if queries.posterior(e, targets)[0].max() < 1)
        evidence = next(undecided, evidence)
    return evidence


def bare_model(model: Model, asked: Sequence[tuple[Evidence, Scope]]) -> Model:
    """The tables and the questions, without the prose that may quote the old numbers.

    Of a large model, it is only the variables that the questions depend on.
    """
    kept = set(range(len(model)))
    if _cells(model, kept) > MOST_CELLS:
        kept = model.graph.ancestors(v for e, targets in asked for v in [*targets, *e.hard, *e.do])
    if _cells(model, kept) > MOST_CELLS:
        raise TooLargeError(
            f"the sheet would need tables of {_cells(model, kept):,} numbers, and the limit is "
            f"{MOST_CELLS}. Ask about variables with fewer ancestors, with target= and given=."
        )
    variables = [
        Variable.of(
            v.name, v.states, v.parents, v.fractions, aliases=v.aliases, description=_meaning(v)
        )
        for v in map(model.variables.__getitem__, sorted(kept))
    ]
    return Model(variables, About(questions=tuple(_question(*pair) for pair in asked)))


def _meaning(variable: Variable) -> str:
    """What the variable stands for, unless that says how likely anything is."""
    return "" if _SHARE.search(variable.description.casefold()) else variable.description


def _cells(model: Model, variables: set[int]) -> int:
    return sum(model.variables[v].table.size for v in variables)


def _question(evidence: Evidence, targets: Scope) -> Question:
    names, variables = evidence.model.names, evidence.model.variables
    if evidence.soft:
        finding = evidence.finding(min(evidence.soft))
        raise BnkitError(f"a sheet's findings are single states, and {finding} is not.")
    if len(evidence.hard) + len(evidence.do) > MOST_FINDINGS:
        raise TooLargeError(f"a sheet's question has at most {MOST_FINDINGS} findings.")
    for v in targets:
        if v in evidence.hard or v in evidence.do:
            raise BnkitError(f"{names[v]} is both asked about and given.")

    def pairs(states: dict[int, int]) -> tuple[tuple[str, str], ...]:
        return tuple((names[v], variables[v].states[i]) for v, i in states.items())

    return Question(
        "", tuple(names[v] for v in targets), pairs(evidence.hard), do=pairs(evidence.do)
    )
