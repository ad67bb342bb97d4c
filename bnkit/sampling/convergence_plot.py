"""An estimate against the number of samples."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bnkit.core.numbers import Array
from bnkit.plots.charts import side_legend
from bnkit.plots.style import GREY, INK, PALETTE, new_axes, safe
from bnkit.sampling.convergence import Convergence


def plot_convergence(
    record: Convergence, lines: dict[int, str], exact: Array | None, title: str, ax: Axes | None
) -> Axes:
    """A line and a band for each cell in `lines`, which names them."""
    ax = new_axes(ax, (7.6, 3.8))
    drawn = [line for line in ax.lines if line.get_gid() == "estimate"]
    for cell, name in lines.items():
        colour = PALETTE[len(drawn) % len(PALETTE)]
        p, error = record.estimates[:, cell], record.errors[:, cell]
        drawn += ax.plot(record.stops, p, color=colour, label=name, gid="estimate")
        if exact is not None:
            ax.axhline(exact[cell], color=colour, linestyle="--", linewidth=1)
        low, high = np.clip([p - 2 * error, p + 2 * error], 0, 1)
        ax.fill_between(record.stops, low, high, color=colour, alpha=0.15, linewidth=0)
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.xaxis.set_minor_formatter("")
    ax.margins(x=0)
    ax.set(xlabel="samples", ylabel="estimate")
    ax.set_title(safe(title, 64), fontsize=10.5)
    key: dict[str, Artist] = {"± 2 standard errors": Patch(color=GREY, alpha=0.4, linewidth=0)}
    if exact is not None:
        key["exact"] = Line2D([], [], color=INK, linestyle="--", linewidth=1)
    labels = [*(str(line.get_label()) for line in drawn), *key]
    side_legend(ax, [*drawn, *key.values()], labels)
    return ax
