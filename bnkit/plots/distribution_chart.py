"""A distribution: bars, a curve over numbers, or a shaded grid for two variables."""

import math
from itertools import cycle
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D

from bnkit.core.names import Labels
from bnkit.core.numbers import Array, to_floats
from bnkit.plots import charts
from bnkit.plots.cards import likeliest, others, percents, pooled
from bnkit.plots.style import INK, PALETTE, PAPER, SKY, figure_of, legend, new_axes, safe

_DRAWN = "_bnkit_distributions"
SHADES = LinearSegmentedColormap.from_list("bnkit", [PAPER, SKY])


class Drawn(NamedTuple):
    """A distribution in some Axes, which later ones are drawn beside."""

    label: str
    axes: tuple[Labels, ...]
    values: Array
    line: Line2D | None = None


def plot_distribution(
    axes: tuple[Labels, ...],
    array: Array,
    question: str,
    ax: Axes | None,
    title: str | None,
    label: str | None,
) -> Axes:
    earlier = _drawn_in(ax)
    new = Drawn(question if label is None else str(label), axes, to_floats(array))
    xs = charts.positions(axes[0]) if len(axes) == 1 else None
    if len(axes) == 2:
        return charts.titled(_grid(ax, axes[0], axes[1], new.values), title, question)
    if xs is None:
        drawn = [*(other for other in earlier if other.line is None), new]
        if ax is not None and len(drawn) > 1:
            ax.clear()  # the bars of the others must move to make room
        ax = _bars(ax, drawn)
    else:
        ax = curve_axes(ax)
        colour = PALETTE[len(ax.lines) % len(PALETTE)]
        line = charts.curve(ax, xs, new.values, filled=True, color=colour)
        line.set_label(safe(new.label))
        drawn = [*(other for other in earlier if other.line), new._replace(line=line)]
        charts.label_curves(ax, axes[0].owner)
        if label is not None or len(drawn) > 1:
            lines = [other.line for other in drawn if other.line]
            legend(ax, lines, [other.label for other in drawn], fontsize=9)
    setattr(ax, _DRAWN, drawn)
    return charts.titled(ax, title, question if len(drawn) == 1 else "")


def _drawn_in(ax: Axes | None) -> list[Drawn]:
    return getattr(ax, _DRAWN, []) if isinstance(ax, Axes) and ax.has_data() else []


def curve_axes(ax: Axes | None, size: tuple[float, float] = (6.4, 3.6)) -> Axes:
    """Axes that make room for a new curve, whatever is in them already."""
    ax = new_axes(ax, size)
    ax.set_autoscaley_on(True)
    return ax


def _bars(ax: Axes | None, drawn: list[Drawn]) -> Axes:
    """A row for each state of any of the distributions, with a bar for each distribution."""
    if len(drawn) == 1:
        rows, values = None, drawn[0].values.reshape(1, -1)
    else:
        by_row = [{_row(d, i): p for i, p in enumerate(d.values.flat)} for d in drawn]
        rows = list(dict.fromkeys(row for found in by_row for row in found))
        values = np.array([[found.get(row, 0) for row in rows] for found in by_row])
    kept = likeliest(values.max(axis=0), charts.MOST_ROWS)
    labels = [rows[i] if rows else _row(drawn[0], i) for i in kept]
    lengths = [pooled(one, kept) for one in values]
    series = [
        charts.Bars(d.label, colour, x, percents(x))
        for d, colour, x in zip(drawn, cycle(PALETTE), lengths)
    ]
    ax = charts.bar_chart(ax, labels + others(values.shape[1], kept), series)
    ax.set_xlabel("probability")
    return ax


def _row(drawn: Drawn, cell: int) -> str:
    states = np.unravel_index(cell, drawn.values.shape)
    return ", ".join(axis.texts[s] for axis, s in zip(drawn.axes, states))


def _grid(ax: Axes | None, down: Labels, across: Labels, values: Array) -> Axes:
    rows, columns = (range(0, n, math.ceil(n / charts.FEW)) for n in values.shape)
    width = max(charts.WIDTH, 1 + len(columns)) + charts.room((down.texts[s] for s in rows), 20)
    ax = new_axes(ax, (width + 0.5, 2.2 + 0.55 * len(rows)))
    image = ax.imshow(values, cmap=SHADES, vmin=0, aspect="auto")
    ax.set_yticks(rows, [safe(down.texts[s], 20) for s in rows])
    ax.set_xticks(columns, [safe(across.texts[s], max(9, 60 // len(columns)), 4) for s in columns])
    ax.set(xlabel=safe(across.owner, 40), ylabel=safe(down.owner, 20))
    ax.tick_params(length=0)
    if max(values.shape) > charts.FEW:
        figure_of(ax).colorbar(image, ax=ax, label="probability")
    else:
        for (i, j), text in zip(np.ndindex(values.shape), percents(values.ravel())):
            ax.text(j, i, text, ha="center", va="center", color=INK)
    return ax
