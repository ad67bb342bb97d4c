"""DecisionNetwork, and its Solution."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from bnkit.core.aliases import Given, Keyed, Name, Names
from bnkit.core.errors import BnkitError, check_choice, listing
from bnkit.core.evidence import Evidence, read_evidence
from bnkit.core.numbers import Array, Number, printable, show_amount
from bnkit.core.progress import progress
from bnkit.decisions import solved, working
from bnkit.decisions.choice import EXPECTED, distribution_of, ranked
from bnkit.decisions.foresight import values_of_knowing
from bnkit.decisions.induction import Rule, induct
from bnkit.decisions.knowledge import knowledge_of, stages_of
from bnkit.graphical_model import GraphicalModel
from bnkit.inference import engines
from bnkit.inference.gaps import check_do
from bnkit.network import Network
from bnkit.report.distribution import Distribution, index_of
from bnkit.report.render import Block, Heading, Report, Text

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from bnkit.checking.comparison import Comparison
    from bnkit.explorer.view import Explorer


class DecisionNetwork(GraphicalModel):
    """An immutable network with decisions, made in order, and utilities, which add up.

        DecisionNetwork({
            "Rain": {"yes": 0.3, "no": 0.7},
            "Umbrella": {"decision": ["take", "leave"], "knows": []},
            "Comfort": {"parents": ["Umbrella", "Rain"],
                        "utility": {"take, any": 70, "leave, yes": 0, "leave, no": 100}},
        })

    A decision knows its parents, the earlier decisions, and all that those knew.
    """

    def _check(self) -> None:
        if not self.utilities:
            raise BnkitError("a decision network needs a utility, to say what is at stake.")
        self._model.remember(knowledge_of)

    @property
    def decisions(self) -> list[str]:
        """The decisions, in the order in which they are made."""
        return [self._model.names[v] for v, _ in self._model.remember(knowledge_of)]

    @property
    def utilities(self) -> list[str]:
        """The names of the utilities."""
        return [self._model.names[v] for v in self._model.of_kind("utility")]

    def solve(
        self,
        given: Given | None = None,
        *,
        do: Given | None = None,
        engine: Literal["auto", "compiled", "exact"] = "auto",
    ) -> Solution:
        """The policies with the highest expected utility: in fractions, with `engine="exact"`.

        `given` holds what is known from the start, and the action of any decision that is settled.
        """
        check_choice("engine", engine, ["auto", "compiled", "exact"])
        evidence = read_evidence(self._model, given, do)
        check_do(self._model, evidence)
        return Solution(evidence, engine == "exact")

    def plot(
        self,
        given: Given | None = None,
        *,
        view: str | None = None,
        ax: Axes | None = None,
        focus: Names | None = None,
        depth: int = 1,
        direction: str = "auto",
        pos: Keyed | None = None,
        title: str | None = None,
        do: Given | None = None,
        shown: bool = True,
    ) -> Axes:
        """Draw decisions as boxes and utilities as diamonds, with the options of `Network.plot`.

        The "bars" are those under the best policies, with each action's expected utility.
        """
        from bnkit.plots.diagram import plot_network

        evidence, worth = read_evidence(self._model, given, do), None
        if view == "bars" or (view is None and str(evidence)):
            view = "bars"
            evidence, worth = _for_drawing(evidence)
        return plot_network(
            evidence, view, ax, focus, depth=depth, direction=direction, pos=pos, title=title,
            original=self._model, worth=worth, shown=shown,
        )  # fmt: skip

    def explore(
        self,
        given: Given | None = None,
        *,
        do: Given | None = None,
        watch: Names | None = None,
        focus: Names | None = None,
        depth: int = 1,
        direction: str = "auto",
        pos: Keyed | None = None,
    ) -> Explorer:
        """A notebook view that solves again at each click. See `Network.explore`."""
        from bnkit.explorer.view import Explorer

        return Explorer(
            self._model, given, do, watch=watch, focus=focus, depth=depth, direction=direction,
            pos=pos, solve=_for_drawing,
        )  # fmt: skip


def _for_drawing(evidence: Evidence) -> tuple[Evidence, dict[int, Array]]:
    """The evidence on the solved model, and the expected utility if each action were taken."""
    solution = Solution(evidence, exact=False)
    worth = {}
    for rule in progress(solution._rules, "weighing the actions"):
        actions = range(evidence.model.graph.sizes[rule.decision])
        fixed = (evidence.observing(rule.decision, action) for action in actions)
        worth[rule.decision] = np.array([Solution(x, False).expected_utility for x in fixed])
    return solution._solved, worth


class Solution(Report):
    """The best policies of a decision network. It prints as the steps that found them."""

    def __init__(self, evidence: Evidence, exact: bool) -> None:
        self._evidence, self._exact = evidence, exact
        self._whole = evidence.original or evidence.model
        self._knowledge = self._whole.remember(knowledge_of)
        stages = stages_of(evidence, self._knowledge)
        self._induction = induct(evidence, stages, exact)
        self._rules, self._expected, _ = self._induction

    @property
    def expected_utility(self) -> Number:
        """The expected sum of the utilities, when every decision follows its policy."""
        return printable(self._expected)

    def _rule(self, decision: Name | None) -> Rule:
        """By default, that of the first decision that is open."""
        model, by_decision = self._whole, {rule.decision: rule for rule in reversed(self._rules)}
        v = next(iter(by_decision), None) if decision is None else model.labels.find(decision)
        if v not in by_decision:
            choices = listing(model.names[v] for v in by_decision) or "none"
            raise BnkitError(f"name a decision that is still open. Those are: {choices}.")
        return by_decision[v]

    def _situations(self, rule: Rule) -> pd.Index:
        import pandas as pd

        axes = [self._whole.variables[v].labels for v in rule.situation]
        return index_of(axes) if axes else pd.Index([""])

    def policy(self, decision: Name) -> pd.Series:
        """The best action in each situation that can occur, indexed by only what matters."""
        import pandas as pd

        rule = self._rule(decision)
        variable = self._whole.variables[rule.decision]
        actions = np.array(variable.states, object)[rule.chosen.ravel()]
        return pd.Series(actions, self._situations(rule), name=variable.name)[rule.possible.ravel()]

    def expected_utilities(self, decision: Name) -> pd.DataFrame:
        """For each row of the policy and each action, the utility that the decision bears on.

        The first decision's are of all the utilities. Later decisions follow their policies.
        """
        import pandas as pd

        rule = self._rule(decision)
        actions = index_of([self._whole.variables[rule.decision].labels])
        frame = pd.DataFrame(rule.values.reshape(-1, len(actions)), self._situations(rule), actions)
        return frame[rule.possible.ravel()]

    def value_of_information(
        self, candidates: Names | None = None, before: Name | None = None
    ) -> pd.Series:
        """What it is worth to know each of `candidates` `before` a decision, the best first.

        By default that is the first open decision, and they are all that could be known then.
        For one that the decision knows anyway, it is what would be lost without it.
        """
        model, decision = self._whole, self._rule(before).decision
        chosen = None if candidates is None else model.find_all(candidates)
        gains = values_of_knowing(
            self._evidence, self._knowledge, decision, chosen, self._induction, self._exact
        )
        return ranked([model.names[v] for v in gains], list(gains.values()))

    @cached_property
    def _solved(self) -> Evidence:
        return solved.under_policies(self._evidence, self._rules)

    @cached_property
    def network(self) -> Network:
        """An ordinary network in which each decision follows its policy.

        A utility's states are its payoffs. The findings of `solve` are not built in: give them too.
        """
        return Network(self._solved.model)

    @property
    def outcome(self) -> Distribution:
        """The distribution of the sum of the utilities."""
        sums, shares = solved.total_utility(
            self._solved, self._whole.of_kind("utility"), self._exact
        )
        return distribution_of("Utility", sums, shares)

    def crosscheck(self) -> Comparison:
        """The expected utility as pgmpy finds it in `network`, beside this one."""
        from bnkit.checking.comparison import Cell, Comparison

        theirs = 0.0
        for u in self._whole.of_kind("utility"):
            payoffs = solved.payoffs_of(self._solved.model.variables[u])
            shares, _ = engines.named("pgmpy").posterior(self._solved, (u,))
            theirs += float(shares @ payoffs.astype(float))
        agrees = abs(theirs - self._expected) <= engines.AGREEMENT * self._induction.stakes
        status, shown = ("ok", show_amount(theirs)) if agrees else ("wrong", repr(theirs))
        cell = Cell((), EXPECTED, theirs, self._expected, status, shown)
        return Comparison("The expected utility", (), (cell,), sides=("pgmpy", "bnkit"))

    def tables_to_mark(self) -> Mapping[str, pd.DataFrame | pd.Series | Number]:
        """For `compare`: the expected utilities of each decision in turn, and of the whole."""
        tables = {}
        for rule in reversed(self._rules):
            name = self._whole.names[rule.decision]
            frame = self.expected_utilities(name).reindex(self._situations(rule))
            tables[name] = frame if rule.situation else frame.iloc[0].rename(EXPECTED)
        return {**tables, EXPECTED: self.expected_utility}

    def plot(self, ax: Axes | None = None, *, view: str = "bars", title: str | None = None) -> Axes:
        """Draw the network's "bars", with each action's expected utility, or its "tables"."""
        from bnkit.plots.diagram import plot_network

        evidence, worth = _for_drawing(self._evidence)
        return plot_network(evidence, view, ax, title=title, original=self._whole, worth=worth)

    def blocks(self) -> Iterator[Block]:
        given = str(self._evidence)
        yield Heading(f"The best policy, given {given}" if given else "The best policy")
        yield from working.steps(self._whole, self._knowledge, self._rules)
        yield Text(f"The expected utility is {show_amount(self._expected)}.")
