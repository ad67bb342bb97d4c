"""The NET language, as Hugin, SamIam, gRain, bnlearn and pyAgrum write it."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from bnkit.core import limits
from bnkit.core.builder import Family
from bnkit.core.errors import BnkitError, TooLargeError, quoted
from bnkit.core.model import Model
from bnkit.core.numbers import Array
from bnkit.core.variable import Kind
from bnkit.formats import intervals, naming, notes, positions, scanning
from bnkit.formats.foreign import FileNode, Importer, not_discrete, numbers_of, table_size
from bnkit.formats.registry import Choices
from bnkit.formats.scanning import STRING, FileBlock, Passage

_KINDS: dict[str, Kind] = {"node": "chance", "decision": "decision", "utility": "utility"}
_CLASS = re.compile(r"class\s++([^\s{]++)\s*+\{\s*+")
_KEYWORD = re.compile(
    r"(?:(discrete|continuous)\s++)?(net|node|potential|decision|utility|function|instance)\b"
)
_ATTRIBUTE = re.compile(rf'([\w.-]++)\s*+=\s*+((?:[^;"={{}}]++|{STRING})*+);[\s;]*+')
_EXPRESSIONS = re.compile(rf'(model_data)\s*+=\s*+((?:[^;"]++|{STRING})*+);[\s;]*+')
_FAMILY = re.compile(r"\(([^|()]++)(?:\|([^|()]*+))?\)")
_ITEM = re.compile(rf'{STRING}|[^\s,()"]++')
_SECOND_CLASS = re.compile(r"\}\s*+class\b")
_MOST_WORDS = 12  # in a name
_FLATTEN = "bnkit reads one class with no instances. Save it from Hugin as a plain network (.net)."
_NODE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class Attributes(dict[str, Passage]):
    """`name = value; ...`."""

    def take(self, rest: Passage) -> Passage:
        """Add as many as start `rest`, and give what follows. Only an expression holds a `=`."""
        for _ in range(limits.PROPERTIES):
            found = rest.match(_ATTRIBUTE) or rest.match(_EXPRESSIONS)
            if not found:
                return rest
            if found[1] in self and found[1] in ("states", "data"):
                raise BnkitError(f"`{found[1]}` is given twice.").place(rest)
            self[found[1]] = Passage(rest.source, *found.span(2))
            rest = rest.after(found.end())
        raise TooLargeError(f"a block is limited to {limits.PROPERTIES:,} attributes.").place(rest)

    def words(self, name: str) -> list[str]:
        """The strings or numbers of an attribute, without their brackets and quotes."""
        return list(map(scanning.unquote, _ITEM.findall(self[name].text))) if name in self else []

    def text(self, name: str) -> str:
        return "".join(self.words(name)) if name in self else ""


def read(text: str, choices: Choices) -> Model:
    builder = Importer(choices, tolerance=math.inf)  # rows hold weights
    blocks, own = _blocks(scanning.whole(text, r"%[^\n]*+"))
    for block in blocks["net"]:
        own = _attributes(block)
    builder.read_about(
        own.get(notes.KEY), own.text(notes.KEY), own.text("name"), own.text("HR_Desc")
    )
    nodes = [block for kind in _KINDS for block in blocks[kind]]
    builder.read_nodes(sorted(nodes, key=lambda block: block.place.start), _node, y_upward=True)
    builder.read_tables(blocks["potential"], _read_family, _read_table)
    return builder.model()


def _blocks(rest: Passage) -> tuple[scanning.Blocks, Attributes]:
    """The blocks of a plain network or of one class, and that class's own attributes."""
    blocks, own = scanning.Blocks("potential"), Attributes()
    if heading := rest.match(_CLASS):
        own["name"] = Passage(rest.source, *heading.span(1))
        rest = own.take(rest.inside("class").after(heading.end()))
    while rest.start < rest.end:
        keyword = rest.match(_KEYWORD)
        if rest.match(_SECOND_CLASS) or (keyword and keyword[2] == "instance"):
            raise BnkitError(_FLATTEN).place(rest)
        if not keyword:
            raise rest.unexpected("a Hugin net, node or potential block")
        kind = "continuous" if keyword[1] == "continuous" else keyword[2]
        if kind in ("continuous", "function"):
            name = _ITEM.search(rest.source, keyword.end())
            raise not_discrete(name[0].rstrip("{:")[:60] if name else "this", kind).place(rest)
        rest = blocks.take(kind, rest.after(keyword.end()))
        if heading:
            rest = own.take(rest)
    return blocks, own


def _attributes(block: FileBlock) -> Attributes:
    attributes = Attributes()
    rest = attributes.take(block.body)
    if rest.start < rest.end:
        raise rest.unexpected("`name = value;`")
    return attributes


