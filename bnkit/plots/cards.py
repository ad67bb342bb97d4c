"""The three ways to draw a variable: its name alone, with bars, or with its table."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from bnkit.core.errors import counted
from bnkit.core.numbers import Array, show, show_amount, show_percent, to_floats, to_fraction
from bnkit.core.variable import Variable
from bnkit.plots import style
from bnkit.plots.canvas import NORMAL, SMALL, Canvas, text_height, text_width
from bnkit.plots.layout import Size
from bnkit.plots.style import FAINT, GREY, INK, MUTED, wrapped

MOST_BARS = 24
MOST_ROWS = 32
MOST_COLUMNS = 16  # of states
PAD, GAP = 8.0, 6.0
TRACK, THICKNESS = 72.0, 9.0  # of a bar


class Look(NamedTuple):
    """How a variable's part in the evidence shows. The outlines differ, for print in grey."""

    meaning: str
    colour: str
    tint: str
    width: float = 1.0
    dashes: str = "solid"
    shape: str = "round"


PLAIN = Look("", style.BLUE, style.PALE_BLUE)
OBSERVED = Look("observed", style.ORANGE, style.PALE_ORANGE, 2.2)
SOFT = Look("partly observed", style.ORANGE, style.PALE_ORANGE, 1.6, "dashed")
SET = Look("set by do", style.GREEN, style.PALE_GREEN, 2.2)
DECISION = Look("decision", style.PURPLE, style.PALE_PURPLE, 1.8, shape="box")
DECIDED = OBSERVED._replace(meaning="decided", shape="box")
UTILITY = Look("utility", style.OCHRE, style.PALE_YELLOW, 1.4, shape="diamond")


class Card:
    """A box with a name. Subclasses put a body under the name."""

    def __init__(self, title: str, look: Look = PLAIN, body: Size = (0, 0)) -> None:
        self.title, self.look = title, look
        self.head = text_height(title, NORMAL) + (6 if body[1] else 13)
        width = max(text_width(title, NORMAL, bold=True), body[0], 24) + 2 * PAD
        if look.shape == "diamond":  # whose corners hold no text
            width, self.head = 1.7 * width, 1.7 * self.head
        self.size = (width, self.head + body[1])

    def draw(self, canvas: Canvas, x: float, y: float, number: int) -> None:
        (width, height), look = self.size, self.look
        canvas.box(x, y, (width, self.head), look.shape, look.tint)
        if height > self.head:
            canvas.bar(x, y + self.head / 2, width, self.head / 2, look.tint)
            self.draw_body(canvas, x + PAD, y + self.head, width - 2 * PAD, number)
        outline = {"linewidth": look.width, "linestyle": look.dashes, "gid": f"node-{number}"}
        canvas.box(x, y, self.size, look.shape, "none", look.colour, **outline)
        canvas.text(x + width / 2, y + self.head / 2, self.title, NORMAL, "center", bold=True)

    def draw_body(self, canvas: Canvas, x: float, y: float, width: float, number: int) -> None:
        """Fill `width` points, downwards from (x, y)."""


def percents(values: Array) -> list[str]:
    """A distribution as text. Only the one possible state is ever 100%."""
    certain = np.count_nonzero(values) == 1
    return [show_percent(float(p > 0 if certain else p), certain=certain) for p in values]


def likeliest(values: Array, most: int) -> Array:
    """The positions that get a bar of their own, in order. The rest will share the last bar."""
    if len(values) <= most:
        return np.arange(len(values))
    return np.sort(np.argsort(-values, kind="stable")[: most - 1])


def pooled(values: Array, kept: Array) -> Array:
    """The values at `kept`, and then the sum of any others."""
    if len(kept) == len(values):
        return values
    return np.append(values[kept], np.delete(values, kept).sum())


def others(total: int, kept: Array) -> list[str]:
    """The label of the shared bar, if there is one."""
    return [f"({total - len(kept):,} others)"] if total > len(kept) else []


def utility_label(expected: float) -> str:
    """An expected utility. NaN stands for none."""
    return "" if math.isnan(expected) else f"EU {show_amount(float(expected))}"


