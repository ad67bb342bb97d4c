"""Pictures of networks and of results. matplotlib is loaded only when one is drawn."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bnkit.core.errors import BnkitError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from bnkit.plots.difference import plot_difference
    from bnkit.plots.network import network_picture, plot_network

__all__ = ["network_picture", "plot_difference", "plot_network", "plot_result"]

_MODULES = {
    "network_picture": "network",
    "plot_network": "network",
    "plot_marginals": "network",
    "plot_difference": "difference",
    "plot_distribution": "distribution",
    "plot_bayes_table": "bayes",
    "plot_worksheet": "bayes",
    "plot_comparison": "comparison",
    "plot_evaluation": "evaluation",
    "plot_diagnosis": "diagnosis",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def plot_result(result: Any, **options: Any) -> Axes:
    """The picture that suits `result`, by its `kind`."""
    kind = "diagnosis" if "kind" in getattr(result, "attrs", ()) else getattr(result, "kind", "")
    if f"plot_{kind}" not in _MODULES:
        raise BnkitError(f"there is no plot of this {type(result).__name__}. Print it instead.")
    return __getattr__(f"plot_{kind}")(result, **options)
