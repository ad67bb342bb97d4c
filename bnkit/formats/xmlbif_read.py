"""Reading XMLBIF 0.3, as JavaBayes, AIspace, Weka, pgmpy and pyAgrum write it."""

from __future__ import annotations

from bnkit.core.errors import BnkitError
from bnkit.core.model import About, Model
from bnkit.formats import notes
from bnkit.formats.draft import Draft, not_discrete, tracked
from bnkit.formats.scanning import near
from bnkit.formats.xml_tree import Element, parse


def read(data: bytes) -> Model:
    network = parse(data, "bif", "XMLBIF").one("network")
    draft = Draft()
    with near(network.place):
        _read_about(draft, network)
    elements = sorted(network.children, key=lambda element: element.tag != "variable")
    for element in tracked(elements, len(data)):
        with near(element.place):
            if element.tag == "variable":
                _read_variable(draft, element)
            elif element.tag == "definition":
                _read_definition(draft, element)
            elif element.tag not in ("name", "property"):
                raise BnkitError(f"XMLBIF 0.3 has no <{element.tag}> in a network.")
    return draft.model()


def _read_about(draft: Draft, network: Element) -> None:
    if value := notes.find(network.texts("property")):
        draft.about, _ = notes.read_model(value)
    elif (name := network.optional("name").text).lower() != "unknown":
        draft.about = About(name)


def _read_variable(draft: Draft, element: Element) -> None:
    name = element.one("name").text
    kind = element.attributes.get("type") or element.optional("type").text or "nature"
    if kind.lower() not in ("nature", "chance", "discrete"):
        raise not_discrete(name, kind)
    found = notes.read_variable(notes.find(element.texts("property")))
    draft.declare(name, element.texts("outcome") or element.texts("value"), element.place, **found)


def _read_definition(draft: Draft, element: Element) -> None:
    family = draft.family(element.one("for").text, element.texts("given"))
    table = element.one("table")
    with near(table.place):
        draft.define(family, family.as_rows(table.numbers()))
