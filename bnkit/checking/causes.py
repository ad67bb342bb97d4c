"""Which mistakes give a learner's numbers. A false cause is worse than none."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import TypeAlias

import numpy as np

from bnkit.checking import mistakes, network_mistakes
from bnkit.checking.agreement import CLOSE, Typed, rounded
from bnkit.checking.answer_key import (
    LIKELIHOOD,
    POSTERIOR,
    PRIOR,
    TOTAL,
    UNNORMALIZED,
    Address,
    AnswerKey,
    tables_of,
    value_at,
)
from bnkit.checking.carrying import Known, follow
from bnkit.checking.mistakes import (
    COMPLEMENT,
    EARLY,
    FEW,
    SWAPPED,
    WRONG_STATE,
    Mistake,
    changed,
    reworked,
)
from bnkit.core.errors import listing
from bnkit.core.numbers import Array

MistakeMaker: TypeAlias = Callable[[AnswerKey], Iterable[Mistake]]

# The digits that a learner's numbers must have, for a match to be more than chance.
USUAL, UNSEEN, TWO_UNSEEN = 2, 3, 4


@dataclass(frozen=True)
class Attempt:
    """The learner's cells; those of one wrong column; and the wrong ones among these."""

    known: Known
    column: Sequence[Address]
    wrong: Sequence[Address]

    def fits(self, values: Array, cells: Iterable[Address]) -> bool:
        return all(self.known[cell].agrees(value_at(values, cell)) for cell in cells)

    def is_reproduced_by(self, values: Array) -> bool:
        """The wrong cells come first, as they rule most mistakes out at once."""
        return self.fits(values, chain(self.wrong, self.column))

    def is_exactly(self, values: Array) -> bool:
        return all(self.known[cell].is_exactly(value_at(values, cell)) for cell in self.wrong)

    def telling(self, found: Iterable[Mistake], needed: int) -> Iterator[Mistake]:
        """Those of `found` whose match with these numbers could not well be chance."""
        is_a_guess = not self.digits and needed > USUAL
        for mistake in found:
            if self.digits >= needed or (not is_a_guess and self.is_exactly(mistake.values)):
                yield mistake

    @cached_property
    def digits(self) -> float:
        """How many digits the wrong numbers have, not counting one that makes a sum of 1."""
        if len(self.column) > 1 and len({self.known[cell].value for cell in self.column}) == 1:
            return 0  # as in a 50/50 guess
        digits = sorted(_digits(self.known[cell]) for cell in self.wrong)
        total = sum(self.known[cell].value for cell in self.column)
        return sum(digits[1:] if len(digits) > 1 and abs(total - 1) < 0.011 else digits)


def _digits(typed: Typed) -> float:
    if typed.places is not None:
        return typed.digits
    top, bottom = Fraction(typed.number).as_integer_ratio()
    return math.ceil(math.log10(abs(top * bottom) + 1))


