"""Marking a learner's table: what is wrong, what only follows from it, and why."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from bnkit.checking import carrying, conclusions, mistakes
from bnkit.checking.agreement import Typed, read_tolerance
from bnkit.checking.answer_key import (
    GIVEN,
    POSTERIOR,
    TOTAL,
    UNNORMALIZED,
    Address,
    AnswerKey,
    AnswerKeys,
    tables_of,
    value_at,
)
from bnkit.checking.causes import Detective
from bnkit.checking.comparison import Cause, Cell, Comparison
from bnkit.checking.manual import HandTable, UnreadableError, passages
from bnkit.checking.matching import Matched, match, merged
from bnkit.checking.notation import is_factor
from bnkit.checking.vocabulary import Vocabulary
from bnkit.core.aliases import Frame, Keyed, Listed, Numeric, PathLike
from bnkit.core.errors import BnkitError, listing, quoted
from bnkit.core.floats import SMALLEST, TINIEST
from bnkit.core.names import as_list, fold, text_of
from bnkit.core.numbers import to_logs
from bnkit.report.render import Report

Manual: TypeAlias = Keyed | Frame | Listed | Sequence[Any] | PathLike | Numeric | Report
Reference: TypeAlias = Report | Frame | Listed | Numeric

MOST_HYPOTHESES = 200  # past which a posterior's Bayes table is made only if the learner shows one


@dataclass
class _Trial:
    """A learner's tables held to one key."""

    key: AnswerKey
    cells: Matched
    wrong: set[Address]
    by_hand: set[Address]
    is_weighted: bool

    @property
    def unread(self) -> tuple[int, int]:
        """How many cells were not marked, and how many of those could not be read."""
        return len(self.cells.unknown) + len(self.cells.unchecked), len(self.cells.unknown)

    @property
    def faults(self) -> tuple[int, ...]:
        return *self.unread, len(self.wrong)


