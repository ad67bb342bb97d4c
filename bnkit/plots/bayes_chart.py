"""Bayes tables: one update, the path over several, and what each factor adds to a verdict."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from bnkit.core.errors import BnkitError, check_choice, quoted
from bnkit.core.floats import NOISE, first_best
from bnkit.core.names import Labels, spaced
from bnkit.core.numbers import Array, from_log, show, to_floats, to_logs
from bnkit.inference.bayes import Update
from bnkit.plots import charts
from bnkit.plots.cards import likeliest, others, pooled
from bnkit.plots.charts import Bars
from bnkit.plots.distribution_chart import curve_axes
from bnkit.plots.style import BLUE, GREY, INK, ORANGE, PALETTE, new_axes, safe, wrapped

CURVES = (7.6, 3.8)  # inches
MOST_LINES = 6
MOST_POINTS = 400  # on a path; of more updates than this, evenly spaced ones are drawn
MARKERS = "osD^vP"  # so that lines differ by more than colour


def plot_path(labels: Labels, beliefs: Sequence[Array], ax: Axes | None, title: str | None) -> Axes:
    """`beliefs` are the prior, and the posterior after each update."""
    xs = charts.positions(labels)
    points = np.linspace(0, len(beliefs) - 1, MOST_POINTS if xs is None else MOST_LINES)
    path = {i: to_floats(beliefs[i]) for i in np.unique(points.round().astype(int)).tolist()}
    ax = _path_lines(ax, labels, path) if xs is None else _path_curves(ax, labels, xs, path)
    return charts.titled(ax, title, "The posterior after each update")


def plot_update(
    update: Update,
    labels: Labels,
    question: str,
    view: str | None,
    ax: Axes | None,
    title: str | None,
    against: object,
) -> Axes:
    if view is None:
        several = len(update.factors) > 1 and len(labels) > 1
        view = "factors" if several or against is not None else "update"
    check_choice("view", view, ["update", "factors"])
    if view == "factors":
        return _plot_factors(update, labels, against, ax, title)
    xs = charts.positions(labels)
    ax = _update_bars(update, labels, ax) if xs is None else _update_curves(update, labels, xs, ax)
    return charts.titled(ax, title, spaced(question))


def _update_bars(update: Update, labels: Labels, ax: Axes | None) -> Axes:
    posterior = to_floats(update.posterior)
    kept = likeliest(posterior, charts.FEW)

    def series(name: str, colour: str, column: Array) -> Bars:
        texts = charts.number_labels(column[kept].tolist())
        return Bars(name, colour, np.exp(to_logs(column[kept])), texts)

    drawn = [series("prior", GREY, update.prior)]
    if update.factors:
        logs = to_logs(update.likelihood)[kept]
        values = update.likelihood[kept].tolist()
        # Only their ratios matter, so likelihoods too small or large to see are rescaled.
        scaled = not np.log(0.02) < logs.max() <= NOISE
        lengths = np.exp(logs - logs.max() if scaled else logs)
        name = "likelihood (rescaled)" if scaled else "likelihood"
        drawn += [Bars(name, ORANGE, lengths, charts.number_labels(values))]
        drawn += [series("posterior", BLUE, update.posterior)]
    ax = charts.bar_chart(ax, [labels.texts[h] for h in kept], drawn)
    ax.set_xlabel("probability" + _among(len(kept), len(labels)))
    return ax


def _among(shown: int, total: int) -> str:
    return f" (the {shown} likeliest of {total:,})" if shown < total else ""


def _update_curves(update: Update, labels: Labels, xs: Array, ax: Axes | None) -> Axes:
    ax, posterior = curve_axes(ax, CURVES), to_floats(update.posterior)
    prior = np.exp(to_logs(update.prior))
    lines = {"prior": charts.curve(ax, xs, prior, color=GREY)}
    if update.factors:
        logs = to_logs(update.likelihood)
        scaled = np.exp(logs - logs.max()) * posterior.max()
        dashed = charts.curve(ax, xs, scaled, color=ORANGE, linestyle="--", zorder=3)
        lines["likelihood (rescaled)"] = dashed
        lines["posterior"] = charts.curve(ax, xs, posterior, filled=True, color=BLUE)
    charts.side_legend(ax, list(lines.values()), list(lines))
    charts.label_curves(ax, labels.owner)
    return ax


def _path_lines(ax: Axes | None, labels: Labels, path: dict[int, Array]) -> Axes:
    heights, every = np.array(list(path.values())), 1 + len(path) // 25
    kept = likeliest(heights[-1], MOST_LINES)
    names = [labels.texts[h] for h in kept]
    ax = new_axes(ax, (charts.WIDTH + 1 + charts.room([*names, labels.owner], 32), 4))
    lines = [
        ax.plot(list(path), heights[:, h], color=colour, marker=marker, markevery=every)[0]
        for h, colour, marker in zip(kept, PALETTE, MARKERS)
    ]
    charts.side_legend(ax, lines, names, labels.owner)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel="updates", ylabel="probability" + _among(len(kept), len(labels)))
    ax.set_ylim(-0.03, 1.03)
    return ax


def _path_curves(ax: Axes | None, labels: Labels, xs: Array, path: dict[int, Array]) -> Axes:
    ax = curve_axes(ax, CURVES)
    last, lines = max(path), {}
    for i, heights in path.items():
        colour = colormaps["Blues"](0.25 + 0.7 * i / last) if i else GREY
        line = charts.curve(ax, xs, heights, filled=i == last, color=colour)
        lines[f"after {i:,}" if i else "prior"] = line
    charts.side_legend(ax, list(lines.values()), list(lines))
    charts.label_curves(ax, labels.owner)
    return ax


def _rivals(update: Update, labels: Labels, against: Any) -> tuple[int, int]:
    if len(labels) < 2:
        raise BnkitError("the factors weigh two hypotheses against each other, and there is one.")
    best = int(first_best(update.posterior))
    ranked = np.argsort(-to_logs(update.unnormalized), kind="stable")
    second = ranked[ranked != best][0] if against is None else labels.find(against)
    if second == best:
        raise BnkitError(f"{quoted(against)} is the verdict itself. Give against= another class.")
    return best, second


def _plot_factors(
    update: Update, labels: Labels, against: Any, ax: Axes | None, title: str | None
) -> Axes:
    """Each factor's ratio between two hypotheses, on a log scale, where the bars add up."""
    pair = list(_rivals(update, labels, against))
    columns = {"prior": update.prior, **update.factors}
    ratios = np.array([np.subtract(*to_logs(column[pair])) for column in columns.values()])
    kept, names = likeliest(abs(ratios), charts.MOST_ROWS), list(columns)
    rows = [*(spaced(names[i]) for i in kept), *others(len(ratios), kept), "all together"]
    logs = np.append(pooled(ratios, kept), ratios.sum())
    # A factor of zero has an infinite ratio, so its bar runs past all the others.
    lengths = np.minimum(logs, 1.25 * max(abs(logs[np.isfinite(logs)]), default=0) or 1.0)
    ax = charts.row_axes(ax, rows, 0.36)
    colours = [BLUE if log >= 0 else ORANGE for log in logs]
    bars = ax.barh(range(len(rows)), lengths, 0.62, color=colours)
    ax.bar_label(bars, [*map(_times, logs)], padding=4, color=INK, fontsize=9)
    ax.axvline(0, color=INK, linewidth=0.9)
    ax.axhline(len(rows) - 1.5, color=GREY, linewidth=0.8)
    ax.get_yticklabels()[-1].set_fontweight("bold")
    reach = 1.45 * (abs(lengths).max() or 1)
    ax.set(xlim=(-reach, reach), xticks=[])
    ax.spines["left"].set_visible(False)
    best, second = (wrapped(labels.texts[h], 16, 1) for h in pair)
    ax.set_xticks([-reach / 2, reach / 2], [safe(f"← favours {second}"), safe(f"favours {best} →")])
    ax.tick_params(axis="x", length=0, grid_linewidth=0)
    return charts.titled(ax, title, f"How each factor moves the odds of {best} to {second}")


def _times(log: float) -> str:
    if np.isinf(log):
        return "decisive"
    factor = f"{np.exp(abs(log)):.2f}" if abs(log) < 9 else show(from_log(abs(log)), digits=1)
    return f"{'×' if log >= 0 else '÷'} {factor}"
