"""Which cell of the key each of a learner's numbers is. Only labels decide the row."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from bnkit.checking import conclusions
from bnkit.checking.agreement import Typed, read_number
from bnkit.checking.answer_key import LIKELIHOOD, TOTAL, UNNORMALIZED, Address, AnswerKey, value_at
from bnkit.checking.comparison import Cell
from bnkit.checking.conclusions import Conclusion, is_conclusion
from bnkit.checking.fields_to_axes import assign, split_compounds, tokens_of
from bnkit.checking.grids import HandCell
from bnkit.checking.labelling import Labeller
from bnkit.checking.notation import is_percent
from bnkit.checking.vocabulary import Meaning, Vocabulary
from bnkit.core.errors import BnkitError, listing, quoted
from bnkit.core.names import fold, text_of

NEAR = 0.02  # relative: numbers this near a column of the key are taken to be that column


@dataclass
class Matched:
    """One table of a learner's, laid on a key."""

    known: dict[Address, Typed] = field(default_factory=dict)
    blank: set[Address] = field(default_factory=set)
    has_blanks: bool = False  # even where the key has no such cell
    unknown: list[Cell] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)  # for each cell not in the key, its name
    is_puzzling: bool = False  # whether some of that was not understood, and may be the answer
    read_as: dict[str, str] = field(default_factory=dict)  # labels that are not the key's own
    conclusions: list[Conclusion] = field(default_factory=list)

    def put(self, key: AnswerKey, address: Address, typed: Typed, may_repeat: bool = True) -> None:
        before = self.known.setdefault(address, typed)
        if before is not typed and not (may_repeat and before.restates(typed)):
            note = f"{listing(key.names(address))} is given twice."
            self.unknown.append(
                key.cell(address, "unknown", typed)._replace(reference=None, note=note)
            )


def merged(tables: list[Matched], key: AnswerKey) -> Matched:
    """Several tables as one. Beside one with an answer, those that cannot be read are asides."""
    if len(tables) == 1:
        return tables[0]
    has_answer = any(key.is_answered_by(table.known) for table in tables if not table.unknown)
    whole = Matched()
    for table in tables:
        if has_answer and table.unknown:
            size = len(table.known) + len(table.unknown) + len(table.unchecked)
            whole.unchecked += [f"the table at {table.unknown[0].place or 'the top'}"] * size
            continue
        for address, typed in table.known.items():
            whole.put(key, address, typed)
        whole.blank |= table.blank
        whole.unknown += table.unknown
        whole.unchecked += table.unchecked
        whole.is_puzzling |= table.is_puzzling
        whole.has_blanks |= table.has_blanks
        whole.read_as |= table.read_as
        whole.conclusions += table.conclusions
    return whole


class _Located(NamedTuple):
    """A cell of a column. Its labels name one row, several with "any", or none for a `problem`."""

    rows: list[Address]
    typed: Typed | None
    problem: str
    entry: HandCell


@dataclass(eq=False)
class _HandColumn:
    """The numbers under one heading, which may as well run across the page."""

    heading: str
    meaning: Meaning
    in_percent: bool
    numbers: list[_Located] = field(default_factory=list)

    @cached_property
    def filled(self) -> list[tuple[Address, Typed]]:
        return [(row, n.typed) for n in self.numbers if n.typed for row in n.rows]

    @cached_property
    def rows_given(self) -> int:
        return len({row for row, _ in self.filled if TOTAL not in row})

    def address(self, row: Address, j: int | None) -> Address:
        """The cell in column `j`, or with None the cell that the labels name by themselves."""
        row = (TOTAL,) * len(row) if self.meaning.name == "total" else row
        return row if j is None else (*row, j)

    @cached_property
    def sums_to_one(self) -> bool:
        values = [typed.value for row, typed in self.filled if TOTAL not in row]
        return len(values) > 1 and abs(sum(values) - 1) < NEAR


