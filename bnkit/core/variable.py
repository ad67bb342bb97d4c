"""A variable with its conditional probability table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, Self, TypeAlias, TypedDict

import numpy as np

from bnkit.core import limits
from bnkit.core.counts import Counts
from bnkit.core.errors import BnkitError, TooLargeError, quoted
from bnkit.core.floats import NOISE, floor_of, least, most
from bnkit.core.names import Bins, Labels, WholeNumbers, fold, repeated
from bnkit.core.noisy import NoisyMax
from bnkit.core.numbers import Array, normalised, to_floats, to_fractions
from bnkit.core.raw_values import BLANK_STATE, BLANKS, COUNT, is_marker

ROW_TOLERANCE = 1e-6
UTILITY_STATES = ("utility",)

Kind: TypeAlias = Literal["chance", "decision", "utility"]


class Notes(TypedDict, total=False):
    """What a file says of a variable beside its states, its parents and its table."""

    aliases: tuple[str, ...]
    description: str
    cuts: tuple[float, ...]
    centres: tuple[float, ...]
    unit: str
    missing: tuple[str, ...]
    position: tuple[float, float] | None
    gaps: bool
    hidden_causes: tuple[str, ...]
    counts: Counts


class RowError(BnkitError):
    """A table row that is no distribution. `row` lets a reader name its line and its states."""

    row = 0


def check_rows(table: Array, tolerance: float) -> Array:
    """The rows' sums, if each row is non-negative and its sum is within `tolerance` of 1."""
    rows = table.reshape(-1, table.shape[-1])
    with np.errstate(over="ignore", invalid="ignore"):
        sums = rows.sum(axis=1)
        good = (abs(sums - 1) <= tolerance + NOISE) & (sums > 0) & (sums < math.inf)
    if good.all() and rows.min() >= 0:
        return sums.reshape(*table.shape[:-1], 1)
    i = int(np.argmin(good & (rows >= 0).all(axis=1)))
    error = RowError(
        f"{rows[i].min():g} is negative, and a probability cannot be."
        if rows[i].min() < 0
        else f"the row sums to {sums[i]:.10g}, not 1."
    )
    error.row = i
    raise error


def rescale(table: Array, tolerance: float = ROW_TOLERANCE) -> Array:
    """`table` with rows that sum to 1. A row that misses by float rounding alone is left as it is,
    so that rescaling twice changes nothing."""
    rounding = (table.shape[-1] + 2) * math.ulp(1.0)
    table = table.astype(float)
    is_tame = least(table) >= 0 and most(table) <= 1
    sums = table.sum(axis=-1, keepdims=True) if is_tame else check_rows(table, tolerance)
    misses = abs(sums - 1)
    worst = most(misses)
    if worst <= rounding:
        return table
    if is_tame and worst > min(tolerance, ROW_TOLERANCE):
        check_rows(table, tolerance)
    return table / np.where(misses > rounding, sums, 1.0)


