"""Finding a table's variables: labels become states, numbers are binned, and ids are left out."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Literal

import numpy as np

from bnkit.core import dates
from bnkit.core.aliases import Keyed, Names
from bnkit.core.codes import BLANK, code_type
from bnkit.core.errors import BnkitError, TooLargeError, at, check_choice, quoted
from bnkit.core.names import Labels, as_list, fold, text_of
from bnkit.core.numbers import Array
from bnkit.core.raw_values import BLANK_STATE, BLANKS, COUNT, read_number
from bnkit.core.variable import Variable
from bnkit.data import numerals
from bnkit.data.binning import centred, quantile_cuts, rebinned
from bnkit.data.cases import Cases
from bnkit.data.column import Column
from bnkit.data.encoding import encode_column
from bnkit.data.ordering import in_order
from bnkit.data.units import STRAY_SHARE, unit_of

BINS = 5
FEW_LABELS = 8  # up to so many different values are states, whatever they look like
FEW_VALUES = 20  # up to so many different numbers are codes for states
MOST_STATES = 1_000
EVERY = "*"  # among the columns of `missing`

_ID_NAME = re.compile(r"(?i:(^|[^a-z])(id|index|key|rownames)|^column 1|^unnamed: 0)$|[a-z]Id$|ID$")


@dataclass(frozen=True, eq=False)
class Reading:
    """How columns become variables.

    A column of many numbers gets `bins` quantile bins (None: no binning), or its own `cuts`.
    The columns in `keep` are never left out. `missing` are codes for a blank, everywhere or by
    column. In the columns of `blank_state` (True: all that have a blank), a blank is a state.
    `states` are those "seen", those "declared" by a Categorical, or listed by column.
    """

    bins: int | None = BINS
    cuts: Keyed | None = None
    keep: Names | None = ()
    missing: Names | Keyed | None = None
    blank_state: bool | Names | None = ()
    states: Literal["seen", "declared"] | Keyed = "seen"

    def __post_init__(self) -> None:
        for name in "cuts", "keep", "missing", "blank_state", "states":
            object.__setattr__(self, name, _lasting(getattr(self, name)))
        bins = self.bins
        if bins is not None and not (isinstance(bins, Integral) and 2 <= bins <= MOST_STATES):
            raise BnkitError(
                f"bins must be a whole number from 2 to {MOST_STATES:,}, not {bins!r}."
            )
        if self.cuts is not None and not isinstance(self.cuts, Mapping):
            raise BnkitError("cuts maps columns to their cuts, as in {'age': [18, 65]}.")
        if not isinstance(self.states, Mapping):
            check_choice("value of states=", self.states, ["seen", "declared"])

    def within(self, columns: Iterable[str]) -> "Reading":
        """The options for some of a table's columns."""
        names = Labels("the table", columns, "column")

        def narrowed(option: Any) -> Any:
            if isinstance(option, Mapping):
                return {name: x for name, x in option.items() if names.match(name) is not None}
            return option

        def among(listed: Any) -> list[Any]:
            return list(narrowed(dict.fromkeys(as_list(listed))))

        blanks = self.blank_state if isinstance(self.blank_state, bool) else among(self.blank_state)
        cuts, missing, states = map(narrowed, (self.cuts, self.missing, self.states))
        if isinstance(self.missing, Mapping) and EVERY in self.missing:
            missing[EVERY] = self.missing[EVERY]
        return Reading(self.bins, cuts, among(self.keep), missing, blanks, states)

    def missing_codes(self, cases: Cases) -> list[tuple[str, ...]]:
        """For each column, the codes that stand for a blank."""
        own = self.declared_codes()
        shared = own.pop(EVERY, ())
        found = _by_position(cases, own)
        return [(*shared, *found.get(j, ())) for j in range(len(cases.columns))]

    def declared_codes(self) -> dict[Any, tuple[str, ...]]:
        """The codes for a blank under the names of their columns, or under EVERY."""
        by_name = self.missing if isinstance(self.missing, Mapping) else {EVERY: self.missing}
        return {name: tuple(map(text_of, as_list(codes))) for name, codes in by_name.items()}


def _lasting(option: Any) -> Any:
    """An option with lists for its iterators, as it is read more than once."""
    if isinstance(option, Mapping):
        return {name: _lasting(value) for name, value in option.items()}
    return list(option) if isinstance(option, Iterator) else option


@dataclass(frozen=True, eq=False)
class Discovery:
    """Parentless variables, each row's state of each, and why other columns were left out."""

    variables: tuple[Variable, ...]
    codes: list[Array]
    left_out: dict[str, str]


