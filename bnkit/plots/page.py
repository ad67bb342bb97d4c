"""A whole picture: a title, cards joined by arrows, and a key."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from matplotlib.axes import Axes

from bnkit.plots.canvas import LARGE, SMALL, Canvas, fitted, text_height, text_width
from bnkit.plots.cards import Card, Look, draw_tick
from bnkit.plots.layout import Layout, Link, Place, Size, lay_out
from bnkit.plots.style import MUTED

MARGIN, SYMBOL, KEY_ROW = 12.0, 22.0, 17.0
NARROWEST = 290.0  # with a title or a key


class Stroke(NamedTuple):
    """One kind of edge. The key explains it if it has a `meaning`."""

    meaning: str
    colour: str = MUTED
    width: float = 1.2
    dashes: str = "solid"
    directed: bool = True


class Swatch(NamedTuple):
    meaning: str
    colour: str


class Tick(NamedTuple):
    meaning: str


class Note(NamedTuple):
    meaning: str


KeyItem = Look | Stroke | Swatch | Tick | Note
ARROW = Stroke("")
UNDIRECTED = Stroke("direction not settled by the data", directed=False)


def open_sheet(
    size: Size, title: str, key: Sequence[KeyItem], ax: Axes | None, shown: bool = True
) -> tuple[Canvas, Place]:
    """A canvas with its title and key drawn, and the corner of the room left for `size`."""
    width = max(size[0], NARROWEST if title or key else 0, *map(_entry_width, key))
    title = fitted(str(title), width, LARGE)
    top = MARGIN + (text_height(title, LARGE) + 8 if title else 0)
    rows = _key_rows(key, width)
    height = top + size[1] + (8 + KEY_ROW * len(rows) if rows else 0) + MARGIN
    canvas = Canvas((width + 2 * MARGIN, height), ax, shown)
    if title:
        canvas.text(MARGIN + width / 2, (MARGIN + top - 8) / 2, title, LARGE, "center")
    for i, row in enumerate(rows):
        x = MARGIN + (width - sum(map(_entry_width, row)) + 12) / 2
        for entry in row:
            _draw_entry(canvas, entry, x, top + size[1] + 10 + KEY_ROW * (i + 0.5))
            x += _entry_width(entry)
    return canvas, (MARGIN + (width - size[0]) / 2, top)


def _entry_width(entry: KeyItem) -> float:
    return _indent(entry) + text_width(entry.meaning, SMALL) + 12


def _indent(entry: KeyItem) -> float:
    if isinstance(entry, Note):
        return 0
    return 8 if isinstance(entry, Tick) else SYMBOL + 5


def _key_rows(key: Sequence[KeyItem], width: float) -> list[list[KeyItem]]:
    rows: list[list[KeyItem]] = []
    for entry in key:
        if not rows or sum(map(_entry_width, [*rows[-1], entry])) > width:
            rows.append([])
        rows[-1].append(entry)
    return rows


def _draw_entry(canvas: Canvas, entry: KeyItem, x: float, y: float) -> None:
    if isinstance(entry, Look):
        outline = {"linewidth": min(entry.width, 1.6), "linestyle": entry.dashes}
        canvas.box(x, y - 5, (SYMBOL, 10), entry.shape, entry.tint, entry.colour, **outline)
    elif isinstance(entry, Stroke):
        _draw_edge(canvas, [(x + along, y) for along in (0, 5, 10, SYMBOL - 8, SYMBOL)], entry)
    elif isinstance(entry, Swatch):
        canvas.bar(x, y - 4.5, SYMBOL, 9, entry.colour)
    elif isinstance(entry, Tick):
        draw_tick(canvas, x + 2, y)
    canvas.text(x + _indent(entry), y, entry.meaning, colour=MUTED)


def _draw_edge(canvas: Canvas, route: list[Place], stroke: Stroke, gid: str | None = None) -> None:
    *curve, tip = route
    if stroke.directed:
        canvas.arrowhead(curve[-1], tip, stroke.colour, stroke.width)
    else:
        curve += [curve[-1], tip, tip]  # straight on, where the head would be
    canvas.line(curve, stroke.colour, gid=gid, linewidth=stroke.width, linestyle=stroke.dashes)


def arrange(
    cards: Mapping[int, Card],
    edges: Iterable[Link],
    direction: str,
    pos: Mapping[int, Place] | None,
) -> Layout:
    """The layout of `cards` and `edges`, under their own numbers."""
    numbers, place = list(cards), {v: i for i, v in enumerate(cards)}
    size, centres, routes = lay_out(
        tuple(card.size for card in cards.values()),
        tuple((place[a], place[b]) for a, b in edges),
        direction,
        tuple(pos[v] for v in cards) if pos else None,
        frozenset(place[v] for v, card in cards.items() if card.look.shape == "diamond"),
    )
    routes = {(numbers[a], numbers[b]): route for (a, b), route in routes.items()}
    return Layout(size, {v: centres[place[v]] for v in cards}, routes)


def draw_graph(
    cards: Mapping[int, Card],
    edges: Mapping[Link, Stroke],
    *,
    title: str = "",
    key: Sequence[KeyItem] = (),
    direction: str = "auto",
    pos: Mapping[int, Place] | None = None,
    ax: Axes | None = None,
    shown: bool = True,
) -> Axes:
    """Draw `cards` and `edges`. The key gains every look and stroke in use that has a meaning.

    `pos` places each card, in any units, with y upwards.
    """
    layout = arrange(cards, edges, direction, pos)
    used: list[KeyItem] = [*(card.look for card in cards.values()), *edges.values()]
    entries = [entry for entry in dict.fromkeys([*key, *used]) if entry.meaning]
    entries.sort(key=lambda entry: isinstance(entry, Note))
    canvas, (left, top) = open_sheet(layout.size, title, entries, ax, shown)
    for (a, b), stroke in edges.items():
        route = [(x + left, y + top) for x, y in layout.routes[a, b]]
        _draw_edge(canvas, route, stroke, f"edge-{a}-{b}")
    for v, card in cards.items():
        (x, y), (width, height) = layout.centres[v], card.size
        card.draw(canvas, left + x - width / 2, top + y - height / 2, v)
    return canvas.ax
