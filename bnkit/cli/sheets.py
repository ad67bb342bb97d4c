"""`bnkit exercises`: a problem sheet in many versions."""

import os
from typing import Any

import click

from bnkit.cli.common import (
    Words,
    checked_target,
    do_option,
    given_argument,
    load_model,
    loading_options,
    read_given,
    read_names,
)
from bnkit.core.errors import BnkitError, counted
from bnkit.network import Network


@click.command()
@click.argument("source", metavar="MODEL_OR_DATA")
@click.argument("target", required=False)
@given_argument
@click.option("-o", "--output", metavar="FOLDER", required=True, help="A new or empty folder.")
@click.option("--versions", default=30, show_default=True, help="How many to make.")
@click.option("--seed", default=0, show_default=True, help="Another seed gives other numbers.")
@click.option("--title", default="Problem sheet", help="The heading of each sheet.")
@click.option("--story", default="", help="Text to go above the diagram.")
@do_option
@click.option("--features", metavar="A,B", help="Of a data set, the columns to show.")
@click.option("--rows", type=int, help="Of a data set, how many cases to show.  [default: 14]")
@click.option("--alpha", type=int, help="For a data set, what to add to each count.")
@click.option("--weights", metavar="COLUMN", help="Of a table of counts, the counts.")
@loading_options
def exercises(
    source: str,
    target: str | None,
    given: Words,
    do: Words,
    features: str | None,
    output: str,
    **options: Any,
) -> None:
    """Make a problem sheet, with other numbers for each student.

    A model's sheet asks its own questions, or P(TARGET | findings). A data set's asks for naive
    Bayes, with TARGET as the class. `bnkit mark` marks the workbooks that come back.
    """
    from bnkit import problem_sheets

    net = load_model(source, Network) if problem_sheets.names_a_model(source) else None
    if net is None and (given or do):
        raise BnkitError("a data set takes no findings: each version gets a case of its own.")
    sheet = problem_sheets.exercises(
        source if net is None else net,
        target=read_names(net, checked_target(net, target)) if net and target else target,
        given=read_given(net, given) if net and given else None,
        do=read_given(net, do) if net and do else None,
        features=None if features is None else features.split(","),
        **options,
    )
    sheet.save(output)
    for number, answer in enumerate(sheet[0].answers, 1):
        click.echo(f"Question {number} of version 1: {answer.title}")
    students, teacher = os.path.join(output, "students"), os.path.join(output, "teacher")
    click.echo(f"Wrote {counted(len(sheet), 'version')}. Hand out the folders in {students}.")
    click.echo(f"The solutions, and the key that marking needs, are in {teacher}.")


COMMANDS = [exercises]
