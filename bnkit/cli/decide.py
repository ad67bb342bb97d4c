"""`bnkit decide`: one choice on any network, or the policies of a decision network."""

from typing import Literal

import click

from bnkit.cli.common import (
    Words,
    checked_target,
    do_option,
    emit,
    exact_option,
    format_option,
    load_model,
    loading_options,
    once_each,
    plot_option,
    read_given,
    save_plot,
)
from bnkit.core.errors import BnkitError, quoted
from bnkit.decision_network import DecisionNetwork, Solution
from bnkit.decisions.choice import Decision
from bnkit.network import Network
from bnkit.report.render import Heading, frame_table


@click.command()
@click.argument("model")
@click.argument("words", metavar="[TARGET] [VARIABLE=STATE]...", nargs=-1)
@click.option(
    "-u",
    "--utility",
    multiple=True,
    metavar="ACTION=U,U",
    help="An action's worth in each state of TARGET: in their order, or as STATE:U,STATE:U.",
)
@click.option("--utilities", metavar="FILE", help="The same as a table, with a row an action.")
@click.option("--information", is_flag=True, help="Add what each observation would be worth.")
@click.option("--before", metavar="DECISION", help="The same, if it came before this decision.")
@click.option("--outcome", is_flag=True, help="Add the distribution of the total utility.")
@exact_option
@plot_option()
@do_option
@loading_options
@format_option
def decide(
    model: str,
    words: Words,
    utility: Words,
    utilities: str | None,
    information: bool,
    before: str | None,
    outcome: bool,
    engine: Literal["auto", "exact"],
    plot: str | None,
    do: Words,
) -> None:
    """Find the action with the highest expected utility.

    A decision network has its own utilities. On any other, name the TARGET that they depend on.

    \b
      bnkit decide oil --information
      bnkit decide fraud Fraud Jewelry=yes -u block=0,-20 -u allow=-5000,0
    """
    net: object = load_model(model)
    found: Decision | Solution
    if isinstance(net, DecisionNetwork):
        if utility or utilities:
            raise click.UsageError(f"{model} has utilities of its own.")
        given, done = read_given(net, words), read_given(net, do)
        found = net.solve(given, do=done, engine=engine)
        values = found.value_of_information(before=before) if information or before else None
    elif isinstance(net, Network) and words and bool(utility) != bool(utilities):
        if before:
            raise click.UsageError("--before goes with a decision network.")
        given, done = read_given(net, words[1:]), read_given(net, do)
        table = utilities or _typed_utilities(utility)
        found = net.decide(checked_target(net, words[0]), table, given, do=done, engine=engine)
        values = found.value_of_information() if information else None
    elif not isinstance(net, Network):
        raise BnkitError(f"{model} is a dynamic network. Use `bnkit unroll`, and decide on that.")
    else:
        raise click.UsageError(
            f"{model} has no decisions: name a TARGET, and give either --utility or --utilities."
        )
    blocks = [*found.blocks(), *(found.outcome.blocks() if outcome else ())]
    if values is not None:
        blocks += [Heading("What it is worth to know each variable first"), frame_table(values)]
    if plot:
        save_plot(found.plot(), plot)
    emit(*blocks)


def _typed_utilities(words: Words) -> dict[str, object]:
    found: dict[str, object] = {}
    for word in words:
        action, _, text = word.partition("=")
        if not text or action in found:
            raise BnkitError(f"{quoted(word)} must give one more action, as in block=0,-20.")
        cells = text.split(",")
        if ":" in text:
            found[action] = once_each([cell.rpartition(":")[::2] for cell in cells])
        else:
            found[action] = cells if len(cells) > 1 else text
    return found


COMMANDS = [decide]
