"""A model as people read it: its factorisation, its tables and its questions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import TYPE_CHECKING

from bnkit.core.errors import counted, listing
from bnkit.core.model import Model
from bnkit.core.names import Labels, spaced
from bnkit.core.noisy import NoisyMax
from bnkit.core.numbers import show_alike
from bnkit.core.variable import Variable
from bnkit.report.distribution import index_of
from bnkit.report.render import Block, Heading, Table, Text

if TYPE_CHECKING:
    import pandas as pd

MOST_CELLS = 400  # beyond this, a model's tables are shown only on request


def term(variable: Variable) -> str:
    parents = ", ".join(variable.parents)
    if variable.kind == "utility":
        return f"{variable.name}({parents})"
    if variable.kind == "decision":
        return f"{variable.name}, a decision" + (f" that knows {parents}" if parents else "")
    return _conditional([variable.name], variable.parents)


def _conditional(asked: Iterable[str], given: Sequence[str]) -> str:
    return f"P({', '.join(asked)} | {', '.join(given)})" if given else f"P({', '.join(asked)})"


def product_of(parents: Mapping[str, Sequence[str]], given: Sequence[str] = ()) -> str:
    """The joint distribution of the variables that have these `parents`, as a product."""
    terms = (_conditional([name], own) for name, own in parents.items())
    return f"{_conditional(parents, given)} = {' '.join(terms)}"


def factorization(model: Model) -> str:
    """The joint distribution of the chance variables, given any decisions."""
    chance = {v.name: v.parents for v in model.variables if v.kind == "chance"}
    return product_of(chance, [model.names[v] for v in model.of_kind("decision")])


def cpt_frame(model: Model, v: int, exact: bool) -> "pd.DataFrame":
    import pandas as pd

    variable = model.variables[v]
    parents = [model[parent].labels for parent in variable.parents]
    values = (variable.fractions if exact else variable.table).reshape(-1, len(variable.states))
    index = index_of(parents) if parents else pd.Index([""])
    return pd.DataFrame(values.copy(), index, index_of([variable.labels]))


def state_table(axes: Sequence[Labels], columns: Sequence[str], cells: Iterable[str]) -> Table:
    """A row for each joint state of `axes`. The `cells` fill its `columns`, row by row."""
    texts = iter(cells)
    rows = [[*key, *islice(texts, len(columns))] for key in product(*(x.texts for x in axes))]
    return Table([*(axis.owner for axis in axes), *columns], rows, len(axes))


def _cpt_table(model: Model, variable: Variable) -> Table:
    if variable.payoffs is None:
        numbers, columns = variable.numbers, headings(variable)
    else:
        numbers, columns = variable.payoffs, [variable.name]
    parents = [model[parent].labels for parent in variable.parents]
    return state_table(parents, columns, show_alike(numbers.ravel().tolist()))


def headings(variable: Variable) -> list[str]:
    return [spaced(f"{variable.name}={state}") for state in variable.states]


def _causes(model: Model, variable: Variable, noisy: NoisyMax) -> Table:
    parents = [model[parent] for parent in variable.parents]
    names = [spaced(f"{parents[i].name}={parents[i].states[s]}") for i, s in noisy.causes]
    texts = iter(show_alike(noisy.rows.ravel().tolist()))
    rows = [[name, *islice(texts, len(variable.states))] for name in [*names, "(leak)"]]
    kind = "noisy-OR" if len(variable.states) == 2 else "noisy-MAX"
    return Table([f"{kind}: each cause alone", *headings(variable)], rows)


def _tables(model: Model, variables: Iterable[Variable]) -> Iterator[Block]:
    for variable in variables:
        yield Heading(term(variable))
        if variable.description:
            yield Text(variable.description)
        if variable.noisy:
            yield _causes(model, variable, variable.noisy)
        elif variable.kind != "decision":
            yield _cpt_table(model, variable)


def _cells_shown(variable: Variable) -> int:
    if variable.noisy:
        return variable.noisy.rows.size
    return 0 if variable.kind == "decision" else variable.table.size


def describe(model: Model, wanted: Iterable[int] | None) -> Iterator[Block]:
    if wanted is not None:
        yield from _tables(model, (model.variables[v] for v in wanted))
        return
    about = model.about
    yield Heading(f"{model.headline}, {counted(model.free_parameters, 'free parameter')}")
    if about.description:
        yield Text(about.description)
    if about.source:
        yield Text(f"Source: {about.source}")
    rows = [
        [v.name + "".join(f" ({a})" for a in v.aliases), listing(v.states), listing(v.parents)]
        for v in model.variables
    ]
    yield Table(["variable", "states", "parents"], rows, 3)
    if sum(map(_cells_shown, model.variables)) <= MOST_CELLS:
        yield Text(factorization(model))
        yield from _tables(model, model.variables)
    else:
        yield Text("Name a variable to see its table.")
    yield from (Text(f"Question: {question.ask}") for question in about.questions)
