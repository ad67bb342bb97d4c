"""The totals that spreadsheets add to a table, and that would count its rows again."""

import math
import re
from collections.abc import Sequence

from bnkit.core.errors import BnkitError

_WORD = r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt(?:ergebnis)?|σ|∑"
_STARTS = re.compile(rf"(?:{_WORD})\b")
_ALONE = re.compile(rf"(?:{_WORD})[ :]*")
_ANYWHERE = re.compile(rf"\b(?:{_WORD})\b|^all$")  # pandas' margins, and Excel's "East Total"
ROUNDING = 0.002  # relative, of shares that were added up and then rounded


def is_total(text: str, alone: bool = False) -> bool:
    """Whether `text` starts with a word for a sum, or is that word `alone`."""
    text = text.strip().casefold()
    return bool(_ALONE.fullmatch(text) if alone else _STARTS.match(text))


def check_no_totals(owner: str, labels: Sequence[str], weights: Sequence[float]) -> None:
    """Refuse labels such as Total whose weights are the others' over again, once for each level."""
    is_named = [bool(_ANYWHERE.search(label.strip().casefold())) for label in labels]
    if not any(is_named):
        return
    named = sum(weight for weight, own in zip(weights, is_named) if own)
    others = [w for w, own, label in zip(weights, is_named, labels) if not own and label.strip()]
    if len(others) < 2 or not named:
        return
    tolerance = ROUNDING if any(weight % 1 for weight in others) else 0
    if any(math.isclose(named, levels * sum(others), rel_tol=tolerance) for levels in (1, 2, 3)):
        raise BnkitError(
            f"{owner}={labels[is_named.index(True)]} is a total of the other rows, which would "
            "count twice. Leave the totals out, or rename it if it is a state."
        )
