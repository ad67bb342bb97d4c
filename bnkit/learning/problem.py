"""A structure as the user gave it, joined to the cases that it is to be fitted to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from bnkit.core import limits
from bnkit.core.builder import connect
from bnkit.core.codes import BLANK, Codes, count
from bnkit.core.errors import BnkitError, listing, nearest
from bnkit.core.graph import Edge, read_edges
from bnkit.core.model import About, Model
from bnkit.core.names import Labels, as_list, text_of
from bnkit.core.numbers import Array
from bnkit.core.variable import Variable
from bnkit.data import Cases, Reading, discover
from bnkit.data.encoding import encode_column, match_columns
from bnkit.learning.frequencies import Pieces
from bnkit.learning.options import whole
from bnkit.structure import Structure


@dataclass(frozen=True)
class Outline:
    """Variables and edges by name. `declared` holds those variables whose states are known.

    `only_edges` says that it was given as edges alone, which leave the other variables open.
    """

    names: tuple[str, ...]
    edges: tuple[Edge, ...]
    declared: Model | None = None
    about: About = field(default_factory=About)
    only_edges: bool = False


@dataclass(frozen=True, eq=False)
class Problem:
    """A model whose tables mean nothing yet, and its data. Hidden variables have no codes."""

    model: Model
    codes: Codes
    rows: int
    weights: Array | None = None
    left_out: dict[str, str] = field(default_factory=dict)
    places: dict[int, Array] = field(default_factory=dict)  # of a number's states, on one scale

    @property
    def total(self) -> float:
        """How many cases the rows stand for."""
        return self.rows if self.weights is None else float(self.weights.sum())

    @property
    def hidden(self) -> list[int]:
        return [v for v in range(len(self.model)) if v not in self.codes]

    @cached_property
    def gappy(self) -> list[int]:
        return [v for v, column in self.codes.items() if column.min() == BLANK]

    def counts(self) -> list[Array]:
        """Each family's counts, in the rows that show all of it."""
        graph = self.model.graph
        return [
            count([self.codes[u] for u in family], graph.shape(v), self.weights)
            if all(u in self.codes for u in family)
            else np.zeros(graph.shape(v), int)
            for v, family in enumerate(graph.families)
        ]

    def take(self, pieces: Pieces) -> Self:
        codes = {v: column.take(pieces.rows) for v, column in self.codes.items()}
        return replace(self, codes=codes, rows=len(pieces.rows), weights=pieces.weights)

    def with_parents(self, parents: Sequence[Sequence[int]], about: About | None = None) -> Self:
        return replace(self, model=connect(self.model.variables, parents, about))


def read_outline(given: Any, prior: Model | None = None) -> Outline:
    """From a Model, edges, or whatever makes a Structure. `prior` lends its states."""
    if isinstance(given, Model):
        about = About(given.about.name, undirected=given.about.undirected)
        return Outline(given.names, tuple(given.edges), given, about)
    if isinstance(given, str | Structure) or hasattr(given, "predecessors"):
        graph = Structure(given)
        about = About(undirected=tuple(graph.undirected))
        return Outline((*graph.variables,), (*graph.edges,), prior, about, isinstance(given, str))
    if not isinstance(given, Iterable) or isinstance(given, Mapping) or hasattr(given, "columns"):
        raise BnkitError(
            "a structure is a Network or a list of (parent, child) pairs, a Structure or its text, "
            f"not a {type(given).__name__}."
        )
    edges = read_edges(given)
    names = dict.fromkeys(name for edge in edges for name in edge)
    return Outline(tuple(names), tuple(edges), prior, only_edges=True)


def read_hidden(hidden: Any) -> dict[str, tuple[str, ...]]:
    """Each hidden variable's states, or () where they are left to the network."""

    def states(name: Any, given: Any) -> tuple[str, ...]:
        if given is None or (isinstance(given, Iterable) and not isinstance(given, str)):
            return tuple(map(text_of, as_list(given)))
        size = whole(f"the number of states of {name}", given, 1)
        limits.check_cells(size)
        return tuple(map(str, range(size)))

    pairs = hidden if isinstance(hidden, Mapping) else dict.fromkeys(as_list(hidden))
    return {text_of(name): states(name, given) for name, given in pairs.items()}


