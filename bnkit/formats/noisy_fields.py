"""Noisy-OR and noisy-MAX as an expert gives them: what each cause does by itself, and a leak."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from bnkit.core.builder import Family
from bnkit.core.errors import BnkitError, listing, quoted
from bnkit.core.model import Model
from bnkit.core.names import Labels
from bnkit.core.noisy import NoisyMax
from bnkit.core.numbers import Array, is_number, normalised, parse_weight, to_fractions
from bnkit.core.polarity import absent_state
from bnkit.core.variable import Variable
from bnkit.formats.plain import at_node, is_mapping, pairs_in
from bnkit.formats.probabilities import REST, read_row


def read_noisy(
    fields: dict[str, Any], form: str, family: Family, find: Callable[[Any], str]
) -> NoisyMax:
    """`fields[form]` has an entry for each parent, whose name `find` settles."""
    states, parents = family.axes[-1], [parent.owner for parent in family.parents]
    with at_node(fields.get("absent", fields[form])):
        absent = _absent(fields, form, states)
    pairs = pairs_in(fields[form], repr(form))
    with at_node(fields[form]):
        by_parent = {find(key): (key, given) for key, given in pairs}
        if len(pairs) != len(parents) or by_parent.keys() != set(parents):
            raise BnkitError(f"the causes of {family.name} are its parents: {listing(parents)}.")
    causes, rows = [], []
    for i, parent in enumerate(family.parents):
        key, given = by_parent[parent.owner]
        with at_node(key, f"the cause {parent.owner} of {family.name}"):
            for state, effect in _by_state(given, parent).items():
                causes.append((i, state))
                rows.append(_effect(effect, states, absent))
    with at_node(fields.get("leak"), f"the leak of {family.name}"):
        rows.append(_effect(fields.get("leak", {}), states, absent))
    return NoisyMax(tuple(causes), np.array(rows), absent)


def _absent(fields: dict[str, Any], form: str, states: Labels) -> int:
    if form == "noisy_or" and len(states) != 2:
        raise BnkitError(f"noisy_or is for two states. For those of {states.owner}, use noisy_max.")
    absent = states.find(fields["absent"]) if "absent" in fields else absent_state(states.texts)
    if absent is None:
        raise BnkitError(
            f"say which state {states.owner} has when no cause acts: 'absent: {states.texts[0]}' "
            f"or 'absent: {states.texts[-1]}'."
        )
    if absent not in (0, len(states) - 1):
        raise BnkitError(
            f"list the states of {states.owner} by strength, the absent one at an end."
        )
    return absent


def _by_state(given: Any, parent: Labels) -> dict[int, Any]:
    """The effect of each state of a parent that has one."""
    if is_mapping(given):
        pairs = [(parent.find(state), effect) for state, effect in given.items()]
        if len(dict(pairs)) < len(pairs):
            raise BnkitError("a state is given twice.")
        return dict(pairs)
    present = _present(parent.texts)
    if present is None:
        raise BnkitError(
            f"say which of its states ({listing(parent.texts)}) have an effect, as in "
            f"{{{quoted(parent.texts[0])}: ...}}."
        )
    return {present: given}


def _present(states: tuple[str, ...]) -> int | None:
    absent = absent_state(states)
    return 1 - absent if len(states) == 2 and absent is not None else None


def _effect(given: Any, states: Labels, absent: int) -> Array:
    """A row, in which the absent state may be left to take the rest."""
    if is_number(given) and (len(states) == 2 or not parse_weight(given)):
        if parse_weight(given) > 1:
            raise BnkitError(f"{given} is over 1, and a probability cannot be.")
        given = {states.texts[-1 if absent == 0 else 0]: given}
    if is_mapping(given) and all(states.find(state) != absent for state, _ in given.items()):
        given = {**dict(given.items()), states.texts[absent]: REST}
    return normalised(to_fractions(np.array(read_row(given, states))))


def noisy_fields(
    variable: Variable, noisy: NoisyMax, model: Model, show: Callable[[Fraction], str]
) -> dict[str, Any]:
    """The fields that `read_noisy` reads as `noisy`."""
    is_or = len(variable.states) == 2
    *effects, leak = (
        show(row[1 - noisy.absent]) if is_or else list(map(show, row))
        for row in to_fractions(noisy.rows)
    )
    causes: dict[str, Any] = {}
    for i, parent in enumerate(variable.parents):
        states = model[parent].states
        own = {state: effect for (j, state), effect in zip(noisy.causes, effects) if j == i}
        present = _present(states)
        if present is not None and list(own) == [present]:
            causes[parent] = own[present]
        else:
            causes[parent] = {states[state]: effect for state, effect in own.items()}
    fields = {"noisy_or" if is_or else "noisy_max": causes, "leak": leak}
    if absent_state(variable.states) != noisy.absent:
        fields["absent"] = variable.states[noisy.absent]
    return fields
