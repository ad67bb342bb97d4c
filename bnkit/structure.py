"""Structure: a network's graph without its numbers, and the questions that it settles."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from bnkit.core import equivalence
from bnkit.core.aliases import Edges, Keyed, Name, Names
from bnkit.core.builder import check_variable_count
from bnkit.core.errors import BnkitError, TooLargeError, counted, listing, quoted
from bnkit.core.graph import Edge, Graph, direct, read_edges
from bnkit.core.graph_text import HOW, Sketch, as_text, read_graph_text
from bnkit.core.model import Model
from bnkit.core.names import Labels, as_list, text_of
from bnkit.inference import separation
from bnkit.inference.plan import Scope
from bnkit.report.paths import Paths
from bnkit.report.summary import product_of

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes


class HasStructure(Protocol):
    """A Network."""

    @property
    def structure(self) -> Structure: ...


StructureLike: TypeAlias = "Structure | HasStructure | str | Edges | nx.DiGraph"


class Structure:
    """An immutable directed acyclic graph over named variables.

    `graph` is text such as "B -> A <- E; A -> J", a bnlearn model string such as "[B][E][A|B:E]",
    a list of (parent, child) pairs, a directed graph of networkx or pgmpy, or a Network.
    `variables` adds those that have no edge, and sets their order. `undirected` adds edges whose
    direction is not known, as "A -- B" does in text.
    """

    def __init__(
        self, graph: StructureLike | Model, variables: Names = (), undirected: Edges = ()
    ) -> None:
        source: Any = getattr(graph, "structure", graph)
        extra = Sketch(list(map(text_of, as_list(variables))), [], read_edges(undirected))
        if isinstance(source, Model):  # its labels know the aliases too
            parts = source.labels, source.graph, source.about.undirected
        elif isinstance(source, Structure) and not any(extra):
            parts = source._labels, source._graph, source._undirected
        else:
            parts = _build(_sketch(source), extra)
        self._labels: Labels = parts[0]
        self._graph: Graph = parts[1]
        self._undirected: tuple[Edge, ...] = parts[2]

    # What it is

    @property
    def variables(self) -> list[str]:
        """The names, in the order in which they were given."""
        return list(self._graph.names)

    @property
    def edges(self) -> list[Edge]:
        """Every edge as (parent, child). The undirected ones point in one way that they could."""
        names = self._graph.names
        return [(names[u], names[v]) for v, of_v in enumerate(self._graph.parents) for u in of_v]

    @property
    def undirected(self) -> list[Edge]:
        """Those of `edges` whose direction is not known: typed as "A -- B", or left open by data.

        For all the edges that an equivalent graph turns round, see `equivalence_class`.
        """
        return list(self._undirected)

    def parents(self, variable: Name) -> list[str]:
        """The variables with an edge into `variable`."""
        return self._names(self._graph.parents[self._labels.find(variable)])

    def children(self, variable: Name) -> list[str]:
        """The variables with an edge from `variable`."""
        return self._names(self._graph.children[self._labels.find(variable)])

    def ancestors(self, variable: Name) -> list[str]:
        """The variables from which edges lead to `variable`."""
        v = self._labels.find(variable)
        return self._names(sorted(self._graph.ancestors([v]) - {v}))

    def descendants(self, variable: Name) -> list[str]:
        """The variables to which edges lead from `variable`."""
        v = self._labels.find(variable)
        return self._names(sorted(self._graph.descendants([v]) - {v}))

    def factorization(self) -> str:
        """The joint distribution as a product of each variable given its parents."""
        return product_of({v: self.parents(v) for v in self.variables})

    def to_networkx(self) -> nx.DiGraph:
        """A new DiGraph of `variables` and `edges`."""
        import networkx as nx

        graph = nx.DiGraph()
        graph.add_nodes_from(self.variables)
        graph.add_edges_from(self.edges)
        return graph

    def __str__(self) -> str:
        """Text from which `Structure` makes an equal one."""
        lines, edges = set(self._undirected), self.edges
        links = [f"{as_text(u)} {'--' if (u, v) in lines else '->'} {as_text(v)}" for u, v in edges]
        linked = {name for edge in edges for name in edge}
        alone = [as_text(v) for v in self.variables if v not in linked]
        return "; ".join(links + alone) if links else "; ".join(alone) + ";"

    def __repr__(self) -> str:
        if len(self.variables) + len(self.edges) <= 40:
            return f"Structure({str(self)!r})"
        sizes = counted(len(self.variables), "variable"), counted(len(self.edges), "edge")
        return f"<Structure {listing(sizes)}>"

    def _identity(self) -> frozenset[object]:
        arrows = set(self.edges) - set(self._undirected)
        return frozenset([*self.variables, *arrows, *map(frozenset, self._undirected)])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Structure) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _names(self, variables: Iterable[int]) -> list[str]:
        return [self._graph.names[v] for v in variables]

    def _find(self, names: Names | Keyed | None) -> Scope:
        return tuple(dict.fromkeys(map(self._labels.find, as_list(names))))

    # Independence

    def _sides(self, a: Names, b: Names, given: Names | Keyed | None) -> tuple[Scope, Scope, Scope]:
        first, second = self._find(a), self._find(b)
        if not first or not second:
            raise BnkitError("name at least one variable to ask about.")
        return first, second, self._find(given)

    def independent(self, a: Names, b: Names, given: Names | Keyed | None = None) -> bool:
        """Whether the graph makes `a` and `b` independent once the variables `given` are known."""
        return self.open_path(a, b, given) is None

    def open_path(self, a: Names, b: Names, given: Names | Keyed | None = None) -> str | None:
        """A shortest path along which `a` bears on `b`, or None if they are independent."""
        path = separation.shortest_open_path(self._graph, *self._sides(a, b, given))
        return separation.show_path(self._graph, path, set(self._undirected)) if path else None

    def paths(self, a: Names, b: Names, given: Names | Keyed | None = None) -> Paths:
        """Why `a` and `b` are independent or not: each path, and what opens or blocks it."""
        return Paths(self._graph, set(self._undirected), *self._sides(a, b, given))

    def markov_blanket(self, variable: Name) -> list[str]:
        """The parents, the children and the children's other parents."""
        return self._names(separation.blanket(self._graph, self._labels.find(variable)))

    # Markov equivalence

    def equivalence_class(self) -> Structure:
        """The same graph, with each edge undirected that an equivalent graph turns round."""
        return Structure(self.edges, self.variables, equivalence.undirected(self.edges))

    def equivalent(self, other: StructureLike) -> bool:
        """Whether the two graphs state the same independences, so that no data tells them apart."""
        return self.equivalence_class() == Structure(other).equivalence_class()

    def distance(self, other: StructureLike) -> int:
        """The structural Hamming distance between the two graphs' equivalence classes.

        It counts the pairs of variables that are linked in one alone, or linked in another way.
        """
        ours, theirs = (Structure(graph).equivalence_class()._identity() for graph in (self, other))
        links = (part for part in ours ^ theirs if isinstance(part, tuple | frozenset))
        return len(set(map(frozenset, links)))

    # Adjusting for confounders

    def is_adjustment_set(self, cause: Name, effect: Name, given: Names = ()) -> bool:
        """Whether averaging P(effect | cause, given) over `given` is P(effect | do(cause))."""
        (x, y), known = map(self._labels.find, (cause, effect)), self._find(given)
        graph, barred = self._back_door_graph(x, y)
        return barred.isdisjoint(known) and not separation.shortest_open_path(
            graph, (x,), (y,), known
        )

    def adjustment_sets(self, cause: Name, effect: Name, hidden: Names = ()) -> list[list[str]]:
        """Each valid adjustment set with nothing to spare, the smallest first.

        They avoid the variables `hidden`. [[]] says that none is needed, and [] that none will do.
        """
        x, y = map(self._labels.find, (cause, effect))
        graph, barred = self._back_door_graph(x, y)
        found = separation.minimal_separators(graph, x, y, barred.union(self._find(hidden)))
        return list(map(self._names, found))

    def _back_door_graph(self, cause: int, effect: int) -> tuple[Graph, set[int]]:
        affected = set(self._names(self._graph.descendants([cause])))
        if lines := [f"{u} – {v}" for u, v in self._undirected if u in affected or v in affected]:
            raise BnkitError(
                f"what {self._graph.names[cause]} affects depends on which way these edges point: "
                f"{listing(lines)}. Direct them first."
            )
        return separation.back_door_graph(self._graph, cause, effect)

    # Pictures

    def plot(
        self,
        ax: Axes | None = None,
        *,
        focus: Names | None = None,
        depth: int = 1,
        direction: str = "auto",
        title: str = "",
        pos: Keyed | None = None,
    ) -> Axes:
        """Draw the graph. An undirected edge has no arrowhead. The options are `Network.plot`'s."""
        near = None if focus is None else self._names(self._find(focus))
        return self._draw(focus=near, depth=depth, ax=ax, direction=direction, title=title, pos=pos)

    def _draw(self, **options: Any) -> Axes:
        from bnkit.plots.bare_graph import plot_graph
        from bnkit.plots.page import ARROW, Stroke

        line = Stroke("direction not known", directed=False)
        strokes = dict.fromkeys(self.edges, ARROW) | dict.fromkeys(self._undirected, line)
        return plot_graph(self.variables, strokes, **options)

    def _repr_png_(self) -> bytes | None:
        from bnkit.plots.diagram import MOST_AT_CELL_END, SCREEN_DPI
        from bnkit.plots.style import figure_of, to_png

        if len(self.variables) <= MOST_AT_CELL_END:
            with suppress(TooLargeError):
                return to_png(figure_of(self._draw(shown=False)), SCREEN_DPI)
        return None


