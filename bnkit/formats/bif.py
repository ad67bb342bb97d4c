"""The Bayesian Interchange Format, as bnlearn, JavaBayes, pgmpy and pyAgrum write it."""

import re
from collections.abc import Iterator
from itertools import product

from bnkit.core.model import Model
from bnkit.formats import bif_tables, notes, scanning
from bnkit.formats.bif_tables import names_of, one_name, statement_at, statements_of
from bnkit.formats.foreign import FileNode, Importer, not_discrete
from bnkit.formats.naming import is_plain, network_name
from bnkit.formats.registry import Choices
from bnkit.formats.scanning import C_COMMENT, STRING, FileBlock, Passage

_KEYWORD = re.compile(r"(?:network|variable|probability)\b")
_HEADER = (
    rf"{_KEYWORD.pattern}[^{{}}\n]*+(?:\n(?![ \t]*+{_KEYWORD.pattern})[^{{}}\n]*+)*+(?!\}}|\n)"
)
# Between blocks, a line with no brace is prose, unless it starts a block or is a table's row.
_PROSE = re.compile(rf"(?:(?!{_HEADER}|\(|(?:table|default)\s++[0-9.])[^{{}}\n]++(?:\n\s*+|\Z))*+")
# Quantum Fog puts the other blocks inside the network's.
_ENCLOSING = re.compile(
    rf'network\b([^{{}}]*+)\{{\s*+((?:property\b(?:[^;"{{}}]++|{STRING})*+;\s*+)*+)'
    r"(?=(?:variable|probability)\b)"
)
_TYPE = re.compile(r"type\s++(\w++)\s*+(?:\[\s*+([0-9]{1,9})\s*+\]\s*+\{(.*)\}\s*+)?", re.DOTALL)


def read(text: str, choices: Choices) -> Model:
    builder, blocks = Importer(choices), _blocks(scanning.whole(text, C_COMMENT))
    for block in blocks["network"]:
        name = " ".join(names_of(block.header))
        builder.read_about(block.place, notes.find(statements_of(block)), name)
    builder.read_nodes(blocks["variable"], _node)
    builder.read_tables(blocks["probability"], bif_tables.read_family, bif_tables.read_table)
    return builder.model()


def _blocks(start: Passage) -> scanning.Blocks:
    blocks, rest = scanning.Blocks("probability"), start
    while (rest := rest.skip(_PROSE)).start < rest.end:
        keyword = rest.match(_KEYWORD)
        if not keyword:
            break
        network = keyword[0] == "network" and rest.match(_ENCLOSING)
        if network:
            body = Passage(rest.source, *network.span(2))
            blocks["network"].append(FileBlock("network", network[1].strip(), body, rest))
            rest = rest.after(network.end()).inside("network block")
        else:
            rest = blocks.take(keyword[0], rest.after(keyword.end()))
    unread = rest if blocks else start
    if unread.start < unread.end:
        raise unread.unexpected("a BIF network, variable or probability block")
    return blocks


def _node(block: FileBlock) -> FileNode:
    name, statements, states = one_name(block.header), statements_of(block), None
    for i, statement in enumerate(statements):
        if statement.startswith("property"):
            continue
        found = _TYPE.fullmatch(statement)
        if found and found[1] != "discrete":
            raise not_discrete(name, found[1])
        if not (found and found[2]) or states is not None:
            raise statement_at(block, i).unexpected("one `type discrete [ 2 ] { a, b };`")
        states = bif_tables.states_of(name, found[2], found[3])
    position = notes.find_position(statements)
    return FileNode(name, states or [], ours=notes.find(statements), position=position)


def write(model: Model) -> Iterator[str]:
    names = [_word(name) for name in model.names]
    states = [[_word(state) for state in variable.states] for variable in model.variables]
    yield f"network {network_name(model)} {{"
    yield from _property(notes.of_model(model.about))
    yield "}"
    for v, variable in enumerate(model.variables):
        yield f"variable {names[v]} {{"
        yield f"  type discrete [ {len(states[v])} ] {{ {', '.join(states[v])} }};"
        yield from _property(notes.of_variable(variable))
        if variable.position:
            yield '  property position = "({:g}, {:g})";'.format(*variable.position)
        yield "}"
    for v, parents in enumerate(model.graph.parents):
        rows = scanning.number_rows(model.variables[v].table, ", ")
        if parents:
            yield f"probability ( {names[v]} | {', '.join(names[p] for p in parents)} ) {{"
            keys = product(*(states[p] for p in parents))
            yield from (f"  ({', '.join(key)}) {row};" for key, row in zip(keys, rows))
        else:
            yield f"probability ( {names[v]} ) {{"
            yield f"  table {rows[0]};"
        yield "}"


def _word(name: str) -> str:
    return name if is_plain(name) or (name.isascii() and name.isdigit()) else scanning.quote(name)


def _property(value: str) -> list[str]:
    return [f'  property {notes.KEY} = "{value}";'] if value else []
