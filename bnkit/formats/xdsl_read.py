"""Reading GeNIe's XDSL. Deterministic and noisy-MAX nodes become full tables."""

from __future__ import annotations

import re
from itertools import accumulate

import numpy as np

from bnkit.core.errors import BnkitError, counted, warn
from bnkit.core.model import About, Model
from bnkit.core.numbers import Array
from bnkit.core.variable import RowError, rescale
from bnkit.formats import noisy_max, notes
from bnkit.formats.draft import TOLERANCE, Draft, Family, not_discrete, tracked
from bnkit.formats.scanning import near
from bnkit.formats.xml_tree import Element, parse

_LAST_AGRUM_CHECKED = (3, 3)
_DYNAMIC = "this is a dynamic network. Unroll it in GeNIe, and save the result."


def read(data: bytes) -> Model:
    root = parse(data, "smile", "XDSL")
    nodes, genie = root.one("nodes").children, root.optional("extensions").optional("genie")
    draft, labels, order = Draft(), _labels(genie), list[str]()
    with near(root.place):
        if value := _property(root.optional("properties")):
            draft.about, order = notes.read_model(value)
        elif (name := genie.attributes.get("name") or root.attributes.get("id", "")) != "unknown":
            draft.about = About(name, "\n".join(genie.texts("comment")))
    for node in nodes:
        with near(node.place):
            _declare(draft, node, labels)
    backwards = _is_from_agrum(genie)
    for node in tracked(nodes, len(data)):
        with near(node.place):
            parents = node.optional("parents").text.split()
            family = draft.family(node.attributes["id"], parents[::-1] if backwards else parents)
            draft.define(family, _TABLES[node.tag](node, family))
    if any(dynamic.children for dynamic in root.all("dynamic")):
        raise BnkitError(_DYNAMIC).place(root.all("dynamic")[0].place)
    return draft.model(order)


def _is_from_agrum(genie: Element) -> bool:
    """aGrUM lists a node's parents in the reverse of the order that its table follows."""
    if not (found := re.match(r"aGrUM (\d{1,4})\.(\d{1,4})", genie.attributes.get("app", ""))):
        return False
    if (int(found[1]), int(found[2])) > _LAST_AGRUM_CHECKED:
        warn(
            f"this XDSL file is from {found[0]}. Its parents were taken in reverse, as aGrUM up "
            "to 3.3 writes them. Check a table with two parents, or export as BIF."
        )
    return True


def _labels(model: Element) -> dict[str, str]:
    """The names that GeNIe displays, by identifier."""
    labels = {n.attributes.get("id", ""): n.optional("name").text for n in model.all("node")}
    for submodel in model.all("submodel"):
        labels.update(_labels(submodel))
    return labels


def _property(element: Element) -> str:
    ours = (p.text for p in element.all("property") if p.attributes.get("id") == notes.KEY)
    return next(ours, "")


def _declare(draft: Draft, node: Element, labels: dict[str, str]) -> None:
    name = node.attributes.get("id", "")
    if node.tag in ("noisyadder", "demorgan"):
        raise BnkitError(
            f"{name} is a {node.tag} node, which bnkit does not expand. "
            "Change its type to a general chance node in GeNIe."
        )
    if node.tag not in _TABLES:
        raise not_discrete(name, node.tag)
    if node.attributes.get("dynamic") == "plate":
        raise BnkitError(_DYNAMIC)
    found = notes.read_variable(_property(node))
    if not found and labels.get(name, name) != name:
        found = {"description": labels[name]}
    states = [state.attributes.get("id", "") for state in node.all("state")]
    draft.declare(name, states, node.place, **found)


def _cpt(node: Element, family: Family) -> Array:
    return family.as_rows(node.one("probabilities").numbers())


def _deterministic(node: Element, family: Family) -> Array:
    results = node.one("resultingstates").text.split()
    if len(results) != family.rows:
        raise BnkitError(
            f"{family.name} has {counted(len(results), 'resulting state')}, "
            f"and needs {family.rows:,}."
        )
    rows = np.zeros((family.rows, family.shape[-1]))
    rows[np.arange(family.rows), list(map(family.axes[-1].find, results))] = 1
    return rows


def _noisy_max(node: Element, family: Family) -> Array:
    """Each parent has a row of parameters for each state, in order of strength; then the leak."""
    sizes = family.shape[:-1]
    try:
        rows = rescale(family.as_rows(node.one("parameters").numbers(), sum(sizes) + 1), TOLERANCE)
    except RowError as error:
        raise error.place(f"row {error.row + 1} of the parameters of {family.name}") from None
    *by_strength, leak = np.split(rows, list(accumulate(sizes)))
    effects = [
        rows[np.argsort(order)] for rows, order in zip(by_strength, _strengths(node, family))
    ]
    return noisy_max.expand(effects, leak[0])


def _strengths(node: Element, family: Family) -> list[Array]:
    """For each parent, the positions of its states from the strongest to the distinguished one."""
    sizes = family.shape[:-1]
    if not node.all("strengths"):
        return [np.arange(size) for size in sizes]
    *orders, rest = np.split(node.one("strengths").numbers(), list(accumulate(sizes)))
    if rest.size or any(sorted(order) != list(range(n)) for order, n in zip(orders, sizes)):
        raise BnkitError(f"the strengths of {family.name} must list each parent's states once.")
    return orders


_TABLES = {"cpt": _cpt, "deterministic": _deterministic, "noisymax": _noisy_max}