class Marker:
    """Marks any number of answers to one question."""

    def __init__(
        self, reference: object, tolerance: Numeric | None = None, aliases: Keyed | None = None
    ) -> None:
        self._tables, self._tolerance = tables_of(reference), read_tolerance(tolerance)
        self._answer = next(iter(self._tables.values()))
        self._aliases = self._read_aliases(aliases) if aliases is not None else {}
        self._detective = Detective()
        self._vocabularies: dict[AnswerKey, Vocabulary] = {}

    def _read_aliases(self, aliases: Keyed) -> dict[str, str]:
        """Each of the learner's words with ours. They may also be listed under ours."""
        if not hasattr(aliases, "items"):
            raise BnkitError("aliases is a mapping, such as {'case A': 'yes'}.")
        known = [Vocabulary(key, {}) for keys in self._tables.values() for key in keys]

        def is_ours(text: str) -> bool:
            return any(words.knows(text) or words.axis(text) is not None for words in known)

        found = {}
        for left, right in aliases.items():
            for theirs, ours in product([text_of(left)], map(text_of, as_list(right))):
                if not is_ours(ours) or (is_ours(theirs) and isinstance(right, list | tuple)):
                    theirs, ours = ours, theirs
                if not is_ours(ours):
                    raise known[0].unknown(0, theirs).place("aliases")
                found[fold(theirs)] = ours
        return found

    def _words(self, key: AnswerKey) -> Vocabulary:
        if key not in self._vocabularies:
            self._vocabularies[key] = Vocabulary(key, self._aliases)
        return self._vocabularies[key]

    @np.errstate(over="ignore", invalid="ignore")  # a learner may type 1e300
    def mark(self, manual: object) -> Comparison:
        first = self._answer.first
        try:
            written = passages(manual, self._words(first))
        except UnreadableError as error:
            return Comparison(first.title, (), (), problem=str(error))
        by_table: dict[AnswerKeys, list[HandTable]] = {}
        for passage in written:
            by_table.setdefault(self._table_for(passage), []).append(passage)
        answers = (keys for name, keys in self._tables.items() if not name.startswith(GIVEN))
        if by_table.keys().isdisjoint(answers):
            by_table[self._answer] = []
        found = [self._marked(own, keys) for keys, own in by_table.items()]
        return _joined(found) if len(found) > 1 else found[0]

    def accepts(self, manual: object) -> bool:
        """Whether all of `manual` agrees with the answer's table. No causes are looked for."""
        written = passages(manual, self._words(self._answer.first))
        return any(not any(reading.faults) for reading in self._readings(written, self._answer))

    def _table_for(self, passage: HandTable) -> AnswerKeys:
        """The answer, unless a heading names some of the working, or only that has the labels."""
        if len(self._tables) == 1:
            return self._answer
        entries = passage(self._words(self._answer.first))
        headings = {text for entry in entries for text in entry.labels.values()}
        names = {fold(text.partition("(")[0]) for text in headings}
        is_a_factor = any(map(is_factor, headings)) and any(map(is_factor, self._tables))

        def rank(item: tuple[str, AnswerKeys]) -> tuple[int | bool, ...]:
            name, keys = item
            best = min(self._readings([passage], keys), key=lambda reading: reading.faults)
            is_named = bool(name) and fold(name.partition("(")[0]) in names
            if is_a_factor:  # factors are numbered in many ways
                return best.unread[1], keys is self._answer, len(best.wrong), not is_named
            return *best.unread[::-1], not is_named, keys is not self._answer, len(best.wrong)

        return min(self._tables.items(), key=rank)[1]

    def _readings(self, written: list[HandTable], keys: AnswerKeys) -> Iterator[_Trial]:
        for key in keys:
            reading = self._read(written, key)
            yield reading
            # A blank column may be one that only a later key has.
            is_settled = not reading.wrong or len(key.values) > MOST_HYPOTHESES
            if is_settled and not any(reading.unread) and not reading.cells.has_blanks:
                return

    def _read(self, written: list[HandTable], key: AnswerKey) -> _Trial:
        words = self._words(key)
        cells = merged([match(own(words), words, len(written) == 1) for own in written], key)
        # What the key itself leaves blank is not marked.
        for address in map(tuple, np.argwhere(np.isnan(key.values)).tolist()):
            cells.known.pop(address, None)
        scaled = carrying.with_own_weights(key, cells.known)
        wrong = {a for a, typed in cells.known.items() if not self._accepts(typed, scaled, a)}
        by_hand = set()
        if wrong and self._tolerance is None:
            by_hand = {
                a for a in wrong if cells.known[a].follows_its_working(value_at(scaled.values, a))
            }
            by_hand |= carrying.by_hand(scaled, cells.known, wrong - by_hand)
        return _Trial(scaled, cells, wrong - by_hand, by_hand, scaled is not key)

    def _accepts(self, typed: Typed, key: AnswerKey, address: Address) -> bool:
        right = value_at(key.values, address)
        if self._tolerance is not None:
            return self._tolerance.allows(typed, right)
        if abs(right) < SMALLEST and typed.number and not typed.value:  # both are beyond floats
            logs = to_logs(np.array([typed.number, value_at(key.numbers, address)], object))
            return right == TINIEST or abs(logs[0] - logs[1]) < 0.005
        return typed.agrees(right)

    def _marked(self, written: list[HandTable], keys: AnswerKeys) -> Comparison:
        readings = list(self._readings(written, keys))
        fewest = min(reading.faults for reading in readings)
        best = [reading for reading in readings if reading.faults == fewest]
        # A Bayes table has more places to look for a mistake in than its posterior alone.
        best.sort(key=lambda reading: (reading.key.kind != "bayes", -len(reading.cells.blank)))
        first = self._judged(best[0], keys)
        if first.verdict != "wrong" or first.causes:
            return first
        others = (self._judged(reading, keys) for reading in best[1:])
        return next((other for other in others if other.causes), first)

    def _judged(self, reading: _Trial, keys: AnswerKeys) -> Comparison:
        key, cells, known = reading.key, reading.cells, reading.cells.known
        rough = self._needing_digits(reading, keys)
        wrong = reading.wrong - rough
        statuses = dict.fromkeys(known, "ok") | dict.fromkeys(rough, "rough")
        statuses |= dict.fromkeys(_missing(key, cells), "missing")
        problem = ""
        if cells.is_puzzling and not key.is_answered_by(known):
            names = listing(dict.fromkeys(cells.unchecked))
            problem = f"no column is plainly the answer. What is {names}?"
        causes: list[Cause] = []
        statuses |= dict.fromkeys(wrong, "wrong")
        # One number in every cell is no working, however well it may follow from itself.
        is_filler = len({a[-1] for a in known}) > 2 and len({x.value for x in known.values()}) == 1
        if wrong and not is_filler:
            carried = carrying.carried(key, known, wrong)
            if not cells.unknown and not problem:
                causes = list(self._causes(key, cells, wrong - carried))
            if all(cause.name == mistakes.EARLY for cause in causes):
                carried |= carrying.remainders(key, known, wrong)
            statuses |= dict.fromkeys(carried, "carried")
        order = sorted(statuses, key=lambda address: (key.stage(address), address))
        marked = [key.cell(address, statuses[address], known.get(address)) for address in order]
        return Comparison(
            key.title,
            tuple(axis.owner for axis in key.rows),
            (*marked, *conclusions.judged(key, cells.conclusions, bool(wrong)), *cells.unknown),
            tuple(causes),
            notes=tuple(_notes(reading)),
            problem=problem,
        )

    def _causes(self, key: AnswerKey, cells: Matched, wrong: set[Address]) -> Iterator[Cause]:
        for address, found in self._detective.causes(key, cells.known, wrong):
            cell = key.cell(address, "wrong").name
            for i, mistake in enumerate(found):
                yield Cause(mistake.name, mistake.how, cell, is_alternative=i > 0)
                if mistake.then:
                    yield Cause(mistake.then.name, mistake.then.how, cell)

    def _needing_digits(self, reading: _Trial, keys: AnswerKeys) -> set[Address]:
        """The cells that are rounded correctly, and are too short to tell right from wrong."""
        key, known = reading.key, reading.cells.known
        if self._tolerance is not None:
            return set()

        def is_rough(address: Address) -> bool:
            typed, right = known[address], value_at(key.values, address)
            return typed.rounds(right) and typed.is_near(right)

        if reading.wrong:
            return reading.wrong if all(map(is_rough, reading.wrong)) else set()
        is_bare = all(address[-1] == key.column(POSTERIOR) for address in known)
        if key.kind == "table" or key.values.shape[:-1] != (2,) or not known or not is_bare:
            return set()
        # A bare 0.05 for 0.0481 may as well be a mistake's 0.05.
        address = min(known, key=lambda address: known[address].value)
        typed = known[address]
        if typed.digits > 2 or typed.is_exactly(value_at(key.values, address)):
            return set()
        behind = (own for own in keys if own.kind == "bayes")
        usual = (m for own in behind for m in self._detective.made(own, mistakes.of_method))
        is_a_mistakes = any(typed.is_exactly(m.values[address[0], POSTERIOR]) for m in usual)
        return {address} if is_a_mistakes and TOTAL not in address else set()


