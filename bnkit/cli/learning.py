"""`bnkit fit`, `bnkit learn`, `bnkit strengths` and `bnkit evaluate`."""

from typing import Any

import click

from bnkit import formats
from bnkit.cli.common import (
    Decorator,
    Words,
    emit,
    format_option,
    once_each,
    plot_option,
    repeatable,
    save_plot,
    stacked,
    used,
)
from bnkit.core.errors import BnkitError, at, quoted
from bnkit.network import Network
from bnkit.report.render import frame_table


def _cuts(words: Words) -> dict[str, list[str]]:
    pairs = [word.rpartition("=") for word in words]
    if wrong := [cuts for name, _, cuts in pairs if not name]:
        raise BnkitError(f"{quoted(wrong[0])} names no column. Write --cuts Age=18,65.")
    return once_each([(name, cuts.split(",")) for name, _, cuts in pairs])


def _hidden(words: Words) -> dict[str, Any]:
    hidden = once_each([word.partition("=")[::2] for word in words])
    return {
        name: int(states) if states.isdecimal() else states.split(",") if states else None
        for name, states in hidden.items()
    }


def _columns(words: Words) -> bool | list[str]:
    return "*" in words or list(words)


def _missing(words: Words) -> dict[str, list[str]]:
    codes: dict[str, list[str]] = {}
    for word in words:
        column, equals, listed = word.partition("=")
        if column and equals:
            codes.setdefault(column, []).extend(listed.split(","))
        else:
            codes.setdefault("*", []).append(word)
    return codes


def _states(words: Words) -> dict[str, list[str]]:
    pairs = [word.partition("=") for word in words]
    if wrong := [column for column, equals, _ in pairs if not equals]:
        raise BnkitError(f"{quoted(wrong[0])} lists no states. Write --states Size=S,M,L.")
    return once_each([(column, listed.split(",")) for column, _, listed in pairs])


def _checked_model(_: click.Context, __: click.Parameter, path: str | None) -> str | None:
    if path:
        with at(path):
            formats.format_of(path)
    return path


def _output_option(text: str) -> Decorator:
    """-o, which refuses a file of no known format before the long work."""
    return click.option("-o", "--output", type=click.Path(), callback=_checked_model, help=text)


weights_option = click.option(
    "--weights", metavar="COLUMN", help="The column that counts each row; 1 if none does."
)
reading_options = stacked(
    repeatable("--cuts", "COLUMN=A,B", _cuts, "Where to cut a column of numbers."),
    repeatable("--missing", "[COLUMN=]CODE", _missing, "A code for a missing value, such as -999."),
    repeatable("--blank-state", "COLUMN", _columns, "Make its blanks a state. * is every column."),
    repeatable("--states", "COLUMN=A,B", _states, "A column's states, seen or not, in order."),
    weights_option,
)
_shared = stacked(
    click.option(
        "--bins", type=int, help="How many bins a number gets.  [default: 5; 8 for a target]"
    ),
    reading_options,
    click.option("--seed", type=int, help="For all that is random.  [default: 0]"),
    format_option,
)
_OF_FIT = ("bins", "cuts", "missing", "blank_state", "states", "weights", "seed")
_search = stacked(
    repeatable("--required", "'A->B'", ";".join, "An edge that must be there."),
    repeatable("--forbidden", "'A->B'", ";".join, "An edge that must not. * is any variable."),
    click.option(
        "--tier",
        "tiers",
        multiple=True,
        metavar="A,B",
        callback=lambda _, __, words: [word.split(",") for word in words] or None,
        help="Variables of one time, the earliest first. None causes an earlier one.",
    ),
    click.option("--max-parents", type=int, help="The most parents that a variable may have."),
    click.option("--score", help="bic or aic.  [default: bic]"),
    repeatable("--keep", "COLUMN", list, "Use a column although it looks like an id."),
    repeatable("--ignore", "COLUMN", list, "Leave a column out."),
)
_method = stacked(
    click.option("--method", help="order, hill-climb, pc or tan.  [default: order]"),
    click.option("--target", metavar="COLUMN", help="Learn to predict this column."),
)
_estimation = stacked(
    _output_option("Save the network to this file."),
    click.option("--restarts", type=int, help="How many starts to take the best of."),
    click.option("--max-iter", type=int, help="The most iterations of EM."),
)


def _deliver(net: Network, output: str | None) -> None:
    report = [net.report] if net.report else []
    if output:
        net.save(output)
        emit(*report)
    else:
        emit(*report, net.describe())


@click.command()
@click.argument("structure")
@click.argument("data")
@click.option(
    "--alpha", metavar="NUMBER", help="Added to each count.  [default: 1 in a row with a 0]"
)
@click.option("--prior", metavar="MODEL", help="A network that stands for earlier experience.")
@click.option("--ess", metavar="NUMBER", help="How many cases the prior is worth.")
@repeatable("--hidden", "NAME[=STATES]", _hidden, "A variable with no column, such as H=2.")
@click.option("--tol", type=float, help="EM stops at this gain for each row.  [default: 1e-6]")
@_estimation
@_shared
def fit(structure: str, data: str, output: str | None, **options: Any) -> None:
    """Estimate a network's tables from a table of cases.

    STRUCTURE is a model, or edges in quotes: 'Rain->Wet,Sprinkler->Wet'.
    """
    from bnkit import from_data

    _deliver(from_data.fit(structure, data, **used(options)), output)


@click.command()
@click.argument("data")
@_method
@click.option(
    "--alpha", metavar="NUMBER", help="Added to each cell's count.  [default: 0.5, or tuned]"
)
@_search
@_estimation
@_shared
def learn(data: str, output: str | None, **options: Any) -> None:
    """Learn a network, edges and tables, from a table of cases."""
    from bnkit import from_data

    _deliver(from_data.learn(data, **used(options)), output)


@click.command()
@click.argument("data")
@click.option("--samples", type=int, help="How many bootstrap samples.  [default: 100]")
@click.option("--threshold", default="0.5", show_default=True, help="The least strength to keep.")
@plot_option("Save a picture of the averaged graph.")
@_output_option("Fit the averaged graph, and save it.")
@_method
@_search
@_shared
def strengths(
    data: str, threshold: str, plot: str | None, output: str | None, **options: Any
) -> None:
    """Measure how sure the data is of each edge."""
    from bnkit import from_data
    from bnkit.learning.strengths import averaged

    found = from_data.edge_strengths(data, **used(options))
    graph = averaged(found, threshold)
    if plot:
        save_plot(graph.plot(), plot)
    if output:
        reading = {name: options[name] for name in _OF_FIT}
        from_data.fit(graph, data, **used(reading)).save(output)
    emit(frame_table(found))


@click.command()
@click.argument("model")
@click.argument("data")
@click.argument("target")
@click.option("--folds", type=int, help="Cross-validate.  [default: 5, or 0 for a model]")
@plot_option("Save the confusion, ROC and calibration plots.")
@_search
@_shared
def evaluate(model: str, data: str, target: str, plot: str | None, **options: Any) -> None:
    """Measure how well the column TARGET is predicted from the others.

    MODEL is a model, to test as it stands on cases that it was not learnt from. Or it is a way to
    learn one, to cross-validate: order, hill-climb, pc, tan, or edges in quotes.
    """
    from bnkit import from_data

    result = from_data.evaluate(model, data, target, **used(options))
    if plot:
        save_plot(result.plot(), plot)
    emit(result)


COMMANDS = [fit, learn, strengths, evaluate]