def match(entries: list[HandCell], words: Vocabulary, is_alone: bool) -> Matched:
    """`is_alone` says that the learner has no other table, so that this one is the answer."""
    found = Matched(has_blanks=any(entry.value is None for entry in entries))
    stated = [conclusions.stated(entry, words) for entry in entries]
    found.conclusions += filter(None, stated)
    entries = [e for e, own in zip(entries, stated) if not own and conclusions.SAID not in e.labels]
    last = conclusions.column_of(entries, words)
    choices = [entry.labels.pop(last, "") for entry in entries] if last else []
    entries = split_compounds(entries, words)
    fields = tokens_of(entries)
    axes = assign(fields, words)
    if is_alone or len(entries) > 1:  # a lone P(V) = 5/8 beside a table sets no letter
        words = words.with_symbols(
            [f.name for f, axis in axes.items() if axis < words.last and f.name],
            [text for f in fields if axes.get(f, words.last) == words.last for text in fields[f]],
        )
    reader = Labeller(words, axes, sum(e.value is not None for e in entries) == 1)
    for source, axis in axes.items():
        reader.pair_off(axis, fields[source])
    columns: dict[tuple[str, int], _HandColumn] = {}
    located = list(map(reader.locate, entries))
    for entry, (heading, number, rows, problem) in zip(entries, located):
        if (heading, number) not in columns:
            meaning = words.meaning(heading) if words.has_quantities else Meaning("state", True)
            columns[heading, number] = _HandColumn(heading, meaning, is_percent(heading))
        column, typed = columns[heading, number], None
        if entry.value is not None:
            try:
                typed = read_number(entry.value, entry.place, column.in_percent)
            except BnkitError as error:
                problem = problem or str(error)
        column.numbers.append(_Located(rows, typed, problem, entry))
    beside = zip(entries, located, choices)
    cells = [(row, text, entry.place) for entry, (_, _, rows, _), text in beside for row in rows]
    found.conclusions += conclusions.in_column(cells, words)
    found.read_as = reader.read_as
    _Placer(words, found, is_alone).place_all(list(columns.values()))
    return found


