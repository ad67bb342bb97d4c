"""What was seen: a table with a row for each step, of one sequence or of many."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from bnkit.core import limits
from bnkit.core.aliases import Name
from bnkit.core.codes import BLANK, Codes
from bnkit.core.errors import BnkitError, at, counted, quoted, warn
from bnkit.core.evidence import Evidence
from bnkit.core.model import Model
from bnkit.core.numbers import Array
from bnkit.data import Cases, encode, read_cases
from bnkit.data.column import Column
from bnkit.data.encoding import unknown_labels
from bnkit.data.streaming import check_free, with_answers
from bnkit.dynamic.clocks import clocks_of, missing_steps

SEQUENCE = "sequence"  # the column that tells sequences apart, unless another is named


@dataclass(frozen=True)
class Sequences:
    """So many `steps`, one sequence after the other, from the steps `starts` on.

    An answer has the `index`, and its rows are the steps `reported`. `names` are the sequences'.
    `place` says where a step is in the user's table.
    """

    codes: Codes
    steps: int
    starts: Array
    reported: Array
    index: pd.Index
    place: Callable[[int], str]
    names: pd.Index | None = None

    def __len__(self) -> int:
        return self.steps

    def as_given(self, values: Array) -> Array:
        """From a value for each step, those for the rows of an answer."""
        if len(self.reported) == self.steps and (np.diff(self.reported) > 0).all():
            return values
        return values.take(self.reported, axis=0)

    def shows(self, v: int) -> bool:
        """Whether `v` is seen at any step."""
        return v in self.codes and self.codes[v].max(initial=BLANK) != BLANK

    def _shown(self, row: int) -> dict[int, int]:
        return {v: int(x[row]) for v, x in sorted(self.codes.items()) if x[row] != BLANK}

    def states(self, model: Model, row: int) -> list[str]:
        """What one row shows, as in "yes"."""
        return [model.variables[v].states[state] for v, state in self._shown(row).items()]

    def findings(self, model: Model, row: int) -> list[str]:
        """What one row shows, as in "Umbrella=yes"."""
        evidence = Evidence(model, self._shown(row))
        return list(map(evidence.finding, evidence.hard))

    def row(self, t: int | None) -> Self:
        """One row as a sequence of its own, or for None a blank one."""
        codes = {} if t is None else {v: column[t : t + 1] for v, column in self.codes.items()}
        return replace(self, codes=codes, steps=1)

    def with_blanks(self, before: Array) -> Self:
        """With a blank step before each of these rising steps, which no answer reports.

        One that comes before the start of a sequence ends the sequence before.
        """
        if not len(before):
            return self

        def moved(steps: Array) -> Array:
            return steps + np.searchsorted(before, steps, "right")

        def place(step: int) -> str:
            return self.place(int(np.searchsorted(moved(np.arange(self.steps)), step)))

        return replace(
            self,
            codes={v: np.insert(column, before, BLANK) for v, column in self.codes.items()},
            steps=self.steps + len(before),
            starts=np.append(0, moved(self.starts[1:])),
            reported=moved(self.reported),
            place=place,
        )

    def ahead(self, steps: int) -> Self:
        """Each sequence with blank `steps` after it, which are all that an answer reports."""
        limits.check_memory(64 * steps * len(self.starts), "looking so far ahead")
        ends = np.append(self.starts[1:], self.steps).repeat(steps)
        index = pd.RangeIndex(1, steps + 1, name="ahead")
        if self.names is not None:
            index = pd.MultiIndex.from_product([self.names, index])
        return replace(self.with_blanks(ends), reported=ends + np.arange(len(ends)), index=index)


def read_sequences(model: Model, seen: Any, by: Name | None, unknown: str = "raise") -> Sequences:
    """`model` is one step. `seen` is a table, a Series, {variable: its states}, or several."""
    several = isinstance(seen, list | tuple) and any(map(_is_table, seen))
    if several and by is not None:
        raise BnkitError("by= parts one table into sequences, and this is a list of tables.")
    with unknown_labels(unknown) as unseen:
        if not several:
            return _of_table(model, _cases(_named(model, seen)), by, unseen)
        parts = []
        for i, table in enumerate(seen):
            with at(f"sequence {i}"):
                parts.append(_of_table(model, _cases(_named(model, table)), None, unseen))
        return _joined(parts)


def _is_table(item: object) -> bool:
    """Whether an item of a list is a sequence of its own, and not one row."""
    if isinstance(item, Mapping):
        return any(np.ndim(value) for value in item.values())
    if isinstance(item, str):
        return item.lower().endswith((".csv", ".tsv", ".txt", ".xlsx"))
    return isinstance(item, os.PathLike | list | tuple) or getattr(item, "ndim", 0) > 0


def _named(model: Model, seen: Any) -> Any:
    """A bare list of states is of the one variable that has no children, if there is just one."""
    is_series = isinstance(seen, pd.Series)
    if is_series and seen.name is not None:
        return seen.to_frame()
    if not (is_series or isinstance(seen, list | tuple | np.ndarray)):
        return seen
    if all(isinstance(row, dict) for row in seen):
        return list(seen)
    leaves = [name for name, children in zip(model.names, model.graph.children) if not children]
    if len(leaves) > 1:
        raise BnkitError(f"say which variable was seen, as in {{{leaves[-1]!r}: [...]}}.")
    return seen.to_frame(leaves[0]) if is_series else {leaves[0]: seen}


def _cases(seen: Any) -> Cases:
    if isinstance(seen, Mapping):
        columns = {name: np.atleast_1d(np.array(x, object)) for name, x in seen.items()}
        if len({x.shape for x in columns.values()}) > 1 or any(
            x.ndim > 1 for x in columns.values()
        ):
            raise BnkitError("each variable needs a value for every step. None is a blank.")
        indexes = [x.index for x in seen.values() if isinstance(x, pd.Series)]
        if not all(index.equals(indexes[0]) for index in indexes):
            raise BnkitError("the Series have different indexes. Join them in one DataFrame first.")
        seen = pd.DataFrame(columns, indexes[0] if indexes else None, dtype=object)
    return read_cases(seen)


def _of_table(model: Model, table: Cases, by: Name | None, unseen: list[str] | None) -> Sequences:
    rows, starts, names = np.arange(len(table)), np.zeros(1, int), None
    cases, column = _split_off_sequences(model, table, by)
    if column is not None and len(cases):
        kinds, names = _kinds(cases, column)
        rows, sizes = np.argsort(kinds, kind="stable"), np.bincount(kinds)
        starts = np.cumsum(sizes) - sizes
    clocks = list(clocks_of(model, cases))
    missing = missing_steps(clocks, cases, rows, starts)
    for clock in clocks:
        if clock.numbers_steps and clock.column:  # it is used, so it is not to be called ignored
            cases = cases.without(cases.columns.index(clock.column))
    codes = {v: column[rows] for v, column in encode(cases, model, unseen=unseen).items()}
    reported = rows if names is None else np.argsort(rows, kind="stable")
    found = Sequences(
        codes, len(rows), starts, reported, cases.index, lambda t: cases.place(rows[t]), names
    )
    if cases.origin and len(codes) == len(table.columns):
        return _with_empty_rows(found, cases)
    return found.with_blanks(missing)


def _split_off_sequences(
    model: Model, cases: Cases, by: Name | None
) -> tuple[Cases, Column | None]:
    """The table, and the column or the level of its index that tells sequences apart."""
    name = SEQUENCE if by is None else by
    if by is not None or model.labels.match(name) is None:
        if cases.labels.match(name) is None and name in cases.index.names:
            level = cases.index.get_level_values(cases.index.names.index(name))
            return cases, Column.from_series(str(name), level.to_series())
        if by is not None or cases.labels.match(name) is not None:
            j = cases.labels.find(name)
            return cases.without(j), cases.column(j)
    if cases.index.nlevels > 1:
        raise BnkitError(
            "the index has several levels. Name the one that tells sequences apart with by=, or "
            "for one sequence use reset_index(drop=True)."
        )
    return cases, None


def _kinds(cases: Cases, column: Column) -> tuple[Array, pd.Index]:
    """Each row's sequence, and their names in the order in which they come."""
    values = column.values
    if not column.is_numeric:
        values = np.array([x.strip() or None if isinstance(x, str) else x for x in values], object)
    kinds, names = pd.factorize(values)
    kinds = np.append(kinds, BLANK)
    # The rows of a sequence mostly come in one run.
    changes = np.flatnonzero(np.append(True, column.codes[1:] != column.codes[:-1]))
    kinds = kinds[column.codes[changes]]
    if kinds.min() == BLANK:
        cause = f"{quoted(column.name)} is blank, so the row is in no sequence."
        raise BnkitError(cause).place(cases.place(changes[kinds.argmin()]))
    kinds, used = pd.factorize(kinds)
    lengths = np.diff(changes, append=len(cases))
    return kinds.repeat(lengths), pd.Index(names[used], name=column.name)


