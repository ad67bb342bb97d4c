"""The words for true and false, and which of a variable's states says that a thing is absent."""

import re
from collections.abc import Sequence

from bnkit.core.names import fold

# In the languages of `dates`, as people answer and as spreadsheets write a truth value.
YES = {"yes", "y", "true", "t", "ja", "wahr", "oui", "vrai", "sí", "verdadero"}
NO = {"no", "n", "false", "f", "nein", "falsch", "non", "faux", "falso"}
# The further words may mean something else, unless they stand beside an opposite.
HOLDS = YES | {"si", "+", "1", "positive", "pos", "present", "on"}
FAILS = NO | {"not", "-", "0", "negative", "neg", "absent", "off"}
NEGATION = r"[-−~¬!]|(?:not?|non)[ _-]?"

_ABSENT = FAILS | {"none", "normal"}
_NEGATED = re.compile(rf"(?:{NEGATION})(.+)")


def is_true(text: str) -> bool:
    """Whether `text` can only be the state in which a variable holds."""
    return fold(text) in YES


def absent_state(states: Sequence[str]) -> int | None:
    """The first or the last state, if the names tell: `no`, `none`, `-a` beside `+a`, `not wet`."""
    first, last = fold(states[0]), fold(states[-1])
    first_is, last_is = _denies(first, last), _denies(last, first)
    if first_is == last_is:
        return None
    return 0 if first_is else len(states) - 1


def _denies(state: str, other: str) -> bool:
    negated = _NEGATED.fullmatch(state)
    is_opposite = negated is not None and negated[1] == other.removeprefix("+")
    return is_opposite or state in _ABSENT or is_true(other)