class Detective:
    """Finds causes. The mistakes on each key are made once, for a whole class."""

    def __init__(self) -> None:
        self._made: dict[tuple[AnswerKey, MistakeMaker], list[Mistake]] = {}

    def made(self, key: AnswerKey, *kinds: MistakeMaker) -> Iterator[Mistake]:
        for kind in kinds:
            if len(key.values) > FEW * FEW:  # too large to keep
                yield from kind(key)
                continue
            if (key, kind) not in self._made:
                self._made[key, kind] = list(kind(key))
            yield from self._made[key, kind]

    def causes(
        self, key: AnswerKey, known: Known, wrong: Set[Address]
    ) -> Iterator[tuple[Address, list[Mistake]]]:
        """For each column with an error of its own: its first such cell, and what would give it."""
        explained: list[Mistake] = []
        stages = sorted(set(map(key.stage, wrong)))[:FEW]
        for stage in stages:
            column = [address for address in known if key.stage(address) == stage]
            attempt = Attempt(known, column, sorted(wrong & set(column)))
            if any(attempt.is_reproduced_by(mistake.values) for mistake in explained):
                continue
            own = key
            if stage > stages[0] and key.kind == "bayes":
                own = _rebased(key, attempt, wrong)
            found = self._search(own, attempt)
            explained += found
            if found:
                yield attempt.wrong[0], found

    def _search(self, key: AnswerKey, attempt: Attempt) -> list[Mistake]:
        """Each kind of mistake that reproduces the attempt, from the simplest group with one."""
        groups = self._bayes_groups if key.kind == "bayes" else self._table_groups
        for group in groups(key, attempt):
            found: dict[str, Mistake] = {}
            for mistake in group:
                if mistake.name not in found and attempt.is_reproduced_by(mistake.values):
                    found[mistake.name] = mistake
            # Of two states, the other's row is always 1 − p. From counts, no one subtracts.
            if WRONG_STATE in found and key.factors:
                found.pop(COMPLEMENT, None)
            if found:
                return list(found.values())
        return []

    def _table_groups(self, key: AnswerKey, attempt: Attempt) -> Iterator[Iterable[Mistake]]:
        """The mistakes in a table with no working, the likeliest first."""
        yield chain(
            attempt.telling(self.made(key, network_mistakes.of_evidence), USUAL),
            _in_the_cells(key, attempt),
            self.made(key, network_mistakes.of_layout),
        )
        sums = network_mistakes.of_structure, network_mistakes.of_factor
        yield attempt.telling(self.made(key, *sums), USUAL)
        yield attempt.telling(self.made(key, network_mistakes.of_tables), UNSEEN)
        yield from ([mistake] for mistake in _written_badly(key, attempt))
        yield _scaled(key, attempt)

    def _bayes_groups(self, key: AnswerKey, attempt: Attempt) -> Iterator[Iterable[Mistake]]:
        """The mistakes in a Bayes table, the likeliest first."""
        j = attempt.wrong[0][-1]
        is_input = j <= key.column(LIKELIHOOD)
        earlier = [a for a in attempt.known if a[-1] < j and TOTAL not in a]
        shown_right = [a for a in earlier if attempt.fits(key.values, [a])]

        def in_inputs(needed: int, *kinds: MistakeMaker) -> Iterator[Mistake]:
            """An input that was shown right is not blamed."""
            found = attempt.telling(self.made(key, *kinds), needed)
            return (mistake for mistake in found if attempt.fits(mistake.values, shown_right))

        findings = network_mistakes.of_evidence, mistakes.of_counted_states
        for_findings = USUAL if is_input or len(key.findings) <= 2 else UNSEEN
        # In an input, another state's numbers are likelier than the same numbers moved about.
        cells_last = is_input and not key.background
        yield in_inputs(USUAL, mistakes.of_elimination, network_mistakes.of_impossibility)
        yield chain(
            attempt.telling(self.made(key, mistakes.of_method), USUAL),
            () if cells_last else _in_the_cells(key, attempt),
            in_inputs(USUAL, mistakes.of_smoothing),
            in_inputs(for_findings, *findings),
            _in_the_cells(key, attempt) if len(attempt.wrong) > 1 else (),
        )
        yield in_inputs(USUAL, network_mistakes.of_structure)
        if is_input:
            slips = self.made(key, mistakes.of_smoothing, *findings)
            alone = [_in_these_cells(key, attempt, slips), _in_the_cells(key, attempt)]
            yield chain(*alone) if key.factors else chain(*reversed(alone))
        yield in_inputs(
            USUAL if is_input else UNSEEN, mistakes.of_inputs, network_mistakes.of_tables
        )
        yield from ([mistake] for mistake in _written_badly(key, attempt))
        how = "the rounded numbers of the earlier cells were used. Round only at the end."
        yield [Mistake(EARLY, how, follow(key, attempt.known))]
        yield attempt.telling(self.made(key, mistakes.of_rounding), UNSEEN)
        yield in_inputs(UNSEEN, mistakes.of_odds)
        yield _counts(key, attempt)
        yield _scaled(key, attempt)
        if attempt.digits >= TWO_UNSEEN and len(key.values) <= FEW:
            kinds = (
                mistakes.of_smoothing,
                *findings,
                network_mistakes.of_structure,
                mistakes.of_method,
            )
            for pair in _followed_by_another(key, self.made(key, *kinds)):
                if attempt.fits(pair.values, shown_right):
                    yield [pair]


