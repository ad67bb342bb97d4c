"""Tables in which a row stands for several cases."""

import math
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from bnkit.core.aliases import RowWeights
from bnkit.core.codes import BLANK, distinct_rows
from bnkit.core.errors import BnkitError, at, counted, quoted
from bnkit.core.names import Labels, text_of
from bnkit.core.totals import check_no_totals
from bnkit.data.cases import Cases
from bnkit.data.column import Column
from bnkit.data.discovery import FEW_VALUES, MOST_STATES

_COUNT_NAME = re.compile(
    r"(?i)(freq(uency|uencies)?|counts?|cnt|n|cases|tally|anzahl|effectif|prob(ability)?|proportion)"
)


def weigh(cases: Cases, weights: RowWeights) -> Cases:
    """The cases with a weight for each row, from a column's name or a number for each row.

    A column that gives the weights is no longer one of the table's. None changes nothing, and
    neither does 1, which says that each row is one case.
    """
    if weights is None:
        return cases
    shape = np.asarray(weights).shape
    if not shape:
        if text_of(weights) == "1" and "1" not in cases.columns:
            return cases
        j = cases.labels.find(weights)
        column, cases = cases.column(j), cases.without(j)
    elif shape == (len(cases),):
        column = Column.from_series("weights", _in_row_order(weights, cases))
    else:
        raise BnkitError(
            f"weights is a column's name, or a number for each of {counted(len(cases), 'row')}, "
            f"and this has the shape {shape}."
        )
    numbers = column.row_numbers()
    wrong = np.flatnonzero(~np.isfinite(numbers) | (numbers < 0))
    if len(wrong):
        code = column.codes[wrong[0]]
        text = "" if code == BLANK else column.texts[code].strip()
        cause = f"a weight is a number from 0 up, not {quoted(text) if text else 'a blank'}."
        if text and column.look_numeric("")[code] and np.isnan(numbers[wrong[0]]):
            cause = f"{quoted(text)} is ambiguous. Write weights with no mark between thousands."
        raise BnkitError(cause).place(cases.cell(wrong[0], column))
    if len(cases) and not numbers.any():
        raise BnkitError("the weights are all zero, so there are no cases.").place(cases.name)
    if cases.origin and len(cases.columns) > 1:
        _check_labels_repeat(cases)
    cases = cases.weighted(numbers)
    with at(cases.name):
        for own in map(cases.column, range(len(cases.columns))):
            if not own.is_numeric and len(own.values) <= MOST_STATES:
                check_no_totals(own.name, own.texts, own.counts.tolist())
    return cases


def _check_labels_repeat(cases: Cases) -> None:
    """A pivot table names each group once, and its blanks below would pass for missing values."""
    column = cases.column(0)
    is_empty = np.array([not text.strip() for text in column.texts] + [True])[column.codes]
    named = column.codes[~is_empty]
    if is_empty[:1].any() or not 1 < len(named) == len(np.unique(named)) <= is_empty.sum():
        return
    if not is_empty[np.flatnonzero(~is_empty)[:-1] + 1].any():
        return  # the blanks all come last, as a group of their own
    cause = (
        "each label stands once, with blanks below it, as in a pivot table. Repeat the labels in "
        "every row, or write ? where one is missing."
    )
    raise BnkitError(cause).place(cases.cell(int(is_empty.argmax()), column))


def _in_row_order(weights: object, cases: Cases) -> pd.Series:
    series = pd.Series(weights)
    shuffled = isinstance(weights, pd.Series) and not series.index.equals(cases.index)
    if shuffled and series.index.is_unique and cases.index.isin(series.index).all():
        series = series.loc[cases.index]
    return series.astype(float) if series.dtype == bool else series


def weighed(cases: Cases, weights: RowWeights, variables: Iterable[object] = ()) -> Cases:
    """The cases with their weights. A column of counts must be those, or one of `variables`."""
    name = count_column(cases) if weights is None else None
    if name and all(Labels("", [name]).match(variable) is None for variable in variables):
        raise BnkitError(
            f"the column {quoted(name)} seems to count how often each row occurs. If so, give "
            f"weights={name!r} (--weights, sample_weight=). If each row is one case, give 1."
        ).place(cases.name)
    return weigh(cases, weights)


def count_column(cases: Cases) -> str | None:
    """The name of the column that plainly says how often each row occurs, if there is one."""
    if cases.weights is not None or len(cases) < 2 or len(cases.columns) < 2:
        return None
    for j in reversed(range(len(cases.columns))):
        named = _COUNT_NAME.fullmatch(cases.columns[j]) is not None
        # Under any other name, only a small table's last column is taken for counts.
        if named or (j == len(cases.columns) - 1 and len(cases) <= 10_000):
            column = cases.column(j)
            if _could_count(column, named) and _lists_combinations(cases.without(j), named):
                return column.name
    return None


def _could_count(column: Column, named: bool) -> bool:
    numbers = column.row_numbers()
    if not (np.isfinite(numbers) & (numbers >= 0)).all():
        return False
    if (numbers % 1).any():
        return math.isclose(numbers.sum(), 1, abs_tol=0.01)
    if named:
        return bool(numbers.max() > 1)
    return 2 * len(np.unique(numbers)) > len(numbers) and numbers.mean() > len(numbers) ** 0.5 + 2


def _lists_combinations(cases: Cases, named: bool) -> bool:
    """Whether the rows look like a list of the labels' combinations, and not like a sample."""
    rows = len(cases)
    columns = [cases.column(j) for j in range(len(cases.columns))]
    if len(columns) > 1:  # an id or a measurement would tell any rows apart
        most = max(rows // 2, 8 if named else 2)
        columns = [c for c in columns if np.count_nonzero(c.counts) <= most]
    if not columns:
        return False
    _, kinds = distinct_rows([c.codes for c in columns], [len(c.values) for c in columns], rows)
    repeats = np.bincount(kinds)
    sizes = [len(np.unique(c.codes)) for c in columns]
    is_grid = len(repeats) == math.prod(sizes) and sum(size > 1 for size in sizes) > 1
    if not named:
        return is_grid and len(repeats) == rows
    if max(sizes) > FEW_VALUES and 5 * rows < math.prod(sizes):
        return False  # among so many combinations, a sample would not repeat one either
    # Once a variable has been dropped, each combination of the others recurs equally often.
    return len(repeats) == rows or (is_grid and repeats.min() == repeats.max())
