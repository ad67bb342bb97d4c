"""Explorer: a network to click on, in a notebook or in one HTML file."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from bnkit.core.aliases import Given, Keyed, Names, PathLike
from bnkit.core.errors import BnkitError, TooLargeError, at, check_choice
from bnkit.core.evidence import Evidence, read_evidence
from bnkit.core.files import atomic, user_path
from bnkit.core.floats import fits_float
from bnkit.core.model import Model
from bnkit.core.numbers import to_floats
from bnkit.explorer import assets
from bnkit.explorer.plan_export import export_plan
from bnkit.explorer.scene import build_scene
from bnkit.inference import queries
from bnkit.inference.gaps import check_do
from bnkit.plots.cards import utility_label
from bnkit.plots.diagram import Worth, expected_payoff

if TYPE_CHECKING:
    from ipywidgets import DOMWidget

# From findings to the same findings under the best policies, and what each action is worth.
PolicyFinder = Callable[[Evidence], tuple[Evidence, Worth]]


class Explorer:
    """A network whose states are clicked to observe them. `Network.explore` makes one.

    It shows itself at the end of a notebook's cell, and `save` writes it as a page.
    """

    def __init__(
        self,
        model: Model,
        given: Given | None = None,
        do: Given | None = None,
        *,
        watch: Names | None = None,
        focus: Names | None = None,
        depth: int = 1,
        direction: str = "auto",
        pos: Keyed | None = None,
        solve: PolicyFinder | None = None,
    ) -> None:
        self._model, self._solve = model, solve
        self._case: dict[str, Any] = {}  # the `Case` of web/types.d.ts
        self._change(findings=self._findings(given, do), watch=list(model.find_all(watch)))
        self._scene = build_scene(model, focus, depth, direction, pos)

    @property
    def given(self) -> dict[str, Any]:
        """The findings, as `query` takes them. Assign to it to change them."""
        return self._named(intervened=False)

    @given.setter
    def given(self, given: Given | None) -> None:
        self._change(findings=self._findings(given, self.do))

    @property
    def do(self) -> dict[str, Any]:
        """The variables that are set, with their states. Assign to it to change them."""
        return self._named(intervened=True)

    @do.setter
    def do(self, do: Given | None) -> None:
        self._change(findings=self._findings(self.given, do))

    @property
    def watch(self) -> list[str]:
        """The variables that stay in view. Assign to it to change them."""
        return [self._model.names[v] for v in self._case["watch"]]

    @watch.setter
    def watch(self, names: Names | None) -> None:
        self._change(watch=list(self._model.find_all(names)))

    def save(self, path: PathLike) -> None:
        """Write an .html file that opens anywhere, with these findings, and needs no Python."""
        with at(path):
            check_choice("kind of page", user_path(path).suffix.lower(), [".html", ".htm"])
        if self._solve:
            raise BnkitError(
                "a page cannot solve a decision network. Explore it in a notebook, or save the "
                "explorer of its solved network, whose policies stay as they are."
            )
        plan = export_plan(self._model, self._in_view())
        variables = [
            variable if v in plan["tables"] else variable | {"rows": [], "description": ""}
            for v, variable in enumerate(self._scene["variables"])
        ]
        scene = self._scene | {"variables": variables}
        page = assets.web_page({"scene": scene, "plan": plan, "start": self._case})
        with atomic(path) as draft:
            draft.write_text(page, encoding="utf-8")

    @cached_property
    def widget(self) -> DOMWidget:
        """The view as a widget, to lay out with those of ipywidgets."""
        try:
            from bnkit.explorer.widget import ExplorerWidget
        except ImportError:
            raise BnkitError(
                "in a notebook the explorer needs anywidget. Install that, or bnkit[notebook]."
            ) from None
        plan = None
        if not self._solve:
            with suppress(TooLargeError):  # then Python answers each click
                plan = export_plan(self._model, range(len(self._model)))
        reply = None if plan else self._reply()
        widget = ExplorerWidget(scene=self._scene, plan=plan, case=self._case, reply=reply)
        widget.observe(self._follow, "case")
        return widget

    def __repr__(self) -> str:
        return f"<Explorer of {self._model.headline}. Run this cell in a notebook, or save it.>"

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> object:
        data, metadata = self.widget._repr_mimebundle_()
        return data | {"text/plain": repr(self)}, metadata

    def _change(self, **parts: Any) -> None:
        self._case = self._case | parts
        if "widget" in vars(self):
            self.widget.case = self._case

    def _follow(self, change: dict[str, Any]) -> None:
        self._case = change["new"]
        if not self.widget.plan:
            self.widget.reply = self._reply()

    def _evidence(self, given: Given | None, do: Given | None) -> Evidence:
        evidence = read_evidence(self._model, given, do)
        check_do(self._model, evidence)
        return evidence

    def _findings(self, given: Given | None, do: Given | None) -> list[dict[str, Any]]:
        evidence, sizes = self._evidence(given, do), self._model.graph.sizes
        states = [(v, s, True) for v, s in evidence.do.items()]
        states += [(v, s, False) for v, s in evidence.hard.items()]
        found = [(v, np.arange(sizes[v]) == s, done) for v, s, done in states]
        for v, weights in evidence.soft.items():
            largest = weights.max()  # only their ratios matter, and floats must keep those
            found.append(
                (v, to_floats(weights if fits_float(largest) else weights / largest), False)
            )
        return [
            {"variable": v, "weights": weights.astype(float).tolist(), "set": done}
            for v, weights, done in found
        ]

    def _named(self, intervened: bool) -> dict[str, Any]:
        named: dict[str, Any] = {}
        for finding in self._case["findings"]:
            variable = self._model.variables[finding["variable"]]
            weights = dict(zip(variable.states, finding["weights"]))
            states = [state for state, weight in weights.items() if weight]
            if finding["set"] != intervened:
                continue
            is_plain = set(weights.values()) <= {0, 1}
            if is_plain and len(states) == 1:
                named[variable.name] = states[0]
            elif is_plain and len(states) < len(weights):  # all of 0, 1, 2 could be likelihoods
                named[variable.name] = states
            else:
                named[variable.name] = weights
        return named

    def _in_view(self) -> tuple[int, ...]:
        drawn = [v for v, variable in enumerate(self._scene["variables"]) if variable["box"]]
        known = [finding["variable"] for finding in self._case["findings"]]
        return tuple(sorted({*drawn, *known, *self._case["watch"]}))

    @cached_property
    def _before(self) -> Evidence:
        """No findings, under the policies that are best then: what changes are measured from."""
        nothing = Evidence(self._model)
        return self._solve(nothing)[0] if self._solve else nothing

    def _reply(self) -> dict[str, Any]:
        try:
            answer = self._answer(self._evidence(self.given, self.do))
        except BnkitError as error:
            answer = {"problem": str(error), "culprits": []}
        return {"case": self._case, "answer": answer}

    def _answer(self, evidence: Evidence) -> dict[str, Any]:
        """The `Answer` of web/types.d.ts."""
        model, wanted = self._model, self._in_view()
        notes = {}
        if self._solve:
            evidence, worth = self._solve(evidence)
            notes = {v: list(map(utility_label, actions)) for v, actions in worth.items()}
            notes |= {v: [expected_payoff(model, evidence, v)] for v in model.of_kind("utility")}

        def marginals(known: Evidence) -> dict[int, list[float]]:
            return {v: p.tolist() for v, p in zip(wanted, queries.marginals(known, wanted))}

        return {
            "posteriors": marginals(evidence),
            "priors": marginals(self._before),
            "logProbability": queries.log_probability(evidence),
            "notes": notes,
        }
