"""`bnkit classify`: naive Bayes on a table of cases."""

from typing import Any

import click

from bnkit.cli.common import (
    Words,
    emit,
    emit_table,
    format_option,
    given_argument,
    once_each,
    output_option,
    split_finding,
    used,
    utilities_option,
)
from bnkit.cli.learning import reading_options
from bnkit.core.errors import BnkitError, quoted
from bnkit.core.floats import first_best
from bnkit.core.names import Labels
from bnkit.report.render import Text


@click.command()
@click.argument("data")
@given_argument
@click.option("-t", "--target", metavar="COLUMN", help="The class.  [default: the last column]")
@click.option("--cases", metavar="FILE", help="Classify every row of this file.")
@click.option(
    "--alpha", metavar="NUMBER", help="Added to each count.  [default: 1 for a case with a 0]"
)
@click.option(
    "--numeric",
    type=click.Choice(["bins", "normal"]),
    default="bins",
    help="Bin numbers (the default), or give them normal densities.",
)
@click.option("--bins", type=int, metavar="N", help="Bins for a numeric column; 0 for none.")
@click.option("--keep", multiple=True, metavar="COLUMN", help="Use a column that looks like an id.")
@click.option("--save", metavar="FILE", help="Save the classifier as a model file.")
@reading_options
@utilities_option
@output_option
@format_option
def classify(
    data: str,
    given: Words,
    target: str | None,
    cases: str | None,
    weights: str | None,
    bins: int | None,
    save: str | None,
    actions: Any,
    output: str | None,
    **options: Any,
) -> None:
    """Train naive Bayes on DATA, and classify one case or a file of them.

    \b
    bnkit classify buys_computer "age=<=30" income=medium student=yes credit_rating=fair
    bnkit classify customers.csv --target buys --cases new.csv -o classified.csv
    """
    from bnkit.data import BINS, read_cases, weigh
    from bnkit.data.streaming import answered
    from bnkit.naive_bayes import NaiveBayes

    if (given and cases) or not (given or cases or save):
        raise click.UsageError("Give either one case, as VARIABLE=STATE ..., or --cases FILE.")
    if output and not cases:
        raise click.UsageError("--output goes with --cases. To save the classifier, use --save.")
    if actions and not cases:
        raise click.UsageError("--utilities goes with --cases.")
    table = read_cases(data)
    size = BINS if bins is None else bins or None
    classifier = NaiveBayes(bins=size, **used(options))
    last = weigh(table, weights).columns[-1]
    classes = classifier.fit(table, target or last, weights).tallies_.classes
    if cases:
        emit_table(answered(cases, classes, classifier.predict_proba, actions), output)
    elif given:
        working = classifier.explain(_read_case(given, Labels(data, table.columns, "column")))
        best = classes.texts[first_best(working.posterior.array)]
        emit(working, Text(f"The class is {classes.owner}={best}."))
    if save:
        classifier.save(save)


def _read_case(words: Words, columns: Labels) -> dict[str, str]:
    """One value for each column named. Unlike a finding, it need not be a known state."""
    case = []
    for word in words:
        if "=" not in word:
            raise BnkitError(f"{quoted(word)} is not VARIABLE=STATE. For a file, use --cases.")
        name, value = split_finding(word, columns)
        case.append((columns.texts[columns.find(name)], value))
    return once_each(case)


COMMANDS = [classify]
