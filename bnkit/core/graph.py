"""A network's structure by position: all that a plan of elimination depends on."""

from __future__ import annotations

import graphlib
from collections.abc import Callable, Container, Iterable, Sequence
from functools import lru_cache, partial
from typing import Any, TypeVar

from bnkit.core.errors import BnkitError

T = TypeVar("T")


class CycleError(BnkitError):
    """`name` is one variable on the cycle."""

    name = ""


class Remembering:
    """An immutable value that keeps the plans made for it."""

    def __init__(self) -> None:
        self._memo: dict[Any, Any] = {}

    def remember(self, build: Callable[..., T], *key: Any) -> T:
        """`build(self, *key)`, kept for the last 256 keys. Safe between threads."""
        if (cached := self._memo.get(build)) is None:
            cached = self._memo.setdefault(build, lru_cache(256)(partial(build, self)))
        return cached(*key)


class Graph(Remembering):
    """Variable i has `sizes[i]` states and the parents `parents[i]`."""

    def __init__(
        self, names: Sequence[str], sizes: Sequence[int], parents: Sequence[tuple[int, ...]]
    ) -> None:
        super().__init__()
        self.names, self.sizes, self.parents = tuple(names), tuple(sizes), tuple(parents)
        self.families = tuple((*of_v, v) for v, of_v in enumerate(parents))
        self.children: list[list[int]] = [[] for _ in parents]
        for v, of_v in enumerate(parents):
            for parent in of_v:
                self.children[parent].append(v)
        self.order = self._parents_first()

    def _parents_first(self) -> tuple[int, ...]:
        try:
            return tuple(graphlib.TopologicalSorter(dict(enumerate(self.parents))).static_order())
        except graphlib.CycleError as found:
            cycle = [self.names[v] for v in found.args[1]]
            error = CycleError(f"the edges form a cycle: {' → '.join(cycle)}.")
            error.name = cycle[0]
            raise error from None

    def ancestors(self, of: Iterable[int], stop: Container[int] = ()) -> set[int]:
        """`of` and their ancestors, along paths that avoid `stop`."""
        found = set(of)
        stack = list(found)
        while stack:
            for parent in self.parents[stack.pop()]:
                if parent not in found and parent not in stop:
                    found.add(parent)
                    stack.append(parent)
        return found

    def shape(self, v: int) -> tuple[int, ...]:
        """The shape of v's table."""
        return tuple(self.sizes[u] for u in self.families[v])
