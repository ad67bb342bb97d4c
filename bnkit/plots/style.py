"""What all plots share: the palette, new axes, users' text kept as text, and saving."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from bnkit.core.aliases import PathLike
from bnkit.core.errors import BnkitError, at, check_choice, quoted
from bnkit.core.files import atomic

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PURPLE, YELLOW = "#56B4E9", "#CC79A7", "#F0E442"
PALETTE = (BLUE, ORANGE, GREEN, PURPLE, SKY, RED, YELLOW)
PALE_BLUE, PALE_ORANGE, PALE_GREEN = "#DDECF6", "#FCEBC5", "#D3F0E7"
OCHRE, PALE_YELLOW, PALE_PURPLE = "#A08C00", "#FBF7C6", "#F6E4EE"
# Figures are opaque paper, so that they read the same in a dark notebook.
INK, MUTED, GREY, FAINT, PAPER = "#1C2530", "#56616E", "#A9B2BC", "#EDF0F3", "#FFFFFF"

FORMATS = (".png", ".svg", ".pdf")
DPI = 200
PIXELS = 6_000_000  # a larger picture gets fewer dots an inch, while its text stays legible
LEGIBLE_DPI = 80
MOST_PIXELS = 60_000_000

LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}  # for text shown as typed
# After a space, at a joint of snake_case or a-b/c, or before a hump of camelCase.
_BETWEEN_WORDS = re.compile(r"(?<= )(?! )|(?<=\w[_/-])(?=\w)|(?<=[a-z]{2})(?=[A-Z][a-z])")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def new_axes(ax: Axes | None = None, size: tuple[float, float] = (6.4, 3.6)) -> Axes:
    """`ax`, or else the axes of a new pyplot figure of `size` inches, in the house style."""
    if ax is None:
        ax = new_figure(size, layout=ConstrainedLayoutEngine(w_pad=0.1, h_pad=0.1)).add_subplot()
    check_axes(ax)
    ax.set_facecolor(PAPER)
    ax.set_axisbelow(True)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(color=GREY, labelcolor=INK)
    for text in (ax.title, ax.xaxis.label, ax.yaxis.label):
        text.set_color(INK)
    return ax


def check_axes(ax: object) -> None:
    if not isinstance(ax, Axes):
        raise BnkitError(f"ax= takes one matplotlib Axes, and {quoted(ax)} is not one.")


def new_figure(size: tuple[float, float], *, shown: bool = True, **options: Any) -> Figure:
    """A figure that pyplot shows, or with `shown=False` one that pyplot never hears of."""
    if shown:
        from matplotlib import pyplot

        return pyplot.figure(figsize=size, facecolor=PAPER, **options)
    figure = Figure(figsize=size, facecolor=PAPER, **options)
    FigureCanvasAgg(figure)
    return figure


def wrapped(text: object, width: int, lines: int = 3) -> str:
    """`text` in at most `lines` lines of about `width` characters, broken between words.

    Past that, its middle is left out, as long names often differ only at the end.
    """
    line = _CONTROLS.sub(" ", str(text))
    if len(line) <= width:
        return line
    widest = width + width // 2 if lines > 1 else width  # a wider line beats a broken word
    if len(line) <= widest * lines:
        for letters in range(width, widest + 1):
            rows = _rows(line, letters)
            if len(rows) <= lines and max(map(len, rows)) <= widest:
                return "\n".join(rows)
    if len(line) > width * lines:
        kept = width * lines - 1
        line = f"{line[: kept - kept // 3]}…{line[-(kept // 3) :]}"
    rows = _rows(line, width)
    fits = len(rows) <= lines and max(map(len, rows)) <= widest
    return "\n".join(rows if fits else _chunks(line, width))


def _rows(line: str, width: int) -> list[str]:
    rows = [""]
    for word in _BETWEEN_WORDS.split(line):
        if rows[-1] and len(rows[-1] + word.rstrip()) > width:
            rows.append("")
        rows[-1] += word
    return [row.rstrip() for row in rows]


def _chunks(line: str, width: int) -> list[str]:
    return [line[i : i + width] for i in range(0, len(line), width)]


def safe(text: object, width: int = 60, lines: int = 3) -> str:
    """Users' text for a title, a label or a tick: wrapped, and never read as mathematics."""
    return wrapped(text, width, lines).replace("$", r"\$")


def legend(ax: Axes, handles: Sequence[Artist], labels: Sequence[object], **options: Any) -> None:
    """A legend that keeps labels which start with "_", as matplotlib's own does not."""
    options = {"frameon": False, "labelcolor": INK, **options}
    ax.legend(handles, [re.sub("^_", "\u200b_", safe(label, 32)) for label in labels], **options)


def check_format(path: PathLike) -> None:
    with at(path):
        check_choice("picture format", Path(path).suffix.lower(), FORMATS)


def _dpi(figure: Figure, wanted: float) -> float:
    width, height = figure.get_size_inches()
    enough, most = ((pixels / (width * height)) ** 0.5 for pixels in (PIXELS, MOST_PIXELS))
    return min(wanted, max(enough, LEGIBLE_DPI), most)


def figure_of(ax: Axes) -> Figure:
    figure: Any = ax.figure
    return figure.figure  # through a subfigure


def save_figure(ax: Axes, path: PathLike) -> None:
    """Write the figure that holds `ax` as PNG, SVG or PDF, by the suffix of `path`."""
    check_format(path)
    figure = figure_of(ax)
    with atomic(path) as draft:
        figure.savefig(draft, format=Path(path).suffix[1:].lower(), dpi=_dpi(figure, DPI))


def to_png(figure: Figure, dpi: float = DPI) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=_dpi(figure, dpi), pil_kwargs={"compress_level": 3})
    return buffer.getvalue()
