"""pgmpy's own answer beside the exact one."""

from itertools import product

import numpy as np

from bnkit.checking.comparison import Cell, Comparison
from bnkit.core.evidence import Evidence
from bnkit.core.floats import SMALLEST
from bnkit.core.numbers import is_exact, show, to_floats
from bnkit.inference import engines, queries
from bnkit.inference.fractions_cost import is_quick
from bnkit.inference.plan import Scope
from bnkit.report.distribution import Distribution

FLOAT_TOLERANCE = 1e-7  # against floats, whose own error passes 1e-9 in 10,000 updates
TINY = SMALLEST * 1e10  # below this, products of floats have lost too many digits
EXACT_SECONDS = 0.5  # the longest that a check waits for fractions


def distribution(evidence: Evidence, targets: Scope) -> Distribution:
    """The posterior in fractions, or in floats where fractions would be slow."""
    plan = queries.plan_of(evidence, targets)
    exact = is_quick(plan, evidence.model.variables, EXACT_SECONDS)
    array, _ = queries.posterior(evidence, targets, exact)
    axes = tuple(evidence.model.variables[v].labels for v in targets)
    return Distribution(axes, array, "exact" if exact else "compiled", evidence, targets)


def crosscheck(evidence: Evidence, targets: Scope, exact: Distribution | None = None) -> Comparison:
    """Compare pgmpy's unchecked P(targets | evidence) with `exact`, or the exact engine's."""
    ours = distribution(evidence, targets) if exact is None else exact
    theirs = engines.pgmpy_answer(evidence, targets, queries.plan_of(evidence, targets)).ravel()
    floats = to_floats(ours.array).ravel()
    side, tolerance = (
        ("exact", engines.AGREEMENT) if is_exact(ours.array) else ("bnkit", FLOAT_TOLERANCE)
    )
    agreed = (abs(theirs - floats) <= tolerance * floats) | (np.maximum(theirs, floats) < TINY)
    rows = product(*(axis.texts for axis in ours.axes))
    cells = (
        Cell(row, "probability", x, y, "ok", show(x))
        if same
        else Cell(row, "probability", x, y, "wrong", repr(x))
        for row, x, y, same in zip(rows, theirs.tolist(), ours.array.ravel().tolist(), agreed)
    )
    owners = tuple(axis.owner for axis in ours.axes)
    return Comparison(ours.title, owners, tuple(cells), sides=("pgmpy", side))
