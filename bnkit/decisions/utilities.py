"""A table of utilities, for each action and each state, and the action that it favours."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

import numpy as np

from bnkit.core import dates, quantities
from bnkit.core.aliases import Utilities
from bnkit.core.codes import BLANK
from bnkit.core.errors import BnkitError, at, counted, listing, quoted
from bnkit.core.floats import NOISE, first_best, fits_float
from bnkit.core.names import Labels, as_list, fold
from bnkit.core.numbers import Array, Number, is_number, parse

if TYPE_CHECKING:
    import pandas as pd

    from bnkit.data import Cases


def read_utilities(utilities: Utilities, states: Labels) -> tuple[Labels, Array]:
    """The actions, and `table[action, state]`: in Fractions unless a float was given."""
    if isinstance(utilities, str | os.PathLike):
        from bnkit.data import read_cases

        cases = read_cases(utilities)
        with at(utilities):
            return read_utilities(_as_grid(cases, states), states)
    if hasattr(utilities, "columns"):
        rows = _frame_rows(utilities, states)
    else:
        rows = list(utilities.items()) if hasattr(utilities, "items") else []
    if not rows:
        example = listing(f"{state!r}: ..." for state in states.texts[:2])
        raise BnkitError(
            f"utilities map each action to its worth in each state of {states.owner}, as in "
            f"{{'act': {{{example}}}, 'wait': 0}}."
        )
    actions, table = Labels("action", [action for action, _ in rows], "action"), []
    for action, row in rows:
        with at(f"the utilities of {quoted(action)}"):
            table.append([_utility(x) for x in _by_state(row, states)])
    exact = not any(isinstance(x, float) for row in table for x in row)
    return actions, np.array(table, object if exact else float)


def _as_grid(cases: Cases, states: Labels) -> pd.DataFrame:
    """A file's table, which may have a row for each pair, "Fraud=yes" for "yes", and money."""
    from bnkit.data.units import unit_of

    def state(label: Any) -> Any:
        owner, _, rest = str(label).partition("=")
        text = rest if rest and fold(owner) == fold(states.owner) else label
        return text.strip() if isinstance(text, str) else text

    frame = cases.frame.astype(object)
    others = [name for name in frame if states.match(state(name)) is None]
    if 0 < len(others) < frame.shape[1]:  # the first names the actions, and more words are remarks
        remarks = [name for name in others[1:] if not any(map(_has_figures, frame[name]))]
        frame = frame[[others[0], *frame.columns.drop([others[0], *remarks])]]
    keys = frame.columns[:2].tolist()
    is_long = frame.shape[1] == 3 and frame.duplicated(keys[0]).any()
    is_long = is_long and not frame.duplicated(keys).any()
    columns = [cases.column(cases.columns.index(x)) for x in frame.columns[2 if is_long else 1 :]]
    unit = unit_of([x for column in columns for x in column.texts if x and not is_number(x)])
    for column in columns:
        frame[column.name] = column.plain_texts("" if unit in dates.UNITS else unit)
    if is_long:
        rows, across = (frame[key].unique() for key in keys)
        frame = frame.set_index(keys).iloc[:, 0].unstack(fill_value="").loc[rows, across]
    return (frame if is_long else frame.set_index(keys[0])).rename(index=state, columns=state)


def _has_figures(cell: object) -> bool:
    return any(map(str.isnumeric, str(cell)))


def _frame_rows(frame: Any, states: Labels) -> list[tuple[Any, Any]]:
    """A row for each action, or else a column: whichever way the states are found."""

    def count(names: Any) -> int:
        return sum(states.match(name) is not None for name in names)

    return list(frame.items() if count(frame.index) > count(frame.columns) else frame.T.items())


def _by_state(row: Any, states: Labels) -> list[Any]:
    if hasattr(row, "items"):
        named, default = [], []
        for state, x in row.items():
            if states.match(state) is None and fold(str(state)) == "otherwise":
                default = [x]
            else:
                named.append((state, x))
        taken = {states.find(state) for state, _ in named}
        rest = [(s, x) for x in default for i, s in enumerate(states.labels) if i not in taken]
        return states.arrange(named + rest, "utility")
    if callable(row):
        return list(map(row, quantities.arguments(states)))
    if np.ndim(row) == 0:
        return [row] * len(states)
    if len(row) != len(states):
        raise BnkitError(
            f"got {counted(len(row), 'number')} for the states {listing(states.texts)}."
        )
    return as_list(row)


def _utility(value: object) -> Number:
    number = parse(value)
    if not fits_float(number):
        raise BnkitError(f"{quoted(value)} is beyond the range of a float.")
    return number


def best_of(values: Array, stakes: Array) -> Array:
    """The first action with the highest expected utility, along the last axis.

    `stakes` are the gains and losses in each, added up: rounding is in proportion to those.
    """
    if values.dtype == object:
        return first_best(values)
    slack = NOISE * stakes
    return (values + slack >= (values - slack).max(axis=-1, keepdims=True)).argmax(axis=-1)


def cleaned(values: Array, stakes: Array) -> Array:
    """Expected utilities in which gains and losses that cancel leave 0, and not rounding."""
    return values if values.dtype == object else np.where(abs(values) > NOISE * stakes, values, 0.0)


def best_actions(probabilities: pd.DataFrame, states: Labels, utilities: Utilities) -> pd.Series:
    """The best action for each row of probabilities, and NaN for a row of NaN."""
    import pandas as pd

    actions, table = read_utilities(utilities, states)
    shares, worth = probabilities.to_numpy(), table.astype(float).T
    best = np.where(np.isnan(shares[:, 0]), BLANK, best_of(shares @ worth, shares @ abs(worth)))
    chosen = pd.Categorical.from_codes(best, list(actions.labels))
    return pd.Series(chosen, probabilities.index, name="action")
