"""Time and peak memory on large inputs of unusual shape, each in a process of its own."""

import gc
import itertools
import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import bnkit
from benchmarks.common import report


def network(parents, states=2):
    """Seeded random tables for {variable: its parents}."""
    rng = np.random.default_rng(0)

    def spec(given):
        keys = itertools.product(range(states), repeat=len(given))
        rows = {key: rng.dirichlet(np.ones(states)).tolist() for key in keys}
        return {"states": range(states), "parents": given, "table": rows if given else rows[()]}

    return bnkit.Network({name: spec(given) for name, given in parents.items()})


def chain(n, states=2):
    return network({f"X{i}": [f"X{i - 1}"][:i] for i in range(n)}, states)


def star(n):
    return network({f"X{i}": [] for i in range(n)} | {"Y": [f"X{i}" for i in range(n)]})


def with_blanks(net, rows):
    cases, rng = net.sample(rows, seed=0), np.random.default_rng(0)
    return cases.apply(lambda column: column.mask(rng.random(rows) < 0.2))


def on_network(net):
    first, *_, last = net.variables
    given, cases = {last: 0}, with_blanks(net, 1000)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.yaml"
        yield "query", lambda: net.query(first, given, engine="compiled")
        yield "marginals", lambda: net.marginals(given)
        yield "mpe", lambda: net.mpe(given)
        yield "explain", lambda: str(net.explain(first, given))
        yield "best_test", lambda: net.best_test(first, given)
        yield "sensitivity", lambda: net.sensitivity(first, 0, given)
        yield "predict 1,000", lambda: net.predict_proba(cases, first)
        yield "save and load", lambda: (net.save(path), bnkit.load(path))


def on_table(net, rows):
    target, complete, gappy = net.variables[0], net.sample(rows, seed=0), with_blanks(net, rows)
    yield "sample", lambda: net.sample(rows, seed=1)
    yield "predict_proba", lambda: net.predict_proba(gappy, target)
    yield "log_likelihood", lambda: net.log_likelihood(gappy)
    yield "fit", lambda: bnkit.fit(net, complete)
    yield "learn", lambda: bnkit.learn(complete)
    yield "NaiveBayes", lambda: bnkit.NaiveBayes().fit(complete, target).predict(complete)


def on_course():
    def updates():
        grid = np.linspace(0, 1, 1001)
        table = bnkit.BayesTable(grid)
        for likelihood in [grid, 1 - grid] * 5000:
            table = table.update(likelihood)

    yield "10,000 updates of 1,001 hypotheses", updates
    for name in "barley", "mildew", "diabetes", "link", "munin1":
        yield f"marginals of {name}", bnkit.load(name).marginals


JOBS = {
    "Large networks": {
        "a chain of 500": lambda: on_network(chain(500)),
        "a chain of 5,000": lambda: on_network(chain(5000)),
        "1,000 states": lambda: on_network(chain(2, 1000)),
        "16 parents": lambda: on_network(star(16)),
    },
    "Large tables": {
        "alarm, 100,000 rows": lambda: on_table(bnkit.load("alarm"), 100_000),
        "alarm, 1,000,000 rows": lambda: on_table(bnkit.load("alarm"), 1_000_000),
        "50 columns, 20,000 rows": lambda: on_table(chain(50), 20_000),
        "500 columns, 20,000 rows": lambda: on_table(chain(500), 20_000),
    },
    "Other long work": {"time": on_course},
}


def measure(title, label):
    for name in "NaiveBayes", "learn":
        getattr(bnkit, name)  # imports are not timed
    cells = {}
    for name, work in JOBS[title][label]():
        gc.collect()  # or one call would pay for the garbage of those before it
        start = time.perf_counter()
        work()
        cells[name] = f"{time.perf_counter() - start:.2f} s"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # in kB, on Linux
    return cells | {"peak memory of them all": f"{peak / 1000:,.0f} MB"}


def run():
    # Forked from a small server, a process does not inherit this one's peak.
    context = multiprocessing.get_context("forkserver")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        for title, jobs in JOBS.items():
            found = [pool.submit(measure, title, label).result() for label in jobs]
            report(title, ["work", *jobs], [[n, *(cells[n] for cells in found)] for n in found[0]])
