"""A network from a joint table."""

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from bnkit.core import limits
from bnkit.core.builder import assemble
from bnkit.core.equivalence import undirected
from bnkit.core.errors import BnkitError, at, listing
from bnkit.core.model import About, Model
from bnkit.core.names import fold, is_missing, text_of
from bnkit.core.numbers import Array, Number, normalised, parse_weight, to_floats, to_fractions
from bnkit.core.totals import check_no_totals
from bnkit.core.variable import Variable, check_parent_count
from bnkit.data import Cases, read_cases
from bnkit.formats.probabilities import summing_to_one
from bnkit.inference.reordering import smallest_conditional

_PROBABILITY = re.compile(r"p|(?i:p\(.*\)|pr|probs?|probability|joint|counts?|freq(uency)?)")
_ROW_NUMBERS = ("rownames", "unnamed: 0", "column 1")  # as R and pandas write them
ROUNDED = 0.005  # how far two decimals may be from a share
MOST_EXACT = 20_000  # rows
TYPED_DIGITS = 12  # longer decimals come from a computer, whose rounding would hide independence


def from_joint(table: Any, probability: object, name: str) -> Model:
    """Each variable has, of the columns before it, only the parents that the numbers need."""
    cases = read_cases(_as_frame(table))
    column = _probability_column(cases, probability)
    names = [own for own in cases.columns if own != column and fold(own) not in _ROW_NUMBERS]
    if not names or not len(cases):
        raise BnkitError("a joint table has a column for each variable, and one of probabilities.")
    names = [own for own in names if not _says_the_same(cases, own, column)] or names
    codes, states = zip(*(_states(cases, own, str) for own in names))
    # Yes and yes are one state, unless each has all its rows, as the genotypes Aa and AA would.
    if len(cases) != math.prod(map(len, states)):
        codes, states = zip(*(_states(cases, own, fold) for own in names))
    shape = list(map(len, states))
    check_parent_count(names[-1], len(names) - 1)
    limits.check_cells(math.prod(shape))
    cells = np.ravel_multi_index(codes, shape)
    repeats = np.flatnonzero(pd.Index(cells).duplicated())
    if repeats.size:
        given = listing(f"{n}={s[c[repeats[0]]]}" for n, s, c in zip(names, states, codes))
        raise BnkitError(f"{given} is given twice.").place(cases.place(repeats[0]))
    numbers = _numbers(cases, column)
    shares = to_floats(numbers)
    for own, labels, rows in zip(names, states, codes):
        check_no_totals(own, labels, np.bincount(rows, shares).tolist())
    joint = np.full(math.prod(shape), 0 * numbers[0])
    joint[cells] = numbers
    joint, variables = joint.reshape(shape), []
    for v in reversed(range(len(names))):
        variables.append(smallest_conditional(Variable.uniform(names[v], states[v]), joint, names))
        joint = joint.sum(axis=-1)
    edges = [(parent, v.name) for v in reversed(variables) for parent in v.parents]
    return assemble(variables[::-1], About(name, undirected=undirected(edges)))


def _as_frame(table: Any) -> Any:
    """A column for each variable, wherever pandas had it: in the index, or across the top."""
    table = table.to_pandas() if hasattr(table, "to_pandas") else table
    if isinstance(table, dict):
        shapes = set(map(np.shape, table.values()))
        if len(shapes) != 1 or len(shapes.pop()) != 1:
            raise BnkitError("as a dict, a joint table maps names to columns of equal length.")
        table = pd.DataFrame(table)
    if isinstance(table, pd.DataFrame) and all(table.columns.names) and all(table.index.names):
        table = table.stack(table.columns.names, future_stack=True)
    if isinstance(table, pd.Series):
        if not all(table.index.names):
            raise BnkitError("name the levels of the index after the variables.")
        return table.reset_index(name="P(...)")
    if isinstance(table, pd.DataFrame) and all(table.index.names):
        return table.reset_index()
    return table


def _probability_column(cases: Cases, probability: object) -> str:
    """As named; or else the last that is called so; or else the last."""
    if probability is not None:
        return cases.columns[cases.labels.find(probability)]
    called = [name for name in cases.columns if _PROBABILITY.fullmatch(name.strip())]
    column = (called or cases.columns or [""])[-1]
    if not fold(column).startswith(("count", "freq")):
        _check_only_counts(cases, column)
    return column


def _check_only_counts(cases: Cases, column: str) -> None:
    """Whole numbers may be a variable's states, if another such column fits better as counts."""
    names = [name for name in cases.columns if fold(name) not in _ROW_NUMBERS]
    texts = {name: list(map(text_of, _cells(cases, name))) for name in names}
    whole = [name for name in names if all(map(str.isdecimal, texts[name]))]
    for rival in whole if column in whole else ():
        keys = set(zip(*(texts[name] for name in names if name != rival)))
        if len(keys) == len(cases) and len(set(texts[rival])) > len(set(texts[column])):
            raise BnkitError(
                f"the counts could be in the column {rival} or in {column}. "
                f"Name theirs, as in probability={rival!r}."
            )


def _says_the_same(cases: Cases, name: str, column: str) -> bool:
    """Whether a column such as "count" holds the numbers of `column` on another scale."""
    if not _PROBABILITY.fullmatch(name.strip()) and fold(name) not in ("n", "%", "percent"):
        return False
    ours, theirs = (cases.column(cases.columns.index(x)).row_numbers() for x in (name, column))
    return np.allclose(normalised(ours), normalised(theirs), rtol=0, atol=ROUNDED)


def _cells(cases: Cases, name: str) -> list[Any]:
    return cases.frame.iloc[:, cases.columns.index(name)].tolist()


def _states(cases: Cases, name: str, key: Callable[[str], str]) -> tuple[Array, tuple[str, ...]]:
    """Each row's state by its `key`, and the states as they first come."""
    texts = ["" if is_missing(value) else text_of(value).strip() for value in _cells(cases, name)]
    if "" in texts:
        raise BnkitError(f"{name} is blank.").place(cases.place(texts.index("")))
    codes, _ = pd.factorize(np.array(list(map(key, texts)), dtype=object))
    return codes, tuple(texts[row] for row in np.unique(codes, return_index=True)[1])


def _numbers(cases: Cases, column: str) -> Array:
    """Probabilities that sum to 1, from such or from whole counts."""
    cells = _cells(cases, column)
    if cases.origin:
        with at(f"{cases.name}, the column {column}"):
            cells = cases.column(cases.columns.index(column)).plain_texts().tolist()
    weights = []
    for row, cell in enumerate(cells):
        try:
            weights.append(parse_weight(cell))
        except BnkitError as error:
            raise error.place(f"the column {column}").place(cases.place(row)) from None
    if any(weights) and not any(weight % 1 for weight in weights):
        numbers = np.array(weights)
    else:
        numbers = np.array(summing_to_one(cells, f"the column {column}"))
    is_typed = all(_is_typed(cell, weight) for cell, weight in zip(cells, weights))
    is_exact = is_typed and len(cells) <= MOST_EXACT
    return normalised(to_fractions(numbers) if is_exact else numbers.astype(float))


def _is_typed(cell: object, number: Number) -> bool:
    return "/" in str(cell) or round(number, TYPED_DIGITS) == number
