"""What the readers of other tools' files share: a model that is checked as its parts arrive."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from bnkit.core import limits
from bnkit.core.errors import BnkitError, counted, listing, nearest, quoted
from bnkit.core.graph import CycleError
from bnkit.core.model import About, Model
from bnkit.core.names import Labels
from bnkit.core.numbers import Array
from bnkit.core.progress import progress
from bnkit.core.variable import RowError, Variable, check_parent_count, rescale

T = TypeVar("T")

TOLERANCE = 0.001  # other tools round to a few digits, or keep single precision


def tracked(parts: Iterable[T], file_size: int) -> Iterable[T]:
    """`parts` with a progress bar, for a file large enough to be worth importing one."""
    return progress(parts, "reading", unit="part") if file_size > 10_000_000 else parts


def not_discrete(name: str, kind: str) -> BnkitError:
    return BnkitError(
        f"{name} is a node of the kind {quoted(kind)}, and bnkit holds only discrete chance nodes."
    )


@dataclass(frozen=True)
class _Declared:
    states: Labels
    place: object
    notes: dict[str, Any]


@dataclass(frozen=True)
class Family:
    """A variable and its parents: the axes of a table, the variable's own last."""

    axes: tuple[Labels, ...]
    shape: tuple[int, ...]

    @property
    def name(self) -> str:
        return self.axes[-1].owner

    @property
    def parents(self) -> tuple[Labels, ...]:
        return self.axes[:-1]

    @property
    def rows(self) -> int:
        return math.prod(self.shape[:-1])

    def describe(self, row: int) -> str:
        """A row as the textbook writes it: "P(Wet | Rain=yes)"."""
        states = np.unravel_index(row, self.shape[:-1]) if self.parents else ()
        given = listing(f"{p.owner}={p.texts[s]}" for p, s in zip(self.parents, states))
        return f"P({self.name} | {given})" if given else f"P({self.name})"

    def as_rows(self, numbers: Array, rows: int | None = None) -> Array:
        """A flat list of numbers, cut into the table's rows or into `rows` of them."""
        needed = (self.rows if rows is None else rows) * self.shape[-1]
        if numbers.size != needed:
            raise BnkitError(
                f"the table of {self.name} has {counted(numbers.size, 'number')}, "
                f"and needs {needed:,}."
            )
        return numbers.reshape(-1, self.shape[-1])


class Draft:
    """Declare every variable, then give each its family and its rows, then take the model.

    A `place` is anything that prints as "line 7".
    """

    def __init__(self, tolerance: float = TOLERANCE) -> None:
        self.about = About()
        self._tolerance = tolerance
        self._declared: dict[str, _Declared] = {}
        self._defined: dict[str, Variable] = {}
        self._names: set[str] = set()  # aliases too
        self._cells = 0

    def __contains__(self, name: str) -> bool:
        return name in self._declared

    def declare(self, name: str, states: Sequence[str], place: object, **notes: Any) -> None:
        if name in self._declared:
            raise BnkitError(f"{name} is already declared on {self._declared[name].place}.")
        if not name.strip():
            raise BnkitError("a variable has no name.")
        if not states:
            raise BnkitError(f"{name} has no states.")
        if not all(map(str.strip, states)):
            raise BnkitError(f"{name} has a state with no name.")
        for word in (name, *notes.get("aliases", ())):
            if word in self._names:
                raise BnkitError(f"the name {quoted(word)} is used twice.")
            self._names.add(word)
        self._declared[name] = _Declared(Labels(name, states), place, notes)

    def family(self, name: str, parents: Sequence[str]) -> Family:
        """The axes of a table. One too large is refused here, before any of it exists."""
        if name in self._defined:
            raise BnkitError(f"{name} has a second table.")
        check_parent_count(name, len(parents))
        axes = tuple(map(self._states, [*parents, name]))
        shape = tuple(map(len, axes))
        self._cells += math.prod(shape)
        limits.check_cells(self._cells)
        return Family(axes, shape)

    def _states(self, name: str) -> Labels:
        if name not in self._declared:
            raise BnkitError(
                f"the variable {quoted(name)} is not declared.{nearest(name, self._declared)}"
            )
        return self._declared[name].states

    def define(
        self, family: Family, rows: Array, place_of: Callable[[int], object] | None = None
    ) -> None:
        """`rows` run through the parents' states with the last parent changing fastest."""
        try:
            self._defined[family.name] = self._variable(family, rows.reshape(family.shape))
        except RowError as error:
            error.place(family.describe(error.row))
            raise error.place(place_of and place_of(error.row)) from None

    def _variable(self, family: Family, table: Array) -> Variable:
        declared = self._declared[family.name]
        parents = tuple([parent.owner for parent in family.parents])
        names = family.name, declared.states.texts, parents
        try:  # most tables pass a Variable's own stricter check, and are then summed only once
            return Variable(*names, table, **declared.notes)
        except RowError:
            return Variable(*names, rescale(table, self._tolerance), **declared.notes)

    def model(self, order: Sequence[str] = ()) -> Model:
        """The variables go as declared, or in `order` if that names exactly the same ones."""
        if not self._declared:
            raise BnkitError("the file declares no variables.").place("line 1")
        for name, declared in self._declared.items():
            if name not in self._defined:
                raise BnkitError(f"{name} has no table.").place(declared.place)
        names = order if sorted(order) == sorted(self._declared) else self._declared
        try:
            return Model(map(self._defined.__getitem__, names), self.about)
        except CycleError as error:
            raise error.place(self._declared[error.name].place) from None
