"""Commands that show a model, or put one case to it."""

from __future__ import annotations

import re
import textwrap
from typing import Any

import click

from bnkit.bayes_table import BayesTable
from bnkit.catalog import entries
from bnkit.cli.common import (
    Words,
    any_model_argument,
    checked_target,
    do_option,
    emit,
    emit_json,
    exact_option,
    format_option,
    given_argument,
    load_model,
    loading_options,
    model_argument,
    plot_option,
    question_arguments,
    read_given,
    read_names,
    save_plot,
)
from bnkit.core.errors import BnkitError, counted, listing, quoted
from bnkit.inference.engines import ENGINES, EngineName
from bnkit.network import Network
from bnkit.report.render import Table
from bnkit.sampling.estimate import METHODS

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.command("list")
@format_option
def list_models() -> None:
    """List the named models."""
    rows = [
        [name, textwrap.shorten(description, 64, placeholder="..."), f"{n:,}", f"{edges:,}"]
        for name, n, edges, description, _ in entries()
    ]
    emit(Table(["name", "description", "variables", "edges"], rows, 2))


@click.command("show")
@any_model_argument
@click.argument("variables", nargs=-1)
@format_option
def show_model(net: Network, variables: Words) -> None:
    """Show a model, or the tables of some of its VARIABLES."""
    emit(net.describe(variables or None))


@click.command()
@question_arguments
@do_option
@exact_option
@click.option("--engine", "named", type=click.Choice(ENGINES), help="[default: auto]")
@json_option
@format_option
def query(
    net: Network,
    target: str,
    engine: EngineName,
    named: EngineName | None,
    as_json: bool,
    **evidence: Any,
) -> None:
    """Print P(TARGET | findings).

    \b
      bnkit query fraud Fraud Jewelry=yes Gas=yes
      bnkit query fraud Age,Sex Jewelry=yes          several targets
      bnkit query fraud Fraud 'Age=<30,30-50'        one of these states
      bnkit query fraud Fraud Gas=yes:0.8,no:0.2     likelihoods
    """
    if engine == "exact" and named not in (None, "exact"):
        raise click.UsageError(f"--exact and --engine {named} contradict each other.")
    answer = net.query(read_names(net, target), engine=named or engine, **evidence)
    if as_json:
        emit_json(answer.to_json())
    else:
        emit(answer)


@click.command()
@model_argument
@given_argument
@do_option
@exact_option
@json_option
@format_option
def marginals(net: Network, as_json: bool, **options: Any) -> None:
    """Print the posterior of every variable."""
    found = net.marginals(**options)
    if as_json:
        emit_json({name: p.to_json()["probabilities"] for name, p in found.items()})
    else:
        emit(found)


@click.command()
@model_argument
@given_argument
@click.option("--over", metavar="A,B", help="Only these variables, with the rest summed out.")
@do_option
@json_option
@format_option
def mpe(net: Network, over: str | None, as_json: bool, **evidence: Any) -> None:
    """Print the most probable state of all unobserved variables."""
    chosen = None if over is None else read_names(net, over)
    best = net.mpe(over=chosen, **evidence)
    if as_json:
        chance = {"probability": float(best.probability), "log_probability": best.log_probability}
        emit_json({"assignment": best.assignment, **chance})
    else:
        emit(best)


@click.command()
@question_arguments
@click.option("--order", metavar="A,B", help="Sum out these variables first, in this order.")
@click.option("--prune/--no-prune", default=True, help="Leave out tables that cannot matter.")
@click.option("--digits", type=int, help="Write decimals with this many significant digits.")
@do_option
@format_option
def explain(net: Network, target: str, order: str | None, **options: Any) -> None:
    """Work out P(TARGET | findings) step by step."""
    first = None if order is None else read_names(net, order)
    emit(net.explain(read_names(net, target), order=first, **options))