def _with_empty_rows(found: Sequences, cases: Cases) -> Sequences:
    """A file's reader skips empty rows. With no other column, they are steps with nothing seen."""
    assert cases.origin is not None
    if not len(cases):
        return found
    lines = np.array(cases.origin.numbers(list(range(len(cases))))) - cases.origin.header
    if lines[-1] == len(cases) or (len(cases) > 2 and (np.diff(lines, prepend=0) == 2).all()):
        return found  # there are none, or the whole file is double-spaced
    empty = counted(lines[-1] - len(cases), "empty row")
    warn(f"{cases.name}: {empty} taken for steps at which nothing was seen. Write ? to say so.")
    filled = found.with_blanks(np.arange(len(cases)).repeat(np.diff(lines, prepend=0) - 1))
    return replace(filled, reported=np.arange(len(filled)), index=pd.RangeIndex(len(filled)))


def beside(seen: Any, answer: pd.DataFrame) -> pd.DataFrame:
    """An answer as a flat table, after the cells of `seen` as they were typed."""
    if answer.columns.nlevels > 1:
        names = [f"P({name}={state})" for name, state in answer.columns]
    elif answer.columns.name is None:
        names = [f"most likely {name}" for name in answer.columns]
    else:
        names = [f"P({answer.columns.name}={state})" for state in answer.columns]
    answer = answer.set_axis(names, axis=1)
    typed = None if seen is None else _cases(seen)
    if typed is None or len(typed) != len(answer):
        return answer.reset_index(names=[name or "step" for name in answer.index.names])
    check_free(typed, names)
    return with_answers(typed, answer)


def _joined(parts: list[Sequences]) -> Sequences:
    sizes = np.array(list(map(len, parts)))
    if not sizes.all() or any(part.names is not None for part in parts):
        raise BnkitError("each table in a list is one sequence, of one step or more.")
    starts = np.cumsum(sizes) - sizes
    codes = {
        v: np.concatenate([part.codes.get(v, np.full(len(part), BLANK, "i1")) for part in parts])
        for v in {v for part in parts for v in part.codes}
    }
    names = pd.RangeIndex(len(parts), name=SEQUENCE)
    rows = parts[0].index.append([part.index for part in parts[1:]])

    def place(row: int) -> str:
        i = int(np.searchsorted(starts, row, "right")) - 1
        return f"sequence {i}, {parts[i].place(row - starts[i])}"

    reported = [start + part.reported for start, part in zip(starts, parts)]
    index = pd.MultiIndex.from_arrays(
        [names.repeat(list(map(len, reported))), rows.to_flat_index()]
    )
    return Sequences(codes, int(sizes.sum()), starts, np.concatenate(reported), index, place, names)
