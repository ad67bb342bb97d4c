"""Matching a table's columns to a model's variables, and its cells to their states."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NoReturn

import numpy as np

from bnkit.core.cases import BLANK, Codes
from bnkit.core.errors import BnkitError, at, listing, nearest, quoted, warn
from bnkit.core.model import Model
from bnkit.core.names import Labels
from bnkit.core.numbers import Array
from bnkit.core.variable import Variable
from bnkit.data import numerals
from bnkit.data.cases import Cases
from bnkit.data.column import MISSING, Column

UNKNOWN = -2
_LOST_TO_PANDAS = ("None", "NA", "N/A", "null")


def match_columns(cases: Cases, model: Model) -> dict[int, int]:
    """For each variable that has a column, the position of that column."""
    found: dict[int, int] = {}
    for j, name in enumerate(cases.columns):
        if (v := model.labels.match(name)) is not None and found.setdefault(v, j) != j:
            both = f"{quoted(cases.columns[found[v]])} and {quoted(name)}"
            raise BnkitError(f"the columns {both} both name {model.names[v]}.").place(cases.name)
    return found


def warn_of_columns(names: list[str], variables: Iterable[str]) -> None:
    if names:
        columns = "a column that names" if len(names) == 1 else "columns that name"
        hint = nearest(names[0], variables)
        warn(f"ignored {columns} no variable: {listing(map(quoted, names))}.{hint}")


def encode(
    cases: Cases, model: Model, skip: Iterable[int | str] = (), warn_unknown: bool = True
) -> Codes:
    """Each row's state of every variable that has a column, but for those in `skip`."""
    columns = match_columns(cases, model)
    if warn_unknown:
        unknown = [name for name in cases.columns if model.labels.match(name) is None]
        warn_of_columns(unknown, [name for v, name in enumerate(model.names) if v not in columns])
    skipped = {model.labels.find(v) if isinstance(v, str) else v for v in skip}
    return {
        v: encode_column(cases, cases.column(j), model.variables[v])
        for v, j in columns.items()
        if v not in skipped
    }


def encode_column(
    cases: Cases, column: Column, variable: Variable, unseen: list[str] | None = None
) -> Array:
    """Each row's state. An unknown label is an error, or else blank and added to `unseen`."""
    states = _bin_states(column, variable) if variable.cuts else _states(column, variable.labels)
    if (unknown := states == UNKNOWN).any():
        if len(used := np.flatnonzero(unknown & (column.counts > 0))):
            if unseen is None or variable.cuts:
                _refuse(cases, column, variable, column.first_row(used))
            unseen.extend(f"{variable.name}={column.texts[i].strip()}" for i in used)
        states[unknown] = BLANK
    if cases.origin is None:
        _warn_of_lost_state(column, variable)
    return column.recode(states, len(variable.states))


def _states(column: Column, labels: Labels) -> Array:
    """The state of each of the column's values."""

    def state(text: str) -> int:
        found = labels.match(text)
        if found is None and "," in text:
            found = labels.match(numerals.with_points([text], column.separator)[0])
        if found is None:
            return BLANK if text.strip() in MISSING else UNKNOWN
        return found

    return np.array([state(text) for text in column.texts], int)


def _bin_states(column: Column, variable: Variable) -> Array:
    states = np.searchsorted(variable.cuts, column.numbers, "right")
    if len(others := np.flatnonzero(np.isnan(column.numbers))):
        names, blank = Labels(variable.name, variable.states), numerals.are_markers(column.cells)
        for i in others:
            found = names.match(column.texts[i])
            states[i] = found if found is not None else BLANK if blank[i] else UNKNOWN
    return states


def _refuse(cases: Cases, column: Column, variable: Variable, row: int) -> NoReturn:
    text = column.texts[column.codes[row]].strip()
    with at(cases.cell(row, column)):
        if not variable.cuts:
            variable.labels.find(text)
        if numerals.are_numbers(column.cells)[column.codes[row]]:
            raise BnkitError(
                f"{quoted(text)} is ambiguous in this column. Write all its numbers with one "
                "decimal mark, and with no mark between thousands."
            )
        raise BnkitError(
            f"{quoted(text)} is not a number, and {variable.name} is numeric. Correct the cell, "
            "or leave it empty."
        )


def _warn_of_lost_state(column: Column, variable: Variable) -> None:
    """pandas.read_csv turns the label None into NaN, which would pass for a blank."""
    for state in _LOST_TO_PANDAS:
        lost = state in variable.labels.index and state not in column.texts
        if lost and column.codes.min(initial=0) == BLANK:
            warn(
                f"{variable.name} has the state {state!r}, but its column has only NaN, which "
                f"counts as blank. pandas reads {state} as NaN: give the file's path instead, or "
                "read it with bnkit.load_data(path, model)."
            )
