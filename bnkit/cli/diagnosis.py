"""`bnkit impact`, `conflict`, `best-test`, `sensitivity` and `smallest-change`."""

from typing import Any

import click

from bnkit.cli.common import (
    Findings,
    Words,
    do_option,
    emit,
    format_option,
    given_argument,
    is_finding,
    model_argument,
    plot_option,
    question_arguments,
    read_given,
    save_plot,
    stacked,
    used,
)
from bnkit.core.errors import BnkitError, counted, quoted
from bnkit.core.numbers import show
from bnkit.network import Network
from bnkit.report.render import Block, Heading, Text, frame_table

event_argument = click.argument("event", metavar="TARGET=STATE")
output_options = stacked(
    do_option,
    click.option(
        "--top", type=click.IntRange(1), default=12, show_default=True, help="Rows to show."
    ),
    plot_option(),
    format_option,
)


def _show(result: Any, remarks: list[str], top: int, plot: str | None) -> None:
    if plot:
        from bnkit.diagnosis.diagnosis_plot import MOST_BARS, plot_diagnosis

        save_plot(plot_diagnosis(result, top=min(top, MOST_BARS)), plot)
    rows = result.iloc[:top]
    if "variable" in getattr(rows, "columns", ()):  # the index says the same
        rows = rows.drop(columns=["variable", "given", "state"])
    blocks: list[Block] = [Heading(result.attrs["title"])]
    if len(rows):
        blocks.append(frame_table(rows))
    if len(result) > top:
        remarks = [f"{counted(len(result) - top, 'more row')}: see --top.", *remarks]
    emit(*blocks, *map(Text, remarks))


def _event(net: Network, word: str) -> tuple[str, str]:
    if "=" not in word:
        states = net.states(word)
        raise BnkitError(f"name a state of the target too, as in {word}={states[0]}.")
    [(target, state)] = read_given(net, [word])
    if not isinstance(state, str):
        raise BnkitError(f"{quoted(word)} must name one state of the target.")
    return target, state


def _agreement(result: Any) -> str:
    bits = result.attrs["conflict"]
    if not bits:
        return "No conflict: the findings are as likely together as they would be if independent."
    verdict, odds = ("Conflict", "less") if bits > 0 else ("No conflict", "more")
    return f"{verdict} ({bits:.3g} bits): the findings are {odds} likely together than apart."


def _now(result: Any) -> str:
    return f"It is now {show(result.attrs['posterior'])}."


@click.command()
@model_argument
@click.argument("target", metavar="TARGET[=STATE]")
@given_argument
@output_options
def impact(net: Network, target: str, given: Findings, do: Findings, **output: Any) -> None:
    """Show how far each finding moves the target."""
    name, state = _event(net, target) if is_finding(net, target) else (target, None)
    result = net.impact(name, given, do=do, state=state)
    prior, posterior = (show(result.attrs[key]) for key in ("prior", "posterior"))
    together = f"Together they take it from {prior} to {posterior}."
    _show(result, [together, _agreement(result)], **output)


@click.command()
@model_argument
@given_argument
@output_options
def conflict(net: Network, given: Findings, do: Findings, **output: Any) -> None:
    """Show whether the findings speak against each other."""
    result = net.conflict(given, do=do)
    _show(result, [_agreement(result)], **output)


@click.command("best-test")
@question_arguments
@click.option(
    "--candidate",
    multiple=True,
    metavar="VARIABLE[=COST]",
    help="A test that could be made. [default: every unobserved variable]",
)
@output_options
def best_test(
    net: Network, target: str, given: Findings, candidate: Words, do: Findings, **output: Any
) -> None:
    """Rank what to observe next, by what it would tell about the target."""
    pairs = [_priced(net, word) for word in candidate]
    costs = used(dict(pairs))
    names = [name for name, _ in pairs]
    result = net.best_test(target, given, candidates=names or None, costs=costs or None, do=do)
    _show(result, [f"The target's uncertainty is {show(result.attrs['entropy'])} bits."], **output)


def _priced(net: Network, word: str) -> tuple[str, str | None]:
    name, equals, cost = word.rpartition("=")
    return (name, cost) if equals and net.model.labels.match(word) is None else (word, None)


@click.command()
@model_argument
@event_argument
@given_argument
@output_options
def sensitivity(net: Network, event: str, given: Findings, do: Findings, **output: Any) -> None:
    """Show which table entries the answer depends on most."""
    result = net.sensitivity(*_event(net, event), given, do=do)
    _show(result, [_now(result)], **output)


@click.command("smallest-change")
@model_argument
@event_argument
@given_argument
@click.option("--to", "wanted", required=True, metavar="P", help="The probability to reach.")
@output_options
def smallest_change(
    net: Network, event: str, given: Findings, wanted: str, do: Findings, **output: Any
) -> None:
    """Find the single table entries that could bring the answer to a value."""
    result = net.smallest_change(*_event(net, event), wanted, given, do=do)
    none = ["No change of a single entry can do it."] if result.empty else []
    _show(result, [*none, _now(result)], **output)


COMMANDS = [impact, conflict, best_test, sensitivity, smallest_change]