@click.command()
@question_arguments
@do_option
@click.option(
    "--method", type=click.Choice(METHODS), default="likelihood-weighting", show_default=True
)
@click.option("--samples", type=int, default=100_000, show_default=True, help="How many to draw.")
@click.option("--seed", type=int, help="Makes the draws repeat.")
@click.option("--show", type=int, metavar="N", help="Work through the first N samples too.")
@plot_option("Draw how it converges, as PNG, SVG or PDF.")
@json_option
@format_option
def estimate(
    net: Network, target: str, show: int | None, plot: str | None, as_json: bool, **options: Any
) -> None:
    """Estimate P(TARGET | findings) by sampling.

    \b
      bnkit estimate asia lung dysp=yes --seed 0 --show 5
    """
    found = net.estimate(read_names(net, target), **options)
    working = [] if show is None else [found.first_samples(show)]
    if plot:
        save_plot(found.plot(), plot)
    if as_json:
        emit_json(found.to_json())
    else:
        emit(*working, found)


@click.command()
@click.argument("model", required=False)
@click.argument("target", required=False)
@given_argument
@click.option("--background", multiple=True, metavar="VARIABLE=STATE", help="Known beforehand.")
@click.option("--hypotheses", metavar="A,B", help="Names for the rows of typed numbers.")
@click.option("--prior", metavar="P,Q", help="Probabilities or counts. [default: equal]")
@click.option("--likelihood", multiple=True, metavar="P,Q", help="Repeat it for several updates.")
@loading_options
@format_option
def table(
    model: str | None,
    target: str | None,
    given: Words,
    background: Words,
    hypotheses: str | None,
    prior: str | None,
    likelihood: Words,
) -> None:
    """Print a Bayes table, from a model or from numbers.

    \b
      bnkit table cookie                             the model's own question
      bnkit table cookie Bowl Cookie=chocolate
      bnkit table --prior 1/2,1/2 --likelihood 3/4,1/2
    """
    if bool(model) == bool(likelihood) or (model and (prior or hypotheses)):
        raise click.UsageError("Give either a MODEL, or --likelihood with any --prior.")
    if background and not target:
        raise click.UsageError("--background goes with a MODEL and a TARGET.")
    if not model:
        tables = _typed_tables(hypotheses, prior, likelihood)
    elif target:
        net = load_model(model, Network)
        data, known = read_given(net, given), read_given(net, background)
        tables = [net.bayes_table(checked_target(net, target), data, background=known)]
    else:
        tables = _own_tables(load_model(model, Network))
    emit(*tables)


def _own_tables(net: Network) -> list[BayesTable]:
    questions = [q for q in net.questions if len(q.targets) == 1]
    if not questions:
        raise BnkitError(f"name the TARGET: one of {listing(net.variables)}.")
    return [
        net.bayes_table(q.targets[0], q.given, background=q.background, do=q.do) for q in questions
    ]


def _typed_numbers(text: str) -> list[str]:
    if re.search(r"\d,\d", text) and re.search(r"[^,\s][\s;]+[^,\s]", text):
        raise BnkitError(f"{quoted(text)} is ambiguous. Write decimals with a point.")
    return re.split(r"\s*,\s*|\s+", text.strip().removesuffix(",").strip())


def _typed_tables(hypotheses: str | None, prior: str | None, updates: Words) -> list[BayesTable]:
    likelihoods = list(map(_typed_numbers, updates))
    weights = _typed_numbers(prior) if prior else ["1"] * len(likelihoods[0])
    names = hypotheses.split(",") if hypotheses else [f"H{i + 1}" for i in range(len(weights))]
    if len(names) != len(weights):
        raise BnkitError(f"got {counted(len(weights), 'number')} for {listing(names)}.")
    current = BayesTable([name.strip() for name in names], weights)
    for likelihood in likelihoods:
        current = current.update(likelihood)
    return current.history


COMMANDS = [list_models, show_model, query, table, explain, marginals, mpe, estimate]
