"""A conditional probability table from typed rows, which are keyed by the parents' states."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from bnkit.core.builder import Family
from bnkit.core.errors import BnkitError, counted, listing, quoted
from bnkit.core.floats import LARGEST
from bnkit.core.names import Labels, fold, text_of
from bnkit.core.numbers import Array, Number, is_number, normalised, parse, to_fraction
from bnkit.core.variable import ROW_TOLERANCE, RowError, rescale
from bnkit.formats.plain import COLON, is_mapping, is_several, items_in, listed, place_of
from bnkit.formats.probabilities import read_row

ANY = ("*", "any")
OTHERWISE = "otherwise"
MOST_OVERLAP = 20  # wildcard rows may cover a table this many times over

Reader: TypeAlias = Callable[[Any], Any]  # of one row


def read_table(node: Any, family: Family, floats: bool = False) -> Array:
    """An array with an axis for each parent and one for the states, in Fractions unless a float
    was given or `floats` asks for them."""
    pairs = _keyed(_as_rows(node, family), family)
    read = partial(read_row, states=family.axes[-1], floats=floats)
    rows, owner = _read(pairs, node, family, read)
    if not floats and all(isinstance(row[0], Fraction) for row in rows):
        return np.array(rows, dtype=object)[owner]
    try:
        return rescale(np.array(rows, dtype=float))[owner]
    except RowError as error:
        raise _placed(error, family, node, pairs[error.row][0]) from None


def read_payoffs(node: Any, family: Family, floats: bool = False) -> Array:
    """A utility's number for each combination of its parents' states, keyed as rows are."""
    if isinstance(node, np.ndarray) and family.parents and node.shape == family.shape[:-1]:
        node = node.ravel()
    payoffs, owner = _read(_keyed(node, family), node, family, _read_payoff)
    is_exact = not floats and float not in map(type, payoffs)
    return np.array(payoffs, dtype=object if is_exact else float)[owner.ravel()]


def _read_payoff(row: Any) -> Number:
    cells = listed(row)
    if len(cells) != 1:
        raise BnkitError("a utility has one number in each row.")
    payoff = parse(cells[0])
    if not -LARGEST < payoff < LARGEST:
        raise BnkitError("the number is too large for a float.")
    return payoff


def read_revised_payoffs(node: Any, family: Family, old: Array) -> Array:
    """The payoffs `old` with those that `node` gives. Fractions stay so."""
    payoffs, owner = _read(_keyed(node, family), node, family, _read_payoff, whole=False)
    given = np.array(list(map(to_fraction, payoffs)), old.dtype)
    return np.where(owner >= 0, given[owner], old)


def read_revised(node: Any, family: Family, old: Array) -> Array:
    """The table `old` with the rows that `node` gives. Fractions stay so, or come with all rows."""
    read = partial(read_row, states=family.axes[-1])
    rows, owner = _read(_keyed(_as_rows(node, family), family), node, family, read, whole=False)
    is_exact = old.dtype == object or (owner.min() >= 0 and float not in {type(r[0]) for r in rows})
    if is_exact:
        given = normalised(np.array([list(map(to_fraction, row)) for row in rows]), -1)
    else:
        given = np.array(rows, dtype=float)
    new = old.astype(given.dtype)
    new[owner >= 0] = given[owner[owner >= 0]]
    return new


def _read(
    pairs: list[Any], node: Any, family: Family, read: Reader, whole: bool = True
) -> tuple[list[Any], Array]:
    """The rows, and which of them each combination of the parents' states has: -1 for none."""
    owner = _assign(pairs, node, family, read)
    gaps = int((owner < 0).sum())
    if gaps and whole:
        more = f", and {counted(gaps - 1, 'other')}" if gaps > 1 else ""
        missing = BnkitError(f"the row for {family.given(int(owner.argmin()))} is missing{more}.")
        raise _placed(missing, family, node)
    rows, known = [], {}
    for key, row in pairs:
        # Large tables repeat their rows, and fractions are slow.
        text = str(row) if isinstance(row, str | list) else id(row)
        if text not in known:
            try:
                known[text] = read(row)
            except BnkitError as error:
                raise _placed(error, family, node, key) from None
        rows.append(known[text])
    return rows, owner


def _as_rows(node: Any, family: Family) -> Any:
    """An array with an axis for each parent is a list of rows too."""
    is_whole = isinstance(node, np.ndarray) and node.shape == family.shape
    return node.reshape(-1, family.shape[-1]) if is_whole and family.parents else node


