"""bnkit's own format: YAML, read and written as a person would type it."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product
from typing import Any

import yaml

from bnkit.core import limits
from bnkit.core.builder import check_variable_count
from bnkit.core.errors import BnkitError, TooLargeError, at, quoted
from bnkit.core.model import Model
from bnkit.core.names import text_of
from bnkit.core.numbers import Array, show_exactly
from bnkit.core.slices import Slices
from bnkit.core.variable import Variable, is_short
from bnkit.formats import time_fields, yaml_tree
from bnkit.formats.about import ABOUT, COUNTS, about_fields, note_fields, read_about
from bnkit.formats.fields import build
from bnkit.formats.noisy_fields import noisy_fields
from bnkit.formats.plain import fields_in, pairs_in, place_of
from bnkit.formats.scanning import number_rows

FORMAT = "1"
LARGE = 500  # from this many cells, rows are written in the form that reads fastest
LONGEST_KEY = 250  # YAML allows 1024 characters, unless the key is marked with "?"
_FLOATS = "    floats: true"
_PLAIN = re.compile(r"(?:[\w<(=+.]|-\w)(?:[\w<>()=+./ -]*[\w<>()=+./-])?")
_VARIABLES = re.compile(r"variables: *\n(?: *(?:#.*)?\n)*+( +)")


def read(text: str) -> Model:
    _count_variables(text)
    document = yaml_tree.parse(text)
    # The format comes first, as a later one may have fields that this one does not know.
    for key, version in pairs_in(document, "a model file"):
        if str(key).lower() == "format" and str(version) != FORMAT:
            raise BnkitError(
                f"the format is {quoted(version)}, and this bnkit reads format {FORMAT}. "
                "Upgrade bnkit."
            ).place(place_of(key))
    fields = fields_in(document, "a model file", ("format", *ABOUT, "variables"))
    if "variables" not in fields:
        raise BnkitError("the file has no 'variables:'.")
    about = read_about({key: fields[key] for key in ABOUT if key in fields})
    if time_fields.is_dynamic(fields["variables"]):
        return time_fields.build(fields["variables"], about)
    return build(fields["variables"], about, place_of(fields.get("undirected")))


def _count_variables(text: str) -> None:
    """Their indentation tells that there are too many, long before parsing would."""
    first = _VARIABLES.search(text)
    if first and len(text) > limits.VARIABLES:
        names = re.compile(rf"\n{first[1]}[^\s#:}}-]").finditer(text, first.start())
        line = text.count("\n", 0, first.start()) + 1
        with at(f"line {line}"):
            check_variable_count(len(list(islice(names, limits.VARIABLES + 1))))


def write(model: Model) -> str:
    about = about_fields(model.about)
    questions = about.pop("questions", [])
    lines = [f"format: {FORMAT}", *_lines(about, 0), "variables:"]
    if isinstance(model, Slices):
        lines += (line for v in range(model.width) for line in _through_time(model, v))
    else:
        lines += (line for variable in model.variables for line in _variable(variable, model))
    if questions:
        lines.append("questions:")
    for question in questions:
        table = question.pop("table", {})
        first, *others = _lines(question, 4)
        lines += [f"  - {first.lstrip()}", *others]
        if table:
            lines += ["    table:", *_lines(table, 6)]
    if sum(map(_most_values, lines)) > limits.YAML_VALUES:  # what is saved must open again
        raise TooLargeError("the model has too many table rows for YAML. Save it as .bif.")
    text = "\n".join(lines) + "\n"
    yaml_tree.check_row_length(text)
    return text


def _lines(fields: dict[str, Any], indent: int) -> list[str]:
    return [f"{_key(_scalar(k), indent)} {_flow(value)}" for k, value in fields.items() if value]


def _most_values(line: str) -> int:
    """At least as many as the reader counts on this line."""
    return 8 + 2 * line.count(",") if "[" in line or "{" in line else 3


@lru_cache(1 << 14)
def _scalar(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=1 << 30).rstrip("\n")


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_scalar(k)}: {_flow(v)}" for k, v in value.items()) + "}"
    return _scalar(value) if isinstance(value, str) else f"[{', '.join(map(_flow, value))}]"


def _key(text: str, indent: int) -> str:
    space = " " * indent
    return f"{space}{text}:" if len(text) < LONGEST_KEY else f"{space}? {text}\n{space}:"


def _variable(variable: Variable, model: Model) -> Iterator[str]:
    yield _key(_scalar(variable.name), 2)
    notes = note_fields(variable)
    counts = {name: notes.pop(name) for name in COUNTS if name in notes}
    notes["position"] = [text_of(x) for x in variable.position or ()]
    if variable.kind == "decision":
        yield from _lines({"decision": variable.states, "knows": variable.parents, **notes}, 4)
    elif variable.payoffs is not None:
        yield f"    parents: {_flow(variable.parents)}"
        yield from _lines(notes, 4)
        yield from _table("utility", variable.payoffs[..., None], variable, model)
    elif variable.noisy and variable.parents:
        causes = noisy_fields(variable, variable.noisy, model, _exact)
        yield from _lines({"states": variable.states, **notes, **causes}, 4)
    else:
        yield from _lines({"states": variable.states, "parents": variable.parents, **notes}, 4)
        yield from _table("table", variable.numbers, variable, model)
        yield from (f"    {name}: {numbers}" for name, numbers in counts.items())


def _through_time(slices: Slices, v: int) -> Iterator[str]:
    step, first, later = slices.first, slices.first.variables[v], slices.variables[slices.width + v]
    if v in slices.static or not slices.previous(v):
        yield from _variable(first, step)
        if v in slices.static:
            yield "    static: true"
        return
    yield _key(_scalar(first.name), 2)
    previous = [step.names[u] for u in slices.previous(v)]
    fields = {"states": first.states, "previous": previous, "parents": first.parents}
    yield from _lines(fields | note_fields(first), 4)
    tables = [
        *_table("first", first.numbers, first, step),
        *_table("table", later.numbers, later, slices),
    ]
    if _FLOATS in tables:  # said once, for both
        yield _FLOATS
    yield from (line for line in tables if line != _FLOATS)


def _table(field: str, table: Array, variable: Variable, model: Model) -> Iterator[str]:
    if table.dtype == object:
        rows = [", ".join(map(_exact, row)) for row in table.reshape(-1, table.shape[-1])]
    else:
        # Short decimals are the same numbers to the exact engine, read as floats or not.
        if table.size > LARGE or not is_short(table):
            yield _FLOATS
        rows = number_rows(table, ", ")
    if field != "utility" and table.size <= LARGE:
        rows = [f"[{row}]" for row in rows]
    if not variable.parents:
        yield f"    {field}: {rows[0]}"
        return
    yield f"    {field}:"
    states = [model[parent].states for parent in variable.parents]
    bare = table.size > LARGE and all(_PLAIN.fullmatch(s) for names in states for s in names)
    for key, row in zip(product(*states), rows):
        text = ", ".join(key) if bare else _flow(key if len(key) > 1 else key[0])
        yield f"{_key(text, 6)} {row}"


def _exact(x: Fraction) -> str:
    if x.denominator.bit_length() > 3 * limits.NUMBER_DIGITS:
        raise TooLargeError("a fraction is too long to be read back. Give the table in floats.")
    return show_exactly(x)