class BarCard(Card):
    """A bar for each state's posterior, a tick at its prior, and for an action its `worth`."""

    def __init__(
        self,
        title: str,
        look: Look,
        states: Sequence[str],
        posterior: Array,
        prior: Array | None = None,
        worth: Array | None = None,
    ) -> None:
        kept = likeliest(posterior, MOST_BARS)
        self.labels = [wrapped(states[s], 22, 2) for s in kept] + others(len(states), kept)
        self.posterior = pooled(posterior, kept)
        self.prior = None if prior is None else pooled(prior, kept)
        self.worth = [] if worth is None else list(map(utility_label, worth[kept]))
        self.heights = [text_height(label, SMALL) + 1.5 for label in self.labels]
        # Room for the widest number, so that a card keeps its size as the evidence changes.
        self.numbers = text_width("<0.001%", SMALL)
        self.margin = max((text_width(text, SMALL, True) + GAP for text in self.worth), default=0)
        width = max(text_width(label, SMALL) for label in self.labels) + TRACK + self.numbers
        super().__init__(title, look, (width + self.margin + 1.5 * GAP, sum(self.heights) + 8))

    def draw_body(self, canvas: Canvas, x: float, y: float, width: float, number: int) -> None:
        end, middles = x + width - self.margin, _middles(y + 4, self.heights)
        start = end - self.numbers - GAP / 2 - TRACK
        fill = style.SKY if self.look is PLAIN else self.look.colour
        for s, (label, percent, middle) in enumerate(
            zip(self.labels, percents(self.posterior), middles)
        ):
            top, length = middle - THICKNESS / 2, TRACK * self.posterior[s]
            canvas.text(start - GAP, middle, label, align="right")
            canvas.bar(start, top, TRACK, THICKNESS, FAINT)
            canvas.bar(start, top, length, THICKNESS, fill, gid=f"bar-{number}-{s}")
            if self.prior is not None:
                draw_tick(canvas, start + TRACK * self.prior[s], middle, f"tick-{number}-{s}")
            canvas.text(end, middle, percent, align="right")
        for text, middle in zip(self.worth, middles):
            canvas.text(x + width, middle, text, align="right", bold=True)


def draw_tick(canvas: Canvas, x: float, y: float, gid: str | None = None) -> None:
    canvas.bar(x - 0.7, y - 6, 1.4, 12, INK, gid=gid)


def _middles(start: float, lengths: Sequence[float]) -> list[float]:
    return [start + end - length / 2 for end, length in zip(accumulate(lengths), lengths)]


class TextGrid:
    """Rows of text under a heading row. The first `labels` columns are set to the left."""

    def __init__(self, rows: Sequence[Sequence[str]], labels: int, headed: bool = True) -> None:
        self.rows, self.labels, self.headed = rows, labels, headed
        self.widths = [
            max(text_width(cell, SMALL, headed and i == 0) for i, cell in enumerate(column))
            + 2 * GAP
            for column in zip(*rows)
        ]
        self.heights = [max(text_height(cell, SMALL) for cell in row) + 3 for row in rows]
        self.size = (sum(self.widths), sum(self.heights))

    def draw(
        self,
        canvas: Canvas,
        x: float,
        y: float,
        width: float,
        fills: dict[tuple[int, int], str] | None = None,
    ) -> None:
        widths = [w + (width - self.size[0]) / len(self.widths) for w in self.widths]
        for i, (row, middle) in enumerate(zip(self.rows, _middles(y, self.heights))):
            height, heading = self.heights[i], self.headed and i == 0
            if i:
                rule = GREY if self.headed and i == 1 else FAINT
                canvas.bar(x, middle - height / 2 - 0.4, width, 0.8, rule)
            for j, (cell, centre, w) in enumerate(zip(row, _middles(x, widths), widths)):
                if fills and (i, j) in fills:
                    corner = (centre - w / 2 + 1, middle - height / 2 + 1)
                    canvas.bar(*corner, w - 2, height - 2, fills[i, j], gid=f"cell-{i}-{j}")
                if j < self.labels:
                    canvas.text(centre - w / 2 + GAP, middle, cell, bold=heading, colour=MUTED)
                else:
                    canvas.text(centre + w / 2 - GAP, middle, cell, align="right", bold=heading)


