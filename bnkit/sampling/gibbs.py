"""Gibbs sampling, in many short chains side by side. How far they differ gives the error."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from bnkit.core.codes import Codes, flat_index
from bnkit.core.errors import BnkitError, listing
from bnkit.core.evidence import Evidence
from bnkit.core.numbers import Array, to_logs
from bnkit.core.progress import progress
from bnkit.inference import prune
from bnkit.inference.arithmetic import LOGS
from bnkit.inference.plan import Scope
from bnkit.inference.walkback import draw
from bnkit.sampling.convergence import (
    FEWEST,
    SHOWN,
    Convergence,
    cells_of,
    none_fit,
    standard_errors,
    stops_until,
)
from bnkit.sampling.forward import Forward

CHAINS = (20, 50, 100, 200)  # past these, more samples make the chains longer
SCOUTS = 10_000  # cases from which the chains' starts are picked
WARM_UP = 100  # the fewest sweeps that are thrown away
MOST_APART = 1 / 3  # the share of a variable's variance that may lie between the chains


class Slice(NamedTuple):
    """A table as one variable sees it: a row for each state, a column for each of `others`."""

    logs: Array
    others: Scope


def gibbs(
    evidence: Evidence, targets: Scope, samples: int, rng: np.random.Generator
) -> Convergence:
    """Redraw each unobserved variable in turn, given its Markov blanket. A sweep is one sample."""
    graph = evidence.model.graph
    chains = max(n for n in CHAINS if n == CHAINS[0] or 4 * n**2 <= samples)
    sweeps = math.ceil(samples / chains)
    blankets = _blankets(evidence, targets)
    states = _starts(evidence, targets, chains, rng)
    each, size = np.arange(chains), math.prod(graph.sizes[v] for v in targets)
    visits = {v: np.zeros((chains, graph.sizes[v])) for v in blankets}
    counts, stops = np.zeros((chains, size)), stops_until(sweeps)
    first: dict[int, list[int]] = {v: [] for v in sorted({*blankets, *targets, *evidence.hard})}
    estimates, variances = [], []
    for sweep in progress(range(1 - max(sweeps // 2, WARM_UP), sweeps + 1), "sampling"):
        for v, factors in blankets.items():
            logs = np.zeros((graph.sizes[v], chains))
            for table, others in factors:
                sizes = [graph.sizes[u] for u in others]
                logs += table.take(flat_index([states[u] for u in others], sizes, chains), axis=1)
            states[v][:] = draw(logs, rng)
            visits[v][each, states[v]] += sweep > 0
        counts[each, cells_of(states, targets, graph)] += sweep > 0
        if 0 < sweep <= SHOWN:
            for v, column in first.items():
                column.append(states[v][0])
        if sweep in stops:
            estimates.append(counts.mean(axis=0) / sweep)
            variances.append((counts / sweep).var(axis=0, ddof=1) / chains)
    if stuck := [graph.names[v] for v in visits if _apart(visits[v] / sweeps) > MOST_APART]:
        raise BnkitError(
            f"the Gibbs chains have not mixed: after {sweeps:,} sweeps they still disagree on "
            f"{listing(stuck, 5)}. Try {10 * samples:,} samples, or likelihood weighting."
        )
    worth = chains / max(_apart(counts / sweeps), 1 / sweeps)
    errors = standard_errors(np.array(variances), worth * stops[:, None] / sweeps)
    shown = {v: np.array(column) for v, column in first.items()}
    return Convergence(
        stops * chains, np.array(estimates), errors, worth, shown, np.zeros(min(sweeps, SHOWN))
    )


def _apart(shares: Array) -> float:
    """The variance between the chains' shares of a state, over that of a single sample."""
    mean = shares.mean(axis=0)
    varies = (mean > 0) & (mean < 1)
    return float((shares.var(axis=0, ddof=1)[varies] / (mean * (1 - mean))[varies]).max(initial=0))


def _blankets(evidence: Evidence, targets: Scope) -> dict[int, list[Slice]]:
    """For each unobserved variable that matters, the factors that hold it."""
    model, graph, hard = evidence.model, evidence.model.graph, evidence.hard
    tables = prune.relevant(graph, set(targets) - hard.keys(), hard.keys(), evidence.soft.keys())
    blankets: dict[int, list[Slice]] = {v: [] for v in graph.order if v in tables and v not in hard}
    for owner in sorted(tables):
        family = graph.families[owner]
        scope = tuple(v for v in family if v not in hard)
        logs = LOGS.table(model.variables[owner])[tuple(hard.get(v, slice(None)) for v in family)]
        if _has_islands(logs > -np.inf):
            raise BnkitError(
                f"the zeros in the table of {graph.names[owner]} would trap Gibbs sampling, which "
                "changes one variable at a time. Use likelihood weighting."
            )
        for axis, v in enumerate(scope):
            rows = np.moveaxis(logs, axis, 0).reshape(graph.sizes[v], -1)
            blankets[v].append(Slice(rows, scope[:axis] + scope[axis + 1 :]))
    for v in blankets.keys() & evidence.soft.keys():
        blankets[v].append(Slice(to_logs(evidence.soft[v])[:, None], ()))
    return blankets


def _has_islands(possible: Array) -> bool:
    """Whether some possible cell cannot be reached from another, along one axis at a time."""
    reached = np.zeros(possible.shape, bool)
    reached.flat[possible.argmax()] = True
    before = 0
    while before < reached.sum():
        before = reached.sum()
        for axis in range(possible.ndim):
            reached = possible & reached.any(axis=axis, keepdims=True)
    return bool((possible & ~reached).any())


def _starts(evidence: Evidence, targets: Scope, chains: int, rng: np.random.Generator) -> Codes:
    """Cases that fit the evidence: half the likeliest, and half spread wide to expose any trap."""
    scouts = Forward(evidence, targets, scout=True).draw(SCOUTS, rng)
    fitting = np.flatnonzero(scouts.logs > -np.inf)
    if len(fitting) < FEWEST:
        raise none_fit(len(fitting), SCOUTS, "So the Gibbs chains have nowhere to start.")
    likeliest = fitting[np.argsort(-(scouts.logs + scouts.discount)[fitting], kind="stable")]
    chosen = [*np.resize(likeliest, chains // 2), *np.resize(fitting, chains // 2)]
    return {v: column[chosen] for v, column in scouts.states.items()}
