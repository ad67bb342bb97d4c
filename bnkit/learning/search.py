"""The search for edges by a score or by tests, on rows with or without blanks."""

from dataclasses import dataclass, replace

import numpy as np

from bnkit.core.errors import BnkitError, check_choice
from bnkit.core.progress import progress
from bnkit.inference import pgmpy_learning, walkback
from bnkit.learning import scores
from bnkit.learning.constraints import Constraints, Parents, edges_of
from bnkit.learning.entropies import Entropies
from bnkit.learning.estimation import maximise
from bnkit.learning.frequencies import Pieces
from bnkit.learning.hill_climbing import climb_edges
from bnkit.learning.options import whole
from bnkit.learning.order_search import search_orders
from bnkit.learning.parents import ParentSearch
from bnkit.learning.priors import JEFFREYS, Smoothing
from bnkit.learning.problem import Problem

METHODS = {
    "order": "order search",
    "hill-climb": "hill climbing",
    "pc": "pgmpy's PC, directed",
    "tan": "tree-augmented naive Bayes",
}
SCORES = ("bic", "aic")
ROUNDS = 5  # of filling in the blanks and searching
SEARCH_CELLS = 150_000_000  # rows × states; the search samples the rows of a larger table


@dataclass(frozen=True)
class Search:
    """A `method`, the `score` that it maximises, and how many starts it takes the best of."""

    method: str
    score: str
    restarts: int | None

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        check_choice("score for a search", self.score, SCORES)
        if self.restarts is not None:
            whole("restarts", self.restarts, 1)

    def __call__(self, problem: Problem, rules: Constraints, rng: np.random.Generator) -> Parents:
        """With blanks, this is stochastic structural EM: draw them, search, and draw them again."""
        if problem.gappy or self.method == "pc":  # these go case by case
            problem = problem.take(Pieces.of(problem.rows, problem.weights))
        rows = _search_rows(problem)
        if rows < problem.rows:
            sample = np.sort(rng.choice(problem.rows, rows, replace=False))
            problem = problem.take(Pieces(np.arange(problem.rows), problem.weights).take(sample))
        if not problem.gappy:
            return self._complete(problem, rules, rng)
        filled = problem
        for _ in progress(range(ROUNDS), "filling blanks", unit=" rounds"):
            seen = filled.counts()
            model = maximise(
                filled.model, seen, Smoothing(JEFFREYS).pseudo_counts(filled.model, seen)
            )
            filled = replace(problem, codes=walkback.fill_blanks(model, problem.codes, rows, rng))
            parents = self._complete(filled, rules, rng)
            filled = filled.with_parents(parents)
        return parents

    def _complete(self, problem: Problem, rules: Constraints, rng: np.random.Generator) -> Parents:
        size = len(problem.model)
        columns = [problem.codes[v] for v in range(size)]
        if size == 1 or problem.total <= 1:
            return rules.admit(())
        sums = Entropies(columns, problem.model.graph.sizes, problem.weights)
        price = scores.price(self.score, problem.total)
        if self.method == "pc":
            if problem.weights is not None:
                raise BnkitError("pc takes no weights but counts, up to a million in all.")
            # One mistaken test can turn many of PC's arrows, so the score directs its links.
            links = pgmpy_learning.pc(columns)
            narrow = rules.within(links)
            searches = [ParentSearch(sums, v, price, narrow) for v in range(size)]
            return rules.admit([*edges_of(search_orders(searches, 1, rng)), *links])
        searches = [ParentSearch(sums, v, price, rules) for v in range(size)]
        if self.method == "hill-climb":
            return climb_edges(searches)
        # Few variables are quick to search, so they get several starts.
        return search_orders(searches, self.restarts or max(min(40 // size, 8), 1), rng)

    def describe(self, problem: Problem) -> str:
        rows = _search_rows(problem)
        sample = f", on a sample of {rows:,} rows" if rows < problem.rows else ""
        return f"{METHODS[self.method]} by {self.score.upper()}{sample}"


def _search_rows(problem: Problem) -> int:
    return min(problem.rows, max(SEARCH_CELLS // sum(problem.model.graph.sizes), 1))
