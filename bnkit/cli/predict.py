"""Commands that write a table of cases: predict and sample."""

from typing import Any

import click

from bnkit.cli.common import (
    Findings,
    any_model_argument,
    do_option,
    emit_table,
    given_argument,
    model_argument,
    output_option,
    unknown_option,
    utilities_option,
)
from bnkit.core.errors import BnkitError
from bnkit.dynamic_network import DynamicNetwork
from bnkit.network import Network


@click.command()
@model_argument
@click.argument("cases")
@click.argument("target")
@output_option
@click.option(
    "--impossible",
    type=click.Choice(["raise", "nan"]),
    default="raise",
    help="Stop at a row that cannot occur (the default), or leave its answer empty.",
)
@unknown_option
@utilities_option
def predict(net: Network, cases: str, output: str | None, **options: Any) -> None:
    """Add P(TARGET | row) and its most probable state to each row of the file CASES.

    \b
    bnkit predict fraud purchases.csv Fraud -o scored.csv
    """
    from bnkit.data.streaming import predicted

    emit_table(predicted(net.model, cases, **options), output)


@click.command()
@any_model_argument
@given_argument
@click.option("-n", "--rows", type=click.IntRange(0), default=10, show_default=True, metavar="N")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Repeat the same sample.")
@click.option(
    "--sequences", type=int, metavar="N", help="Of a dynamic network, each of --rows steps."
)
@do_option
@output_option
def sample(
    net: object,
    given: Findings,
    rows: int,
    seed: int | None,
    sequences: int | None,
    do: Findings,
    output: str | None,
) -> None:
    """Draw random cases from MODEL, given any findings.

    \b
    bnkit sample fraud Fraud=yes -n 1000 --seed 0 -o frauds.csv
    """
    from bnkit.data.write import in_parts

    if isinstance(net, Network) and sequences is None:
        frame = net.sample(rows, given, do=do, seed=seed)
    elif isinstance(net, DynamicNetwork) and not (given or do):
        frame = net.sample(rows, sequences=sequences, seed=seed)
    else:
        raise BnkitError(
            "sample takes an ordinary network, with any findings, or a dynamic one, with any "
            "--sequences."
        )
    emit_table(in_parts(frame), output)


COMMANDS = [predict, sample]