def _node(block: FileBlock) -> FileNode:
    """R's bnlearn and pgmpy write a name with its spaces."""
    name, attributes = " ".join(block.header.split()), _attributes(block)
    if "\n" in block.header:
        raise BnkitError(f"expected one name, and found {quoted(block.header)}.")
    node = FileNode(name, _states(attributes), _KINDS[block.kind], attributes.text(notes.KEY))
    node.label = attributes.text("HR_Desc") or attributes.text("label")
    node.position = positions.read_point(attributes.words("position"))
    if attributes.text("subtype") == "interval" and "state_values" in attributes:
        bounds = intervals.read_bounds(attributes.words("state_values"))
        node.cuts = intervals.interval_cuts(name, node.states, bounds)
    return node


def _states(attributes: Attributes) -> list[str]:
    """A node's labels. Hugin may leave them blank, or out, where the subtype implies them."""
    labels, values = attributes.words("states"), attributes.words("state_values")
    if any(map(str.strip, labels)):
        return labels
    subtype = attributes.text("subtype")
    if subtype == "boolean":
        return ["false", "true"]
    if subtype == "interval":
        return [f"{low} - {high}" for low, high in pairwise(values)]
    return values or [str(i) for i in range(len(labels))]


def _read_family(builder: Importer, block: FileBlock) -> Family:
    found = _FAMILY.fullmatch(block.header)
    if not found:
        raise BnkitError(f"expected `( node | parents )`, and found {quoted(block.header)}.")
    words = (found[2] or "").replace(",", " ").split()
    return builder.family(" ".join(found[1].split()), _parents(words, builder))


def _parents(words: list[str], builder: Importer) -> list[str]:
    """Spaces part the parents, but a name may hold spaces too."""
    if not builder.has_spaces or len(words) > limits.PARENTS * _MOST_WORDS:
        return words
    readings: list[list[list[str]]] = [[[]]]  # for the first 0, 1, 2, ... words, two at most
    for end in range(1, len(words) + 1):
        found = []
        for start in range(max(end - _MOST_WORDS, 0), end):
            name = " ".join(words[start:end])
            if name in builder.names:
                found += [[*earlier, name] for earlier in readings[start] if name not in earlier]
        readings.append(found[:2])
    if len(readings[-1]) > 1:
        first, second = readings[-1]
        raise BnkitError(f"the parents could be {first} or {second}. Rename one of these nodes.")
    return readings[-1][0] if readings[-1] else words


def _read_table(builder: Importer, block: FileBlock, family: Family) -> None:
    attributes, size = _attributes(block), table_size(family)
    default = 0.0 if builder.kinds[family.name] == "utility" else 1.0  # the language's own
    if "data" in attributes:
        weights = attributes["data"].numbers(size, family.name)
    elif set(attributes) <= {"model_nodes", "model_data", "samples_per_interval"}:
        weights = np.full(size, default)
    else:
        raise BnkitError(f"the potential of {family.name} has no `data`.")
    # Until Hugin has run a node's expressions, its table is that default.
    if attributes.words("model_data") and (weights == default).all():
        raise BnkitError(
            f"the table of {family.name} is given by expressions. "
            "Generate the table in Hugin, and save the network with it."
        )
    builder.define(family, weights)


def write(model: Model) -> Iterator[str]:
    written = naming.written(model, _fits)
    yield f"net\n{{\n  node_size = ({positions.WIDTH} {positions.HEIGHT});"
    yield from _property(notes.of_model(model.about))
    yield "}"
    points = positions.flipped(positions.to_write(model))  # NET's y grows upward
    for variable, names, (x, y) in zip(model.variables, written, points):
        yield f"{'node' if variable.kind == 'chance' else variable.kind} {names.name}\n{{"
        if names.name != variable.name:
            yield f"  label = {scanning.quote(variable.name)};"
        if variable.kind != "utility":
            yield f"  states = ({' '.join(map(scanning.quote, variable.states))});"
        yield f"  position = ({round(x)} {round(y)});"
        yield from _property(notes.of_variable(variable, names))
        yield "}"
    for variable, names, parents in zip(model.variables, written, model.graph.parents):
        given = f" | {' '.join(written[p].name for p in parents)}" if parents else ""
        yield f"potential ({names.name}{given})\n{{"
        if variable.kind != "decision":
            yield f"  data = {_nested(numbers_of(variable))};"
        yield "}"


def _fits(name: str) -> bool:
    return bool(_NODE_NAME.fullmatch(name)) and name not in naming.NET_WORDS


def _nested(table: Array) -> str:
    """A pair of brackets for each axis."""
    groups = [f"({row})" for row in scanning.number_rows(table)]
    for size in reversed(table.shape[:-1]):
        starts = range(0, len(groups), size)
        groups = ["(" + "\n    ".join(groups[i : i + size]) + ")" for i in starts]
    return groups[0]


def _property(value: str) -> list[str]:
    return [f'  {notes.KEY} = "{value}";'] if value else []
