"""Structure search over orders of the variables, each of which takes parents from earlier ones.

One change of order can turn, add and drop several edges at once, where hill climbing on edges
would have to pass through worse graphs. Changes that tie are taken at random, to cross plateaus.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence

import numpy as np

from bnkit.core.numbers import Array
from bnkit.core.progress import progress
from bnkit.learning.constraints import Parents
from bnkit.learning.entropies import members
from bnkit.learning.parents import Choice, ParentSearch

PATIENCE = 2  # sweeps in a row that gain nothing
SETBACKS = 2  # neighbours that a moving variable may pass at a loss


class Order:
    """An order, with each variable's predecessors and its choice of parents among them."""

    def __init__(self, searches: Sequence[ParentSearch], order: list[int], rng: random.Random):
        self.searches, self.order, self.rng = searches, order, rng
        self.before: dict[int, int] = {}
        self.chosen: dict[int, Choice] = {}
        allowed = 0
        for v in order:
            self.before[v], self.chosen[v] = allowed, searches[v].choose(allowed)
            allowed |= 1 << v

    def sweep(self) -> int:
        """Try to turn every edge, and failing that to move every variable. Returns the gain."""
        edges = [(u, v) for v in self.order for u in members(self.chosen[v].parents)]
        if gain := sum(self._turn(u, v) for u, v in edges if self.chosen[v].parents >> u & 1):
            return gain
        return sum(map(self._move, self.rng.sample(self.order, len(self.order))))

    def _rearrange(self, start: int, stretch: list[int]) -> int:
        """Put `stretch` in from `start` on, unless that is worse or breaks a required edge."""
        allowed, gain, changes = self.before[self.order[start]], 0, []
        for v in stretch:
            choice = old = self.chosen[v]
            if self.searches[v].required & ~allowed:
                return 0
            if (allowed ^ self.before[v]) & old.deciding:
                choice = self.searches[v].choose(allowed)
                gain += choice.score - old.score
            changes.append((v, allowed, choice))
            allowed |= 1 << v
        if gain < 0 or (gain == 0 and self.rng.random() < 0.5):
            return 0
        self.order[start : start + len(stretch)] = stretch
        for v, allowed, choice in changes:
            self.before[v], self.chosen[v] = allowed, choice
        return gain

    def _turn(self, parent: int, child: int) -> int:
        """Put a child before its parent: with its ancestors, or past the parent's descendants."""
        start = self.order.index(parent)
        between = self.order[start + 1 : self.order.index(child)]
        if self.rng.random() < 0.5:
            late = 1 << parent
            for v in between:
                if self.chosen[v].parents & late:
                    late |= 1 << v
            early = ~late
        else:
            early = self.chosen[child].parents
            for v in reversed(between):
                if early >> v & 1:
                    early |= self.chosen[v].parents
        first = [v for v in between if early >> v & 1]
        last = [v for v in between if not early >> v & 1]
        return self._rearrange(start, [*first, child, parent, *last])

    def _move(self, v: int) -> int:
        """Move one variable to its best place."""
        order, i = self.order, self.order.index(v)
        gains = dict(self._gains(v, range(i - 1, -1, -1)))
        gains.update(self._gains(v, range(i + 1, len(order))))
        if (best := max(gains.values(), default=-1)) < 0:
            return 0
        j = self.rng.choice([j for j, gain in gains.items() if gain == best])
        if j < i:
            return self._rearrange(j, [v, *order[j:i]])
        return self._rearrange(i, [*order[i + 1 : j + 1], v])

    def _gains(self, v: int, places: range) -> Iterator[tuple[int, int]]:
        """What v gains in each place, as it passes one variable after another."""
        search, bit, gain, setbacks = self.searches[v], 1 << v, 0, 0
        allowed, own = self.before[v], self.chosen[v]
        for j in places:
            w = self.order[j]
            other, passed = self.chosen[w], 1 << w
            allowed ^= passed
            if linked := own.parents & passed or other.parents & bit:
                required = search.required & passed or self.searches[w].required & bit
                if required or setbacks >= SETBACKS:
                    return
            if own.deciding & passed:
                old, own = own, search.choose(allowed)
                gain += own.score - old.score
            if other.deciding & bit:
                gain += self.searches[w].choose(self.before[w] ^ bit).score - other.score
            if gain >= 0:
                yield j, gain
            elif linked:
                setbacks += 1


def _pair_gains(searches: Sequence[ParentSearch]) -> Array:
    """What each edge would gain if it were the only one."""
    sums = searches[0].sums
    alone, more_rows = sums.extended(0), np.array(sums.sizes) - 1
    gains = np.array(
        [
            sums.extended(search.bit) - alone - alone[v] + sums[0] - search.price * more_rows
            for v, search in enumerate(progress(searches, "counting pairs", unit=" variables"))
        ]
    )
    np.fill_diagonal(gains, 0)
    return np.maximum(gains, 0)


def _tree_order(searches: Sequence[ParentSearch], gains: Array) -> list[int]:
    """The order in which the best spanning tree grows from its hub, required parents first."""
    order: list[int] = []
    left, placed, pull = list(range(len(searches))), 0, gains.sum(axis=1, dtype=float)
    while left:
        ready = [v for v in left if not searches[v].required & ~placed]
        v = ready[int(pull[ready].argmax())]
        pull = np.maximum(pull, gains[v]) if order else gains[v]
        order.append(v)
        left.remove(v)
        placed |= 1 << v
    return order


def _climb(order: Order) -> list[Choice]:
    idle = 0
    with progress(None, "searching", unit=" sweeps") as bar:
        while idle < PATIENCE:
            idle = 0 if order.sweep() else idle + 1
            bar.update()
    return [search.refine(order.before[v]) for v, search in enumerate(order.searches)]


def search_orders(
    searches: Sequence[ParentSearch], restarts: int, rng: np.random.Generator
) -> Parents:
    """The best parents found from the spanning tree's order, and then from random ones."""
    n, ties = len(searches), random.Random(int(rng.integers(2**62)))
    starts = (rng.random((n, n)) if i else _pair_gains(searches) for i in range(restarts))
    found = (_climb(Order(searches, _tree_order(searches, gains), ties)) for gains in starts)
    best = max(found, key=lambda choices: sum(choice.score for choice in choices))
    return [tuple(members(choice.parents)) for choice in best]
