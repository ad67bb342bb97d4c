"""Which row of the key a cell's labels name, and which heading it stands under."""

from collections.abc import Iterable
from itertools import product

from bnkit.checking.agreement import is_numeric, read_number
from bnkit.checking.answer_key import TOTAL, Address
from bnkit.checking.grids import Field, HandCell
from bnkit.checking.vocabulary import Vocabulary
from bnkit.checking.wording import naming, true_state, words_of
from bnkit.core.errors import BnkitError, listing, quoted
from bnkit.core.names import fold
from bnkit.core.totals import is_total

_FOUR_COLUMNS = ("prior", "likelihood", "unnormalized", "posterior")


class Labeller:
    """`read_as` gathers the labels that are not ours. `is_bare` is for one number alone."""

    def __init__(self, words: Vocabulary, axes: dict[Field, int], is_bare: bool) -> None:
        self.words, self.axes, self.is_bare = words, axes, is_bare
        self.read_as: dict[str, str] = {}
        self._opposites: dict[tuple[int, str], list[int]] = {}

    def pair_off(self, axis: int, texts: Iterable[str]) -> None:
        """Beside the variable's own name, one other word is its opposite: "fraud", "legit"."""
        words, labels = self.words, self.words.axes[axis]
        if true_state(labels) is None:
            return
        own = [x for x in texts if x and not is_total(x) and not words.is_quantity(x)]
        own.sort(key=lambda text: not words.positions(axis, text))
        if len(own) == 2 and words.positions(axis, own[0]) and not words.positions(axis, own[1]):
            is_name = naming(words_of(own[0]), [labels.owner]) > 1
            is_word = all(map(str.isalpha, words_of(own[1])))
            if is_name and is_word and not words.is_other_variable(own[1]):
                self._opposites[axis, own[1]] = [1 - words.positions(axis, own[0])[0]]

    def locate(self, entry: HandCell) -> tuple[str, int, list[Address], str]:
        """The heading, a number that parts it from its like, the rows, and any problem."""
        words = self.words
        row: dict[int, list[int]] = {}
        headings: list[tuple[str, int]] = []
        problem = ""
        for source, text in entry.labels.items():
            axis = self.axes.get(source, words.last)
            if axis == words.last and words.has_quantities:
                if source.length:
                    headings.append((self._nth_heading(int(text), source.length), 0))
                elif source.is_heading or not source.name or source in self.axes:
                    headings.append((text, entry.column if source.is_heading else 0))
            elif source in self.axes:
                row[axis] = [int(text)] if source.length else self._positions(axis, text)
                if not row[axis] and words.has_quantities and words.is_quantity(text):
                    headings.append((text, 0))
                    del row[axis]
                elif not row[axis] and (text or [TOTAL] not in row.values()):
                    problem = problem or str(words.unknown(axis, text))
            elif not source.name and not source.is_heading:
                problem = f"{quoted(text)} is a label too many: {self._needed()}"
        if len(headings) > 1:
            headings.sort(key=self._rank, reverse=True)
        heading, number = headings[0] if headings else ("", 0)
        if problem:
            return heading, number, [], problem
        try:
            return heading, number, self._rows(row, [text for text, _ in headings], entry), ""
        except BnkitError as error:
            return heading, number, [], str(error)

    def _positions(self, axis: int, text: str) -> list[int]:
        labels = self.words.axes[axis]
        if text in labels.index:
            return [labels.index[text]]
        found = self._opposites.get((axis, text)) or self.words.positions(axis, text)
        if len(found) == 1 and found != [TOTAL]:
            own = labels.texts[found[0]]
            if fold(own) != fold(text.rpartition("=")[2]):
                self.read_as[text] = own
        return found

    def _nth_heading(self, i: int, length: int) -> str:
        key = self.words.key
        if length == len(key.columns):
            return key.columns.texts[i]
        return _FOUR_COLUMNS[i] if length == 4 and key.kind == "bayes" else f"#{i + 1}"

    def _rank(self, heading: tuple[str, int]) -> tuple[bool, ...]:
        """P(data) is that wherever it stands, and "posterior" says more than "value"."""
        name, is_sure, *_ = self.words.meaning(heading[0])
        is_telling = name not in (None, "probability", "answer")
        return name == "total", is_sure, is_telling, is_telling and heading[1] > 0, name is not None

    def _rows(
        self, row: dict[int, list[int]], headings: list[str], entry: HandCell
    ) -> list[Address]:
        words, key = self.words, self.words.key
        if not words.has_quantities and words.last not in row and key.unnamed is not None:
            row[words.last] = [key.unnamed]
        count = words.last if words.has_quantities else words.last + 1
        if words.last == 1 and words.has_quantities and 0 not in row:
            row[0] = self._implied_state(headings, entry)
        absent = [TOTAL] if [TOTAL] in row.values() else []
        positions = [row.get(axis) or absent for axis in range(count)]
        if not all(positions):
            raise BnkitError(f"a number has too few labels: {self._needed()}")
        return list(product(*positions))

    def _implied_state(self, headings: list[str], entry: HandCell) -> list[int]:
        """The state that the notation names. A bare number is for the true state, or the first."""
        words, labels = self.words, self.words.axes[0]
        for meaning, text in zip(map(words.meaning, headings), headings):
            if meaning.name == "total":
                return [TOTAL]
            if meaning.state is not None:
                return [meaning.state]
            if meaning.name is None and words.positions(0, text) and words.axis(text) is None:
                return self._positions(0, text)
        if not self.is_bare or not is_numeric(entry.value) or words.key.kind == "table":
            return []
        state, typed = true_state(labels) or 0, read_number(entry.value)
        fitting = [typed.agrees(p) for p in words.key.values[:, -1].tolist()]
        is_copied = any(map(typed.is_exactly, words.key.values[state].tolist()))  # as 99% may be
        if any(fitting) and not fitting[state] and not is_copied:
            example = f"{{{labels.texts[state]!r}: ...}}"
            raise BnkitError(f"name the state that {typed.text} is for, as in {example}.")
        self.read_as[typed.text] = f"the probability of {labels.texts[state]}"
        return [state]

    def _needed(self) -> str:
        key = self.words.key
        axes = key.rows if key.unnamed is not None or self.words.has_quantities else key.axes
        return f"each needs one for {listing(axis.owner for axis in axes)}."
