"""A validated Bayesian network: variables that fit together, and what is known about them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import Any, TypeVar

import numpy as np

from bnkit.core import limits
from bnkit.core.counts import Counts
from bnkit.core.errors import BnkitError, counted, quoted
from bnkit.core.graph import Edge, Graph
from bnkit.core.names import Labels, as_list, repeated
from bnkit.core.numbers import Array
from bnkit.core.variable import Kind, Variable

T = TypeVar("T")


@dataclass(frozen=True)
class Question:
    """An exercise on a model, with its answer as worked by hand.

    `table` pairs the states of the targets with one number, as typed, for each of `columns`.
    """

    ask: str
    targets: tuple[str, ...]
    given: tuple[tuple[str, str], ...] = ()
    background: tuple[tuple[str, str], ...] = ()
    do: tuple[tuple[str, str], ...] = ()
    columns: tuple[str, ...] = ("probability",)
    table: tuple[tuple[tuple[str, ...], tuple[str, ...]], ...] = ()


@dataclass(frozen=True)
class About:
    """`undirected` are the edges that the data could not direct, as the model has them."""

    name: str = ""
    description: str = ""
    source: str = ""
    questions: tuple[Question, ...] = ()
    undirected: tuple[Edge, ...] = ()


class Model:
    """Variables in the order given. Below the public classes, a variable goes by its position."""

    def __init__(
        self, variables: Iterable[Variable], about: About | None = None, graph: Graph | None = None
    ) -> None:
        self._memo: dict[Any, Any] = {}
        self.variables = tuple(variables)
        self.about = about or About()
        if not self.variables:
            raise BnkitError("the model has no variables.")
        limits.check_cells(sum(v.table.size for v in self.variables))
        self.names = tuple(v.name for v in self.variables)
        self.labels = Labels(
            self.about.name or "the model", self.names, "variable", self._aliases()
        )
        self.graph = graph or self._graph()
        for v, variable in enumerate(self.variables):
            if variable.table.shape != self.graph.shape(v):
                raise BnkitError(f"the table of {variable.name} does not fit its parents' states.")
        if self.about.undirected:  # an edge that was cut is no longer in doubt
            edges = set(self.edges)
            left = tuple(edge for edge in self.about.undirected if edge in edges)
            self.about = replace(self.about, undirected=left)

    def _aliases(self) -> dict[str, int]:
        aliases = [(alias, i) for i, v in enumerate(self.variables) for alias in v.aliases]
        twice = repeated([*self.names, *(alias for alias, _ in aliases)])
        if twice:
            raise BnkitError(f"the name {quoted(twice[0])} is used twice.")
        return dict(aliases)

    def _graph(self) -> Graph:
        parents = []
        for variable in self.variables:
            try:
                parents.append(tuple(map(self.labels.find, variable.parents)))
            except BnkitError as error:
                raise error.place(f"the parents of {variable.name}") from None
        return Graph(self.names, [len(v.states) for v in self.variables], parents)

    def remember(self, build: Callable[..., T], *key: Any) -> T:
        """The plan `build(self, *key)`, kept for the last 256 keys. Safe between threads."""
        if build not in self._memo:
            self._memo.setdefault(build, lru_cache(256)(partial(build, self)))
        return self._memo[build](*key)

    def __getitem__(self, name: object) -> Variable:
        return self.variables[self.labels.find(name)]

    def __len__(self) -> int:
        return len(self.variables)

    def find_all(self, names: Any) -> tuple[int, ...]:
        """The positions of one name or of several different ones."""
        if isinstance(names, str):
            return (self.labels.find(names),)
        found = tuple(map(self.labels.find, as_list(names)))
        if len(set(found)) < len(found):
            raise BnkitError(f"{self.names[repeated(found)[0]]} is named twice.")
        return found

    @property
    def edges(self) -> list[Edge]:
        return [(parent, v.name) for v in self.variables for parent in v.parents]

    @property
    def headline(self) -> str:
        name = f"{self.about.name}: " if self.about.name else ""
        return f"{name}{counted(len(self), 'variable')}, {counted(len(self.edges), 'edge')}"

    @property
    def free_parameters(self) -> int:
        return sum(variable.free_parameters for variable in self.variables)

    def of_kind(self, kind: Kind) -> list[int]:
        return [v for v, variable in enumerate(self.variables) if variable.kind == kind]

    @cached_property
    def with_zeros(self) -> frozenset[int]:
        """The variables whose tables hold a zero. Only evidence on these can be impossible."""
        return frozenset([v for v, variable in enumerate(self.variables) if not variable.least])

    def with_tables(self, tables: Sequence[Array]) -> "Model":
        """The same structure with other numbers."""
        return Model(map(Variable.with_table, self.variables, tables), self.about, self.graph)

    def with_counts(self, counts: Sequence[Counts | None]) -> "Model":
        """The same model, with the cases that each table was learnt from."""
        variables = list(map(Variable.with_counts, self.variables, counts))
        return Model(variables, self.about, self.graph)

    def about_renamed(self, variables: Sequence[Variable]) -> About:
        """`about`, for the same variables with other names, and other names for their states."""

        def name(old: str) -> str:
            v = self.labels.match(old)
            is_alias = v is not None and old in variables[v].aliases
            return old if v is None or is_alias else variables[v].name

        def state(owner: str, old: str) -> str:
            v = self.labels.match(owner)
            s = None if v is None else self.variables[v].labels.match(old)
            return old if v is None or s is None else variables[v].states[s]

        def findings(pairs: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
            return tuple((name(owner), state(owner, old)) for owner, old in pairs)

        questions = tuple(
            replace(
                q,
                targets=tuple(map(name, q.targets)),
                given=findings(q.given),
                background=findings(q.background),
                do=findings(q.do),
                table=tuple((tuple(map(state, q.targets, key)), row) for key, row in q.table),
            )
            for q in self.about.questions
        )
        new = {old: variable.name for old, variable in zip(self.names, variables)}
        undirected = tuple((new[u], new[v]) for u, v in self.about.undirected)
        return replace(self.about, questions=questions, undirected=undirected)

    def intervene(self, do: Mapping[int, int]) -> "Model":
        """The model after do(variable=state): each such variable is cut from its parents."""
        return self.remember(_intervene, tuple(sorted(do.items()))) if do else self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return False
        return self.variables == other.variables and self.about == other.about

    def __hash__(self) -> int:
        return hash(self.variables)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.variables, self.about)


def indicator(size: int, states: Iterable[int]) -> Array:
    """Exactly 1 at `states`, and 0 elsewhere."""
    ones = np.full(size, Fraction(0), dtype=object)
    ones[list(states)] = Fraction(1)
    return ones


def _intervene(model: Model, do: tuple[tuple[int, int], ...]) -> Model:
    variables = list(model.variables)
    for v, state in do:
        variables[v] = variables[v].with_table(indicator(model.graph.sizes[v], [state]), ())
    return Model(variables, model.about)
