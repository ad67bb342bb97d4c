"""Graphs with no numbers: a part of one, a picture of one, and the difference of two."""

import math
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import networkx
from matplotlib.axes import Axes

from bnkit.core.aliases import Keyed, Names
from bnkit.core.errors import BnkitError, listing, quoted
from bnkit.core.graph import Edge
from bnkit.core.names import Labels, as_list, repeated
from bnkit.plots.cards import Card
from bnkit.plots.layout import Link, Place, check_size
from bnkit.plots.page import Stroke, draw_graph
from bnkit.plots.style import BLUE, GREY, PURPLE, RED, wrapped


def neighbourhood(
    names: Labels, edges: dict[Link, Stroke], focus: Names | None, depth: int
) -> tuple[tuple[int, ...], dict[Link, Stroke]]:
    """The variables and edges within `depth` edges of `focus`, or all, if they fit a picture."""
    if not isinstance(depth, Integral) or depth < 0:
        raise BnkitError(f"depth is a number of edges, 0 or more, and {quoted(depth)} is not.")
    near = set(range(len(names)) if focus is None else map(names.find, as_list(focus)))
    if not near:
        raise BnkitError("focus names no variable. Name one, or leave it out to draw them all.")
    graph = networkx.Graph(list(edges))
    graph.add_nodes_from(near)
    near.update(networkx.multi_source_dijkstra_path_length(graph, near, cutoff=depth))
    inside = {edge: stroke for edge, stroke in edges.items() if near.issuperset(edge)}
    check_size(len(near), len(inside))
    return tuple(sorted(near)), inside


def read_places(names: Labels, chosen: Iterable[int], pos: Keyed) -> dict[int, Place]:
    """The user's {variable: (x, y)}, which must place each of `chosen`."""
    if not hasattr(pos, "items"):
        raise BnkitError(f"pos= maps each variable to (x, y), and {quoted(pos)} does not.")
    places: dict[int, Place] = {}
    for name, place in pos.items():
        pair = as_list(place)
        if len(pair) != 2 or not all(isinstance(x, Real) and math.isfinite(x) for x in pair):
            raise BnkitError(f"pos= gives {name} the place {quoted(place)}, which is not (x, y).")
        places[names.find(name)] = float(pair[0]), float(pair[1])
    missing = [names.texts[v] for v in chosen if v not in places]
    if missing:
        raise BnkitError(f"pos= has no place for {listing(missing)}.")
    shared = repeated(places.values())
    if shared:
        there = [names.texts[v] for v, place in places.items() if place == shared[0]]
        raise BnkitError(f"pos= puts {listing(there)} in the same place.")
    return places


def plot_graph(
    variables: Iterable[str],
    edges: Mapping[Edge, Stroke],
    focus: Names | None = None,
    depth: int = 1,
    pos: Keyed | None = None,
    **page: Any,
) -> Axes:
    """Draw `variables`, and any others that `edges` name. `page` goes to `draw_graph`."""
    every = dict.fromkeys([*variables, *(name for edge in edges for name in edge)])
    if not every:
        raise BnkitError("there is nothing to draw, as there is no variable and no edge.")
    names = Labels("the graph", every, "variable")
    links = {(names.index[a], names.index[b]): stroke for (a, b), stroke in edges.items()}
    chosen, links = neighbourhood(names, links, focus, depth)
    cards = {v: Card(wrapped(names.texts[v], 20)) for v in chosen}
    places = None if pos is None else read_places(names, chosen, pos)
    return draw_graph(cards, links, pos=places, **page)


def differences(
    a: Mapping[Edge, bool], b: Mapping[Edge, bool], names: tuple[str, str]
) -> dict[Edge, Stroke]:
    """A stroke for each edge of two structures, which say of each edge whether it is directed."""
    first, second = (wrapped(name, 30, 1) for name in names)
    lost = Stroke(f"only in {first}", RED, 1.8, "dashed")
    gained = Stroke(f"only in {second}", BLUE, 2.4)
    # An edge of `b` is held against its reverse in `a`, unless either structure has both.
    twins = {edge: edge if edge in a or edge[::-1] in b else edge[::-1] for edge in b}
    matched = set(twins.values())
    strokes = {edge: _as(lost, a[edge]) for edge in a if edge not in matched}
    for edge, directed in b.items():
        twin = twins[edge]
        if twin not in a:
            strokes[edge] = _as(gained, directed)
        elif twin == edge or not (directed and a[twin]):
            strokes[edge] = _as(Stroke("in both", GREY), directed and a[twin])
        else:
            strokes[edge] = Stroke(f"reversed (drawn as in {second})", PURPLE, 2.2, "dotted")
    return strokes


def _as(stroke: Stroke, directed: bool) -> Stroke:
    unsettled = stroke._replace(meaning=f"{stroke.meaning}, direction not settled", directed=False)
    return stroke if directed else unsettled
