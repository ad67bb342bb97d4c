"""`bnkit plot` and `bnkit explore`: a network's picture in a file, or a page to click on."""

from typing import Any

import click

from bnkit.cli.common import (
    Decorator,
    Words,
    any_model_argument,
    do_option,
    given_argument,
    model_argument,
    read_names,
    stacked,
)
from bnkit.core.errors import BnkitError
from bnkit.dynamic_network import DynamicNetwork
from bnkit.network import Network


def _read_variables(ctx: click.Context, _: click.Parameter, words: Words) -> list[str] | None:
    return [name for word in words for name in read_names(ctx.params["net"], word)] or None


def _variables_option(name: str, text: str) -> Decorator:
    return click.option(
        name, multiple=True, metavar="VARIABLE", callback=_read_variables, help=text
    )


layout_options = stacked(
    _variables_option("--focus", "Draw only its neighbourhood."),
    click.option(
        "--depth", type=click.IntRange(0), default=1, help="How many edges from the focus to go."
    ),
    click.option(
        "--direction",
        type=click.Choice(["auto", "down", "right"]),
        default="auto",
        help="The way that the arrows run. By default a file's own positions are kept.",
    ),
)


@click.command()
@any_model_argument
@given_argument
@do_option
@click.option("-o", "--output", required=True, type=click.Path(), help="A .png, .svg or .pdf file.")
@click.option(
    "--view",
    type=click.Choice(["structure", "tables", "bars"]),
    help="What each node shows. By default bars if there are findings, and else the structure.",
)
@layout_options
@click.option("--title", help="Text to put on top, in place of the findings.")
def plot(net: Network | DynamicNetwork, output: str, **options: Any) -> None:
    """Draw the structure, the tables or the posteriors."""
    from bnkit.plots.style import check_format, save_figure

    check_format(output)
    if not isinstance(net, DynamicNetwork):
        ax = net.plot(shown=False, **options)
    elif options["direction"] != "auto" or any(
        options[x] for x in ("given", "do", "view", "focus")
    ):
        raise BnkitError(
            "a dynamic network is drawn as its steps side by side, with no findings and no option "
            "but --title. `bnkit smooth --plot` draws beliefs through time."
        )
    else:
        ax = net.plot(title=options["title"] or "", shown=False)
    save_figure(ax, output)


@click.command()
@model_argument
@given_argument
@do_option
@click.option("-o", "--output", required=True, type=click.Path(), help="The .html file to write.")
@_variables_option("--watch", "Keep its posterior in view.")
@layout_options
def explore(net: Network, output: str, **options: Any) -> None:
    """Write a page on which to click the findings.

    It is one file, which opens in a browser and works out exact posteriors with no Python.
    """
    net.explore(**options).save(output)


COMMANDS = [plot, explore]