def _missing(key: AnswerKey, cells: Matched) -> Iterable[Address]:
    """The cells left blank, and those that the answer lacks. Working may be left out."""
    known = cells.known
    given = {address[-1] for address in known if TOTAL not in address}.intersection(key.answers)
    if key.kind == "bayes" and given:
        given = {max(given)}
    elif not given:
        given = set(key.answers) if key.unnamed is None else {key.unnamed}
    every = product(*(range(len(axis)) for axis in key.rows), sorted(given))
    lacking = [a for a in every if a not in known and not np.isnan(key.values[a])]
    if len(lacking) == 1 and key.kind != "table" and key.values.shape[:-1] == (2,):
        (row, column), *_ = lacking
        other = known[1 - row, column]
        # Of two states one is enough, unless 1 minus it has lost the other's digits.
        is_implied = other.value != 1 or not key.values[row, column]
        if column == key.column(POSTERIOR) and is_implied and not cells.unknown:
            lacking = []
    blank = (a for a in cells.blank if TOTAL not in a and a not in known)
    return [*lacking, *(a for a in blank if not np.isnan(key.values[a]))]


def _notes(reading: _Trial) -> Iterator[str]:
    cells, key = reading.cells, reading.key
    if cells.read_as:
        pairs = (f"{quoted(theirs)} as {ours}" for theirs, ours in cells.read_as.items())
        yield f"Read {listing(pairs)}."
    if cells.unchecked:
        yield f"Not checked: {listing(dict.fromkeys(cells.unchecked))}."
    if reading.is_weighted:
        yield f"The prior and the {key.columns.texts[UNNORMALIZED]} column are read as weights."
    if reading.by_hand:
        names = (key.cell(address, "ok").name for address in sorted(reading.by_hand))
        yield f"Off in the last digits, and right for your own rounded numbers: {listing(names)}."
    if not (cells.known or cells.unknown or cells.unchecked):
        yield "No numbers were found in your table."


def _joined(parts: list[Comparison]) -> Comparison:
    """The marks for several tables as one, in which each column goes by its table's name."""
    is_read = all(part.verdict != "unreadable" for part in parts)
    cells = (
        cell._replace(row=(", ".join(cell.row),), column=_column_in(part, cell))
        for part in parts
        for cell in part.cells
    )
    return replace(
        parts[-1],
        axes=("row",),
        cells=tuple(cells),
        mistakes=tuple(cause for part in parts for cause in part.mistakes if is_read),
        notes=tuple(note for part in parts for note in part.notes),
        problem=" ".join(part.problem for part in parts).strip(),
    )


def _column_in(part: Comparison, cell: Cell) -> str:
    return (
        part.title if cell.column in (part.title, "probability") else f"{part.title}, {cell.column}"
    )