class NoVariable(Exception):
    """Why a column is left out."""


def discover(cases: Cases, reading: Reading | None = None, **changes: Any) -> Discovery:
    """The variables in a table. Nothing found depends on the order of the rows."""
    reading = replace(reading or Reading(), **changes)
    if not len(cases):
        raise BnkitError("the table has no rows.").place(cases.name)
    cuts, listed = _by_position(cases, reading.cuts), _by_position(cases, reading.states)
    kept = set(map(cases.labels.find, as_list(reading.keep)))
    everywhere = isinstance(reading.blank_state, bool) and reading.blank_state
    named = () if isinstance(reading.blank_state, bool) else as_list(reading.blank_state)
    with_blank = set(map(cases.labels.find, named))
    variables, codes, left_out = [], [], {}
    for j, missing in enumerate(reading.missing_codes(cases)):
        column = cases.column(j).without(missing)
        if reading.states == "declared" and column.categorical:
            listed[j] = (
                column.texts
                if column.declared
                else in_order(set(map(str.strip, column.texts)) - BLANKS)
            )
        try:
            if j in cuts:
                variable, states = _cut(column, cuts[j]), None
            elif j in listed:
                variable, states = Variable.uniform(column.name, _listed(column, listed[j])), None
            else:
                variable, states = _found(column, reading.bins, j in kept, cases.name)
        except NoVariable as reason:
            left_out[column.name] = str(reason)
            continue
        variable = replace(variable, missing=missing) if missing else variable
        if states is None:
            states = encode_column(cases, column, variable)
        if j in with_blank or (everywhere and _has_blank(states, cases)):
            variable, states = _with_blank_state(variable, states)
        variables.append(variable)
        codes.append(states)
    return Discovery(tuple(variables), codes, left_out)


def _by_position(cases: Cases, by_name: object) -> dict[int, Any]:
    items = by_name.items() if isinstance(by_name, Mapping) else ()
    return {cases.labels.find(name): value for name, value in items}


def _has_blank(states: Array, cases: Cases) -> bool:
    return bool((states if cases.weights is None else states[cases.weights > 0]).min() == BLANK)


def _with_blank_state(variable: Variable, states: Array) -> tuple[Variable, Array]:
    if variable.blank is not None:
        return variable, states
    wider = Variable.uniform(variable.name, (*variable.states, BLANK_STATE), **variable.notes)
    filled = states.astype(code_type(len(wider.states)))
    filled[states == BLANK] = len(variable.states)
    return wider, filled


def _listed(column: Column, states: object) -> tuple[str, ...]:
    texts = tuple(text_of(state).strip() for state in as_list(states))
    return checked_states(Column(column.name, np.array(texts, object), column.codes[:0]))


def checked_states(column: Column) -> tuple[str, ...]:
    if not column.texts:
        raise BnkitError(f"the column {quoted(column.name)} has no values.")
    if len(column.texts) > MOST_STATES:
        raise TooLargeError(
            f"the column {quoted(column.name)} has {len(column.texts):,} different values, and "
            f"the limit is {MOST_STATES:,}."
        )
    return tuple(column.texts)


def _binned(column: Column, cuts: Iterable[float], unit: str) -> Variable:
    variable = rebinned(Variable.uniform(column.name, ("any",), unit=unit), tuple(cuts))
    if unit in dates.UNITS:
        return variable
    return centred(variable, column.numbers_in(unit), column.counts)


def _cut(column: Column, edges: object) -> Variable:
    """A variable with the user's own cuts, which may be written as the cells are."""
    with at(f"column {quoted(column.name)}"):
        unit = unit_in(column)
        texts = list(map(text_of, as_list(edges)))
        if unit in dates.UNITS:
            cuts = np.array(dates.read_cuts(texts, unit))
        else:
            cuts = np.array([read_number(text, unit) for text in texts], float)
    if not cuts.size or not np.isfinite(cuts).all() or (np.diff(cuts) <= 0).any():
        raise BnkitError(f"the cuts of {column.name} must be rising numbers, such as [18, 65].")
    return _binned(column, cuts.tolist(), unit)


def unit_in(column: Column) -> str:
    """What the column's numbers are of: a unit, a kind of date, or nothing."""
    if column.is_numeric:
        return ""
    if column.moments is not None:
        return dates.DATE
    filled = (column.counts > 0) & ~numerals.are_markers(column.cells)
    if 2 * numerals.are_numbers(column.cells).sum() > filled.sum():
        return ""
    return unit_of(column.cells.filter(filled).to_pylist())


