"""What a learner concludes from their numbers: the likeliest state, or the best action."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bnkit.checking.agreement import CLOSE, is_numeric, read_number
from bnkit.checking.answer_key import TOTAL, Address, AnswerKey
from bnkit.checking.comparison import Cell
from bnkit.checking.grids import TICKS, Field, HandCell, is_blank
from bnkit.checking.vocabulary import Vocabulary
from bnkit.checking.wording import is_like, words_of
from bnkit.core.names import fold
from bnkit.core.polarity import FAILS, HOLDS

LONGEST = 200  # characters of a line

_ANNOUNCEMENT = (
    r"predict|classif|class\b|decision|decide|conclu|answer|most (?:likely|probable)|map\b"
    r"|more (?:likely|probable)|likel(?:iest|ier)|best|optimal|choose|choice|policy|argmax"
)
_LEAD = r"(?:so|thus|hence|therefore|∴|→|->|=>|⇒)"
_FILLER = r"(?:the|a|my|our|we|i|should|would|will|is|to|as|it|this|final|action|hypothesis|state)"
_PHRASE = rf"(?:{_FILLER}\s+)*(?:{_ANNOUNCEMENT})\w*(?:\s+(?:{_FILLER}|{_ANNOUNCEMENT})\b)*"
_SENTENCES = [
    re.compile(rf"(?:{_LEAD}[,:]?\s*)?{form}[.!]?", re.IGNORECASE)
    for form in (
        rf"{_PHRASE}\s*[\s:=→,;]\s*(?P<state>.+?)",
        rf"(?P<state>.+?)\s+is\s+{_PHRASE}",
        rf"{_LEAD}[,:]?\s*(?:{_FILLER}\s+)*(?P<state>.+?)",
    )
]
SAID = Field((-1,))  # the label of a conclusion that was a line of its own
_TICKS = HOLDS | TICKS | {"x", "best"}


class Conclusion(NamedTuple):
    """`address` ends in the chosen state. In a policy, the situation comes before it."""

    address: Address
    text: str
    place: str


def is_conclusion(text: str) -> bool:
    """Whether `text` announces one, as "prediction:" does."""
    return bool(re.search(rf"\b(?:{_ANNOUNCEMENT})", text, re.IGNORECASE))


def _is_policy(key: AnswerKey) -> bool:
    return key.columns.kind == "state"


def _chosen(text: str, words: Vocabulary) -> int | None:
    """The one state or action that `text` names, in a table that has a choice to make."""
    if not _is_policy(words.key) and words.last != 1:
        return None
    found = words.positions(words.last if _is_policy(words.key) else 0, text.strip())
    return found[0] if len(found) == 1 and found != [TOTAL] else None


def concluded_in(row: Sequence[str], words: Vocabulary) -> str | None:
    """The state in a line such as "Decision: block" or "So Bowl 1 is more likely."."""
    cells = [cell for cell in row if cell]
    if is_conclusion(cells[0]) and not any(map(is_numeric, cells[2:])):
        cells = cells[:2]  # the rest are remarks
    line = " ".join(cells)
    for sentence in _SENTENCES if len(cells) <= 2 and len(line) < LONGEST else ():
        found = sentence.fullmatch(line)
        if found and _is_only_a_state(found["state"], words):
            return found["state"]
    return None


def _is_only_a_state(text: str, words: Vocabulary) -> bool:
    """A further word, as in "Bowl 2 loses", may say anything. So may a probability."""
    state, labels = _chosen(text, words), words.axes[0]
    if state is None or words.last != 1 or (is_numeric(text) and not read_number(text).value > 1):
        return False
    own = [*words_of(labels.texts[state]), *words_of(labels.owner), *HOLDS, *FAILS, "the"]
    return all(any(is_like(word, other) for other in own) for word in words_of(text))


def stated(entry: HandCell, words: Vocabulary) -> Conclusion | None:
    """A line of its own, or a cell that holds a state under a heading such as "prediction"."""
    if not isinstance(entry.value, str) or (is_numeric(entry.value) and SAID not in entry.labels):
        return None
    if _is_policy(words.key) or not any(map(is_conclusion, entry.labels.values())):
        return None
    state = _chosen(entry.value, words)
    return None if state is None else Conclusion((state,), entry.value, entry.place)


def column_of(entries: list[HandCell], words: Vocabulary) -> Field | None:
    """A column of words after the labels and the numbers, under a heading such as "best"."""
    columns = [field for field in entries[0].labels if field.order[0] == 0] if entries else []
    after = (field for field in columns[1:] if field.order > (0, entries[0].column))
    return next((f for f in after if is_conclusion(f.name) and words.axis(f.name) is None), None)


def in_column(cells: list[tuple[Address, str, str]], words: Vocabulary) -> Iterator[Conclusion]:
    """From that column's (row, text, place): states, or else a tick beside the best row."""
    filled = [cell for cell in cells if TOTAL not in cell[0] and cell[1]]
    ticked = {row for row, text, _ in filled if fold(text) in _TICKS}
    are_ticks = all(fold(text) in _TICKS | FAILS or is_blank(text) for _, text, _ in filled)
    for row, text, place in filled:
        state = _chosen(text, words)
        if _is_policy(words.key):
            if state is not None:
                yield Conclusion((*row[:-1], state), text, place)
        elif are_ticks and len(ticked) == 1 == words.last:
            if row in ticked:
                yield Conclusion(row, words.axes[0].texts[row[0]], place)
        elif state is not None:
            yield Conclusion((state,), text, place)


def judged(key: AnswerKey, conclusions: list[Conclusion], after_error: bool) -> Iterator[Cell]:
    """What is chosen must have the highest number, unless it follows from an error."""
    for address, text, place in {found.address: found for found in conclusions}.values():
        values = key.values[address[:-1]] if _is_policy(key) else key.values[:, -1]
        if np.isnan(values).any():  # the situation cannot occur
            continue
        is_best = values[address[-1]] >= values.max() - CLOSE * abs(values.max())
        status = "ok" if is_best else "carried" if after_error else "wrong"
        row = key.names(address)[: len(key.rows)]
        name = "best" if key.kind == "table" else "most likely"
        yield Cell(row, name, None, None, status, text, place)
