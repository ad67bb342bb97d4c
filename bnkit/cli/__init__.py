"""The `bnkit` command. It runs the COMMANDS of each module in SECTIONS."""

import contextlib
import importlib
import io
import sys
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain
from typing import Any

import click

from bnkit.cli import common, guards
from bnkit.core import limits
from bnkit.core.errors import BnkitError, BnkitWarning

# The tasks under which the help lists the commands, and the modules that hold them.
SECTIONS = {
    "Ask a model": ["models", "structure"],
    "Check and mark work": ["check", "sheets"],
    "Draw": ["plot"],
    "Find what matters": ["diagnosis"],
    "Decide": ["decide"],
    "Follow beliefs through time": ["dynamic"],
    "Work on tables of cases": ["predict"],
    "Learn from data": ["classify", "learning", "revise"],
    "Build and convert models": ["convert"],
}
# A command with one of these reads a table of cases.
_CASE_PARAMETERS = {"data", "cases", "source", "by"}


@cache
def _commands_of(module: str) -> dict[str, click.Command]:
    """A module's commands by name, with the options that all commands share."""
    commands = importlib.import_module(f"{__name__}.{module}").COMMANDS
    for command in commands:
        if _CASE_PARAMETERS & {parameter.name for parameter in command.params}:
            common.sheet_option(command)
        common.encoding_option(command)
    return {command.name: command for command in commands}


class Commands(Mapping[str, click.Command]):
    """Every command. A search imports no further than it must, so that a query starts quickly."""

    def __getitem__(self, name: str) -> click.Command:
        for module in chain(*SECTIONS.values()):
            if name in _commands_of(module):
                return _commands_of(module)[name]
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for module in chain(*SECTIONS.values()) for name in _commands_of(module))

    def __len__(self) -> int:
        return sum(1 for _ in self)


class CommandLine(click.Group):
    """Guards every command, and reports a user's mistake in a line or two, with no traceback."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # On Windows, redirected output has a code page that lacks most symbols and scripts.
            encoding = None if sys.stdout.isatty() else "utf-8"
            sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
        try:
            return super().main(*args, **kwargs)
        except OSError as error:  # files report their own errors, which leaves the output
            with contextlib.suppress(OSError):
                sys.stdout.close()  # or Python would try it again on leaving
            where = error.filename or "the output cannot be written"
            click.echo(f"Error: {where}: {error.strerror or error}.", err=True)
            sys.exit(1)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        guards.check_given_once(self, ctx, args)
        return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            own = command.context_class(command, ctx, name, **command.context_settings)
            guards.check_given_once(command, own, rest)
            guards.check_inputs_survive(command, own, rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: click.echo(f"Warning: {message}", err=True)
            warnings.simplefilter("default", BnkitWarning)
            try:
                return super().invoke(ctx)
            except BnkitError as error:
                raise click.ClickException(str(error)) from None
            except MemoryError:
                raise click.ClickException("the machine ran out of memory.") from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        room = formatter.width - width - 6
        for section, modules in SECTIONS.items():
            rows = [
                (name.ljust(width), command.get_short_help_str(room))
                for module in modules
                for name, command in _commands_of(module).items()
            ]
            with formatter.section(section):
                formatter.write_dl(rows)


@click.group(
    cls=CommandLine, commands=Commands(), context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="bnkit")
@click.option(
    "--memory-limit", metavar="SIZE", help=f"For one calculation. [default: {limits.MEMORY}]"
)
@click.pass_context
def main(ctx: click.Context, memory_limit: str | None) -> None:
    """Bayes tables and discrete Bayesian networks.

    MODEL is a name from `bnkit list`, or a file. For a start:

    \b
      bnkit query fraud Fraud Jewelry=yes Gas=yes
    """
    if memory_limit:
        ctx.with_resource(limits.memory_limit(memory_limit))
