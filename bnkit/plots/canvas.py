"""A sheet measured in points, whose text and lines shrink and grow with the axes that show it."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch, Patch, PathPatch, Polygon, Rectangle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from bnkit.plots.layout import Place, Size
from bnkit.plots.style import INK, LITERAL, PAPER, check_axes, new_figure, wrapped

SMALL, NORMAL, LARGE = 9.5, 11.0, 12.5
LEADING = 1.4  # a line's height, in font sizes
SLACK = 1.07  # on a screen, letters are snapped to pixels and may come out wider


def text_width(text: str, size: float, bold: bool = False) -> float:
    family = tuple(rcParams["font.family"])
    return SLACK * size * max(_width(line, bold, family) for line in text.split("\n"))


def text_height(text: str, size: float) -> float:
    return LEADING * size * (text.count("\n") + 1)


def fitted(text: str, width: float, size: float) -> str:
    """`text` wrapped into lines no wider than `width`."""
    letters = int(2.2 * width / size)
    while text_width(wrapped(text, letters), size) > width:
        letters = int(letters * 0.93)
    return wrapped(text, letters)


@lru_cache(maxsize=1 << 13)
def _width(line: str, bold: bool, family: tuple[str, ...]) -> float:
    font = FontProperties(family=list(family), weight="bold" if bold else "normal", size=1)
    return text_to_path.get_text_width_height_descent(line, font, False)[0] if line else 0.0


class _Rescaler(Artist):
    """Drawn before all else, to set font sizes and line widths for the axes' present size."""

    zorder = -math.inf

    def __init__(self) -> None:
        super().__init__()
        self.sizes: list[tuple[Callable[[float], None], float]] = []
        self.scale = 1.0

    def draw(self, renderer: Any) -> None:
        pixels = self.get_transform().get_affine().get_matrix()[0, 0]
        scale = round(abs(pixels) / renderer.points_to_pixels(1), 3)
        if scale != self.scale:
            self.scale = scale
            for resize, size in self.sizes:
                resize(size * scale)


class Canvas:
    """x runs to the right and y downwards. Without `ax`, a point is a point on the page."""

    def __init__(self, size: Size, ax: Axes | None = None, shown: bool = True) -> None:
        width, height = size
        if ax is None:
            figure = new_figure((width / 72, height / 72), shown=shown)
            if shown:  # to make room for a title that the user adds
                figure.set_layout_engine("constrained", w_pad=0, h_pad=0)
            ax = figure.add_subplot() if shown else figure.add_axes((0, 0, 1, 1))
        check_axes(ax)
        ax.set(xlim=(0, width), ylim=(height, 0), aspect="equal", xticks=[], yticks=[])
        ax.set_axis_off()
        self.ax, self._rescaler = ax, _Rescaler()
        self._add(self._rescaler)
        self.bar(0, 0, width, height, PAPER, zorder=0)

    def _add(self, artist: Artist) -> None:
        artist.set_in_layout(False)
        self.ax.add_artist(artist)

    def _add_outlined(self, patch: Patch) -> None:
        self._add(patch)
        self._rescaler.sizes.append((patch.set_linewidth, patch.get_linewidth()))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = SMALL,
        align: str = "left",
        bold: bool = False,
        colour: str = INK,
    ) -> None:
        """Text whose middle is at the height `y`, shown letter for letter."""
        lines = text.split("\n")
        style: dict[str, Any] = {"ha": align, "color": colour, "weight": 700 if bold else 400}
        for i, line in enumerate(lines):
            baseline = y + size * (0.35 + LEADING * (i - (len(lines) - 1) / 2))
            artist = Text(x, baseline, line, size=size, clip_on=True, **style, **LITERAL)
            self._add(artist)
            self._rescaler.sizes.append((artist.set_fontsize, size))

    def bar(self, x: float, y: float, width: float, height: float, fill: str, **more: Any) -> None:
        self._add(Rectangle((x, y), width, height, facecolor=fill, linewidth=0, **more))

    def box(
        self,
        x: float,
        y: float,
        size: Size,
        shape: str,
        fill: str,
        line: str = "none",
        **more: Any,
    ) -> None:
        """The `shape` "round" (a rectangle with round corners), "box" or "diamond"."""
        if shape == "diamond":
            corners = np.array([(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)]) * size + (x, y)
            self._add_outlined(Polygon(corners, fc=fill, ec=line, **more))
        else:
            radius = min(5, size[1] / 4)
            style = f"round,pad=0,rounding_size={radius}" if shape == "round" else "square,pad=0"
            self._add_outlined(FancyBboxPatch((x, y), *size, style, fc=fill, ec=line, **more))

    def line(self, curve: Sequence[Place], colour: str, **more: Any) -> None:
        """A chain of cubic curves, by its control points."""
        codes = [Path.MOVETO] + [Path.CURVE4] * (len(curve) - 1)
        self._add_outlined(PathPatch(Path(curve, codes), fill=False, ec=colour, **more))

    def arrowhead(self, base: Place, tip: Place, colour: str, width: float) -> None:
        """The head for a line of `width`: a thick line needs a broader one."""
        along = np.subtract(tip, base)
        across = max(0.38, 0.2 * width) * np.array([-along[1], along[0]])
        self._add(Polygon([tip, base + across, base - across], fc=colour, linewidth=0))