class _Placer:
    """Gives each column its place: by its heading, and only failing that by its numbers."""

    def __init__(self, words: Vocabulary, found: Matched, is_alone: bool) -> None:
        self.words, self.key, self.found, self.is_alone = words, words.key, found, is_alone

    def place_all(self, columns: list[_HandColumn]) -> None:
        if not self.words.has_quantities:
            for column in columns:
                self._place(column, None)
            return
        filled = [c for c in columns if any(n.entry.value is not None for n in c.numbers)]
        # Several likelihoods that name no finding are the findings', in order.
        alike = [c for c in filled if self._guess(c) == self.key.column(LIKELIHOOD)]
        if not self.key.factors or len({c.meaning.state for c in alike}) == len(alike):
            alike = []
        # A "product" that is not the last word may be that of the findings alone.
        products = [c for c in filled[:-1] if self.key.factors and c.meaning.name == "unnormalized"]
        doubtful = [c for c in filled if not c.meaning.sure or c in alike or c in products]
        for column in filled:
            if column not in doubtful:
                self._place_or_skip(column, self._guess(column))
        doubtful = [c for c in doubtful if not self._by_numbers(c, filled)]
        # Of two that may be the answer, the later one is.
        doubtful.sort(key=lambda c: -filled.index(c) if self._guess(c) == self.key.unnamed else 0)
        for column in doubtful:
            self._place_or_skip(
                column, self._last_resort(column, filled, column in alike), column is filled[-1]
            )
        for column in columns:
            if column not in filled and column.heading and self._guess(column) is not None:
                self._place(column, self._guess(column))

    def _guess(self, column: _HandColumn) -> int | None:
        if column.meaning.name == "total":
            return self.key.column(UNNORMALIZED) if self.key.kind == "bayes" else None
        if column.meaning.name == "answer" or not column.heading:
            return self.key.unnamed
        return self.words.column(column.meaning)

    def _cells(self, column: _HandColumn, j: int) -> list[tuple[Address, Typed]]:
        return [(column.address(row, j), typed) for row, typed in column.filled]

    def _is_near(self, address: Address, typed: Typed) -> bool:
        right = value_at(self.key.values, address)
        return typed.agrees(right) or abs(typed.value - right) <= NEAR * abs(right)

    def _is_vacant(self, column: _HandColumn, j: int) -> bool:
        return all(address not in self.found.known for address, _ in self._cells(column, j))

    def _by_numbers(self, column: _HandColumn, filled: list[_HandColumn]) -> bool:
        name, guess = column.meaning.name, self._guess(column)
        options = [guess] if name == "total" else [guess, self.key.unnamed]
        # The only column of the only table is the answer, whatever else its numbers may be.
        may_be_working = name == "factor" or len(filled) > 1 or not self.is_alone
        if name != "total" and may_be_working and column.meaning.state is None:
            likelihoods = (c for c in filled if c.meaning.name == "likelihood")
            claimed = set() if name == "likelihood" else set(map(self._guess, likelihoods))
            free = (j for j in range(len(self.key.columns)) if j not in claimed)
            options += sorted(free, key=lambda j: not self._is_vacant(column, j))
        elif name == "likelihood":
            options += self.key.factors
        for j in options if column.filled else ():
            if j is not None and all(self._is_near(*cell) for cell in self._cells(column, j)):
                self._place(column, j)
                return True
        return False

    def _last_resort(
        self, column: _HandColumn, filled: list[_HandColumn], in_order: bool
    ) -> int | None:
        """The place of a column whose numbers fit none: it has an error, or else is not ours."""
        name, guess, answer = column.meaning.name, self._guess(column), self.key.unnamed
        is_lone = len(filled) == 1 and self.is_alone
        is_final = self.is_alone or is_conclusion(column.heading)
        if name in ("total", "factor", "other"):
            return None
        if in_order:
            options = [*self.key.factors, guess]
        elif is_lone and (name is None or column.sums_to_one):
            options = [answer]
        elif name in (None, "probability", "answer"):
            is_last = column is filled[-1] and (column.sums_to_one or (name and is_final))
            options = [(guess if name else answer) if is_last or not column.heading else None]
        elif name == "posterior":
            has_answer = self.key.is_answered_by(self.found.known)
            options = [guess if column.sums_to_one or not has_answer else None]
        else:  # in a list, P(- | no) may be a number that was given and not needed
            is_aside = len(column.numbers) == 1 and column.meaning.finding is not None
            options = [None if is_aside else guess]
        return next((j for j in options if j is not None and self._is_vacant(column, j)), None)

    def _place_or_skip(self, column: _HandColumn, j: int | None, is_last: bool = False) -> None:
        if j is not None:
            self._place(column, j)
            return
        self.found.unchecked += [quoted(column.heading)] * len(column.numbers)
        self.found.is_puzzling |= column.meaning.name in (None, "factor", "other")
        self.found.is_puzzling |= any(not number.rows for number in column.numbers)
        # A second answer beside the right one is a bet on both.
        is_an_answer = is_last and column.meaning.name in ("answer", "probability", "posterior")
        if self.is_alone and (is_an_answer or (column.sums_to_one and not column.meaning.name)):
            for number in column.numbers:
                note = f"{quoted(column.heading)} may be a second answer."
                self._unknown(number, column, note)

    def _place(self, column: _HandColumn, j: int | None) -> None:
        found, key = self.found, self.key
        if j is not None and column.heading and key.kind != "distribution":
            name = "P(data)" if column.meaning.name == "total" else key.columns.texts[j]
            if fold(name) != fold(column.heading) and column.meaning.name != "answer":
                found.read_as[column.heading] = name
        seen: set[Address] = set()
        for number in column.numbers:
            rows, typed, _, entry = number
            if entry.value is None:
                found.blank.update(column.address(row, j) for row in rows)
            elif not rows or typed is None:
                self._stray(number, column)
            else:
                for row in rows:
                    address = self._moved(column.address(row, j), typed)
                    # A total may stand beside every row, and a column may come in two forms.
                    found.put(key, address, typed, address not in seen or TOTAL in address)
                    seen.add(address)

    def _moved(self, address: Address, typed: Typed) -> Address:
        """A lone "total, 5/8" under the table is P(data), whichever column it falls in."""
        if TOTAL not in address or self.key.kind != "bayes" or self._is_near(address, typed):
            return address
        prob_data = (TOTAL, self.key.column(UNNORMALIZED))
        return prob_data if self._is_near(prob_data, typed) else address

    def _stray(self, number: _Located, column: _HandColumn) -> None:
        """A row that is no state is an aside, if the states are all there and it cannot be one."""
        is_complete = column.rows_given * len(self.key.columns) >= self.key.values.size
        typed = number.typed
        if is_complete and not number.rows and self.key.kind != "table":
            could_be_a_state = typed is not None and 0 < typed.value < 1
            if typed and self.key.kind == "bayes":
                could_be_a_state &= not self._is_near((TOTAL, UNNORMALIZED), typed)
            if typed and any(map(is_conclusion, number.entry.labels.values())):
                could_be_a_state = not any(map(typed.agrees, self.key.values[..., -1].flat))
            if not could_be_a_state:
                self.found.unchecked.append(quoted(next(iter(number.entry.labels.values()), "")))
                return
        self._unknown(number, column, number.problem)

    def _unknown(self, number: _Located, column: _HandColumn, note: str) -> None:
        entry, typed, size = number.entry, number.typed, self.words.last
        if entry.value is None:
            return
        labels = [
            text for f, text in entry.labels.items() if text != column.heading and not f.length
        ]
        row = (*labels, *[""] * size)[:size]
        manual, text = (typed.number, typed.text) if typed else (None, text_of(entry.value))
        name = column.heading or self.key.columns.texts[self.key.unnamed or 0]
        self.found.unknown.append(Cell(row, name, manual, None, "unknown", text, entry.place, note))