def _sketch(source: Any) -> Sketch:
    if isinstance(source, str):
        sketch = read_graph_text(source)
        if sketch.names == [source.strip()]:
            raise BnkitError(
                f"{quoted(source)} has no edge. A model's graph is load(...).structure. {HOW}"
            )
        return sketch
    if isinstance(source, Structure):
        return Sketch(source.variables, source.edges, source.undirected)
    if hasattr(source, "predecessors"):
        return Sketch(list(map(text_of, source.nodes)), read_edges(list(source.edges())), [])
    is_table = isinstance(source, Mapping) or hasattr(source, "columns")
    if is_table or hasattr(source, "is_directed") or not isinstance(source, Iterable):
        raise BnkitError(
            "a structure is text, a Network, a directed graph or a list of (parent, child) pairs, "
            f"not a {type(source).__name__}."
        )
    return Sketch([], read_edges(source), [])


def _build(sketch: Sketch, extra: Sketch) -> tuple[Labels, Graph, tuple[Edge, ...]]:
    """An edge that is given both with a direction and without is undirected."""
    lines = list({frozenset(line): line for line in sketch.lines + extra.lines}.values())
    ends = [name for edge in sketch.arrows + lines for name in edge]
    names = list(dict.fromkeys([*extra.names, *sketch.names, *ends]))
    check_variable_count(len(names))
    if not names or not all(name.strip() for name in names):
        raise BnkitError(f"a structure needs variables, each with a name. {HOW}")
    labels = Labels("the graph", names, "variable")

    def graph_of(edges: Iterable[Edge]) -> Graph:
        parents: list[dict[int, None]] = [{} for _ in names]
        for u, v in edges:
            parents[labels.index[v]][labels.index[u]] = None
        return Graph(names, [1] * len(names), list(map(tuple, parents)))

    loose = {*lines, *(line[::-1] for line in lines)}
    arrows = [edge for edge in sketch.arrows if edge not in loose]
    graph = graph_of(arrows + [(u, v) for u, v in lines if u == v])  # refuses any cycle
    if not lines:
        return labels, graph, ()
    edges = list(dict.fromkeys(arrows + direct(arrows, lines, names)))
    return labels, graph_of(edges), equivalence.undirected(edges, fixed=arrows)
