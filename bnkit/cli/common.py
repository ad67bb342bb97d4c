"""What the commands share: a model, findings, and the form of the output."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import click

from bnkit.catalog import load
from bnkit.core.errors import BnkitError, quoted
from bnkit.core.files import assumed_encoding
from bnkit.core.names import Labels, repeated
from bnkit.core.variable import Variable
from bnkit.decision_network import DecisionNetwork
from bnkit.graphical_model import GraphicalModel
from bnkit.network import Network
from bnkit.report.render import Block, Document, Report

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from bnkit.data.streaming import Actions

Words = tuple[str, ...]
Findings = list[tuple[str, Any]]
Decorator = Callable[[Any], Any]


def stacked(*decorators: Decorator) -> Decorator:
    """Several arguments and options as one decorator."""

    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def repeatable(name: str, metavar: str, read: Callable[[Words], Any], text: str) -> Decorator:
    """An option that may come many times. It gives `read` of its values, or None if unused."""
    return click.option(
        name,
        multiple=True,
        metavar=metavar,
        callback=lambda _, __, words: read(words) if words else None,
        help=text,
    )


def used(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were typed, so that the others keep the library's defaults."""
    return {name: value for name, value in options.items() if value is not None}


# Settings hold for a whole command, and are no parameter of it.


def _setting(name: str, callback: Callable[..., None], **details: Any) -> Decorator:
    """An option that takes effect before any argument opens its file."""
    return click.option(name, is_eager=True, expose_value=False, callback=callback, **details)


def _assume_encoding(ctx: click.Context, _: click.Parameter, encoding: str | None) -> None:
    if encoding:
        ctx.find_root().with_resource(assumed_encoding(encoding))


def _assume_sheet(ctx: click.Context, _: click.Parameter, sheet: str | None) -> None:
    if sheet:
        from bnkit.data.workbook import assumed_sheet

        ctx.find_root().with_resource(assumed_sheet(sheet))


def _note_for_loading(ctx: click.Context, option: click.Parameter, value: str | None) -> None:
    if value:
        ctx.meta.setdefault("bnkit.load", {})[option.name] = value


def _note_format(ctx: click.Context, _: click.Parameter, form: str) -> None:
    ctx.meta["bnkit.format"] = form


encoding_option = _setting(
    "--encoding",
    _assume_encoding,
    metavar="NAME",
    help="Of files that are not Unicode.  [default: windows-1252]",
)
sheet_option = _setting(
    "--sheet",
    _assume_sheet,
    metavar="NAME",
    help="Of a workbook of cases that has several.  [default: the largest]",
)
loading_options = stacked(
    _setting(
        "--empty-rows",
        _note_for_loading,
        type=click.Choice(["refuse", "uniform"]),
        help="For rows of zeros in another tool's file.",
    ),
    _setting(
        "--parent-order",
        _note_for_loading,
        type=click.Choice(["listed", "reversed"]),
        help="Of an XDSL file that pyAgrum saved.",
    ),
)
format_option = _setting(
    "--format",
    _note_format,
    type=click.Choice(["text", "markdown", "html", "latex", "html-document", "latex-document"]),
    default="text",
    help="The form of the output.",
)


def load_model(model: str, kind: type | None = None) -> Any:
    """A model, read as the command's `loading_options` say."""
    options = click.get_current_context().meta.get("bnkit.load", {})
    return load(model, kind=kind, **options)  # type: ignore[arg-type]


def model_of_kind(kind: type | None) -> Decorator:
    """The argument MODEL, loaded into the parameter `net` before the findings are read."""
    argument = click.argument(
        "net", metavar="MODEL", is_eager=True, callback=lambda _, __, name: load_model(name, kind)
    )
    return stacked(argument, loading_options)


def _read_findings(ctx: click.Context, _: click.Parameter, words: Words) -> Findings | Words:
    """Findings on MODEL. A command gets the words if its model is dynamic, or is not loaded yet."""
    net = ctx.params.get("net")
    return read_given(net, words) if isinstance(net, Network | DecisionNetwork) else words


def _best_actions(path: str) -> Actions:
    from bnkit.decisions.utilities import best_actions

    return lambda probabilities, states: best_actions(probabilities, states, path)


def _checked_picture(_: click.Context, __: click.Parameter, path: str | None) -> str | None:
    if path:
        from bnkit.plots.style import check_format

        check_format(path)
    return path


def plot_option(text: str = "Draw it too, as PNG, SVG or PDF.") -> Decorator:
    """--plot, which refuses a file of no known format before the work."""
    return click.option("--plot", metavar="FILE", callback=_checked_picture, help=text)