@dataclass(frozen=True, eq=False)
class Variable:
    """`table[*parent states, state]` is P(state | parent states), in floats.

    `typed` holds the same table in Fractions, where the numbers were given exactly.
    `cuts` make the states ranges of a number: state i is cuts[i-1] <= x < cuts[i].
    `centres` are a typical value in each of those ranges, for a mean.
    `unit` is that of its raw values, and `missing` are more ways to write that one is unknown.
    `position` is its centre in a picture, in points, with y downwards.
    `gaps` says that its uniform rows for impossible states only stand in for empty ones.
    `hidden_causes` are variables that were summed out, and had acted on others too.
    `noisy` or `counts` say where the table came from, and go when it is replaced.

    A decision's parents are what is known when it is made, and its table is uniform. A utility has
    one state, and `payoffs` with an axis for each parent. So neither disturbs an elimination.
    """

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Array = field(repr=False)
    typed: Array | None = field(default=None, repr=False)
    aliases: tuple[str, ...] = ()
    description: str = ""
    cuts: tuple[float, ...] = ()
    centres: tuple[float, ...] = ()
    unit: str = ""
    missing: tuple[str, ...] = ()
    position: tuple[float, float] | None = None
    kind: Kind = "chance"
    payoffs: Array | None = field(default=None, repr=False)
    noisy: NoisyMax | None = field(default=None, repr=False)
    counts: Counts | None = field(default=None, repr=False)
    gaps: bool = False
    hidden_causes: tuple[str, ...] = ()
    least: float = field(init=False, repr=False)  # the table's smallest number

    def __post_init__(self) -> None:
        self._check_names()
        if self.cuts:
            self._check_cuts()
        if self.centres and (not self.cuts or len(self.centres) != len(self.cuts) + 1):
            raise BnkitError(f"{self.name} needs cuts, and one centre for each range.")
        if self.table.shape[len(self.parents) :] != (len(self.states),):
            raise BnkitError(f"the table of {self.name} does not fit its states and parents.")
        object.__setattr__(self, "table", rescale(self.table))
        object.__setattr__(self, "least", least(self.table))
        for numbers in self.table, self.typed, self.payoffs:
            if numbers is not None:
                numbers.flags.writeable = False

    @classmethod
    def of(
        cls, name: str, states: tuple[str, ...], parents: tuple[str, ...], table: Array, **more: Any
    ) -> Self:
        """A variable from a table of floats, or of Fractions whose rows sum to exactly 1."""
        typed = table if table.dtype == object else None
        return cls(name, states, parents, to_floats(table), typed, **more)

    @classmethod
    def uniform(
        cls, name: str, states: tuple[str, ...], cuts: tuple[float, ...] = (), **more: Any
    ) -> Self:
        """A variable with no parents, whose table is yet to be learnt."""
        return cls(name, states, (), np.full(len(states), 1 / len(states)), cuts=cuts, **more)

    def _check_names(self) -> None:
        check_states(self.name, self.states)
        for kind, names in ("state", self.states), ("parent", self.parents):
            if len(set(names)) < len(names):
                raise BnkitError(f"{self.name} has the {kind} {quoted(repeated(names)[0])} twice.")
        check_parent_count(self.name, len(self.parents))

    def _check_cuts(self) -> None:
        rising = all(a < b for a, b in pairwise([-math.inf, *self.cuts, math.inf]))
        if not rising or len(self.cuts) + 1 not in (len(self.states), self.blank):
            raise BnkitError(
                f"the cuts of {self.name} must rise, and be one fewer than its states."
            )
        for i, state in enumerate(self.states):
            if self.labels.match(state) != i:
                raise BnkitError(
                    f"the state {quoted(state)} of {self.name} reads as a number that its cuts put "
                    "in another state. Name it in words."
                )

    @property
    def notes(self) -> Notes:
        """Those that still hold with another table."""
        return Notes(
            aliases=self.aliases,
            description=self.description,
            cuts=self.cuts,
            centres=self.centres,
            unit=self.unit,
            missing=self.missing,
            position=self.position,
            gaps=self.gaps,
            hidden_causes=self.hidden_causes,
        )

    @property
    def numbers(self) -> Array:
        """The table as it was given: in Fractions, or else in floats."""
        return self.table if self.typed is None else self.typed

    @property
    def family(self) -> tuple[str, ...]:
        """The names of the table's axes."""
        return (*self.parents, self.name)

    @property
    def free_parameters(self) -> int:
        if self.kind != "chance":
            return 0
        rows = len(self.noisy.rows) if self.noisy else self.table.size // len(self.states)
        return rows * (len(self.states) - 1)

    @cached_property
    def labels(self) -> Labels:
        if self.cuts:
            return Bins(self.name, self.states, self.cuts, centres=self.centres, unit=self.unit)
        return (WholeNumbers if self.unit == COUNT else Labels)(self.name, self.states)

    @property
    def blank(self) -> int | None:
        """The state that a blank stands for, if there is one. It lies outside any cuts."""
        return len(self.states) - 1 if self.states[-1] == BLANK_STATE else None

    def is_blank(self, text: str) -> bool:
        """Whether a raw value, which is no state, says that nothing was recorded."""
        text = text.strip()
        blank = fold(text) in map(fold, self.missing)
        if self.cuts:
            blank |= is_marker(text)
        elif self.blank is not None:
            blank |= text in BLANKS
        return blank and fold(text) not in map(fold, self.states)

    @cached_property
    def floor(self) -> float:
        """The log of the table's smallest number above zero."""
        return math.log(self.least) if self.least else floor_of(self.table)

    @cached_property
    def fractions(self) -> Array:
        """The table as the exact engine reads it."""
        if self.typed is not None:
            return self.typed
        if self.noisy:
            rows = normalised(to_fractions(self.noisy.rows), -1)
            return replace(self.noisy, rows=rows).table(self.table.shape)
        return normalised(to_fractions(self.table), -1)

    def with_counts(self, counts: Counts | None) -> Self:
        """This variable with the cases behind its table, which needs no second check."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, counts=counts)
        return twin

    def with_table(self, table: Array, parents: tuple[str, ...] | None = None) -> Self:
        """A chance variable like this one, with another table of floats or of Fractions."""
        parents = self.parents if parents is None else parents
        return self.of(self.name, self.states, parents, table, **self.notes)

    def _identity(self) -> tuple[Any, ...]:
        notes = self.aliases, self.description, self.cuts, self.unit, self.missing
        return self.name, self.kind, self.states, self.parents, *notes

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Variable)
            and self._identity() == other._identity()
            and np.array_equal(self.table, other.table)
            and (self.payoffs is None or _same_floats(self.payoffs, other.payoffs))
        )

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[Any, ...]:
        return Variable, tuple(getattr(self, f.name) for f in fields(self) if f.init)


def is_short(floats: Array) -> bool:
    """Whether the floats are decimals such as people type."""
    return np.array_equal(floats.round(6), floats)


def _same_floats(first: Array, second: Array | None) -> bool:
    return second is not None and np.array_equal(first.astype(float), second.astype(float))


def check_states(name: str, states: Sequence[str]) -> None:
    if not name.strip():
        raise BnkitError("a variable has no name.")
    if not states:
        raise BnkitError(f"{name} has no states.")
    if not all(map(str.strip, states)):
        raise BnkitError(f"{name} has a state with no name.")


def check_parent_count(name: str, count: int) -> None:
    if count > limits.PARENTS:
        raise TooLargeError(f"{name} has {count} parents, and the limit is {limits.PARENTS}.")
