"""`bnkit update`, `bnkit uncertainty` and `bnkit diff`."""

from typing import Any

import click

from bnkit import plotting
from bnkit.cli.common import (
    Words,
    do_option,
    emit,
    format_option,
    load_model,
    model_argument,
    once_each,
    plot_option,
    question_arguments,
    repeatable,
    save_plot,
    unknown_option,
)
from bnkit.cli.learning import weights_option
from bnkit.core.errors import BnkitError
from bnkit.network import Network
from bnkit.report.render import Heading, frame_table


def _experience(words: Words) -> Any:
    pairs = [word.rpartition("=")[::2] for word in words]
    if all(name for name, _ in pairs):
        return once_each(pairs)
    if len(pairs) > 1:
        raise BnkitError("give --experience as one number, or as VARIABLE=NUMBER once for each.")
    return pairs[0][1]


experience_option = repeatable(
    "--experience",
    "[VARIABLE=]CASES",
    _experience,
    "The cases that each row of a table is worth.  [default: the model's own counts]",
)


@click.command()
@model_argument
@click.argument("data")
@experience_option
@weights_option
@unknown_option
@click.option("-o", "--output", metavar="FILE", help="Save the updated model.")
@format_option
def update(net: Network, data: str, output: str | None, **options: Any) -> None:
    """Add the cases in DATA to what a model has learnt."""
    new = net.updated(data, **options)
    if output:
        new.save(output)
    emit(*net.changes(new).preview())


@click.command()
@question_arguments
@do_option
@click.option("--mass", default="0.9", show_default=True, help="The share that an interval holds.")
@experience_option
@click.option("--samples", default=4000, show_default=True, help="Sets of tables to draw.")
@click.option("--seed", type=click.IntRange(0), default=0, help="For other draws.")
@plot_option()
@format_option
def uncertainty(net: Network, plot: str | None, **options: Any) -> None:
    """Show how sure a posterior is, given the data."""
    result = net.uncertainty(**options)
    if plot:
        save_plot(plotting.plot(result), plot)
    emit(Heading(result.attrs["title"]), frame_table(result))


@click.command()
@model_argument
@click.argument("other", callback=lambda _, __, name: load_model(name, Network))
@format_option
def diff(net: Network, other: Network) -> None:
    """Show what changed from MODEL to OTHER."""
    emit(net.changes(other))


COMMANDS = [update, uncertainty, diff]
