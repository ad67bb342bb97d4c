"""Reading the NET language, as Hugin, SamIam, gRain, bnlearn and pyAgrum write it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from bnkit.core.errors import BnkitError, quoted
from bnkit.core.model import About, Model
from bnkit.core.numbers import Array
from bnkit.formats import notes
from bnkit.formats.draft import Draft, Family, not_discrete, tracked
from bnkit.formats.scanning import (
    STRING,
    Place,
    near,
    parse_numbers,
    skip_space,
    unexpected,
    unquote,
    without_comments,
)

_CLASS = re.compile(r"class\s++([^\s{]++)\s*+\{\s*+")
_KEYWORD = re.compile(
    r"(?:(discrete|continuous)\s++)?(net|node|potential|decision|utility|function|instance)\b"
)
_BLOCK = re.compile(rf'((?:[^{{}}"]++|{STRING})*+)\{{((?:[^{{}}"]++|{STRING})*+)\}}[\s;]*+')
_ATTRIBUTE = re.compile(rf'([\w.-]++)\s*+=\s*+((?:[^;"={{}}]++|{STRING})*+);[\s;]*+')
_EXPRESSIONS = re.compile(rf'(model_data)\s*+=\s*+((?:[^;"]++|{STRING})*+);[\s;]*+')
_FAMILY = re.compile(r"\(\s*+([^\s|()]++)\s*+(?:\|([^|()]*+))?\)")
_ITEM = re.compile(rf'{STRING}|[^\s,()"]++')


class Value(NamedTuple):
    text: str
    place: Place


class Block(NamedTuple):
    """`kind header { name = value; ... }`."""

    kind: str
    header: str
    attributes: dict[str, Value]
    place: Place

    def items(self, name: str) -> list[str]:
        """The strings or numbers of an attribute, without their brackets and quotes."""
        value = self.attributes.get(name)
        return [unquote(item) for item in _ITEM.findall(value.text)] if value else []

    def text(self, name: str) -> str:
        return "".join(self.items(name))


def read(text: str) -> Model:
    if "%" in text:
        text = without_comments(text, r"%[^\n]*+")
    draft = Draft(tolerance=math.inf)  # rows hold weights
    blocks = sorted(_blocks(text), key=lambda block: block.kind == "potential")
    for block in tracked(blocks, len(text)):
        with near(block.place):
            _READERS[block.kind](draft, block)
    return draft.model()


def _blocks(text: str) -> Iterator[Block]:
    """The blocks of a plain network, or of one class, whose own attributes make a `net` block."""
    offset, end = skip_space(text, 0), len(text)
    own: dict[str, Value] = {}
    if heading := _CLASS.match(text, offset):
        if not text.rstrip().endswith("}"):
            raise BnkitError("this class is cut short.").place(Place(text, offset))
        start, offset, end = offset, heading.end(), text.rindex("}")
        own["name"] = Value(heading[1], Place(text, start))
    while offset < end:
        if heading and (after := _read_attributes(text, offset, end, own)) > offset:
            offset = after
        else:
            block, offset = _block(text, offset, end)
            yield block
    if heading:
        yield Block("net", "", own, Place(text, start))


def _block(text: str, offset: int, end: int) -> tuple[Block, int]:
    place = Place(text, offset)
    if not (keyword := _KEYWORD.match(text, offset)):
        raise unexpected(place, "a Hugin net, node or potential block")
    kind = "continuous" if keyword[1] == "continuous" else keyword[2]
    if kind not in _READERS:
        name = _ITEM.search(text, keyword.end())
        raise not_discrete(name[0].rstrip("{:")[:60] if name else "this", kind).place(place)
    if not (found := _BLOCK.match(text, keyword.end(), end)):
        raise BnkitError(f"this {kind} block is cut short, or lacks a brace or a quote.").place(
            place
        )
    attributes: dict[str, Value] = {}
    stop = _read_attributes(text, skip_space(text, found.start(2)), found.end(2), attributes)
    if stop < found.end(2):
        raise unexpected(Place(text, stop), "`name = value;`")
    return Block(kind, found[1].strip(), attributes, place), found.end()


def _read_attributes(text: str, offset: int, end: int, into: dict[str, Value]) -> int:
    """Read as many as there are, and say where they stop. Only an expression may hold a `=`."""
    while found := _EXPRESSIONS.match(text, offset, end) or _ATTRIBUTE.match(text, offset, end):
        if found[1] in into and found[1] in ("states", "data"):
            raise BnkitError(f"`{found[1]}` is given twice.").place(Place(text, offset))
        into[found[1]] = Value(found[2], Place(text, found.start(2)))
        offset = found.end()
    return offset


def _read_net(draft: Draft, block: Block) -> None:
    if value := block.text(notes.KEY):
        draft.about, _ = notes.read_model(value)
    else:
        draft.about = About(block.text("name"), block.text("HR_Desc"))


def _read_node(draft: Draft, block: Block) -> None:
    name = block.header
    if len(name.split()) != 1:
        raise BnkitError(f"expected one name, and found {quoted(name)}.")
    found: dict[str, Any] = notes.read_variable(block.text(notes.KEY))
    if not found and (label := block.text("HR_Desc") or block.text("label")) != name:
        found = {"description": label}
    draft.declare(name, _states(block), block.place, **found)


def _states(block: Block) -> list[str]:
    """A node's labels. Hugin may leave them blank, or out, where the subtype implies them."""
    labels, values = block.items("states"), block.items("state_values")
    if any(map(str.strip, labels)):
        return labels
    subtype = block.text("subtype")
    if subtype == "boolean":
        return ["false", "true"]
    if subtype == "interval":
        return [f"{low} - {high}" for low, high in pairwise(values)]
    return values or [str(i) for i in range(len(labels))]


def _read_potential(draft: Draft, block: Block) -> None:
    if not (found := _FAMILY.fullmatch(block.header)):
        raise BnkitError(f"expected `( node | parents )`, and found {quoted(block.header)}.")
    family = draft.family(found[1], (found[2] or "").replace(",", " ").split())
    draft.define(family, _weights(block, family))


def _weights(block: Block, family: Family) -> Array:
    if data := block.attributes.get("data"):
        with near(data.place):
            flat = data.text.replace("(", " ").replace(")", " ")
            rows = family.as_rows(parse_numbers(flat, data.place))
    elif set(block.attributes) <= {"model_nodes", "model_data", "samples_per_interval"}:
        rows = np.ones((family.rows, family.shape[-1]))  # the language's default
    else:
        raise BnkitError(f"the potential of {family.name} has no `data`.")
    # Until Hugin has run a node's expressions, its table is that default.
    if block.items("model_data") and (rows == 1).all():
        raise BnkitError(
            f"the table of {family.name} is given by expressions. "
            "Generate the table in Hugin, and save the network with it."
        )
    return rows


_READERS = {"net": _read_net, "node": _read_node, "potential": _read_potential}
