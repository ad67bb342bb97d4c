"""Random networks, and answers by brute force that share no code with the engines."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
from click.testing import CliRunner

import bnkit
from bnkit.cli import main


def random_network(seed, n=6):
    """Exact tables, with zeros, one-state variables and disconnected parts, in shuffled order."""
    rng = random.Random(seed)
    states = {
        f"V{i}": [f"s{j}" for j in range(rng.choice([1, 2, 2, 2, 3, 3, 4]))] for i in range(n)
    }
    specs = {}
    for name, own in states.items():
        parents = rng.sample(list(specs), min(len(specs), rng.choice([0, 1, 1, 2, 2, 3])))
        lowest = rng.choice([0, 1])
        rows = {}
        for key in itertools.product(*(states[parent] for parent in parents)):
            weights = [rng.choice([lowest, lowest, 1, 2, 3, 7]) for _ in own]
            weights[rng.randrange(len(own))] += 1
            rows[key] = [Fraction(weight, sum(weights)) for weight in weights]
        specs[name] = {"states": own, "parents": parents, "table": rows if parents else rows[()]}
    return bnkit.Network(dict(rng.sample(list(specs.items()), n)))


def brute_joint(net, exact=False):
    """The joint distribution, with an axis for each variable, one cell at a time."""
    variables, names = net.model.variables, net.variables
    tables = [v.fractions if exact else v.table for v in variables]
    families = [[names.index(u) for u in (*v.parents, v.name)] for v in variables]
    joint = np.empty([len(v.states) for v in variables], object if exact else float)
    for cell in np.ndindex(joint.shape):
        joint[cell] = math.prod(t[tuple(cell[u] for u in f)] for t, f in zip(tables, families))
    return joint


def run_cli(*args):
    return CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)