def _rebased(key: AnswerKey, attempt: Attempt, wrong: Set[Address]) -> AnswerKey:
    """The key as it follows from the learner's earlier errors, to look for one more."""
    j = attempt.wrong[0][-1]
    own = {a: typed for a, typed in attempt.known.items() if a[-1] < j and TOTAL not in a}
    own = {a: typed for a, typed in own.items() if not typed.agrees(value_at(key.values, a))}
    values = follow(key, own)
    for address, typed in own.items():
        values[address] = typed.value
    is_input = j in mistakes.likelihoods(key)
    return key if is_input else replace(key, numbers=values, evidence=None, findings=())


def _followed_by_another(key: AnswerKey, firsts: Iterable[Mistake]) -> Iterator[Mistake]:
    """Two mistakes, of which neither was shown."""
    for first in firsts:
        if np.array_equal(first.values, key.values):
            continue
        after = replace(key, numbers=first.values)
        seconds = list(mistakes.of_finishing(after))
        if len(key.values) == 2:
            how = "the two hypotheses have each other's prior."
            seconds.append(
                Mistake(SWAPPED, how, reworked(after, {PRIOR: first.values[::-1, PRIOR]}))
            )
        for second in seconds:
            if second.name != first.name:
                yield first._replace(values=second.values, then=second)


def _in_these_cells(
    key: AnswerKey, attempt: Attempt, slips: Iterable[Mistake]
) -> Iterator[Mistake]:
    """A slip that was made in the wrong cells alone, and not in the rest of their column."""
    where = tuple(np.transpose(attempt.wrong))
    rows = listing(key.names(address)[0] for address in attempt.wrong)
    for slip in slips:
        if slip.name != "evidence ignored" and (
            attempt.digits >= USUAL or attempt.is_exactly(slip.values)
        ):
            how = f"for [{rows}] alone, {slip.how}"
            yield Mistake(slip.name, how, changed(key.values, where, slip.values[where]))


def _in_the_cells(key: AnswerKey, attempt: Attempt) -> Iterator[Mistake]:
    """Slips in the wrong cells themselves."""
    values, wrong = key.values, [address for address in attempt.wrong if TOTAL not in address]
    if not wrong:
        return
    where = tuple(np.transpose(wrong))
    rows = list(dict.fromkeys(address[:-1] for address in wrong))
    if len(rows) == 2:
        swapped = changed(changed(values, rows[0], values[rows[1]]), rows[1], values[rows[0]])
        first, second = (", ".join(key.names(row)) for row in rows)
        yield Mistake(SWAPPED, f"[{first}] and [{second}] have each other's numbers.", swapped)
    if (abs(values[where] - 0.5) <= 0.5).all():
        how = "1 − p was written in place of p."
        yield Mistake(COMPLEMENT, how, changed(values, where, 1 - values[where]))
    for axis, labels in enumerate(key.rows if len(rows) > 1 else ()):
        how = f"the rows of {labels.owner} are in reverse order."
        yield Mistake(SWAPPED, how, np.flip(values, axis))
    if 2 < len(wrong) <= FEW * FEW and key.kind != "table":
        order = sorted(wrong, key=lambda address: attempt.known[address].value)
        shuffled = changed(values, tuple(np.transpose(order)), sorted(values[where]))
        yield Mistake(SWAPPED, "the right numbers stand in the wrong rows.", shuffled)