def _keyed(node: Any, family: Family) -> list[tuple[Any, Any]]:
    """A table's rows, each with its key."""
    if isinstance(node, str) and re.search(r":\S", node) and family.axes[-1].match(node) is None:
        raise _placed(BnkitError(f"{quoted(node)} is read as one text. {COLON}."), family, node)
    if family.parents and is_mapping(node) and list(node.items()):
        return list(node.items())
    if family.parents and _is_list_of_rows(node, family):
        return list(zip(product(*(parent.texts for parent in family.parents)), listed(node)))
    if family.parents:
        cause = (
            f"rows go by the states of {_owners(family)}, as in 'yes: [0.2, 0.8]', or else in a "
            f"list of {counted(family.rows, 'row')}."
        )
    elif is_mapping(node) and any(is_several(row) for _, row in node.items()):
        cause = "it has several rows, so it needs 'parents:'."
    else:
        return [((), node)]
    raise _placed(BnkitError(cause), family, node)


def _is_list_of_rows(node: Any, family: Family) -> bool:
    rows = listed(node) if is_several(node) and not is_mapping(node) else []
    return len(rows) == family.rows and not _is_one_row(rows, family.axes[-1])


def _is_one_row(cells: list[Any], states: Labels) -> bool:
    """Whether a list more likely comes from someone who forgot the parents."""
    if not 1 < len(cells) == len(states) or not all(map(is_number, cells)):
        return False
    total = sum((to_fraction(parse(cell)) for cell in cells), Fraction(0))
    are_states = all(states.match(cell) is not None for cell in cells)
    return abs(total - 1) <= ROW_TOLERANCE and not are_states


def _owners(family: Family) -> str:
    return listing(parent.owner for parent in family.parents)


def _placed(error: BnkitError, family: Family, table: Any, key: Any = ()) -> BnkitError:
    names = "" if is_mapping(key) else listing(map(text_of, listed(key)))
    error.place(names and f"row [{names}]").place(f"the table of {family.name}")
    return error.place(place_of(key) or place_of(table))


def _assign(pairs: list[Any], node: Any, family: Family, read: Reader) -> Array:
    owner = np.full(family.shape[:-1], -1)
    seen: set[Any] = set()
    default, covered = -1, 0
    for i, (key, row) in enumerate(pairs):
        try:
            where = _locate(key, family)
            if where in seen:
                raise BnkitError("the row is given twice.")
            seen.add(where)
            if where is None:
                default = i
                continue
            index: Any = where
            if None in where:
                index = tuple(slice(None) if state is None else state for state in where)
            if None in where or owner[index] >= 0:
                covered += owner[index].size
                if covered > MOST_OVERLAP * owner.size + 10**6:
                    raise BnkitError(f"wildcards cover the table over {MOST_OVERLAP} times.")
                earlier = np.extract(owner[index] >= 0, owner[index])
                for other in np.flatnonzero(np.bincount(earlier)):
                    _check_same(row, pairs[other], read)
            owner[index] = i
        except BnkitError as error:
            raise _placed(error, family, node, key) from None
    return np.where(owner < 0, default, owner)


def _check_same(row: Any, earlier: tuple[Any, Any], read: Reader) -> None:
    other_key, other = earlier
    if read(row) != read(other):
        line = f" on {place_of(other_key)}" if place_of(other_key) else ""
        raise BnkitError(
            f"it conflicts with the row [{listing(listed(other_key))}]{line}, which covers some of "
            f"the same states. For a default row, write '{OTHERWISE}:'."
        )


def _locate(key: Any, family: Family) -> tuple[int | None, ...] | None:
    """A state of each parent, or None for any. The default row is None altogether."""
    parents = family.parents
    whole = isinstance(key, str) and len(parents) == 1
    names = [key] if whole else items_in(key)
    is_default = isinstance(key, str) and len(names) == 1 and fold(key) == OTHERWISE
    if is_default and not (whole and parents[0].match(key) is not None):
        return None
    if len(names) != len(parents):
        raise BnkitError(f"a row's key needs one state for each of {_owners(family)}.")
    return tuple(map(_state, parents, names))


def _state(parent: Labels, name: Any) -> int | None:
    if isinstance(name, str) and name in parent.index:
        return parent.index[name]
    state = parent.match(name)
    return state if state is not None or fold(str(name)) in ANY else parent.find(name)
