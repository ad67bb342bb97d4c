"""What the readers and writers of other tools' files share."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, TypeVar

import numpy as np

from bnkit.core.builder import Builder, Family
from bnkit.core.errors import BnkitError, TooLargeError, quoted
from bnkit.core.model import About, Model
from bnkit.core.numbers import Array, to_floats
from bnkit.core.progress import progress
from bnkit.core.variable import ROW_TOLERANCE, Kind, RowError, Variable
from bnkit.formats import notes, positions
from bnkit.formats.positions import Point
from bnkit.formats.registry import Choices
from bnkit.formats.scanning import near
from bnkit.inference.gaps import can_occur

TOLERANCE = 0.001  # other tools round to a few digits, or keep single precision
UNIFORM = 'empty_rows="uniform" (--empty-rows uniform)'
_MANY_CELLS = 1_000_000  # worth importing a progress bar for

PlaceOf = Callable[[int], object]


class Located(Protocol):
    @property
    def place(self) -> object: ...


Part = TypeVar("Part", bound=Located)


@dataclass
class FileNode:
    """A variable as a file declares it. `ours` is the value of its bnkit property."""

    identifier: str
    states: Sequence[str]
    kind: Kind = "chance"
    ours: str = ""
    label: str = ""
    position: Point | None = None
    cuts: tuple[float, ...] = ()


class Importer(Builder):
    """A builder that goes by a file's identifiers, and allows for the ways of other tools."""

    def __init__(self, choices: Choices, tolerance: float = TOLERANCE) -> None:
        super().__init__(tolerance, "line 1")
        self.choices = choices
        self.kinds: dict[str, Kind] = {}
        self.names: dict[str, str] = {}  # by identifier
        self._order: list[str] = []
        self._points: dict[str, Point] = {}
        self._table_place: object = ""
        self._empty: list[tuple[Family, Array, PlaceOf]] = []

    def read_about(self, place: object, ours: str, name: str, description: str = "") -> None:
        """From the file's bnkit property, or else from what the format itself holds."""
        if ours:
            with near(place):
                self.about, self._order = notes.read_model(ours)
        else:
            self.about = About("" if name.lower() == "unknown" else name, description)

    def read_nodes(
        self, parts: Iterable[Part], node_of: Callable[[Part], FileNode], y_upward: bool = False
    ) -> None:
        for part in parts:
            with near(part.place):
                self._add(node_of(part), part.place)
        for name, point in positions.chosen(self._points, y_upward).items():
            self._declared[name][1]["position"] = point

    def _add(self, node: FileNode, place: object) -> None:
        name, states, found = notes.read_variable(node.ours, node.identifier, node.states)
        if not node.ours and node.label != name:
            found["description"] = node.label
        if node.cuts:
            found["cuts"] = node.cuts
        if node.kind == "utility":
            self.declare_utility(name, place, **found)
        else:
            self.declare(name, states, place, **found)
        self.names[node.identifier], self.kinds[name] = name, node.kind
        if node.position:
            self._points[name] = node.position

    @cached_property
    def has_spaces(self) -> bool:
        """Whether any identifier does, once all are declared."""
        return any(" " in identifier for identifier in self.names)

    def family(self, name: str, parents: Sequence[str]) -> Family:
        named = self.names.get
        return super().family(named(name, name), list(map(named, parents, parents)))

    def read_tables(
        self,
        parts: Sequence[Part],
        family_of: Callable[["Importer", Part], Family],
        read: Callable[["Importer", Part, Family], None],
    ) -> None:
        """Find every table's size first, so that a model past the limit is refused unread.

        A decision's table, which is some policy that its tool last found, is not read.
        """
        tables = []
        for part in parts:
            with near(part.place):
                tables.append((part, family_of(self, part)))
        is_large = self._cells > _MANY_CELLS
        for part, family in progress(tables, "reading", unit="table") if is_large else tables:
            self._table_place = part.place
            with near(part.place):
                if self.kinds[family.name] == "decision":
                    self.define_decision(family)
                else:
                    read(self, part, family)

    def define(self, family: Family, rows: Array, place_of: PlaceOf | None = None) -> None:
        """A variable's probabilities, or a utility's payoffs."""
        if self.kinds[family.name] == "utility":
            self.define_utility(family, rows)
            return
        try:
            super().define(family, rows, place_of)
        except RowError:
            super().define(family, self._mended(family, rows, place_of), place_of)

    @np.errstate(over="ignore", invalid="ignore")
    def _mended(self, family: Family, rows: Array, place_of: PlaceOf | None) -> Array:
        """Percentages as probabilities, and rounding's tiny negatives as 0.

        Rows of zeros become uniform, for `model` to judge.
        """
        rows = rows.reshape(-1, family.shape[-1]).copy()
        rows[(rows < 0) & (rows > -ROW_TOLERANCE * rows.max(axis=1, keepdims=True))] = 0
        empty = np.count_nonzero(rows, axis=1) == 0
        if (abs(rows[~empty].sum(axis=1) - 100) <= 100 * TOLERANCE).all():
            rows /= 100
        rows[empty] = 1 / family.shape[-1]
        if empty.any() and self.choices.empty_rows != "uniform":
            self._declared[family.name][1]["gaps"] = True
            place = self._table_place
            self._empty.append((family, empty, place_of or (lambda _: place)))
        return rows

    def model(self, order: Sequence[str] = ()) -> Model:
        for name, kind in self.kinds.items():
            if kind == "decision" and name not in self._defined:  # it is made knowing nothing
                self.define_decision(super().family(name, []))
        model = super().model(order or self._order)
        if self._empty:
            # Parents first, so that a row is not blamed for what an earlier one lets through.
            rank, index = model.graph.rank, model.labels.index
            for entry in sorted(self._empty, key=lambda entry: rank[index[entry[0].name]]):
                _check_unreachable(model, *entry)
        return model


def _check_unreachable(model: Model, family: Family, empty: Array, place_of: PlaceOf) -> None:
    """A row may be empty if its parents' states cannot occur, whatever is decided."""
    cause = "these states of its parents can occur" if family.parents else "it is needed"
    try:
        empty = empty & can_occur(model, model.labels.find(family.name))
    except TooLargeError:
        cause = "the network is too large to tell whether it is needed"
    if empty.any():
        row = int(np.argmax(empty))
        error = BnkitError(f"the row sums to 0, and {cause}. Fill it in, or pass {UNIFORM}.")
        raise error.place(family.describe(row)).place(place_of(row))


def table_size(family: Family) -> int:
    return math.prod(family.shape)


def numbers_of(variable: Variable) -> Array:
    """What a file holds as its table: its probabilities, or its payoffs."""
    return (
        variable.table if variable.payoffs is None else np.atleast_1d(to_floats(variable.payoffs))
    )


def not_discrete(name: str, kind: str) -> BnkitError:
    return BnkitError(
        f"{name} is a node of the kind {quoted(kind)}. "
        "bnkit holds discrete chance nodes, decisions and utilities."
    )
