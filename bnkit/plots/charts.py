"""Pieces of the ordinary charts: labelled bars, curves over numbers, and titles."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from bnkit.core.names import Labels
from bnkit.core.numbers import Array, show, show_alike
from bnkit.plots.canvas import fitted, text_width
from bnkit.plots.style import FAINT, INK, LITERAL, legend, new_axes, safe, wrapped

MOST_ROWS = 30
LONGEST_NUMBER = 9  # characters, as in 1000/1243
LEGEND = 1.5  # inches
FEW = 12  # more numbers than this are drawn as a curve
WIDTH = 5.4  # inches, before labels and a legend are added


class Bars(NamedTuple):
    """One bar for each row, with the text to put at its end."""

    name: str
    colour: str
    lengths: Array
    texts: Sequence[str]


def number_labels(values: Iterable[Any]) -> list[str]:
    """Exact numbers where all of them are short, and rounded decimals otherwise."""
    items = list(values)
    texts = show_alike(items)
    if all(len(text) <= LONGEST_NUMBER for text in texts):
        return texts
    return [show(x) if isinstance(x, Fraction) else text for x, text in zip(items, texts)]


def positions(labels: Labels) -> Array | None:
    """The labels as places on an axis, if they are many and all numbers."""
    if len(labels) <= FEW:
        return None
    try:
        xs = np.array([float(x if isinstance(x, Real) else str(x)) for x in labels.labels])
    except (ValueError, OverflowError):
        return None
    return xs if np.isfinite(xs).all() else None


def room(labels: Iterable[str], letters: int) -> float:
    """The inches that the widest of `labels` takes, in lines of so many `letters`."""
    return max(text_width(wrapped(label, letters), 10) for label in labels) / 72


def row_axes(ax: Axes | None, labels: Sequence[str], height: float, beside: float = 0) -> Axes:
    """Axes with a row for each label, from the top, each at least `height` inches high."""
    ticks = [safe(label, 28) for label in labels]
    height = max(height, 0.1 + 0.17 * max(tick.count("\n") + 1 for tick in ticks))
    ax = new_axes(ax, (WIDTH + room(labels, 28) + beside, 1.5 + height * len(ticks)))
    ax.set_yticks(range(len(ticks)), ticks)
    ax.set_ylim(len(ticks) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x", color=FAINT)
    return ax


def bar_chart(ax: Axes | None, labels: Sequence[str], series: Sequence[Bars]) -> Axes:
    several, groups = len(series) > 1, []
    letter = 0.04 if ax and several else 0.02  # its share of the axes, which a legend may narrow
    ax = row_axes(ax, labels, 0.16 + 0.21 * len(series), LEGEND if several else 0)
    thickness = 0.8 / len(series) if several else 0.66
    for i, (_, colour, lengths, texts) in enumerate(series):
        ys = np.arange(len(labels)) + thickness * (i - (len(series) - 1) / 2)
        groups.append(ax.barh(ys, lengths, 0.92 * thickness, color=colour))
        ax.bar_label(groups[-1], list(texts), padding=4, color=INK, fontsize=9)
    longest = max(float(one.lengths.max()) for one in series)
    ax.set_xlim(0, longest * (1.06 + letter * max(len(t) for one in series for t in one.texts)))
    ax.set_xticks([x for x in ax.get_xticks() if x <= min(1.001, ax.get_xlim()[1])])
    if several:
        side_legend(ax, [group[0] for group in groups], [one.name for one in series])
    return ax


def curve(ax: Axes, xs: Array, ys: Array, filled: bool = False, **style: Any) -> Line2D:
    order = np.argsort(xs)
    if filled:
        ax.fill_between(xs[order], ys[order], color=style["color"], alpha=0.15, linewidth=0)
    return ax.plot(xs[order], ys[order], linewidth=2, **style)[0]


def label_curves(ax: Axes, across: str) -> None:
    ax.set_xlabel(safe(across))
    ax.set_ylabel("probability")
    ax.set_ylim(bottom=0)
    ax.margins(x=0)


def side_legend(
    ax: Axes, handles: Sequence[Artist], labels: Sequence[str], title: str = ""
) -> None:
    """A legend beside the axes, where it can hide nothing."""
    place = {"loc": "upper left", "bbox_to_anchor": (1, 1), "alignment": "left"}
    legend(ax, handles, labels, title=safe(title, 32), fontsize=9, **place)


def titled(ax: Axes, title: str | None, default: str) -> Axes:
    text = fitted(default if title is None else str(title), 72 * (WIDTH - 0.3), 12)
    ax.set_title(text, fontsize=12, color=INK, **LITERAL)
    return ax