model_argument = model_of_kind(Network)
any_model_argument = model_of_kind(None)
target_argument = click.argument(
    "target", callback=lambda ctx, _, word: checked_target(ctx.params["net"], word)
)
given_argument = click.argument(
    "given", metavar="[VARIABLE=STATE]...", nargs=-1, callback=_read_findings
)
do_option = click.option(
    "--do",
    multiple=True,
    metavar="VARIABLE=STATE",
    callback=_read_findings,
    help="Set a variable by intervention.",
)
question_arguments = stacked(model_argument, target_argument, given_argument)
unknown_option = click.option(
    "--unknown",
    type=click.Choice(["raise", "blank"]),
    default="raise",
    help="Stop at a label that the model lacks (the default), or count it as blank.",
)
utilities_option = click.option(
    "--utilities",
    "actions",
    metavar="FILE",
    callback=lambda _, __, path: path and _best_actions(path),
    help="A table of each action's worth in each state. Adds the best action to each row.",
)
output_option = click.option(
    "-o", "--output", metavar="FILE", help="Write a .csv, .tsv or .xlsx file, and print nothing."
)
exact_option = click.option(
    "--exact",
    "engine",
    is_flag=True,
    callback=lambda _, __, exact: "exact" if exact else "auto",
    help="Work in fractions.",
)
rename_option = click.option(
    "--rename", is_flag=True, help="Turn names into identifiers that any tool accepts."
)


def emit(*parts: Report | Block) -> None:
    """Print results and blocks, in the form that the command's `format_option` says."""
    name, _, whole = click.get_current_context().meta["bnkit.format"].partition("-")
    blocks: list[Block] = []
    for part in parts:
        blocks += part.blocks() if isinstance(part, Report) else [part]
    render = getattr(Document(blocks), f"to_{name}")
    text = render(standalone=True) if whole else render()
    click.echo(text.rstrip("\n"))


def save_plot(ax: Axes, path: str) -> None:
    from bnkit.plots.style import save_figure

    save_figure(ax, path)


def emit_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, ensure_ascii=False))


def emit_table(parts: Iterable[pd.DataFrame], output: str | None) -> None:
    """Write a table to the file `output`, or else print it as CSV."""
    from bnkit.data.write import write_table, write_text

    if output:
        write_table(parts, output)
    else:
        write_text(parts, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The values by name. A plain dict would keep the last value of a name, and drop the others."""
    twice = repeated(name for name, _ in pairs)
    if twice:
        raise BnkitError(f"{twice[0]} is given twice.")
    return dict(pairs)


def read_given(net: GraphicalModel, words: Iterable[str]) -> Findings:
    """Findings from `Gas=yes`, `Age=<30,30-50` (one of) and `Gas=yes:0.8,no:0.2` (likelihoods)."""
    findings = []
    for word in words:
        if "=" not in word:
            raise BnkitError(
                f"{quoted(word)} is not a finding. Write VARIABLE=STATE, with no spaces."
            )
        name, value = split_finding(word, net.model.labels)
        findings.append((name, _read_value(net.model[name], value)))
    return findings


def split_finding(word: str, names: Labels) -> tuple[str, str]:
    """The two sides of a word that holds "=". So may a name, and so may a state: `age=<=30`."""
    splits = [(word[:i], word[i + 1 :]) for i, c in enumerate(word) if c == "="]
    known = [pair for pair in splits if names.match(pair[0]) is not None]
    return known[-1] if known else splits[0]


def _read_value(variable: Variable, text: str) -> Any:
    parts = text.removesuffix(",").split(",")  # as in `A=yes, B=no`
    whole_numbers = len(parts) > 1 and all(part.strip("-").isdigit() for part in parts)
    if variable.cuts and whole_numbers and text not in variable.states:  # one number, or a list?
        raise BnkitError(f"{variable.name}={text} is ambiguous. Write a decimal with a point.")
    if variable.labels.match(text) is not None:
        return text
    if all(":" in part and variable.labels.match(part) is None for part in parts):
        pairs = (part.rpartition(":")[::2] for part in parts)
        return dict(zip(variable.states, variable.labels.arrange(pairs, "likelihood")))
    return parts if len(parts) > 1 else parts[0]


def is_finding(net: GraphicalModel, word: str) -> bool:
    """Whether a word is VARIABLE=STATE, and not names that hold "="."""
    return any("=" in x and net.model.labels.match(x) is None for x in read_names(net, word))


def checked_target(net: GraphicalModel, word: str | None) -> str:
    """The word in TARGET's place, where a finding stands if the target was forgotten."""
    if word is None or is_finding(net, word):
        raise BnkitError("name the target before the findings: MODEL TARGET A=a ...")
    return word


def read_names(net: GraphicalModel, text: str) -> list[str]:
    """One variable, or several with commas between."""
    return [text] if net.model.labels.match(text) is not None else text.split(",")
