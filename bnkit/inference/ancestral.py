"""Drawing a variable's state from the row of its table that its parents select."""

from __future__ import annotations

import numpy as np

from bnkit.core.aliases import Seed
from bnkit.core.errors import BnkitError
from bnkit.core.numbers import Array

BLOCK = 32_768  # cases drawn at a time, which stay in the processor's cache


def generator(seed: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise BnkitError(f"a seed is a whole number from 0 up, not {seed!r}.") from None


def thresholds_of(table: Array) -> Array:
    """Each row's running sums, padded with infinity to a power of two."""
    sums = np.cumsum(table.reshape(-1, table.shape[-1]), axis=1)
    padded = np.full((len(sums), 1 << (table.shape[-1] - 1).bit_length()), np.inf)
    # Ending on exactly 1, rounding never lets a draw reach a last state of probability 0.
    padded[:, : table.shape[-1]] = sums / sums[:, -1:]
    return padded


def draw_states(thresholds: Array, row: Array, rng: np.random.Generator) -> Array:
    """A state for each case, given its `row`: a binary search in all the rows at once."""
    width, flat, draws = thresholds.shape[1], thresholds.ravel(), rng.random(len(row))
    if width == 2:
        return thresholds[:, 0].take(row) <= draws
    position = row.astype(np.intp) * width
    for shift in reversed(range(width.bit_length() - 1)):
        reached = flat[(1 << shift) - 1 :].take(position) <= draws
        position += reached * (1 << shift) if shift else reached
    return position & (width - 1)
