"""The types of what users pass in. Each is wide enough for pandas, without importing it."""

import os
from collections.abc import Iterable, Sequence
from collections.abc import Set as AbstractSet
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any, Protocol, TypeAlias

import numpy as np


class Keyed(Protocol):
    """A dict, a Series, or anything else with keys and values."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


class Listed(Protocol):
    """An array, an Index or a Series."""

    def tolist(self) -> Any: ...


class Frame(Protocol):
    """A DataFrame."""

    @property
    def columns(self) -> Any: ...


PathLike: TypeAlias = str | os.PathLike[str]
"""A file."""

Numeric: TypeAlias = int | float | Fraction | Decimal | str | np.number[Any]
"""A number, or its text: "1/3", "0.2" or "85%"."""

Name: TypeAlias = str | int | float | Fraction | date | np.generic
"""A variable or a state. It is matched by its text."""

Names: TypeAlias = Name | Sequence[Name] | AbstractSet[Name] | Listed
"""One name or several."""

Given: TypeAlias = Keyed | Sequence[tuple[Name, Any]]
"""Evidence: for each variable a state, a list of states, or a likelihood for each state."""

Data: TypeAlias = Frame | PathLike | Sequence[dict[Any, Any]]
"""A table of cases: a DataFrame, a file, a data set's name, or a list of rows."""

RowWeights: TypeAlias = Name | Sequence[float] | Listed | None
"""How many cases each row of a table stands for: a column's name, or a number for each row."""

Edges: TypeAlias = Iterable[Sequence[Name]]
"""(parent, child) pairs."""

Seed: TypeAlias = "int | np.random.Generator | None"  # as text, since that module is slow to load
"""What makes random draws repeat."""

Utilities: TypeAlias = Keyed | PathLike
"""For each action, its worth in each state: as mappings, lists or functions, or as a table."""
