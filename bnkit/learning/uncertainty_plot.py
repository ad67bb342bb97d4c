"""A posterior with its credible intervals."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bnkit.core.errors import BnkitError, listing
from bnkit.core.numbers import show
from bnkit.learning.options import whole
from bnkit.plots.charts import row_axes
from bnkit.plots.style import BLUE, INK, RED, SKY, safe


def plot_uncertainty(
    result: Any, ax: Axes | None = None, top: int = 20, title: str | None = None
) -> Axes:
    """Draw each state's interval, or those of the `top` likeliest states."""
    if list(getattr(result, "columns", ()))[:3] != ["probability", "low", "high"]:
        raise BnkitError("this chart needs the whole result, with probability, low and high.")
    likeliest = np.argsort(-result["probability"].to_numpy(), kind="stable")
    rows = result.iloc[np.sort(likeliest[: whole("top", top, 1)])]
    y = np.arange(len(rows))
    ax = row_axes(ax, list(rows.index), 0.38, beside=2)
    ax.hlines(y, rows["low"], rows["high"], color=SKY, linewidth=7)
    ax.plot(rows["probability"], y, "o", color=BLUE, markersize=7, clip_on=False)
    for i, (p, low, high) in enumerate(rows.iloc[:, :3].to_numpy()):
        text = f"{show(p)}  ({show(low)} to {show(high)})"
        beside = ax.get_yaxis_transform()
        ax.text(1.02, i, text, fontsize=8.5, color=INK, va="center", transform=beside)
    ax.set_xlim(0, min(1.0, 1.1 * rows["high"].max()) or 1.0)
    part = f"\nthe likeliest {len(rows)} of {len(result):,}" if len(rows) < len(result) else ""
    ax.set_title(safe(result.attrs["title"] if title is None else title, 64) + part, fontsize=10.5)
    ax.set_xlabel("probability")
    if result.attrs["no_data"]:
        rests = f"It rests on rows with no data: {listing(result.attrs['no_data'], 2)}"
        ax.set_xlabel(safe(rests, 70), color=RED, fontsize=9)
    return ax
