"""`bnkit independent`, `adjust` and `equivalent`: questions for a graph alone."""

import os

import click

from bnkit.catalog import load
from bnkit.cli.common import Words, emit, format_option
from bnkit.core.errors import BnkitError
from bnkit.core.graph_text import is_graph_text
from bnkit.dynamic_network import DynamicNetwork
from bnkit.graphical_model import GraphicalModel
from bnkit.structure import Structure


def _read_graph(_: click.Context, __: click.Parameter, text: str) -> Structure:
    if is_graph_text(text) and not os.path.exists(text):
        return Structure(text)
    net: GraphicalModel = load(text)
    if isinstance(net, DynamicNetwork):
        raise BnkitError(f"{text} is a dynamic network. Use `bnkit unroll`, and ask of that.")
    return Structure(net.model)


def _names(graph: Structure, *words: str) -> list[str]:
    """Each word is one variable, or several with commas between."""
    known = graph.variables
    return [name for word in words for name in ([word] if word in known else word.split(","))]


graph_argument = click.argument("graph", metavar="MODEL", callback=_read_graph)


@click.command()
@graph_argument
@click.argument("first")
@click.argument("second")
@click.argument("known", nargs=-1)
@format_option
def independent(graph: Structure, first: str, second: str, known: Words) -> None:
    """Say whether two variables are independent, and why.

    KNOWN are the variables that are observed. MODEL may be a bare graph:

    \b
      bnkit independent "B -> A <- E; A -> J" B E J
    """
    emit(graph.paths(_names(graph, first), _names(graph, second), _names(graph, *known)))


@click.command()
@graph_argument
@click.argument("cause")
@click.argument("effect")
@click.option("--hidden", multiple=True, metavar="A,B", help="Variables that cannot be observed.")
def adjust(graph: Structure, cause: str, effect: str, hidden: Words) -> None:
    """List what to adjust for, to find a causal effect.

    Each line is a valid set with nothing to spare. MODEL may be a graph, as "Z -> X -> Y <- Z".
    """
    sets = graph.adjustment_sets(cause, effect, _names(graph, *hidden))
    for names in sets:
        click.echo(", ".join(names) or "Nothing needs adjusting for.")
    if not sets:
        click.echo("No set of these variables is valid.")


@click.command()
@graph_argument
@click.argument("other", required=False, callback=lambda *args: args[2] and _read_graph(*args))
def equivalent(graph: Structure, other: Structure | None) -> None:
    """Say whether data could tell two graphs apart.

    With one graph, print its equivalence class, in which "A -- B" may point either way.
    """
    if other is None:
        click.echo(graph.equivalence_class())
    else:
        click.echo("equivalent" if graph.equivalent(other) else "not equivalent")


COMMANDS = [independent, adjust, equivalent]
