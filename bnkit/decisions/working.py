"""The worked steps of backward induction."""

from collections.abc import Iterator, Sequence

import numpy as np

from bnkit.core.errors import listing
from bnkit.core.model import Model
from bnkit.core.numbers import show_amount
from bnkit.decisions.induction import Rule
from bnkit.decisions.knowledge import KnownAtDecisions
from bnkit.report.render import Block, Heading, LazyRows, Table, Text


def steps(model: Model, knowledge: KnownAtDecisions, rules: Sequence[Rule]) -> Iterator[Block]:
    if len(rules) > 1:
        order = listing(model.names[rule.decision] for rule in reversed(rules))
        yield Text(f"The decisions come in the order {order}. Work backwards from the last.")
    for i, rule in enumerate(rules):
        yield Heading(f"Step {i + 1}: decide {model.names[rule.decision]}")
        later = [model.names[other.decision] for other in rules[:i]]
        yield Text(_setting(model, rule, dict(knowledge)[rule.decision], later))
        yield _table(model, rule)


def _setting(model: Model, rule: Rule, known: frozenset[int], later: list[str]) -> str:
    def names(variables: Sequence[int]) -> list[str]:
        return [model.names[v] for v in variables]

    if not rule.utilities:
        return "It affects no utility, so every action is as good."
    total = listing(names(rule.utilities)).replace(", ", " + ")
    given = listing(names([*rule.situation, rule.decision]))
    text = f"Each number is the expected value of {total}, given {given}"
    text += f", when {listing(later)} then follows its policy." if later else "."
    idle = sorted(known.difference(rule.situation))
    return f"{text} Known, but settled or of no use here: {listing(names(idle))}." if idle else text


def _table(model: Model, rule: Rule) -> Table:
    """A row for each situation that can occur."""
    decision, cells = model.variables[rule.decision], np.argwhere(rule.possible)

    def row(i: int) -> list[str]:
        cell = tuple(cells[i])
        states = [model.variables[v].states[s] for v, s in zip(rule.situation, cell)]
        return [*states, *map(show_amount, rule.values[cell]), decision.states[rule.chosen[cell]]]

    actions = [f"{decision.name}={action}" for action in decision.states]
    header = [*(model.names[v] for v in rule.situation), *actions, "best"]
    return Table(header, LazyRows(len(cells), row), len(rule.situation))
