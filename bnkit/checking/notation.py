"""A heading as probability notation, or as a word for a column of a Bayes table."""

import difflib
import re
from functools import lru_cache
from typing import NamedTuple

from bnkit.checking.wording import words_of

_TERMS = re.compile(r"\s*(?:[,;&∧∩^]|\band\b)\s*", re.IGNORECASE)
_CALL = re.compile(r"(?<![a-z])(?:p|pr|prob)\s*[(\[{]([^()\[\]{}]*)[)\]}]", re.IGNORECASE)
_GIVEN = re.compile(r"\||∣|\bgiven\b|(?<=[^\d\s])\s*/\s*(?=\D)", re.IGNORECASE)
_FACTOR = re.compile(
    r"(?!pr?\b|prob)(?:[^\W\d]{1,3}|factor)(?:_\{?[\w,]+\}?| ?\w?)\s*\([^|%]*\)|f_?\d+|factor.*",
    re.I,
)

# The first of these words that a heading holds names its column.
_QUANTITIES = {
    "other": "log ln odds ratio count counts",
    "total": "marginal denominator constant normalizer normaliser z",
    "unnormalized": "unnormalized unnormalised unnorm joint product prod numerator score weighted",
    "posterior": "posterior posteriori post normalized normalised updated after revised",
    "likelihood": "likelihood like lik lh l conditional",
    "prior": "prior priori before initial base",
    "total ": "evidence",
    "probability": "probability prob pr p chance",
    "answer": "answer result value final decimal fraction percent percentage exact approx rounded",
}
_WORDS = {word: name.strip() for name, words in _QUANTITIES.items() for word in words.split()}


class Probability(NamedTuple):
    """The terms on each side of the bar in P(a, b | c)."""

    asked: tuple[str, ...]
    given: tuple[str, ...]


@lru_cache(maxsize=1 << 12)
def probabilities(text: str) -> tuple[Probability, ...]:
    """Each P(...) in `text`. Of "P(H | D) = P(H) P(D | H) / P(D)", only the left side counts."""
    found: list[Probability] = []
    end = 0
    for call in _CALL.finditer(text):
        if found and re.search("[=∝]", text[end : call.start()]):
            break
        asked, *given = _GIVEN.split(call[1], maxsplit=1)
        found.append(Probability(terms(asked), terms("".join(given))))
        end = call.end()
    return tuple(found)


def terms(text: str) -> tuple[str, ...]:
    return tuple(term for term in _TERMS.split(text.strip()) if term)


def outside(text: str) -> str:
    """What stands around the P(...) in `text`."""
    return _CALL.sub(" ", text)


@lru_cache(maxsize=1 << 12)
def quantity(text: str) -> str | None:
    """The quantity that the words of `text` name, outside any notation."""
    words = [word for word in words_of(outside(text)) if word.isalpha()]
    names = {_quantity_of(word) for word in words}
    if "posterior" in names and {"un", "not"} & set(words):
        return "unnormalized"
    if "prior" in names and re.search(r"(?i)^\s*(times|with|x|[×*·])\s", text):
        return "unnormalized"
    if {"prior", "likelihood"} <= names and not names & {"other", "total", "posterior"}:
        return "posterior" if "/" in text else "unnormalized"
    if "unnormalized" in names and ("/" in text or "normalized" in words or "normalised" in words):
        return "posterior"  # "product / total"
    if {"unnormalized", "likelihood"} <= names and "prior" not in names:
        return "likelihood"  # "product of the likelihoods"
    return next((name for name in _WORDS.values() if name in names), None)


def _quantity_of(word: str) -> str | None:
    for known in word, word.removesuffix("s"):
        if known in _WORDS:
            return _WORDS[known]
    close = difflib.get_close_matches(word, _WORDS, 1, 0.85) if len(word) > 5 else []
    return _WORDS[close[0]] if close else None


def is_factor(text: str) -> bool:
    """Whether `text` names a factor of an elimination: "f2(B)", "m_A(B)" or "f1"."""
    return bool(_FACTOR.fullmatch(text.partition(" = ")[0].strip()))


def is_percent(text: str) -> bool:
    return bool(re.search(r"%|\bper ?cent|\bpct\b", text, re.IGNORECASE))
