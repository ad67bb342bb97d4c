"""A learner's own words for a state or a variable: "Bowl 1" for "first bowl", "¬b" for "no"."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from bnkit.core.names import Labels
from bnkit.core.polarity import FAILS, HOLDS, is_true

MOST_STATES = 1_000  # among more, a label must be the state's own

_COUNTING = (
    "zero one two three four five six seven eight nine ten eleven twelve",
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
)
_SAME = {
    **{word: str(n) for words in _COUNTING for n, word in enumerate(words.split())},
    **dict.fromkeys(["under", "below", "less"], "<"),
    **dict.fromkeys(["over", "above", "more"], ">"),
    **dict.fromkeys(["¬", "~", "!", "-", "no", "non", "dont", "doesnt", "isnt", "without"], "not"),
    **dict.fromkeys(["sick", "ill", "illness", "infected", "infection"], "disease"),
    **dict.fromkeys(["healthy", "well", "uninfected"], "not disease"),
    "twenty": "20",
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+(?:\.\d+)?|[<>+¬~!]|(?<![\w)])-")
_NEGATED_AFTER = re.compile(r"^([^\W\d]+)(?:[-−'’′\u0304\u0305]|\^c)$")  # D-, D', D̄, D^c
_FILLER = {"a", "the", "has", "have", "is", "it", "to", "of", "does", "do", "will", "with"}


@lru_cache(maxsize=1 << 12)
def words_of(text: str) -> tuple[str, ...]:
    """The words, numbers and signs of a label, each in one spelling."""
    text = unicodedata.normalize("NFKD", text[:200].replace("ᶜ", "^c"))
    text = _NEGATED_AFTER.sub(r"not \1", text)
    text = "".join(letter for letter in text if not unicodedata.combining(letter))
    text = re.sub(r"(?<=\w\W)I{1,3}$", lambda roman: str(len(roman[0])), text)
    text = text.translate(str.maketrans("≤≥−–", "<>--", "'’"))
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text)
    words = (word.casefold() for word in _WORD.findall(text))
    return tuple(" ".join(_SAME.get(word, word) for word in words).replace("not not ", "").split())


def is_like(word: str, other: str) -> bool:
    """Whether two words are one: the same but for their endings, or for a letter."""
    if word == other:
        return True
    if not (word.isalpha() and other.isalpha()) or word[0] != other[0]:
        return False
    short, long = sorted([word, other], key=len)
    if len(short) >= 3 and long.startswith(short):
        return True
    has_its_stem = len(short) >= 7 and long.startswith(short[:-2])
    return has_its_stem or (len(short) >= 5 and SequenceMatcher(None, word, other).ratio() > 0.83)


def naming(words: Sequence[str], names: Iterable[str]) -> int:
    """How surely `words` stand for one of `names`: 3 in full, 2 in part, 1 by initials, or 0."""
    best = 0
    for name in names:
        own = words_of(name)
        if not words or not own:
            continue
        initials = "".join(word[0] for word in own)
        if "".join(words) == "".join(own):
            return 3
        if any(is_like(word, part) for word in words for part in own if len(part) > 2):
            best = 2
        elif len(words) == 1 and words[0] in (initials, name[:1].casefold(), name[:2].casefold()):
            best = max(best, 1)
    return best


def _truth(words: Iterable[str]) -> bool | None:
    """Whether these words say yes or no."""
    found = {word in HOLDS for word in words if word in HOLDS or word in FAILS}
    return found.pop() if len(found) == 1 else None


def true_state(labels: Labels) -> int | None:
    """Of two states such as yes and no, + and -, or i0 and i1, the one that holds."""
    if len(labels) != 2:
        return None
    first, second = (set(words_of(text)) for text in labels.texts)
    truths = _truth(first - second), _truth(second - first)
    if truths == (True, False) or (truths == (None, False) and first < second):
        return 0
    if truths == (False, True) or (truths == (False, None) and second < first):
        return 1
    return None


class States:
    """The states of one variable, found by any label that can mean only one of them."""

    def __init__(self, labels: Labels, names: Iterable[str] = ()) -> None:
        self.labels, self.names = labels, (labels.owner, *names)
        self.true = true_state(labels)

    @cached_property
    def _telling(self) -> list[set[str]]:
        """The words of each state, without those that all the states share."""
        words = [set(words_of(text)) for text in self.labels.texts]
        shared = set.intersection(*words) if len(words) > 1 else set()
        return [own - shared or own for own in words]

    def find(self, text: str) -> int | None:
        exact = self.labels.match(text)
        if exact is not None or len(self.labels) > MOST_STATES:
            return exact
        words, before_aside = words_of(text), text.partition(" (")[0]
        found = self._by_truth(words)
        if found is None and len(self.labels) == 2 and words[:1] == ("not",):
            other = self._by_words(words[1:])
            found = None if other is None else 1 - other
        if found is None:
            found = self._by_words(words)
        return self.find(before_aside) if found is None and before_aside != text else found

    def _by_words(self, words: Sequence[str]) -> int | None:
        """The one state whose telling words are all there. No number or sign may be left over."""
        signs = {word for word in words if not word.isalpha() or word == "not"}
        fitting = [
            i
            for i, telling in enumerate(self._telling)
            if telling
            and not all(word == "not" or is_true(word) for word in telling)
            and signs <= set(words_of(self.labels.texts[i]))
            and _are_among({w for w in telling if not w.isalpha()} or telling, words)
        ]
        is_short = len(words) == 1 and words[0].isalpha() and self.labels.kind != "column"
        if not fitting and is_short:  # V for vanilla
            fitting = [i for i, x in enumerate(self.labels.texts) if naming(words, [x]) == 1]
        return fitting[0] if len(fitting) == 1 else None

    def _by_truth(self, words: Sequence[str]) -> int | None:
        """A word for yes or no, the variable's own name, or both: "T", "+b", "no fraud"."""
        if self.true is None or not words:
            return None
        if naming(words, self.names) == 3:
            return self.true
        if words in (("high",), ("low",)) and "1" in self._telling[self.true]:  # i1 and i0
            holds: bool | None = words == ("high",)
        elif len(words) == 1 and _truth(words) is not None:
            holds = _truth(words)
        else:
            name = [w for w in words if len(w) == 1 and naming([w], self.names)]
            signs = [w for w in words if w not in name and _truth([w]) is not None]
            name += [w for w in words if w not in (*name, *signs, *_FILLER)]
            is_negative = any("not" in words_of(own) for own in self.names)  # as Healthy is
            if not name or is_negative or not all(naming([word], self.names) for word in name):
                return None
            holds = _truth(signs) if signs else True
        if holds is None:
            return None
        return self.true if holds else 1 - self.true


def _are_among(wanted: Iterable[str], words: Sequence[str]) -> bool:
    return all(any(is_like(own, word) for word in words) for own in wanted)
