"""What a learner's heading or row label means on an answer key."""

import re
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from bnkit.checking import notation
from bnkit.checking.agreement import is_numeric
from bnkit.checking.answer_key import (
    LIKELIHOOD,
    POSTERIOR,
    PRIOR,
    TOTAL,
    UNNORMALIZED,
    AnswerKey,
    Finding,
)
from bnkit.checking.notation import Probability, probabilities, quantity
from bnkit.checking.wording import States, naming, words_of
from bnkit.core.errors import BnkitError, quoted
from bnkit.core.names import Labels, fold
from bnkit.core.totals import is_total

MOST_SUGGESTIONS = 20  # each takes a search through all the labels
_ANY = ("any", "*")
_COLUMNS = {
    "prior": PRIOR,
    "likelihood": LIKELIHOOD,
    "unnormalized": UNNORMALIZED,
    "posterior": POSTERIOR,
    "probability": POSTERIOR,
}
_STEPS = ("prior", "likelihood", "unnormalized", "posterior")
# How surely textbooks mean the hypothesis, or all the data, by these.
_HYPOTHESIS = {"h": 3, "hypothesis": 3, "hypotheses": 3, "hypo": 3, "class": 3, "θ": 3, "c": 1}
_DATA = {"data": 5, "evidence": 5, "obs": 5, "d": 2, "e": 2, "x": 2}


class Meaning(NamedTuple):
    """What a heading says that its numbers are. `name` is None if it was not understood.

    `state` is the hypothesis that it names, as P(+ | no disease) does, and `finding` the one
    finding that a likelihood is for. Unless it is `sure`, the numbers may show otherwise.
    """

    name: str | None = None
    sure: bool = False
    state: int | None = None
    finding: int | None = None


