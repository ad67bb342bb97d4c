"""Choosing the order of elimination: greedily, and harder the more is at stake."""

import heapq
import math
import random
from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from typing import TypeAlias

Neighbours: TypeAlias = dict[int, set[int]]
Heuristic: TypeAlias = Callable[[int, Neighbours], float]

HUB = 64  # with more neighbours than this, a variable waits, unscored
CELLS_PER_VARIABLE = 6_000  # below this cost, a better order would not repay the search
MOST_TRIES = 24
HOPELESS = 1e14


def choose_order(
    scopes: list[tuple[int, ...]],
    phases: Sequence[Set[int]],
    sizes: Sequence[int],
    known: Sequence[int] = (),
) -> list[int]:
    """The variables of each phase in turn, in an order that keeps the tables small.

    `known` is a good order for much the same factors, which spares the search.
    """
    cost, order = _greedy(scopes, phases, sizes, _weight(sizes))
    if known:
        return min((cost, order), _greedy(scopes, phases, sizes, _position(known)))[1]
    for tries in range(1, MOST_TRIES + 1):
        if cost < CELLS_PER_VARIABLE * len(order) * tries**2 or (tries > 1 and cost > HOPELESS):
            break
        cost, order = min((cost, order), _greedy(scopes, phases, sizes, _fill(sizes, tries)))
    return order


def cost_of(order: Sequence[int], scopes: list[tuple[int, ...]], sizes: Sequence[int]) -> int:
    """The cells in all the products that eliminating in this order makes."""
    return _greedy(scopes, [{v} for v in order], sizes, _position(order))[0]


def _position(order: Sequence[int]) -> Heuristic:
    position = {v: i for i, v in enumerate(order)}
    return lambda v, _: position.get(v, 0)


def _weight(sizes: Sequence[int]) -> Heuristic:
    """The size of the table that eliminating a variable leaves."""

    def score(v: int, neighbours: Neighbours) -> float:
        cells = 1
        for u in neighbours[v]:
            cells *= sizes[u]
        return cells

    return score


def _fill(sizes: Sequence[int], attempt: int) -> Heuristic:
    """The links that eliminating a variable adds: counted, or weighted by the states joined.

    From the third attempt on, seeded noise varies the choices.
    """
    size, weight = sizes.__getitem__, _weight(sizes)
    rng, noise = random.Random(attempt), 0.5 if attempt > 2 else 0

    def score(v: int, neighbours: Neighbours) -> float:
        near = neighbours[v]
        if attempt % 2:
            links = sum(size(u) * (sum(map(size, near - neighbours[u])) - size(u)) for u in near)
        else:
            links = sum(len(near - neighbours[u]) - 1 for u in near)
        return links * (1 + noise * rng.random()) + math.log(weight(v, neighbours)) / 100

    return score


def _greedy(
    scopes: list[tuple[int, ...]],
    phases: Sequence[Set[int]],
    sizes: Sequence[int],
    score: Heuristic,
) -> tuple[int, list[int]]:
    """Always eliminate the variable with the lowest score. Returns the cost, and the order."""
    neighbours = _neighbours(scopes)
    cost, order = 0, []
    for phase in phases:
        waiting = {
            v: score(v, neighbours) if len(neighbours[v]) <= HUB else math.inf
            for v in neighbours.keys() & phase
        }
        heap = sorted(zip(waiting.values(), waiting))
        while waiting:
            value, v = heapq.heappop(heap)
            if waiting.get(v) != value:
                continue
            del waiting[v]
            order.append(v)
            near, cells = neighbours.pop(v), sizes[v]
            for u in near:
                cells *= sizes[u]
                of_u = neighbours[u]
                of_u |= near
                of_u.remove(u)
                of_u.remove(v)
            cost += cells
            for u in near:
                if u in waiting and len(neighbours[u]) <= HUB:
                    waiting[u] = score(u, neighbours)
                    heapq.heappush(heap, (waiting[u], u))
    return cost, order


def _neighbours(scopes: list[tuple[int, ...]]) -> Neighbours:
    neighbours: Neighbours = defaultdict(set)
    for scope in scopes:
        for v in scope:
            neighbours[v].update(scope)
    for v, near in neighbours.items():
        near.remove(v)
    return neighbours