def _written_badly(key: AnswerKey, attempt: Attempt) -> Iterator[Mistake]:
    """The right number, written down badly."""
    wrong = {address: attempt.known[address] for address in attempt.wrong if TOTAL not in address}

    def rewritten(write: Callable[[float, int], float], fewest_places: int) -> Array:
        values = key.values.copy()
        for address, typed in wrong.items():
            if typed.places is not None:
                # 0 may be 0.00 in a file that has lost its zeros, and 0.1 may be 0.10.
                values[address] = write(values[address], min(max(typed.places, fewest_places), 30))
        return values

    how = "keep at least two digits that are not zeros in front."
    yield Mistake("rounded too far", how, rewritten(rounded, 1))
    how = "the last digit was dropped, not rounded."
    yield Mistake("digits cut off", how, rewritten(lambda x, n: rounded(x - 0.5 / 10**n, n), 2))
    percents = rewritten(lambda x, places: rounded(100 * x, places), 0)
    yield Mistake("percent sign left out", "write 25% or 0.25, not 25.", percents)
    for times in (10, 0.1, 0.01) if len(wrong) == 1 else ():
        (address,) = wrong
        shifted = changed(key.values, address, key.values[address] * times)
        if attempt.digits >= USUAL or attempt.is_exactly(shifted):
            yield Mistake("decimal point misplaced", "the digits are right.", shifted)


def _counts(key: AnswerKey, attempt: Attempt) -> Iterator[Mistake]:
    """Whole numbers for a likelihood: from groups of one size, or of the prior's sizes."""
    j, typed = attempt.wrong[0][-1], [attempt.known[address].value for address in attempt.column]
    if not 0 < j < key.column(UNNORMALIZED) or max(typed) <= 1 or any(x % 1 for x in typed):
        return
    how = "divide each count by the number of cases under its hypothesis."
    rows = [address[0] for address in attempt.column]
    for shares in key.values[:, j], key.values[:, j] * key.values[:, PRIOR]:
        if np.count_nonzero(shares[rows]) > 1:
            counts = shares * sum(typed) / shares[rows].sum()
            yield Mistake("counts for likelihoods", how, reworked(key, {j: counts}))


def _scaled(key: AnswerKey, attempt: Attempt) -> Iterator[Mistake]:
    """Numbers in the right proportions, such as counts."""
    groups: dict[Address, list[Address]] = {}
    for address in attempt.column:
        if TOTAL not in address:
            groups.setdefault(address[:-1] if key.kind == "table" else (), []).append(address)
    values, scales = key.values.copy(), set()
    for cells in groups.values():
        where = tuple(np.transpose(cells))
        if np.count_nonzero(values[where]) > 1 and abs(values[where].sum() - 1) < CLOSE:
            scale = sum(attempt.known[address].value for address in cells)
            scales.add(scale)
            values[where] *= scale
    # A sum near 1 fits any slip in a last digit, and so says nothing.
    if scales and min(scales) > 0 and any(not 0.95 <= scale <= 1.05 for scale in scales):
        how = "the proportions are right, but they do not sum to 1."
        yield Mistake("not normalised", how, values)


def usual_answers(reference: object) -> dict[tuple[str, str], Array]:
    """The final answer that each usual mistake of method gives, by its name and description.

    Some may equal the right answer, as "prior ignored" does where the prior is uniform.
    """
    keys = iter(next(iter(tables_of(reference).values())))
    plain = next(keys)
    key = plain if plain.kind == "bayes" else next(keys, plain)
    found: list[Iterable[Mistake]] = []
    if key.kind == "bayes":
        found += [mistakes.of_elimination(key), mistakes.of_method(key), mistakes.of_smoothing(key)]
        found += [mistakes.of_counted_states(key), network_mistakes.of_independence(key)]
    found += [network_mistakes.of_evidence(plain), network_mistakes.of_structure(plain)]
    answers: dict[tuple[str, str], Array] = {}
    for mistake in chain(*found):
        answers.setdefault((mistake.name, mistake.how), mistake.values[..., POSTERIOR])
    return answers
