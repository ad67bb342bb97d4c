"""Writing XMLBIF 0.3."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from html import escape

from bnkit.core.model import Model
from bnkit.formats import notes
from bnkit.formats.naming import network_name, require
from bnkit.formats.scanning import number_rows

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def write(model: Model) -> str:
    rule = "XMLBIF keeps neither control characters nor spaces around a name"
    require(model, rule, _fits, _fits)
    return "\n".join(_lines(model)) + "\n"


def _fits(name: str) -> bool:
    return name == name.strip() and not _NOT_XML.search(name)


def _lines(model: Model) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<BIF VERSION="0.3">\n<NETWORK>'
    yield from _elements("NAME", [network_name(model)])
    yield from _property(notes.of_model(model.about))
    for variable in model.variables:
        yield '<VARIABLE TYPE="nature">'
        yield from _elements("NAME", [variable.name])
        yield from _elements("OUTCOME", variable.states)
        yield from _property(notes.of_variable(variable))
        yield "</VARIABLE>"
    for variable in model.variables:
        yield "<DEFINITION>"
        yield from _elements("FOR", [variable.name])
        yield from _elements("GIVEN", variable.parents)
        yield "  <TABLE>"
        yield from (f"    {row}" for row in number_rows(variable.table))
        yield "  </TABLE>\n</DEFINITION>"
    yield "</NETWORK>\n</BIF>"


def _elements(tag: str, texts: Iterable[str]) -> list[str]:
    return [f"  <{tag}>{escape(text, quote=False)}</{tag}>" for text in texts]


def _property(value: str) -> list[str]:
    return _elements("PROPERTY", [f"{notes.KEY} = {value}"] if value else [])
