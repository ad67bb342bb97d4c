"""Writing BIF as bnlearn lays it out, with quotes around any name that needs them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from bnkit.core.model import Model
from bnkit.formats import notes
from bnkit.formats.naming import is_plain, network_name
from bnkit.formats.scanning import number_rows, quote


def write(model: Model) -> str:
    return "\n".join(_lines(model)) + "\n"


def _lines(model: Model) -> Iterator[str]:
    names = [_word(name) for name in model.names]
    states = [[_word(state) for state in variable.states] for variable in model.variables]
    yield f"network {network_name(model)} {{"
    yield from _property(notes.of_model(model.about))
    yield "}"
    for v, variable in enumerate(model.variables):
        yield f"variable {names[v]} {{"
        yield f"  type discrete [ {len(states[v])} ] {{ {', '.join(states[v])} }};"
        yield from _property(notes.of_variable(variable))
        yield "}"
    for v, parents in enumerate(model.graph.parents):
        rows = number_rows(model.variables[v].table, ", ")
        if parents:
            yield f"probability ( {names[v]} | {', '.join(names[p] for p in parents)} ) {{"
            keys = product(*(states[p] for p in parents))
            yield from (f"  ({', '.join(key)}) {row};" for key, row in zip(keys, rows))
        else:
            yield f"probability ( {names[v]} ) {{"
            yield f"  table {rows[0]};"
        yield "}"


def _word(name: str) -> str:
    return name if is_plain(name) or (name.isascii() and name.isdigit()) else quote(name)


def _property(value: str) -> list[str]:
    return [f'  property {notes.KEY} = "{value}";'] if value else []
