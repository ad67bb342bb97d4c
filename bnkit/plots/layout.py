"""Where nodes and edges go. Graphviz is told numbers and sizes, and never a user's text."""

import math
import threading
from collections import Counter, defaultdict
from functools import lru_cache, partial
from typing import NamedTuple

import networkx
import numpy as np
from pygraphviz import AGraph

from bnkit.core.errors import TooLargeError, check_choice
from bnkit.core.numbers import Array

Place = tuple[float, float]  # in points, from the top left
Size = tuple[float, float]  # a width and a height, in points
Link = tuple[int, int]  # an edge, by the numbers of its ends
Route = tuple[Place, ...]  # the control points of a chain of cubic curves, then the arrow's tip
GraphvizNode = dict[str, str]  # its size, its shape and any place

MOST_NODES = 250
MOST_EDGES = 500
MOST_SPAN = 4_000  # layers crossed by all edges together, which is what Graphviz spends time on
LONGEST_SIDE = 150  # inches
PAGE = (900, 800)
LAYER_GAP = 0.45  # inches
BESIDE = 16  # points between unlinked nodes
CLEARANCE = 3  # points between an edge and the boxes that it joins or passes
ROUTED = 120  # with more placed nodes than this, edges are straight, as routing them is slow
DIRECTIONS = {"down": "TB", "right": "LR"}

_GRAPHVIZ = threading.Lock()  # it keeps its state in globals


class Layout(NamedTuple):
    size: Size
    centres: dict[int, Place]
    routes: dict[Link, Route]


def too_large(cause: str) -> TooLargeError:
    return TooLargeError(
        f"the picture would {cause}. Draw a part: focus= (--focus) takes variables and adds "
        "their parents and children, or nothing more with depth=0 (--depth 0)."
    )


def check_size(nodes: int, edges: int) -> None:
    for count, most, noun in (nodes, MOST_NODES, "variables"), (edges, MOST_EDGES, "edges"):
        if count > most:
            raise too_large(f"have {count:,} {noun}, and the limit is {most}")


@lru_cache(maxsize=32)
def lay_out(
    sizes: tuple[Size, ...],
    edges: tuple[Link, ...],
    direction: str = "auto",
    places: tuple[Place, ...] | None = None,
    diamonds: frozenset[int] = frozenset(),
) -> Layout:
    """Nodes of `sizes` at `places`, whose y runs upwards, or else in layers."""
    check_choice("direction", direction, ["auto", *DIRECTIONS])
    nodes = {v: _node(size, v in diamonds) for v, size in enumerate(sizes)}
    if places:
        for v, (x, y) in enumerate(_stretched(np.array(places, float), np.array(sizes))):
            nodes[v]["pos"] = f"{x:.2f},{y:.2f}"
        # Cards that stretching left too close are nudged apart, and edges go round the cards.
        around = {"overlap": "vpsc", "sep": "+10", "esep": "+4", "splines": len(sizes) <= ROUTED}
        layout = _graphviz("nop", nodes, dict.fromkeys(edges, 1), **around)
    else:
        linked = {v: nodes[v] for v in sorted({v for edge in edges for v in edge})}
        layout = _layers(linked, edges, direction) if edges else Layout((0, 0), {}, {})
        layout = _with_rows(layout, {v: sizes[v] for v in nodes if v not in linked})
    if max(layout.size) > 72 * LONGEST_SIDE:
        raise too_large(
            f"be {max(layout.size) / 72:,.0f} inches long, and the limit is {LONGEST_SIDE}"
        )
    return layout


def _node(size: Size, diamond: bool) -> GraphvizNode:
    width, height = (f"{(points + CLEARANCE) / 72:.3f}" for points in size)
    return {"width": width, "height": height, "shape": "diamond" if diamond else "box"}


def _stretched(places: Array, sizes: Array) -> Array:
    """`places`, with each axis scaled just enough to part the nodes, in the most compact way."""
    apart = abs(places[:, None] - places)
    needed = (sizes[:, None] + sizes) / 2 + 72 * LAYER_GAP
    with np.errstate(divide="ignore"):
        scales = np.where(apart.any(axis=2, keepdims=True), needed / apart, 0)
    options = []
    for aspect in np.geomspace((1 / 3, 1), (3, 1), 15):
        by_node = (scales / aspect).min(axis=2).max(axis=1)
        # One crowded pair must not blow up the whole picture.
        options.append(places * aspect * min(by_node.max(), 1.5 * np.median(by_node)))
    best = min(options, key=lambda option: np.ptp(option, axis=0).sum())
    end_to_end = (sizes + 72 * LAYER_GAP).sum(axis=0)  # nor must one stray node
    return (best - best.min(axis=0)) / np.maximum(1, np.ptp(best, axis=0) / end_to_end)


