"""Warnings that a table's blanks may not be the ones that its owner means."""

import re
from collections.abc import Iterable

import numpy as np

from bnkit.core.codes import BLANK
from bnkit.core.errors import listing, quoted, warn
from bnkit.core.names import as_list, fold
from bnkit.core.polarity import FAILS, HOLDS
from bnkit.data.cases import Cases
from bnkit.data.column import Column
from bnkit.data.discovery import EVERY, MOST_STATES, Reading

_CODE = re.compile("[A-Z]{2,5}")


def warn_of_unused_codes(cases: Cases, reading: Reading) -> None:
    """A code for a blank that no cell holds is likely to be mistyped."""
    unused = []
    for name, codes in reading.declared_codes().items():
        columns = range(len(cases.columns)) if name == EVERY else [cases.labels.find(name)]
        absent = {fold(code): code for code in codes}
        for j in columns:
            if absent:
                held = set(map(fold, cases.column(j).texts))
                absent = {key: code for key, code in absent.items() if key not in held}
        where = "" if name == EVERY else f" in {name}"
        unused += [quoted(code) + where for code in absent.values()]
    if unused:
        warn(f"declared missing, but found in no cell: {listing(unused)}.")


def na_may_be_a_label(column: Column) -> bool:
    """Whether NA stands among codes like itself, as in NA, EU, APAC, with no other blank."""
    if column.is_numeric or column.declared or len(column.values) > MOST_STATES:
        return False
    if "NA" not in map(str.strip, column.texts) or (column.codes == BLANK).any():
        return False
    labels = {column.texts[i].strip() for i in np.flatnonzero(column.counts)}
    are_answers = set(map(fold, labels)) <= {"na", *HOLDS, *FAILS}
    return "NA" in labels and all(map(_CODE.fullmatch, labels)) and not are_answers


def warn_of_na(cases: Cases, reading: Reading, names: Iterable[object]) -> None:
    """Of the columns in `names`, warn of those where no option settles what NA means."""
    listed = [] if isinstance(reading.states, str) else as_list(reading.states)
    unsettled = set(map(cases.labels.match, names)) - set(map(cases.labels.match, listed))
    missing = reading.within(cases.columns).missing_codes(cases)
    doubtful = [
        name
        for j, name in enumerate(cases.columns)
        if j in unsettled and na_may_be_a_label(cases.column(j).without(missing[j]))
    ]
    if doubtful:
        warn(
            f"NA counts as missing in {listing(map(quoted, doubtful))}, where it may be a label. "
            "If it is one, list the column's states in states= (--states). If not, name it in "
            "missing= (--missing NA)."
        )