def _found(
    column: Column, bins: int | None, kept: bool, file: str
) -> tuple[Variable, Array | None]:
    """The variable that a column makes by itself, with the rows' states if they came with it."""
    if not kept and _numbers_weighted_rows(column):
        raise NoVariable("it numbers the rows")
    if bins is not None and not column.declared and len(column.values) > FEW_LABELS:
        try:
            unit = unit_in(column)
            cuts = _own_cuts(column, unit, bins, kept)
        except BnkitError as doubt:
            if not kept and len(column.values) > FEW_VALUES:
                raise NoVariable(f"{doubt}. Write dates as 2024-01-31") from None
        else:
            if cuts:
                return _binned(column, cuts, unit), None
    if not kept and len(column.values) > FEW_LABELS:
        _check_labels(column)
    tidy = column.tidy()
    if not kept and not tidy.texts:
        raise NoVariable("it is empty")
    with at(file):
        states = checked_states(tidy)
    return Variable.uniform(column.name, states, unit=COUNT if _is_count(tidy) else ""), tidy.codes


def _mostly_different(values: int, rows: int) -> bool:
    """Whether values recur too seldom to be states. A handful of rows cannot tell."""
    return values > FEW_LABELS and 2 * values > rows


def _own_cuts(column: Column, unit: str, bins: int, kept: bool) -> tuple[float, ...]:
    """Quantile cuts, if the column measures something."""
    used, numbers = column.counts > 0, column.numbers_in(unit)
    if unit == dates.DATE:
        _check_dates(column, used & np.isnan(numbers))
    if not (column.is_numeric or column.moments is not None):
        is_number = used & (
            ~np.isnan(numbers) if unit in dates.UNITS else column.look_numeric(unit)
        )
        strays = used & ~is_number & ~numerals.are_markers(column.cells)
        padded = used & numerals.matching(column.cells, "^0[0-9]+$")
        if strays.sum() > STRAY_SHARE * used.sum() or padded.any():
            return ()
        if (is_number & np.isnan(numbers)).any() and used.sum() > FEW_VALUES:
            return (0.0,)  # any cut will do: encoding names the ambiguous cell
    numeric = used & np.isfinite(numbers)
    numbers, seen = numbers[numeric], column.sightings[numeric]
    if not _is_measured(numbers, seen):
        return ()
    if not (kept or unit) and _numbers_the_rows(column.name, numbers, seen):
        return ()
    return quantile_cuts(numbers, column.counts[numeric], bins, unit)


def _is_measured(numbers: Array, seen: Array) -> bool:
    """Whether new cases will bring new numbers. Among decimals, one seen only once says so."""
    values, which = np.unique(numbers, return_inverse=True)
    if len(values) > FEW_VALUES or _mostly_different(len(values), seen.sum()):
        return True
    return bool(
        len(values) > FEW_LABELS and (values % 1).any() and np.bincount(which, seen).min() == 1
    )


def _check_dates(column: Column, unread: Array) -> None:
    for i in np.flatnonzero(unread):
        if dates.read_seconds(column.texts[i], dates.DAY_FIRST) is not None:
            raise BnkitError(f"{quoted(column.texts[i])} could have the day or the month first")


def _numbers_the_rows(name: str, numbers: Array, counts: Array) -> bool:
    """Whether whole numbers are ids: by the column's name, or as a run with no repeats."""
    if (numbers % 1).any():
        return False
    is_run = counts.max() == 1 and np.ptp(numbers) < 1.5 * len(numbers)
    return bool(is_run or _ID_NAME.search(name))


def _numbers_weighted_rows(column: Column) -> bool:
    """Whether the column numbers the rows of a table of counts, where no value looks rare."""
    if column.weights is None or not _ID_NAME.search(column.name):
        return False
    return len(np.unique(column.row_numbers())) == len(column.codes) > 1


def _is_count(tidy: Column) -> bool:
    """Whether whole numbers count something. Codes are few, far apart, or commonest at the top."""
    if tidy.declared or len(tidy.texts) < 3:
        return False
    if not all(re.fullmatch(r"0|[1-9][0-9]{0,2}", fold(text)) for text in tidy.texts):
        return False
    low, third = float(tidy.texts[0]), float(tidy.texts[2])
    thins_out = low == 0 or tidy.counts[-1] <= tidy.counts[:-1].max()
    return bool(thins_out and third - low <= 3)


def _check_labels(column: Column) -> None:
    values, rows = column.count_states()
    if _mostly_different(values, rows) and not column.declared:
        raise NoVariable(
            f"it looks like an id or a name ({values:,} different values in {rows:,} rows)"
        )
    if values > MOST_STATES:
        raise NoVariable(f"it has {values:,} different values, and the limit is {MOST_STATES:,}")