def _with_rows(layout: Layout, loose: dict[int, Size]) -> Layout:
    """`layout`, with the unlinked nodes in rows beneath it."""
    (width, height), centres = layout.size, dict(layout.centres)
    area = sum((w + BESIDE) * (h + BESIDE) for w, h in loose.values())
    room = max(width, 1.5 * area**0.5, PAGE[0] / 2)
    x, top = math.inf, 0.0
    for v, (w, h) in loose.items():
        if x + w > room:
            x, top = 0, height + 1.5 * BESIDE if height else 0
        centres[v] = (x + w / 2, top + h / 2)
        width, height = max(width, x + w), max(height, top + h)
        x += w + BESIDE
    return Layout((width, height), centres, layout.routes)


def _layers(nodes: dict[int, GraphvizNode], edges: tuple[Link, ...], direction: str) -> Layout:
    """Layers that run downwards, unless another arrangement fits a page much better."""
    span = _span(edges)
    if span > MOST_SPAN:
        raise too_large("be too tangled to read")
    plain, staggered = dict.fromkeys(edges, 1), _staggered(edges)
    best = _arrange(nodes, plain, DIRECTIONS.get(direction, "TB"))
    if direction == "auto" and _shrinkage(best) > 1 and span < MOST_SPAN / 4:
        rival = _arrange(nodes, plain, "LR")
        if staggered != plain:
            rival = min(rival, _arrange(nodes, staggered, "TB"), key=_shrinkage)
        if 1.25 * _shrinkage(rival) < _shrinkage(best):
            return rival
    return best


def _shrinkage(layout: Layout) -> float:
    return max(layout.size[0] / PAGE[0], layout.size[1] / PAGE[1])


def _span(edges: tuple[Link, ...]) -> int:
    """How many layers the edges cross, roughly. The union of two structures may have cycles."""
    graph = networkx.DiGraph(edges)
    order = list(networkx.dfs_postorder_nodes(graph))[::-1]
    layer: dict[int, int] = {}
    for v in order:
        layer[v] = max((layer[u] + 1 for u in graph.pred[v] if u in layer), default=0)
    return sum(abs(layer[b] - layer[a]) for a, b in edges)


def _staggered(edges: tuple[Link, ...]) -> dict[Link, int]:
    """Least lengths that spread a node's many childless children over up to three layers."""
    children = Counter(a for a, _ in edges)
    leaves = defaultdict(list)
    for a, b in edges:
        if not children[b]:
            leaves[a].append(b)
    lengths = dict.fromkeys(edges, 1)
    for a, of_a in leaves.items():
        layers = min(3, 1 + len(of_a) // 4)
        lengths.update({(a, b): 1 + i % layers for i, b in enumerate(of_a)})
    return lengths


def _arrange(nodes: dict[int, GraphvizNode], lengths: dict[Link, int], way: str) -> Layout:
    """Broad layers are set further apart, or the edges between them would run flat and merge."""
    dot = partial(_graphviz, "dot", nodes, lengths, rankdir=way, nodesep=0.22, nslimit=4)
    layout = dot(ranksep=LAYER_GAP)
    width, height = (points / 72 for points in layout.size)
    gap = min(1.4, width / 30 if way == "TB" else height / 10)
    return dot(ranksep=gap) if gap > LAYER_GAP else layout


def _graphviz(
    program: str, nodes: dict[int, GraphvizNode], lengths: dict[Link, int], **settings: object
) -> Layout:
    with _GRAPHVIZ:
        graph = AGraph(directed=True, **settings)
        graph.node_attr.update(fixedsize="true", label="")
        graph.edge_attr.update(arrowsize=0.8)
        for v, attributes in nodes.items():
            graph.add_node(v, **attributes)
        for (a, b), length in lengths.items():
            graph.add_edge(a, b, minlen=length)
        graph.layout(program)
        left, bottom, right, top = map(float, graph.graph_attr["bb"].split(","))
        centres = {v: graph.get_node(v).attr["pos"] for v in nodes}
        splines = {edge: graph.get_edge(*edge).attr["pos"].split() for edge in lengths}
        graph.close()

    def point(text: str) -> Place:
        x, y = map(float, text.split(",")[-2:])
        return x - left, top - y

    routes = {edge: tuple(map(point, [*curve, tip])) for edge, (tip, *curve) in splines.items()}
    return Layout((right - left, top - bottom), {v: point(centres[v]) for v in nodes}, routes)
