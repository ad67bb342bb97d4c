"""`bnkit check` and `bnkit mark`: tables against the engines, and one engine against another."""

import os
import re
from typing import Any

import click

from bnkit.cli.common import (
    Words,
    checked_target,
    do_option,
    emit,
    format_option,
    is_finding,
    load_model,
    loading_options,
    once_each,
    read_given,
    read_names,
    stacked,
)
from bnkit.core.errors import BnkitError, quoted
from bnkit.core.evidence import Evidence, read_evidence
from bnkit.core.files import course_files
from bnkit.decision_network import DecisionNetwork
from bnkit.explaining.steps import Steps
from bnkit.inference.gaps import check_do
from bnkit.inference.plan import Scope
from bnkit.network import Network
from bnkit.report.render import Block, Text

# Of several verdicts, the first here counts. Wrong usage is 2.
EXITS = {"wrong": 1, "unreadable": 4, "incomplete": 3, "right": 0}


def _read_aliases(_: click.Context, __: click.Parameter, words: Words) -> dict[str, str]:
    pairs = []
    for word in words:
        sign = re.search("(?<![<>])=", word) or re.search("=", word)  # not that of a label "<=30"
        if not sign:
            raise click.BadParameter(f"write THEIRS=OURS, as in A=yes, not {quoted(word)}.")
        pairs.append((word[: sign.start()], word[sign.end() :]))
    return once_each(pairs)


# What the tables answer, and how they are marked.
marking_options = stacked(
    click.argument("words", metavar="[TARGET [VARIABLE=STATE]...]", nargs=-1),
    click.option(
        "--question", type=int, metavar="N", help="Which of the model's questions. [default: 1]"
    ),
    click.option("--cpt", metavar="VARIABLE", help="The answer is this variable's own table."),
    click.option("--steps", is_flag=True, help="The factors of `bnkit explain` are answers too."),
    do_option,
    click.option(
        "--tolerance", metavar="SIZE", help="What passes: a difference (0.01) or a share (2%)."
    ),
    click.option(
        "--alias",
        "aliases",
        multiple=True,
        metavar="THEIRS=OURS",
        callback=_read_aliases,
        help="How to read a label, as in A=yes. Repeatable.",
    ),
    click.option("--hints", is_flag=True, help="Say where the errors are, and hide the answer."),
    loading_options,
    format_option,
)


@click.command()
@click.argument("model", required=False)
@click.option(
    "--table",
    "tables",
    multiple=True,
    metavar="FILE",
    help="Your own table, as CSV or xlsx. Repeatable.",
)
@marking_options
def check(
    model: str | None,
    tables: Words,
    tolerance: str | None,
    aliases: dict[str, str],
    hints: bool,
    **asked: Any,
) -> None:
    """Check your own table, or one engine against another.

    Without --table, pgmpy and each question's hand-built table are held against the exact engine:
    for MODEL, or for the named models. With --table, your table is held against the model's
    question, or against TARGET given the findings, or against a decision network's solution. The
    exit status is 0 for right, 1 for wrong, 3 for incomplete and 4 for unreadable.
    """
    from bnkit import checking, marking

    blocks: list[Block] = []
    results: list[Any]
    is_query = bool(asked["words"] or asked["do"])
    needs_a_table = asked["cpt"] or asked["steps"] or tolerance or aliases or hints
    if not tables and (needs_a_table or asked["question"] is not None):
        raise BnkitError("these options say how to mark --table FILE, so give that too.")
    if not tables and not is_query:
        names = [model] if model else course_files()
        results = [
            checking.ModelChecks({name: _ordinary(load_model(name)).model for name in names})
        ]
    elif model is None:
        raise BnkitError("name the model too, as in: bnkit check cookie --table mine.csv")
    elif tables:
        reference, blocks = _reference(model, **asked)
        results = [
            marking.compare(path, reference, tolerance=tolerance, aliases=aliases)
            for path in tables
        ]
    else:
        net = load_model(model, Network)
        results = [checking.crosscheck(*_query(net, asked["words"], asked["do"]))]
    for i, result in enumerate(results):
        if len(tables) > 1:
            blocks.append(Text(f"{tables[i]}:"))
        blocks += (result.hints() if hints else result).blocks()
    emit(*blocks)
    verdicts = {result.verdict for result in results}
    raise SystemExit(next(status for verdict, status in EXITS.items() if verdict in verdicts))


@click.command()
@click.argument("folder")
@click.argument("model", metavar="MODEL_OR_SHEET")
@click.option("-o", "--output", metavar="FILE", help="Write the gradebook, as xlsx or CSV.")
@click.option("--feedback", metavar="FOLDER", help="Write a page for each student here.")
@marking_options
def mark(
    folder: str,
    model: str,
    output: str | None,
    feedback: str | None,
    tolerance: str | None,
    aliases: dict[str, str],
    hints: bool,
    **asked: Any,
) -> None:
    """Mark a folder of homework, with a file for each student.

    The files are held against the model's question, or against TARGET given the findings, or
    against a decision network's solution, or against their own versions of a problem sheet that
    `bnkit exercises` saved.
    """
    from bnkit import marking

    if hints and not feedback:
        raise BnkitError("--hints is for the pages of --feedback FOLDER, so give that too.")
    is_sheet = os.path.isdir(model) and not any(asked.values()) and asked["question"] is None
    reference, blocks = (model, []) if is_sheet else _reference(model, **asked)
    book = marking.mark(folder, reference, tolerance=tolerance, aliases=aliases)
    if output:
        book.save(output)
    if feedback:
        book.save_feedback(feedback, hints=hints)
    emit(*blocks, book)


def _ordinary(net: Any) -> Network:
    """What pgmpy can check: a decision network under its best policy, or a few steps of time."""
    if isinstance(net, Network):
        return net
    return net.solve().network if hasattr(net, "solve") else net.unroll(3)


def _query(net: Network, words: Words, do: Words) -> tuple[Evidence, Scope]:
    target = checked_target(net, words[0] if words else None)
    evidence = read_evidence(net.model, read_given(net, words[1:]), read_given(net, do))
    targets = net.model.find_all(read_names(net, target))
    check_do(net.model, evidence, targets)
    return evidence, targets


def _reference(
    model: str,
    words: Words,
    do: Words,
    question: int | None,
    cpt: str | None,
    steps: bool,
) -> tuple[Any, list[Block]]:
    """What the arguments ask for, and the words of the question if it is the model's own."""
    from bnkit import checking

    if sum([bool(words or do), question is not None, cpt is not None]) > 1:
        raise BnkitError("give only one of a TARGET with its findings, --question and --cpt.")
    net = load_model(model)
    if isinstance(net, DecisionNetwork):
        if question is not None or steps:
            raise BnkitError("a decision network is marked without --question or --steps.")
        if cpt is None and all(is_finding(net, word) for word in words):
            return net.solve(read_given(net, words), do=read_given(net, do)), []
        net = net.solve().network
    elif not isinstance(net, Network):
        raise BnkitError(f"{model} is a dynamic network. Use `bnkit unroll`, and mark on that.")
    if cpt is not None:
        return net.cpt(cpt, exact=True), []
    blocks: list[Block] = []
    if words or do:
        evidence, targets = _query(net, words, do)
    else:
        own, text = checking.numbered(net.model, 1 if question is None else question)
        evidence, targets = checking.asked(net.model, own)
        blocks.append(Text(text))
    if steps:
        return Steps(evidence, targets), blocks
    return checking.distribution(evidence, targets), blocks


COMMANDS = [check, mark]
