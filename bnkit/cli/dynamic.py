"""Commands on dynamic networks: filter, smooth, forecast, path, unroll and fit-sequences."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from bnkit.cli.common import (
    Words,
    emit,
    emit_table,
    exact_option,
    format_option,
    model_of_kind,
    once_each,
    output_option,
    plot_option,
    rename_option,
    save_plot,
    split_finding,
    stacked,
    unknown_option,
    used,
)
from bnkit.dynamic_network import DynamicNetwork, Seen
from bnkit.report.render import Block, Heading, Text, frame_table

if TYPE_CHECKING:
    import pandas as pd

dynamic_argument = model_of_kind(DynamicNetwork)
by_option = click.option("--by", metavar="COLUMN", help="The column that tells sequences apart.")
explain_option = click.option("--explain", is_flag=True, help="Show the working.")
on_sequences = stacked(
    dynamic_argument,
    click.argument("words", metavar="FILE|VARIABLE=A,B,... [TARGET]...", nargs=-1),
    by_option,
    unknown_option,
    output_option,
    format_option,
)


def _read_words(net: DynamicNetwork, words: Words) -> tuple[Seen, list[str] | None]:
    """What was seen, as a file or as Umbrella=yes,?,no; and the targets."""
    names = net.model.first.labels
    files, targets, typed = [], [], []
    for word in words:
        name, states = split_finding(word, names) if "=" in word else (word, None)
        if names.match(name) is None and ("." in word or "/" in word):
            files.append(word)
        elif states is None:
            targets.append(word)
        else:
            typed.append((names.texts[names.find(name)], states.split(",")))
    if len(files) + bool(typed) > 1:
        raise click.UsageError("Give what was seen as one file, or as VARIABLE=A,B,...")
    return files[0] if files else once_each(typed), targets or None


def _deliver(
    title: str, answer: pd.DataFrame, seen: Seen | None, output: str | None, *more: Block
) -> None:
    from bnkit.dynamic.sequences import beside

    table = beside(seen, answer)
    if output:
        emit_table([table], output)
    else:
        emit(Heading(title), frame_table(table), *more)


def _save_plot(
    path: str | None,
    net: DynamicNetwork,
    seen: Seen,
    targets: Any,
    options: dict[str, Any],
    **view: Any,
) -> None:
    if path and options["by"]:
        raise click.UsageError("--plot draws one sequence, so it does not go with --by.")
    if path:
        save_plot(net.plot_beliefs(seen, targets, unknown=options["unknown"], **view), path)


def _check_alone(output: str | None, by: str | None) -> None:
    if output or by:
        raise click.UsageError("--explain prints the working of one sequence: no -o and no --by.")


@click.command("filter")
@on_sequences
@exact_option
@explain_option
@plot_option()
def filter_command(
    net: DynamicNetwork,
    words: Words,
    output: str | None,
    explain: bool,
    plot: str | None,
    **options: Any,
) -> None:
    """Print each step's belief, given the steps up to it.

    \b
    bnkit filter umbrella Umbrella=yes,yes,?,no Rain --explain
    bnkit filter umbrella days.csv Rain -o beliefs.csv
    """
    seen, targets = _read_words(net, words)
    _save_plot(plot, net, seen, targets, options, smoothed=False)
    if explain:
        _check_alone(output, options["by"])
        emit(net.explain(seen, targets, unknown=options["unknown"]))
    else:
        _deliver("Given the steps up to each", net.filter(seen, targets, **options), seen, output)


@click.command()
@on_sequences
@exact_option
@plot_option()
def smooth(
    net: DynamicNetwork, words: Words, output: str | None, plot: str | None, **options: Any
) -> None:
    """Print each step's belief, given all the steps."""
    seen, targets = _read_words(net, words)
    _save_plot(plot, net, seen, targets, options)
    found, remarks = net.smooth(seen, targets, **options), []
    if not output:
        log = net.log_likelihood(seen, by=options["by"], unknown=options["unknown"])
        remarks.append(Text(f"log P(all seen) = {log:.6g}"))
    _deliver("Given all the steps", found, seen, output, *remarks)


@click.command()
@on_sequences
@click.option("--steps", type=click.IntRange(1), default=1, metavar="N", help="How far ahead.")
@exact_option
@plot_option()
def forecast(
    net: DynamicNetwork, words: Words, output: str | None, plot: str | None, **options: Any
) -> None:
    """Print the beliefs for the steps to come."""
    seen, targets = _read_words(net, words)
    _save_plot(plot, net, seen, targets, options, smoothed=False, forecast=options["steps"])
    _deliver("Forecast", net.forecast(seen, targets, **options), None, output)


@click.command()
@on_sequences
@explain_option
def path(
    net: DynamicNetwork, words: Words, output: str | None, explain: bool, **options: Any
) -> None:
    """Print the most likely sequence of hidden states."""
    seen, over = _read_words(net, words)
    if explain:
        _check_alone(output, options["by"])
        emit(net.viterbi_table(seen, over, unknown=options["unknown"]))
    else:
        _deliver("The most likely path", net.most_likely_path(seen, over, **options), seen, output)


@click.command()
@dynamic_argument
@click.argument("steps", type=click.IntRange(1))
@click.argument("output", type=click.Path())
@rename_option
def unroll(net: DynamicNetwork, steps: int, output: str, rename: bool) -> None:
    """Save so many STEPS as an ordinary network."""
    net.unroll(steps).save(output, rename=rename)


@click.command()
@dynamic_argument
@click.argument("data")
@by_option
@click.option("-o", "--output", type=click.Path(), help="Save the network to this YAML file.")
@click.option("--alpha", metavar="NUMBER", help="Added to each cell's count.")
@click.option("--restarts", type=int, help="How many starts of EM to take the best of.")
@click.option("--max-iter", type=int, help="The most iterations of EM.  [default: 500]")
@click.option("--tol", type=float, help="EM stops at this gain for each row.  [default: 1e-6]")
@click.option("--seed", type=int, help="For the random starts.  [default: 0]")
@format_option
def fit_sequences(net: DynamicNetwork, data: str, output: str | None, **options: Any) -> None:
    """Learn a dynamic network's tables from sequences."""
    learnt = net.fit(data, **used(options))
    if output:
        learnt.save(output)
    else:
        emit(learnt.describe())


COMMANDS = [filter_command, smooth, forecast, path, unroll, fit_sequences]
