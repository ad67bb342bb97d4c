"""Walking back through an elimination, to give each variable a state: the best, or a random one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from bnkit.core import limits
from bnkit.core.codes import BLANK, Codes, code_type, flat_index
from bnkit.core.evidence import Evidence
from bnkit.core.floats import LOWEST_LOG, TINIEST, log_slack, most
from bnkit.core.model import Model
from bnkit.core.numbers import Array
from bnkit.core.progress import progress
from bnkit.inference import batch
from bnkit.inference.ancestral import BLOCK, draw_states, thresholds_of
from bnkit.inference.arithmetic import LOGS, Logs
from bnkit.inference.kernels import EVERY, aligner
from bnkit.inference.plan import CASES, Pattern, Plan, Scope, Step
from bnkit.inference.program import Program
from bnkit.inference.queries import checked, log_probability, marginals, pattern_of, run

MOST_TIES = 1_000  # equally good ways through one step that are followed
NEAR_CERTAIN = -1e-9  # a log that rounding could have made of 0

Way: TypeAlias = dict[int, int]  # a state for each of some variables


def _draw_back(plan: Plan, logs: list[Any], rows: int, rng: np.random.Generator) -> Codes:
    """Random states for the eliminated variables, last first, each given those already drawn."""
    states: Codes = {CASES: np.arange(rows)}
    for step in reversed(plan.forward):
        if step.summed:
            shape = [plan.sizes[v] for v in step.summed]
            size = max(4_000_000 // plan.count(step.summed), 1)
            parts = [slice(start, min(start + size, rows)) for start in range(0, rows, size)]
            drawn = [draw(_options(plan, step, logs, states, part), rng) for part in parts]
            states.update(zip(step.summed, np.unravel_index(np.concatenate(drawn), shape)))
    del states[CASES]
    return states


def _options(plan: Plan, step: Step, logs: list[Any], states: Codes, part: slice) -> Array:
    """The log weight of each joint state of `step.summed` (down) in each row (across)."""
    weights = np.zeros((*(plan.sizes[v] for v in step.summed), part.stop - part.start))
    for slot in step.inputs:
        known = [v for v in plan.scopes[slot] if v not in step.summed]
        factor = aligner(plan.scopes[slot], [*step.summed, *known])(logs[slot])
        weights += factor[(..., *(states[v][part] for v in known))] if known else factor[..., None]
    return weights.reshape(-1, weights.shape[-1])


def draw(logs: Array, rng: np.random.Generator) -> Array:
    """For each column of log weights, a row at random. An impossible column gets the first."""
    weights = np.exp(logs - np.maximum(logs.max(axis=0), LOWEST_LOG))
    np.cumsum(weights, axis=0, out=weights)
    return (weights < (1 - rng.random(logs.shape[1])) * weights[-1]).sum(axis=0)


def _best_back(plan: Plan, logs: list[Any], over: Sequence[int]) -> dict[int, int]:
    """The best states of `over`. Of several that tie, it is the first in their joint table."""
    states, slack = dict.fromkeys(over, 0), float(log_slack(logs[plan.root]))
    # For each factor, the cells of it that some best explanation goes through.
    reached: dict[int, set[Scope]] = {plan.root: {()}}
    tied: list[tuple[Step, list[Way]]] = []
    for step in reversed(plan.forward):
        if step.output not in reached or (step.summed and step.summed[0] not in states):
            continue
        ways = _best_ways(plan, step, logs, reached.pop(step.output), slack)
        if len(ways) == 1:
            states |= ways[0]
        else:
            tied.append((step, ways))
        for slot in step.inputs:
            if slot >= len(plan.sources):
                reached[slot] = {_cell(plan, slot, way) for way in ways}
    return states | _first_of_tied(plan, tied[::-1], over)


def _cell(plan: Plan, slot: int, way: Way) -> Scope:
    return tuple(map(way.__getitem__, plan.scopes[slot]))


def _best_ways(
    plan: Plan, step: Step, logs: list[Any], cells: set[Scope], slack: float
) -> list[Way]:
    """The states of the step's variables that give each of `cells` of its output its value."""
    ways, summed = [], step.summed
    for cell in cells:
        known = dict(zip(plan.scopes[step.output], cell))
        options: Any = LOGS.one
        for slot in step.inputs:
            scope = plan.scopes[slot]
            factor = logs[slot][tuple([known.get(v, EVERY) for v in scope])]
            if len(summed) > 1:
                factor = aligner([v for v in scope if v not in known], summed)(factor)
            options = options + factor
        best = (options >= most(options) - slack).ravel().nonzero()[0]
        for i in best[: MOST_TIES // len(cells)].tolist():
            way = known.copy()
            for v in reversed(summed):
                i, way[v] = divmod(i, plan.sizes[v])
            ways.append(way)
    return ways


def _first_of_tied(plan: Plan, tied: list[tuple[Step, list[Way]]], over: Sequence[int]) -> Way:
    """One more elimination, along the ways that tie, for the least explanation.

    An explanation is an integer with a field of bits for each variable, so the first is the least.
    """
    undecided = {v for step, _ in tied for v in step.summed}
    width = max(plan.graph.sizes).bit_length()
    shift = {v: width * i for i, v in enumerate(filter(undecided.__contains__, reversed(over)))}
    first = 0
    least: dict[int, dict[Scope, int]] = {}
    for step, ways in tied:
        earlier = {slot: least.pop(slot) for slot in step.inputs if slot in least}
        own: dict[Scope, int] = {}
        for way in ways:
            bits = sum(way[v] << shift[v] for v in step.summed)
            bits += sum(by_cell[_cell(plan, slot, way)] for slot, by_cell in earlier.items())
            cell = _cell(plan, step.output, way)
            own[cell] = min(bits, own.get(cell, bits))
        if len(own) == 1:  # no later choice bears on it
            first += own.popitem()[1]
        else:
            least[step.output] = own
    return {v: (first >> shift[v]) % (1 << width) for v in shift}


def _mpe_program(model: Model, over: Scope, pattern: Pattern) -> Program:
    tables = model.graph.ancestors([*over, *pattern.hard, *pattern.soft])
    plan = Plan(model.graph, tables, (), pattern, [tables - set(over), set(over)], traced=True)
    return Program(plan, model.variables, Logs(maximised=frozenset(over)))


def most_probable(evidence: Evidence, over: Scope) -> tuple[dict[int, int], float]:
    """The best joint state of `over`, the rest summed out, and the log of its posterior."""
    program = evidence.model.remember(_mpe_program, over, pattern_of(evidence))
    done = checked(run(program, evidence), evidence)
    states = _best_back(program.plan, done.values, over)
    states |= {v: state for v, state in evidence.hard.items() if v in states}
    log = float(done.total) - log_probability(evidence.scaled())
    if log < NEAR_CERTAIN:
        return states, log
    # A log of 0 is kept for what is certain, and not only so to the precision of a float.
    certain = all(np.count_nonzero(p) == 1 for p in marginals(evidence, over))
    return states, 0.0 if certain else min(log, -TINIEST)


def _sampling_program(model: Model, pattern: Pattern) -> Program:
    tables = model.graph.ancestors(pattern.hard | pattern.soft)
    return Program(Plan(model.graph, tables, (), pattern, traced=True), model.variables, LOGS)


def sample(evidence: Evidence, rows: int, rng: np.random.Generator) -> list[Array]:
    """Exact draws: the evidence's ancestors by walking back, and then the rest, parents first."""
    model, graph = evidence.model, evidence.model.graph
    types = [code_type(size) for size in graph.sizes]
    limits.check_memory(rows * sum(kind.itemsize for kind in types), "this sample")
    program = model.remember(_sampling_program, pattern_of(evidence))
    logs = checked(run(program, evidence), evidence).values
    columns = [np.full(rows, evidence.hard.get(v, 0), kind) for v, kind in enumerate(types)]
    done = {source.variable for source in program.plan.sources}
    rest = {v: thresholds_of(model.variables[v].table) for v in graph.order if v not in done}
    for start in progress(range(0, rows, BLOCK), "sampling", unit=" blocks"):
        block = [column[start : start + BLOCK] for column in columns]
        size = len(block[0])
        for v, states in _draw_back(program.plan, logs, size, rng).items():
            block[v][:] = states
        for v, thresholds in rest.items():
            parents = graph.parents[v]
            row = flat_index([block[u] for u in parents], graph.shape(v), size)
            block[v][:] = draw_states(thresholds, row, rng)
    return columns


def fill_blanks(model: Model, codes: Codes, rows: int, rng: np.random.Generator) -> Codes:
    """The table with each row's blanks drawn from their posterior."""
    gappy = [v for v, column in codes.items() if column.min() == BLANK]
    filled = codes | {v: np.maximum(codes[v], 0) for v in gappy}

    def planner(pattern: Pattern) -> Plan:
        families = enumerate(model.graph.families)
        tables = {v for v, family in families if not pattern.hard.issuperset(family)}
        return Plan(model.graph, tables, (), pattern, traced=True)

    for group in batch.groups(planner, codes, np.arange(rows)):
        for chunk, _ in batch.chunks(group, model, LOGS):
            drawn = _draw_back(group.plan, chunk.values, len(chunk.rows), rng)
            for v, states in drawn.items():
                filled[v][chunk.rows] = states
    return filled