class Vocabulary:
    """The names of one key's axes and of the positions along them."""

    def __init__(self, key: AnswerKey, aliases: Mapping[str, str]) -> None:
        self.key, self.axes, self.last, self._aliases = key, key.axes, len(key.rows), aliases
        self.has_quantities = key.columns.kind == "column"  # and not the states of a variable
        self._names = [
            (axis.owner, *(alias for alias, i in key.aliases.items() if i == a))
            for a, axis in enumerate(self.axes)
        ]
        self._owners = Labels("", (), aliases={n: a for a, x in enumerate(self._names) for n in x})
        self._states = list(map(States, self.axes, self._names))
        self._found = [States(finding.states, finding.names) for finding in key.findings]
        self._symbols: dict[tuple[str, ...], int] = {}
        self._positions: dict[tuple[int, str], list[int]] = {}
        self._meanings: dict[str, Meaning] = {}
        self._suggested = 0

    def with_symbols(self, label_headings: Iterable[str], headings: Iterable[str]) -> "Vocabulary":
        """For a table that has its own letter for the hypothesis: over its labels, or in P(v)."""
        own = copy(self)
        own._meanings, own._suggested = {}, 0
        own._symbols = {_bare(text): 5 for text in label_headings}
        calls = [found[0] for found in map(probabilities, headings) if len(found) == 1]
        alone = [call.asked[0] for call in calls if len(call.asked) == 1 and not call.given]
        if any(naming(_bare(term), self._names[0]) for call in calls for term in call.asked):
            # Who writes the network's name for the hypothesis means its other names too.
            letters = {x for x in alone if len(x) <= 2 and not self.is_other_variable(x)}
            alone = [x for x in alone if x in letters or own._as_hypothesis(x)]
        posteriors = (c for c in calls if any(own._as_hypothesis(x) > 2 for x in c.asked))
        seen = {_bare(term) for call in posteriors for term in call.given}  # the V of P(H | V)
        alone = [x for x in alone if _bare(x) not in seen]
        # The first P(x) is the prior, unless x is the data, or another is more like the hypothesis.
        if alone and self.last == 1 and self._as_data(alone[0]) < 3:
            likest = max(alone, key=own._as_hypothesis)
            own._symbols.setdefault(_bare(likest), 4)
        return own

    def _plain(self, text: str) -> str:
        return self._aliases.get(fold(text), text) if self._aliases else text

    def axis(self, name: str) -> int | None:
        """The axis that a heading names: in full, or by a short form that fits no other."""
        name = self._plain(name)
        found, words = self._owners.match(name), words_of(name)
        if found is not None or len(words) != 1 or words == ("p",):
            return found
        if self.last == 1 and self.has_quantities and words[0] in _HYPOTHESIS:
            return 0
        if any(axis.match(name) is not None for axis in self.axes):
            return None
        variables = range(self.last if self.has_quantities else self.last + 1)
        fitting = [a for a in variables if naming(words, self._names[a])]
        return fitting[0] if len(fitting) == 1 else None

    def assignment(self, text: str) -> tuple[int, str] | None:
        """The axis and the state of "Gas=yes"."""
        name, equals, state = text.partition("=")
        axis = self.axis(name) if equals and not name.endswith(("!", "<", ">")) else None
        return None if axis is None else (axis, state.strip())

    def positions(self, axis: int, text: str) -> list[int]:
        """Where `text` points along `axis`: nowhere, at one place, or everywhere for "any"."""
        found = self._positions.get((axis, text))
        if found is None:
            found = self._positions[axis, text] = self._look_up(axis, self._plain(text))
        return found

    def _look_up(self, axis: int, text: str) -> list[int]:
        labels = self.axes[axis]
        found = labels.match(text)
        if found is not None:
            return [found]
        if axis == self.last and self.key.kind != "table":
            column = self.column(self.meaning(text))
            return [] if column is None else [column]
        named = self.assignment(text)
        if named and named[0] == axis:
            return self.positions(axis, named[1])
        if is_total(text):
            return [TOTAL]
        if text.casefold() in _ANY:
            return list(range(len(labels)))
        calls = probabilities(text)
        if calls and self.key.kind == "table" and not (axis == self.last and self.has_quantities):
            return self.positions(axis, ", ".join(calls[0].asked))
        is_heading = axis < self.last and quantity(text) in _STEPS
        found = None if calls or named or is_heading else self._states[axis].find(text)
        is_generic = self.last == 1 and self.has_quantities and _bare(text) == ("h",)
        if found is None and is_generic and "=" not in text:
            found = self._true_or_not(text)
        return [] if found is None else [found]

    def _true_or_not(self, term: str) -> int | None:
        """The state that a letter such as H or ¬H stands for, where the states are yes and no."""
        true = self._states[0].true
        return 1 - true if true is not None and words_of(term)[:1] == ("not",) else true

    def is_number(self, cell: object) -> bool:
        """Whether a cell holds a number. "x = 3" does, and the finding "Pclass=3" does not."""
        if isinstance(cell, str) and "=" in cell:
            name = _bare(cell) if "(" not in cell.partition("=")[0] else ()
            variables = [*self._names[: self.last], *(f.names for f in self.key.findings)]
            if name != ("p",) and any(naming(name, names) for names in variables):
                return False
        return is_numeric(cell)

    def is_state(self, text: str) -> bool:
        """Whether `text` is a state of some variable of the table, or a total."""
        variables = range(self.last if self.has_quantities else self.last + 1)
        return any(self.positions(axis, text) for axis in variables)

    def is_quantity(self, text: str) -> bool:
        if self.key.kind == "table" and self.has_quantities and self.positions(self.last, text):
            return True
        return bool(probabilities(text)) or self.meaning(text).name is not None

    def knows(self, text: str) -> bool:
        return self.is_state(text) or self.is_quantity(text)

    def unknown(self, axis: int, text: str) -> BnkitError:
        """The error for a label that points nowhere. The first few offer the nearest choice."""
        labels = self.axes[axis]
        self._suggested += 1
        if self._suggested <= MOST_SUGGESTIONS:
            try:
                labels.find(text)
            except BnkitError as error:
                return error
        return BnkitError(f"{labels.owner} has no {labels.kind} {quoted(text)}.")

    def column(self, meaning: Meaning) -> int | None:
        """The column of the key that holds what is meant, if it has one."""
        key = self.key
        if key.kind == "table":
            return key.columns.index.get(meaning.name or "")
        if meaning.name not in _COLUMNS:
            return None
        if key.kind == "distribution":
            # With no findings, the answer is the prior, and also the joint.
            is_same = self.last > 1 or (key.evidence is not None and not key.findings)
            return 0 if is_same or _COLUMNS[meaning.name] == POSTERIOR else None
        if meaning.finding is not None and len(key.findings) > 1:
            return key.factors[meaning.finding] if key.factors else None
        return key.column(_COLUMNS[meaning.name])

    def meaning(self, text: str) -> Meaning:
        if text not in self._meanings:
            self._meanings[text] = self._meaning(self._plain(text))
        return self._meanings[text]

    def _meaning(self, text: str) -> Meaning:
        key, calls, word = self.key, probabilities(text), quantity(text)
        if key.kind == "table":
            found = self.positions(self.last, text) if self.has_quantities else []
            if len(found) == 1 and found != [TOTAL]:
                return Meaning(key.columns.texts[found[0]], sure=True)
            return Meaning("other", sure=True) if word == "other" else Meaning()
        exact = key.columns.match(text)
        if exact is not None and exact in key.factors:
            return Meaning("likelihood", True, finding=key.factors.index(exact))
        if notation.is_factor(text):
            return Meaning("factor")
        if self.last > 1 or (key.evidence is not None and not key.findings):
            return Meaning(
                word or ("probability" if calls else None), word in ("other", "posterior")
            )
        if not calls:
            return self._of_words(text, word)
        meant = self._of_product(text, calls)
        if word in (None, "probability", "answer") or word == meant.name:
            return meant
        return Meaning(word, True, meant.state)

    def _of_words(self, text: str, word: str | None) -> Meaning:
        """A heading such as "unnorm", "likelihood of sunny", "Wind" or "posterior 2"."""
        count = len(self.key.findings)
        parts = re.split(r"[\s()_]+", text)
        rest = " ".join(part for part in parts if part not in ("", "of") and not quantity(part))
        step = int(text[-1]) if word and re.search(r"(?<!\d)\d$", text) else None
        if word in _STEPS and not rest.isdigit() and len(self.positions(0, rest)) == 1:
            return Meaning(word, True, self.positions(0, rest)[0])  # "posterior of Bowl 1"
        if word == "likelihood" and step and step <= count:
            return Meaning(word, finding=step - 1)
        updates = len(self.key.worksheet.earlier) + max(count, 1) if self.key.worksheet else count
        if step and step < updates and word in _STEPS[1:]:
            return Meaning("earlier", sure=True)
        if word in (None, "likelihood", "probability") and count > 1 and not rest.isdigit():
            meant = self._of_likelihood(notation.terms(rest))
            if meant.finding is not None:
                return meant
        if step is not None or " after " in text:  # perhaps of an update before the last
            return Meaning("other" if word == "unnormalized" else word)
        return Meaning(word, word not in (None, "probability", "answer", "total"))

    def _of_product(self, text: str, calls: Sequence[Probability]) -> Meaning:
        parts = list(map(self._of_probability, calls))
        around = notation.outside(text.partition("=")[0] if len(calls) == 1 else text)
        state = next((part.state for part in parts if part.state is not None), None)
        names = {part.name for part in parts}
        if ("/" in around and "(" in around) or (len(parts) > 1 and "/" in around):
            return Meaning("posterior", state=state)
        if len(parts) > 1:
            return Meaning("unnormalized" if "prior" in names else "likelihood", state=state)
        if re.search("[α/Σ∑Π∏*×]", around):
            return parts[0]._replace(sure=False, finding=None)
        return parts[0]

    def _of_probability(self, call: Probability) -> Meaning:
        """P(H), P(D | H), P(H, D), P(H | D) or P(D), by where the hypothesis stands."""
        if not call.asked:
            return Meaning()
        evidence = self.key.evidence
        if evidence and len(call.asked) + len(call.given) > len(evidence.observed) + 1:
            return Meaning("other")  # one term of a sum, such as P(g3 | I, d0)
        asked = max(call.asked, key=self._leaning)
        given = max(call.given, key=self._leaning, default=None)
        if given is not None:
            about_it = self._as_hypothesis(asked) or any(map(self._as_hypothesis, call.given))
            if not about_it and self.is_other_variable(given):
                return Meaning("other")  # copied from the network, as P(j | a) is
            is_only_one = self._as_hypothesis(given) and not self._as_hypothesis(asked)
            if is_only_one or self._leaning(given) > self._leaning(asked):
                return self._of_likelihood(call.asked)._replace(state=self._state_in(given))
            if self._leaning(given) == self._leaning(asked):
                return Meaning()
        if self._leaning(asked) <= 0 and given is None:
            return Meaning("total", self._covers_the_data(call.asked))
        if not self._as_hypothesis(asked) and self.is_other_variable(asked):
            return Meaning("other")
        state, others = self._state_in(asked), [term for term in call.asked if term != asked]
        if others:
            return Meaning("unnormalized", self._covers_the_data(others), state)
        if given is None or self._is_background(call.given):
            return Meaning("prior", state=state)
        return Meaning("posterior", self._covers_the_data(call.given), state)

    def _of_likelihood(self, terms: Sequence[str]) -> Meaning:
        if self._covers_the_data(terms):
            return Meaning("likelihood", sure=True)
        found = [self._finding_in(term) for term in terms]
        if len(found) == 1 and found[0] is not None:
            finding, is_as_observed = found[0]
            return Meaning("likelihood", is_as_observed, finding=finding)
        if any(map(self.is_other_variable, terms)):
            return Meaning("other")
        return Meaning("likelihood")

    def is_other_variable(self, term: str) -> bool:
        return bool(naming(_bare(term), self._other_variables()))

    def _other_variables(self, among: Iterable[int] | None = None) -> list[str]:
        """The variables that are neither asked about nor among the data."""
        key = self.key
        if key.evidence is None:
            return []
        names, taken = key.evidence.model.names, {*key.targets, *(f.variable for f in key.findings)}
        return [names[v] for v in (range(len(names)) if among is None else among) if v not in taken]

    def _is_background(self, terms: Sequence[str]) -> bool:
        names = self._other_variables(self.key.background)
        return all(naming(_bare(term), names) and self._as_data(term) < 3 for term in terms)

    def _covers_the_data(self, terms: Sequence[str]) -> bool:
        found = [self._finding_in(term) for term in terms]
        if any(_DATA.get("".join(_bare(t))) and not own for t, own in zip(terms, found)):
            return True
        named = {own[0] for own in found if own and own[1]}
        return bool(named) and len(named) == len(self.key.findings)

    def _leaning(self, term: str) -> int:
        """Above 0 if `term` looks more like the hypothesis than like the data."""
        as_hypothesis = self._as_hypothesis(term)
        return (
            as_hypothesis
            if as_hypothesis > 3
            else 2 * as_hypothesis - 2 * self._as_data(term) + bool(as_hypothesis)
        )

    def _as_hypothesis(self, term: str) -> int:
        words = _bare(term)
        by_name = (0, 2, 3, 5)[naming(words, self._names[0])]
        by_state = 0
        if "=" not in term and self.positions(0, term):
            by_state = min(len(term), 2) if self.axes[0].match(term) is None else 3
        generic = _HYPOTHESIS.get("".join(words), 0)
        return max(self._symbols.get(words, 0), by_name, by_state, generic)

    def _as_data(self, term: str) -> int:
        fits = (_fit(term, finding, states)[0] for finding, states in self._findings())
        return max([_DATA.get("".join(_bare(term)), 0), *fits])

    def _findings(self) -> Iterable[tuple[Finding, States]]:
        return zip(self.key.findings, self._found)

    def _finding_in(self, term: str) -> tuple[int, bool] | None:
        """The one finding that `term` is about, and whether it names the state that was seen."""
        fits = [_fit(self._plain(term), finding, states) for finding, states in self._findings()]
        best = max(fits, default=(0, False))
        return (fits.index(best), best[1]) if best[0] and fits.count(best) == 1 else None

    def _state_in(self, term: str) -> int | None:
        """The hypothesis that "Bowl 1", "B=yes" or "¬H" is."""
        found = self.positions(0, term.partition("=")[2].strip() or term)
        if len(found) == 1:
            return found[0]
        return None if "=" in term else self._true_or_not(term)


def _bare(term: str) -> tuple[str, ...]:
    """The name in "¬B", "H_i" or "age<=30", without its sign, subscript or state."""
    name = re.sub(r"(?<=^\w)_?[ijk]$", "", re.split("[=<>≤≥]", term)[0].strip())
    return tuple(word for word in words_of(name) if word not in ("not", "+"))


def _fit(term: str, finding: Finding, states: States) -> tuple[int, bool]:
    """How surely `term` is about `finding`, and whether it leaves its state as it was seen."""
    by_name = (0, 2, 3, 5)[naming(_bare(term), finding.names)]
    value = re.sub(r"^[^=<>≤≥]+(?:=|(?=[<>≤≥]))", "", term).strip()
    state = states.find(value)
    if by_name:
        return by_name, state in (None, finding.state)
    if state is None or (value != term and len(_bare(term)) != 1):
        return 0, False
    return (2 if finding.states.match(value) is None else 3), state == finding.state
