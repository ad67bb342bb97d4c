"""The way to the plots, which leaves matplotlib unloaded until one is drawn."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from bnkit.core.aliases import Keyed, Names
from bnkit.core.errors import BnkitError
from bnkit.core.graph import Edge, read_edges
from bnkit.core.names import text_of
from bnkit.structure import Structure, StructureLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot(
    result: object,
    ax: Axes | None = None,
    *,
    view: str | None = None,
    title: str | None = None,
    top: int | None = None,
) -> Axes:
    """Draw a network or any result, into `ax` or a new figure, and return the Axes.

    `view` chooses among a result's pictures, and `title` replaces the title. `top` is the number
    of rows to draw of a diagnosis, such as `impact` gives. A result's own `plot` may take more.
    """
    draw = _chart_of(result) if hasattr(result, "attrs") else getattr(result, "plot", None)
    if draw is None:
        raise BnkitError(f"there is no plot of this {type(result).__name__}. Print it instead.")
    options = {"view": view, "title": title, "top": top}
    chosen = {name: value for name, value in options.items() if value is not None}
    try:
        inspect.signature(draw).bind(**chosen)
    except TypeError as error:
        raise BnkitError(f"the plot of this {type(result).__name__} {error}.") from None
    return draw(ax=ax, **chosen)


def _chart_of(table: Any) -> Callable[..., Axes] | None:
    """What draws a result that is a DataFrame or a Series, whose own `plot` is pandas'."""
    if table.attrs.get("kind") == "uncertainty":
        from bnkit.learning.uncertainty_plot import plot_uncertainty

        return partial(plot_uncertainty, table)
    if "kind" in table.attrs:
        from bnkit.diagnosis.diagnosis_plot import plot_diagnosis

        return partial(plot_diagnosis, table)
    from bnkit.learning.strengths import are_strengths, averaged

    return averaged(table).plot if are_strengths(table) else None


def plot_difference(
    first: StructureLike,
    second: StructureLike,
    *,
    ax: Axes | None = None,
    names: tuple[str, str] = ("the first", "the second"),
    variables: Iterable[object] = (),
    focus: Names | None = None,
    direction: str = "auto",
    pos: Keyed | None = None,
    title: str = "",
) -> Axes:
    """Draw the edges that two structures share, that only one has, and that they reverse.

    An edge that the data could not direct has no arrowhead, and never counts as reversed.
    `names` stand for the two in the key, and `variables` adds those that have no edge.
    `ax`, `focus`, `direction`, `pos` and `title` are as in `Network.plot`.
    """
    from bnkit.plots.bare_graph import differences, plot_graph

    edges = differences(_directedness(first), _directedness(second), names)
    nodes = map(text_of, variables)
    return plot_graph(nodes, edges, focus, pos=pos, direction=direction, title=title, ax=ax)


def _directedness(structure: StructureLike) -> dict[Edge, bool]:
    if isinstance(structure, list | tuple | set):  # which may be empty, or hold a cycle
        return dict.fromkeys(read_edges(structure), True)
    graph = Structure(structure)
    return dict.fromkeys(graph.edges, True) | dict.fromkeys(graph.undirected, False)
