"""A network's picture: its structure, its tables, or its posteriors as bars."""

import base64
from collections.abc import Container, Mapping
from contextlib import suppress

from matplotlib.axes import Axes

from bnkit.core.aliases import Keyed, Names
from bnkit.core.errors import TooLargeError, check_choice
from bnkit.core.evidence import Evidence
from bnkit.core.model import Model
from bnkit.core.numbers import Array, to_floats
from bnkit.inference.plan import Scope
from bnkit.inference.queries import marginals, posterior
from bnkit.plots import cards
from bnkit.plots.bare_graph import neighbourhood, read_places
from bnkit.plots.cards import BarCard, Card, Look, TableCard
from bnkit.plots.layout import Link, Place, too_large
from bnkit.plots.page import ARROW, UNDIRECTED, KeyItem, Note, Stroke, Swatch, Tick, draw_graph
from bnkit.plots.style import GREY, SKY, figure_of, to_png, wrapped

Worth = Mapping[int, Array]  # by decision, each action's expected utility; NaN if it has none

VIEWS = ("structure", "tables", "bars")
MOST_NUMBERS = 6_000  # in all the tables or bars of one picture
MOST_AT_CELL_END = 120  # variables
SCREEN_DPI = 110
CUT = Stroke("cut by do", GREY, 1.2, "dashed")


def plot_network(
    evidence: Evidence,
    view: str | None = None,
    ax: Axes | None = None,
    focus: Names | None = None,
    *,
    depth: int = 1,
    direction: str = "auto",
    pos: Keyed | None = None,
    title: str | None = None,
    original: Model | None = None,
    worth: Worth | None = None,
    shown: bool = True,
) -> Axes:
    """`Network.plot`.

    `original` is a decision network before it was solved, which has the edges and the shapes.
    `worth` has each action's expected utility, for some decisions.
    """
    model, given = original or evidence.original or evidence.model, str(evidence)
    if view is None:
        view = "bars" if given or worth else "structure"
    check_choice("view", view, VIEWS)
    chosen, edges = neighbourhood(model.labels, strokes(model, evidence.do), focus, depth)
    places = places_of(model, chosen, pos, direction)
    key: list[KeyItem] = []
    if view == "bars":
        if model.of_kind("decision"):  # which has no prior before it is solved
            drawn = _bar_cards(model, evidence, chosen, None, worth or {})
            key += [Swatch("probability", SKY), Note("EU: expected utility")]
        else:
            drawn = _bar_cards(model, evidence, chosen, Evidence(model) if given else None, {})
            key += [Swatch("posterior", SKY), Tick("prior")] if given else [Swatch("prior", SKY)]
    elif view == "tables":
        drawn = _table_cards(model, evidence, chosen)
    else:
        drawn = {v: _name_card(model, evidence, v) for v in chosen}
    if len(chosen) < len(model):
        key.append(Note(f"{len(chosen):,} of {len(model):,} variables"))
    if title is None:
        title = f"Given {given}" if given else ""
    return draw_graph(
        drawn, edges, title=title, key=key, direction=direction, pos=places, ax=ax, shown=shown
    )


def places_of(
    model: Model, chosen: Scope, pos: Keyed | None, direction: str
) -> dict[int, Place] | None:
    """`pos`, or else the model's own positions, unless a `direction` asks for layers."""
    if pos is not None:
        return read_places(model.labels, chosen, pos)
    kept = {v: model.variables[v].position for v in chosen}
    places = {v: (place[0], -place[1]) for v, place in kept.items() if place}
    is_heap = 2 * len(set(places.values())) <= len(chosen)  # as a tool with no layout writes
    return places if direction == "auto" and len(places) == len(chosen) and not is_heap else None


def strokes(model: Model, cut: Container[int] = ()) -> dict[Link, Stroke]:
    """How each edge is drawn. Those into the variables `cut` are severed by an intervention."""
    undirected, place = set(model.about.undirected), model.labels.index
    found = {
        (place[a], place[b]): UNDIRECTED if (a, b) in undirected else ARROW for a, b in model.edges
    }
    return found | {(u, v): CUT for u, v in found if v in cut}


def look_of(model: Model, evidence: Evidence, v: int) -> Look:
    kind = model.variables[v].kind
    if kind == "utility":
        return cards.UTILITY
    if kind == "decision":
        return cards.DECIDED if v in evidence.hard or v in evidence.do else cards.DECISION
    if v in evidence.do:
        return cards.SET
    if v in evidence.hard:
        return cards.OBSERVED
    return cards.SOFT if v in evidence.soft else cards.PLAIN


def expected_payoff(model: Model, evidence: Evidence, v: int) -> str:
    """What the diamond of the utility `v` says."""
    parents, payoffs = model.graph.parents[v], model.variables[v].payoffs
    assert payoffs is not None
    chances = posterior(evidence, parents)[0] if parents else 1.0
    return cards.utility_label((chances * to_floats(payoffs)).sum())


def _name(evidence: Evidence, v: int, width: int) -> str:
    name = evidence.model.names[v]
    return wrapped(f"do({name})" if v in evidence.do else name, width)


def _name_card(model: Model, evidence: Evidence, v: int) -> Card:
    title, state = _name(evidence, v, 20), evidence.do.get(v, evidence.hard.get(v))
    if state is not None:
        title += f"\n= {wrapped(model.variables[v].states[state], 20, 2)}"
    return Card(title, look_of(model, evidence, v))


def _bar_cards(
    model: Model, evidence: Evidence, chosen: Scope, before: Evidence | None, worth: Worth
) -> dict[int, Card]:
    _check_numbers(sum(min(model.graph.sizes[v], cards.MOST_BARS) for v in chosen))
    priors = marginals(before, chosen) if before else [None] * len(chosen)
    drawn: dict[int, Card] = {}
    for v, now, prior in zip(chosen, marginals(evidence, chosen), priors):
        title, look = _name(evidence, v, 24), look_of(model, evidence, v)
        if look is cards.UTILITY:
            drawn[v] = Card(f"{title}\n{expected_payoff(model, evidence, v)}", look)
        else:
            drawn[v] = BarCard(title, look, model.variables[v].states, now, prior, worth.get(v))
    return drawn


def _table_cards(model: Model, evidence: Evidence, chosen: Scope) -> dict[int, Card]:
    solved, cells = evidence.model, 0
    drawn: dict[int, Card] = {}
    for v in chosen:
        title, look = _name(evidence, v, 28), look_of(model, evidence, v)
        variable = (model if look is cards.UTILITY else solved).variables[v]
        if variable.kind == "decision":  # with no policy yet
            drawn[v] = Card(title, look)
            continue
        card = TableCard(title, look, variable, [model[name] for name in variable.parents])
        drawn[v] = card
        cells += sum(map(len, card.grid.rows))
        _check_numbers(cells)
    return drawn


def _check_numbers(count: int) -> None:
    if count > MOST_NUMBERS:
        raise too_large(f"hold more than {MOST_NUMBERS:,} entries")


def network_picture(model: Model) -> dict[str, str]:
    """A notebook's mime bundle: the structure, or for a large network how to draw a part."""
    if len(model) <= MOST_AT_CELL_END:
        with suppress(TooLargeError):
            figure = figure_of(plot_network(Evidence(model), shown=False))
            return {"image/png": base64.b64encode(to_png(figure, SCREEN_DPI)).decode("ascii")}
    advice = f"Too large to draw here. Draw a part with .plot(focus={model.names[0]!r})."
    return {"text/plain": f"<Network {model.headline}>\n{advice}"}