class _Binder:
    """Finds a structure's variables one by one: hidden, declared, or known from a column alone."""

    def __init__(self, outline: Outline, cases: Cases, hidden: Any) -> None:
        self.cases, self.declared = cases, outline.declared
        self.columns = cases.labels
        self.matched = match_columns(cases, self.declared) if self.declared else {}
        own = Labels("the structure", dict.fromkeys(map(self.spelt, outline.names)), "variable")
        self.hidden = {
            own.texts[own.find(self.spelt(name))]: states
            for name, states in read_hidden(hidden).items()
        }
        self.names = own.texts

    def _position(self, name: str) -> int | None:
        return self.declared.labels.match(name) if self.declared else None

    def spelt(self, name: str) -> str:
        """The name as the network has it, or else as the table does."""
        v, j = self._position(name), self.columns.match(name)
        if self.declared and v is not None:
            return self.declared.names[v]
        return name if j is None else self.columns.texts[j]

    def variable(self, name: str) -> Variable | None:
        """The variable, unless its states are to come from its column."""
        states = self.hidden.get(name)
        if self.declared and self._position(name) is not None:
            known = self.declared[name]
            if states and len(states) != len(known.states):
                raise BnkitError(f"{name} has {len(known.states)} states, not {len(states)}.")
            return known
        if states == ():
            raise BnkitError(f"say how many states {name} has, as in hidden={{{name!r}: 2}}.")
        return Variable.uniform(name, states) if states else None

    def column(self, name: str) -> int:
        v = self._position(name)
        j = self.columns.match(name) if v is None else self.matched.get(v)
        if j is None:
            raise BnkitError(
                f"{name} has no column.{nearest(name, self.cases.columns)} The columns are: "
                f"{listing(self.cases.columns)}. If it is never observed, declare it hidden."
            ).place(self.cases.name)
        return j


def prepare(
    outline: Outline, cases: Cases, hidden: Any = None, reading: Reading | None = None
) -> Problem:
    """Match a structure to its cases. Columns that it does not name are left out."""
    if not len(cases):
        raise BnkitError("the table has no rows.").place(cases.name)
    binder = _Binder(outline, cases, hidden)
    columns = {name: binder.column(name) for name in binder.names if name not in binder.hidden}
    if not columns:
        raise BnkitError("the structure has no variable with a column.")
    variables = {name: known for name in binder.names if (known := binder.variable(name))}
    reading = reading or Reading()
    _check_declared(reading, binder, variables)
    missing = reading.missing_codes(cases)
    for name, j in columns.items():
        if name in variables and missing[j]:
            variables[name] = replace(variables[name], missing=missing[j])
    codes = {
        name: encode_column(cases, cases.column(j), variables[name])
        for name, j in columns.items()
        if name in variables
    }
    new = cases.only(j for name, j in columns.items() if name not in variables)
    found = discover(new, replace(reading.within(new.columns), keep=new.columns))
    for variable, column in zip(found.variables, found.codes):
        variables[variable.name], codes[variable.name] = variable, column
    if empty := [name for name, column in codes.items() if column.max() == BLANK]:
        raise BnkitError(f"the column of {empty[0]} has no values. Declare it hidden.")
    position = {name: v for v, name in enumerate(binder.names)}
    parents: list[dict[int, None]] = [{} for _ in position]
    for parent, child in outline.edges:
        parents[position[binder.spelt(child)]][position[binder.spelt(parent)]] = None
    ordered = [variables[name] for name in position]
    lines = tuple((binder.spelt(u), binder.spelt(v)) for u, v in outline.about.undirected)
    model = connect(ordered, list(map(list, parents)), replace(outline.about, undirected=lines))
    used = set(columns.values())
    left_out = {
        name: "it is declared hidden" if name in binder.hidden else "it is not in the structure"
        for j, name in enumerate(cases.columns)
        if j not in used
    }
    by_position = {position[name]: codes[name] for name in columns}
    return Problem(model, by_position, len(cases), cases.weights, left_out)


def _check_declared(reading: Reading, binder: _Binder, declared: Mapping[str, Variable]) -> None:
    """Options must name columns, and a declared variable keeps the states that it has."""

    def known(name: object) -> Variable | None:
        return declared.get(binder.spelt(binder.columns.texts[binder.columns.find(name)]))

    cuts = dict(reading.cuts.items()) if reading.cuts else {}
    states = {} if isinstance(reading.states, str) else dict(reading.states.items())
    blanks = [] if isinstance(reading.blank_state, bool) else as_list(reading.blank_state)
    for name in [*cuts, *states, *blanks]:
        own = known(name)
        if own and (
            (name in cuts and own.cuts != tuple(as_list(cuts[name])))
            or (name in states and own.states != tuple(map(text_of, as_list(states[name]))))
            or (name in blanks and own.blank is None)
        ):
            raise BnkitError(f"{name} has its states already. For others, fit the edges alone.")