class TableCard(Card):
    """The variable's table: a row for each state of its parents, as on a lecture slide."""

    def __init__(self, title: str, look: Look, variable: Variable, parents: list[Variable]) -> None:
        is_list = not parents and variable.payoffs is None
        self.grid, self.note = _list(variable) if is_list else _table(variable, parents)
        if look.shape == "diamond":  # a table would not fit in one
            title, look = f"◇ {title}", look._replace(shape="round")
        width = max(self.grid.size[0] - PAD, text_width(self.note, SMALL))
        note = text_height(self.note, SMALL) if self.note else 0
        super().__init__(title, look, (width, self.grid.size[1] + note + 6))

    def draw_body(self, canvas: Canvas, x: float, y: float, width: float, number: int) -> None:
        self.grid.draw(canvas, x - PAD / 2, y + 3, width + PAD)
        if self.note:
            middle = y + 3 + self.grid.size[1] + text_height(self.note, SMALL) / 2
            canvas.text(x + width / 2, middle, self.note, align="center", colour=MUTED)


def _list(variable: Variable) -> tuple[TextGrid, str]:
    numbers = _numbers([variable.table], MOST_ROWS)[0]
    rows = [[wrapped(state, 22, 2), number] for state, number in zip(variable.states, numbers)]
    return TextGrid(rows, 1, headed=False), _left_out(0, len(variable.states) - len(rows))


def _table(variable: Variable, parents: list[Variable]) -> tuple[TextGrid, str]:
    if variable.payoffs is None:
        found = list(islice(_distinct_rows(variable.table, ()), MOST_ROWS))
        texts = _numbers([row for _, row in found], MOST_COLUMNS)
    else:
        found = list(islice(_distinct_rows(to_floats(variable.payoffs[..., None]), ()), MOST_ROWS))
        texts = [[show_amount(payoff)] for _, (payoff,) in found]
    states = variable.states[:MOST_COLUMNS]
    rows = [[wrapped(text, 14) for text in (*variable.parents, *states)]]
    for (key, _), numbers in zip(found, texts):
        labels = [wrapped(parent.states[s], 16, 2) for parent, s in zip(parents, key)]
        rows.append(labels + ["(any)"] * (len(parents) - len(key)) + numbers)
    sizes = variable.table.shape[:-1]
    unseen = math.prod(sizes) - sum(math.prod(sizes[len(key) :]) for key, _ in found)
    return TextGrid(rows, len(parents)), _left_out(unseen, len(variable.states) - len(states))


def _distinct_rows(table: Array, key: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Array]]:
    """The rows by their parents' states. A key ends where later parents make no difference."""
    first = table[(0,) * (table.ndim - 1)]
    if (table == first).all():
        yield key, first
    else:
        for s, part in enumerate(table):
            yield from _distinct_rows(part, (*key, s))


def _left_out(rows: int, states: int) -> str:
    parts = [counted(n, f"more {noun}") for n, noun in [(rows, "row"), (states, "state")] if n]
    return f"… and {', '.join(parts)}" if parts else ""


def _numbers(rows: list[Array], most: int) -> list[list[str]]:
    """Short decimals where they are exact, or else small fractions where all of them are."""
    cells = [(row[:most].tolist(), np.count_nonzero(row) == 1) for row in rows]
    flat = {p for row, _ in cells for p in row}
    if any(round(p, 6) != p for p in flat) and all(to_fraction(p).denominator < 500 for p in flat):
        return [[str(to_fraction(p)) for p in row] for row, _ in cells]
    return [[_decimal(p, certain) for p in row] for row, certain in cells]


def _decimal(p: float, certain: bool) -> str:
    if 0 < p < 1 and round(p, 6) == p:
        return f"{p:.6f}".rstrip("0")
    return show(p, certain=certain)
