"""Microsoft's DSC, as bnlearn writes it: BIF's tables, with states by their number."""

import re

from bnkit.core.builder import Family
from bnkit.core.errors import BnkitError
from bnkit.core.model import Model
from bnkit.core.names import Labels
from bnkit.formats import bif_tables, scanning
from bnkit.formats.bif_tables import names_of, one_name, statements_of
from bnkit.formats.foreign import FileNode, Importer, not_discrete
from bnkit.formats.positions import read_point
from bnkit.formats.registry import Choices
from bnkit.formats.scanning import C_COMMENT, STRING, FileBlock

_HEADING = re.compile(rf"(?:belief\s++)?network\b[ \t]*+({STRING}|[^\s{{]*+)[\s;]*+")
_KEYWORD = re.compile(r"(?:node|probability|properties)\b|(?=\{)")  # the last is the network's
_FIELD = re.compile(r"(\w++)\s*+[:=]\s*+(.*)", re.DOTALL)
_TYPE = re.compile(r"discrete\s*+\[\s*+([0-9]{1,9})\s*+\][\s=]*+\{(.*)\}\s*+", re.DOTALL)


def read(text: str, choices: Choices) -> Model:
    builder, blocks = Importer(choices), scanning.Blocks("probability")
    rest = scanning.whole(text, C_COMMENT)
    if heading := rest.match(_HEADING):
        builder.read_about(rest, "", scanning.unquote(heading[1]))
        rest = rest.after(heading.end())
    while rest.start < rest.end:
        keyword = rest.match(_KEYWORD)
        if not keyword:
            raise rest.unexpected("a DSC node or probability block")
        rest = blocks.take(keyword[0] or "network", rest.after(keyword.end()))
    builder.read_nodes(blocks["node"], _node)
    builder.read_tables(blocks["probability"], bif_tables.read_family, _read_table)
    return builder.model()


def _node(block: FileBlock) -> FileNode:
    name = one_name(block.header)
    fields = {found[1]: found[2] for found in map(_FIELD.match, statements_of(block)) if found}
    if fields.get("type", "").startswith("continuous"):
        raise not_discrete(name, "continuous")
    declared = _TYPE.fullmatch(fields.get("type", ""))
    if not declared:
        raise BnkitError(f'{name} needs `type : discrete [ 2 ] = {{ "a", "b" }};`.')
    states = bif_tables.states_of(name, declared[1], declared[2])
    position = read_point(fields.get("position", "").strip("() \n").split(","))
    return FileNode(
        name, states, label=" ".join(names_of(fields.get("name", ""))), position=position
    )


def _read_table(builder: Importer, block: FileBlock, family: Family) -> None:
    numbered = [Labels(axis.owner, range(len(axis)), "state number") for axis in family.axes]
    bif_tables.read_table(builder, block, family, Family(tuple(numbered), family.shape))
