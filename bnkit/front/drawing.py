"""The way to the plots, which leaves matplotlib unloaded until one is drawn."""

from __future__ import annotations

from typing import Any

from bnkit.front.network import Network
from bnkit.results.render import Report


def plot(result: Any, ax: Any = None, **options: Any) -> Any:
    """Draw a network or any result, and return the matplotlib Axes."""
    if isinstance(result, Network):
        return result.plot(ax=ax, **options)
    from bnkit import plots

    return plots.plot_result(result, ax=ax, **options)


def plot_difference(first: Any, second: Any, **options: Any) -> Any:
    """Draw how two structures differ. Each is a Network or a list of edges."""
    from bnkit import plots

    first, second = (s.edges if isinstance(s, Network) else s for s in (first, second))
    return plots.plot_difference(first, second, **options)


Report.painter = plot
