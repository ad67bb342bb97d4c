"""Measuring a picture as it is rendered, in pixels."""

import itertools

import numpy as np
from matplotlib.text import Text


def by_gid(ax, prefix):
    """The patches named "prefix-1-2", by their numbers."""
    named = ((patch.get_gid() or "", patch) for patch in ax.patches)
    return {
        tuple(map(int, gid.split("-")[1:])): patch for gid, patch in named if gid.startswith(prefix)
    }


def drawn_texts(ax):
    """(text, box) for each text that rendering the figure really draws."""
    found, draw = {}, Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            found[text] = text.get_window_extent(renderer)

    ax.figure.canvas.draw()
    Text.draw = record
    try:
        ax.figure.canvas.draw()
    finally:
        Text.draw = draw
    return list(found.items())


def overlapping(boxes):
    """The pairs of positions of boxes that overlap by more than half a pixel."""
    x0, y0, x1, y1 = np.array([box.extents for box in boxes]).T
    across = np.minimum.outer(x1, x1) - np.maximum.outer(x0, x0)
    down = np.minimum.outer(y1, y1) - np.maximum.outer(y0, y0)
    return np.argwhere(np.triu((across > 0.5) & (down > 0.5), 1)).tolist()


def holds(outer, inner):
    return outer.padded(0.5).count_contains(inner.corners()) == 4


def check_texts(ax):
    """No text overlaps another or leaves the figure."""
    texts, boxes = zip(*drawn_texts(ax))
    assert [(texts[i], texts[j]) for i, j in overlapping(boxes)] == []
    assert [text for text, box in zip(texts, boxes) if not holds(ax.figure.bbox, box)] == []
    return boxes


def check_network(ax):
    """Also: boxes are apart and hold their text, and edges join their own and avoid the rest."""
    texts = check_texts(ax)
    nodes = {v: patch.get_window_extent() for (v,), patch in by_gid(ax, "node").items()}
    assert overlapping(list(nodes.values())) == []
    assert all(holds(ax.bbox, box) for box in nodes.values())
    assert all(holds(n, t) for n, t in itertools.product(nodes.values(), texts) if n.overlaps(t))
    point = ax.bbox.width / ax.get_xlim()[1]
    for (a, b), edge in by_gid(ax, "edge").items():
        curves = [curve(np.linspace(0, 1, 40)) for curve, _ in edge.get_path().iter_bezier()]
        points = ax.transData.transform(np.concatenate(curves))
        assert [v for v, box in nodes.items() if box.padded(-point).count_contains(points)] == []
        assert nodes[a].padded(4 * point).contains(*points[0])
        assert nodes[b].padded(14 * point).contains(*points[-1])
