"""The best next test and sensitivity, against the same work written with pyAgrum."""

import numpy as np
import pyagrum as gum

import bnkit
from benchmarks.common import agrum_net, best_time, report

CASES = {
    "alarm": ("LVFAILURE", {"BP": "LOW", "HRBP": "HIGH", "SAO2": "LOW"}),
    "hepar2": ("Cirrhosis", {"fatigue": "present", "jaundice": "present", "sex": "female"}),
}
STEP = 1e-7


def agrum_evidence(net, given):
    return {name: net.states(name).index(state) for name, state in given.items()}


def agrum_ranking(engine, names, target, evidence):
    """All posteriors once for each state of the target, which is pyAgrum's fastest way."""
    engine.setEvidence(evidence)
    belief = engine.posterior(target).toarray()
    given = []
    for state in range(len(belief)):
        engine.setEvidence(evidence | {target: state})
        engine.makeInference()
        given.append([engine.posterior(name).toarray() for name in names])
    starts = np.cumsum([0, *map(len, given[0][:-1])])
    given = np.array([np.concatenate(row) for row in given])
    logs = np.log2(given / (belief @ given), out=np.zeros_like(given), where=given > 0)
    bits = np.add.reduceat(belief @ (given * logs), starts)
    return dict(sorted(zip(names, bits), key=lambda pair: -pair[1]))


def agrum_posterior(bn, target, evidence):
    engine = gum.VariableElimination(bn)
    engine.setEvidence(evidence)
    return engine.posterior(target)[0]


def agrum_slopes(bn, net, target, evidence):
    """Move each entry a little, with the rest of its row in proportion, and ask again."""
    now, slopes = agrum_posterior(bn, target, evidence), []
    for variable in net.model.variables:
        rows, cpt = variable.table.reshape(-1, len(variable.states)), bn.cpt(variable.name)
        for i, j in np.ndindex(rows.shape):
            moved, step = rows.copy(), STEP if rows[i, j] < 0.5 else -STEP
            rest = np.delete(rows[i], j) if rows[i, j] < 1 else np.ones(rows.shape[1] - 1)
            value = rows[i, j] + step
            moved[i] = np.insert(rest * (1 - value) / rest.sum(), j, value)
            cpt.fillWith(moved.ravel().tolist())
            slopes.append((agrum_posterior(bn, target, evidence) - now) / step)
        cpt.fillWith(rows.ravel().tolist())
    return slopes


def row(work, first, ours, theirs, target):
    times = [f"{1000 * seconds:.3g} ms" for seconds in (first, ours, theirs)]
    return [work, *times, f"{theirs / ours:.3g}x", f"{theirs / first:.3g}x", f"{target}x"]


def first_call(name, work):
    """The time on a network just loaded, which includes planning."""
    fresh = [bnkit.load(name) for _ in range(5)]
    return best_time(lambda: work(fresh.pop()))


def best_test(name):
    net, (target, given) = bnkit.load(name), CASES[name]
    bn, evidence = agrum_net(net), agrum_evidence(net, given)
    names = [v for v in net.variables if v != target and v not in given]
    engine = gum.LazyPropagation(bn)

    def ours(net=net):
        return net.best_test(target, given)

    def theirs():
        return agrum_ranking(engine, names, target, evidence)

    expected = theirs()
    np.testing.assert_allclose(ours()[list(expected)], list(expected.values()), atol=1e-9)
    times = first_call(name, ours), best_time(ours, 30), best_time(theirs, 30)
    return row(f"best_test, {name}", *times, 2)


def sensitivity(name):
    net, (target, given) = bnkit.load(name), CASES[name]
    bn, evidence = agrum_net(net), agrum_evidence(net, given)

    def ours(net=net):
        return net.sensitivity(target, net.states(target)[0], given)

    def theirs():
        return agrum_slopes(bn, net, target, evidence)

    found = ours()["derivative"]
    np.testing.assert_allclose(np.sort(found), np.sort(theirs()), rtol=1e-4, atol=1e-6)
    times = first_call(name, ours), best_time(ours, 30), best_time(theirs)
    return row(f"sensitivity, {name} ({len(found)} entries)", *times, 50)


def run():
    report(
        "Diagnosis, with three findings",
        ["work", "bnkit, first call", "bnkit", "pyAgrum", "ratio", "ratio, first call", "target"],
        [best_test("alarm"), best_test("hepar2"), sensitivity("alarm")],
    )
