"""What one version gives the student: a network with questions, or an excerpt of a data set.

As plain values in the teacher's key, so that marking does not depend on how versions are drawn.
"""

from collections.abc import Iterator
from dataclasses import asdict
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from bnkit.core.graph import Edge
from bnkit.core.model import About, Model, Question
from bnkit.core.numbers import show_alike
from bnkit.core.variable import Variable
from bnkit.report import summary
from bnkit.report.render import Block, Heading, Table, Text
from bnkit.teaching.excerpts import Excerpt

Setting: TypeAlias = Model | Excerpt
LONG_NAME = 20  # a longer one is not repeated over each of its states


def graph_of(setting: Setting) -> tuple[list[str], list[Edge]]:
    if isinstance(setting, Model):
        return list(setting.names), setting.edges
    *features, target = setting.columns
    return [target, *features], [(target, feature) for feature in features]


def tables_of(setting: Setting) -> Iterator[Block]:
    if isinstance(setting, Model):
        for variable in setting.variables:
            yield Heading(summary.term(variable))
            if variable.description:
                yield Text(variable.description)
            yield _table(setting, variable)
    else:
        yield Heading(f"The {len(setting.rows)} cases")
        yield Table(setting.columns, setting.rows, len(setting.columns))


def _table(model: Model, variable: Variable) -> Table:
    numbers = variable.fractions.ravel().tolist()
    # Left alone, tables of round numbers would have 3/10 beside 0.35.
    is_round = all(1000 % p.denominator == 0 for p in numbers)
    cells = [f"{float(p):g}" for p in numbers] if is_round else show_alike(numbers)
    columns = variable.states if len(variable.name) > LONG_NAME else summary.headings(variable)
    return summary.state_table([model[name].labels for name in variable.parents], columns, cells)


def to_plain(setting: Setting) -> dict[str, Any]:
    if isinstance(setting, Excerpt):
        return {"excerpt": asdict(setting)}
    variables = [
        {
            "name": v.name,
            "aliases": v.aliases,
            "states": v.states,
            "parents": v.parents,
            "table": v.fractions.astype(str).tolist(),
        }
        for v in setting.variables
    ]
    questions = [
        {"targets": q.targets, "given": dict(q.given), "do": dict(q.do)}
        for q in setting.about.questions
    ]
    return {"variables": variables, "questions": questions}


def from_plain(plain: dict[str, Any]) -> Setting:
    if "excerpt" in plain:
        return Excerpt(**plain["excerpt"])
    variables = [
        Variable.of(
            v["name"],
            tuple(v["states"]),
            tuple(v["parents"]),
            np.vectorize(Fraction, [object])(np.array(v["table"], object)),
            aliases=tuple(v["aliases"]),
        )
        for v in plain["variables"]
    ]
    questions = tuple(
        Question("", tuple(q["targets"]), tuple(q["given"].items()), do=tuple(q["do"].items()))
        for q in plain["questions"]
    )
    return Model(variables, About(questions=questions))
