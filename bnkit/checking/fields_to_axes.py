"""Which variable each source of labels is about."""

import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import islice

from bnkit.checking.answer_key import TOTAL
from bnkit.checking.grids import SAMPLE, Field, HandCell
from bnkit.checking.notation import probabilities, terms
from bnkit.checking.vocabulary import Vocabulary
from bnkit.core.totals import is_total

Tokens = dict[Field, dict[str, None]]  # each field's different labels, in order


def tokens_of(entries: Iterable[HandCell]) -> Tokens:
    tokens: Tokens = {}
    for entry in entries:
        for field, text in entry.labels.items():
            tokens.setdefault(field, {})[text] = None
    return dict(sorted(tokens.items()))


def split_compounds(entries: list[HandCell], words: Vocabulary) -> list[HandCell]:
    """Give each part of a label such as "Gas=yes, Fraud=no" a field of its own."""
    variables = words.last + (not words.has_quantities)
    if variables < 2:
        return entries
    splits = {
        (field, text): _subfields(field, text, words)
        for field, tokens in tokens_of(entries).items()
        if not field.length and _is_compound(field, list(tokens), words)
        for text in tokens
    }

    def split(labels: dict[Field, str]) -> dict[Field, str]:
        parts = (splits.get((field, text), {field: text}) for field, text in labels.items())
        return {field: text for part in parts for field, text in part.items()}

    return [entry._replace(labels=split(entry.labels)) for entry in entries] if splits else entries


def _parts(text: str, words: Vocabulary) -> list[str]:
    """The labels in "yes, no", "(yes, no)", "P(+a | -b)", "yes no", "TF" or "011"."""
    calls = probabilities(text)
    parts = [*calls[0].asked, *calls[0].given] if calls else list(terms(text.strip("()[]")))
    if len(parts) == 1 and words.last > 1:
        (whole,) = parts
        parts = whole.split() if " " in whole else re.findall(r"[-+¬~]?.", whole)
        if whole.isdigit():  # a spreadsheet drops the zeros in front
            parts = list(whole.zfill(words.last))
    return [part.strip("'\"") for part in parts]


def _is_compound(field: Field, tokens: list[str], words: Vocabulary) -> bool:
    if field.is_heading and len(tokens) == 1:
        return False
    sample = tokens[:SAMPLE]
    whole = (text for text in sample if all(axis.match(text) is None for axis in words.axes))
    parted = [_parts(text, words) for text in whole if not field.is_heading or "|" not in text]
    fitting = (parts for parts in parted if 1 < len(parts) <= len(words.axes))
    return 2 * sum(all(map(words.is_state, parts)) for parts in fitting) >= len(sample)


def _subfields(field: Field, text: str, words: Vocabulary) -> dict[Field, str]:
    if is_total(text):
        return {Field((*field.order, 0)): text}
    parts, names = _parts(text, words), _parts(field.name, words)
    axes = [[a for a in range(len(words.axes)) if _names_its_axis(p, a, words)] for p in parts]
    if all(len(own) == 1 for own in axes) and len({own[0] for own in axes}) == len(parts):
        # "Z=1, X=0" and "+z, -x" may come in any order.
        return {Field((*field.order, a), words.axes[a].owner): p for (a,), p in zip(axes, parts)}
    if len(names) != len(parts):
        names = [""] * len(parts)
    return {Field((*field.order, i), name): p for i, (p, name) in enumerate(zip(parts, names))}


def _names_its_axis(part: str, axis: int, words: Vocabulary) -> bool:
    is_variable = axis < words.last or not words.has_quantities
    return is_variable and len(words.positions(axis, part)) == 1


def assign(fields: Tokens, words: Vocabulary) -> dict[Field, int]:
    """Each field's axis: by its name, or else by the labels that fit best, or else by position."""
    every = range(len(words.axes))
    fits = {
        (f, a): _fit(f, list(islice(fields[f], SAMPLE)), a, words) for f in fields for a in every
    }
    named = [(f, words.axis(f.name)) for f in fields]
    named.sort(key=lambda pair: pair[1] is not None and not fits[pair[0], pair[1]])
    fitting = sorted((pair for pair, fit in fits.items() if fit), key=lambda pair: -fits[pair])
    # What fits nowhere still needs an axis, to be told what it could have been.
    variables = every[:-1] if words.has_quantities else every
    rest = [
        (f, axis)
        for f in fields
        for axis in (reversed(variables) if f.is_heading else variables)
        if not f.length and not _is_caption(f, fields[f], words)
        if not fits[f, words.last] or not words.has_quantities
    ]
    axes: dict[Field, int] = {}
    for field, axis in [*named, *fitting, *rest]:
        if axis is not None and field not in axes and axis not in axes.values():
            is_outdone = not fits[field, axis] and any(
                fits[f, axis] for f in fields if f not in axes
            )
            if not is_outdone or not words.has_quantities:
                axes[field] = axis
    return axes


def _fit(field: Field, tokens: list[str], axis: int, words: Vocabulary) -> Fraction:
    """The overlap of the tokens and the axis's labels, from 0 to 1. Exact labels count for more."""
    labels = words.axes[axis]
    if field.length:  # a list takes an axis that labels have left
        return Fraction(field.length == len(labels), 10**9)
    if axis == words.last and words.has_quantities:
        return Fraction(sum(map(words.is_quantity, tokens)), len(tokens) + 1)
    if (
        field.is_heading
        and len(tokens) == 1
        and axis < words.last
        and words.axis(tokens[0]) == axis
    ):
        return Fraction(0)  # numbers under the variable's own name
    found = [words.positions(axis, text) for text in tokens]
    hits = len({at[0] for at in found if len(at) == 1} - {TOTAL})
    misses = sum(len(at) < 2 and at != [TOTAL] for at in found) - hits
    exact = sum(labels.match(text) is not None for text in tokens)
    return Fraction(9 * hits + exact, 10 * (min(len(labels), SAMPLE) + misses))


def _is_caption(field: Field, tokens: dict[str, None], words: Vocabulary) -> bool:
    """A lone heading such as "my answer" says nothing about the states under it."""
    if not field.is_heading or len(tokens) > 1:
        return False
    calls = probabilities(next(iter(tokens)))
    names_a_state = calls and re.search(r"(?i)[=~¬!]|\bnot\b|^-", " ".join(calls[0].asked))
    return words.has_quantities or not names_a_state  # P(not A) must not pass for P(A)
