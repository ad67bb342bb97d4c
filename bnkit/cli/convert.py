"""`bnkit convert`: a model from one file format to another."""

import click

from bnkit.cli.common import any_model_argument, rename_option
from bnkit.graphical_model import GraphicalModel


@click.command()
@any_model_argument
@click.argument("output", type=click.Path())
@rename_option
def convert(net: GraphicalModel, output: str, rename: bool) -> None:
    """Save a model in another format.

    OUTPUT ends in .xlsx, or in .yaml, .bif, .xmlbif, .net or .xdsl with or without .gz.
    """
    net.save(output, rename=rename)


COMMANDS = [convert]
