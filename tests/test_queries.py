"""Names, evidence, limits, and the queries that pgmpy alone gets wrong."""

import itertools
import math
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction as F

import joblib
import numpy as np
import pandas as pd
import pytest
from support import brute_joint, random_network

import bnkit
from bnkit.inference import engines, pgmpy_adapter
from bnkit.inference.pgmpy_adapter import pgmpy

ENGINES = ["auto", "pgmpy", "compiled", "exact"]
fraud = bnkit.load("fraud")


def child(parents, table):
    return {"states": ["y", "n"], "parents": parents, "table": table}


def naive(n, a=0.1, b=0.1):
    children = {f"X{i}": child("C", {"a": [a, 1 - a], "b": [b, 1 - b]}) for i in range(n)}
    return bnkit.Network({"C": {"a": 0.3, "b": 0.7}, **children}), dict.fromkeys(children, "y")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("target", ["smoke", "asia", "dysp", "lung"])
def test_impossible_evidence_names_only_the_findings_in_conflict(engine, target):
    given = {"xray": "yes", "either": "no", "bronc": "no", "lung": "yes"}
    with pytest.raises(bnkit.ImpossibleEvidenceError, match=": either=no, lung=yes cannot occur"):
        bnkit.load("asia").query(target, given, engine=engine)


@pytest.mark.parametrize("n", [322, 323, 324, 5000])
def test_many_observations_do_not_underflow(n):
    net, given = naive(n)
    assert net.query("C", given)["a"] == pytest.approx(0.3, rel=1e-9)
    assert net.marginals(given)["C"]["a"] == pytest.approx(0.3, rel=1e-9)
    assert net.mpe(given).probability == pytest.approx(0.7, rel=1e-8)
    assert float(Decimal(net.probability(given)).log10()) == pytest.approx(-n)


def test_pgmpy_by_name_refuses_what_it_gets_wrong():
    net, given = naive(323)
    with pytest.raises(bnkit.BnkitError, match="pgmpy gets this query wrong"):
        net.query("C", given, engine="pgmpy")


def test_a_posterior_below_the_range_of_floats_is_not_zero():
    net, given = naive(400, 0.9, 0.01)
    answer = net.query("C", given)
    assert answer["b"] > 0 and net.marginals(given)["C"]["b"] > 0
    assert ">0.99999999" in str(answer) and "<1e-307" in str(answer)


def test_zeros_elsewhere_do_not_hide_a_tiny_posterior():
    children = {f"X{i}": child("C", {"a": 0.01, "b": 1e-6, "c": 0}) for i in range(60)}
    net = bnkit.Network({"C": dict.fromkeys("abc", "1/3"), **children})
    answer = net.query("C", dict.fromkeys(children, "y"))
    assert list(answer.values()) == pytest.approx([1, 1e-240, 0], rel=1e-9, abs=0)


def test_a_tiny_posterior_survives_beside_real_zeros():
    net = bnkit.Network(
        {
            "A": {"y": "1e-200", "n": "rest"},
            "B": child("A", {"y": ["1e-200", "rest"], "n": [0, 1]}),
            "C": {"states": [*"abc"], "parents": "B", "table": {"y": [1, 0, 0], "n": [0, 1, 0]}},
            "D": child("C", {"a": 0.5, "b": 0.5, "c": 0}),
        }
    )
    rows = net.predict_proba(pd.DataFrame({"D": ["y", "n", None]}), "C").to_numpy()
    for found in net.query("C", {"D": "y"}).array, net.marginals()["C"].array, *rows:
        assert found[0] > 0 and found[1] == pytest.approx(1) and found[2] == 0


def test_only_what_is_impossible_comes_out_as_zero():
    rng, tiny = np.random.default_rng(0), 0
    rows = [["0", "rest"], ["rest", "0"], ["0.5", "0.5"]]
    rows += [pair for e in (60, 120, 250) for pair in ([f"1e-{e}", "rest"], ["rest", f"1e-{e}"])]
    for _ in range(150):
        spec = {}
        for v in "ABCDEFG":
            parents = [u for u in spec if rng.random() < 0.35]
            table = [rows[i] for i in rng.integers(len(rows), size=2 ** len(parents))]
            table = table if parents else table[0]
            spec[v] = {"states": ["y", "n"], "parents": parents, "table": table}
        net, seen = bnkit.Network(spec), int(rng.integers(7))
        joint = brute_joint(net, True).take([0], seen)
        if not joint.any():
            continue
        given = {net.variables[seen]: "y"}
        everything = net.marginals(given)
        for v in set(range(7)) - {seen}:
            right = np.moveaxis(joint, v, 0).reshape(2, -1).sum(axis=1) / joint.sum()
            tiny += 0 < right.min() < F(1, 10**330)
            name = net.variables[v]
            for found in everything[name], net.query(name, given, engine="compiled"):
                assert list(found.array > 0) == list(right > 0)
                assert list(found.array) == pytest.approx(list(right), rel=1e-9, abs=1e-149)
    assert tiny > 10


def test_a_tiny_posterior_in_a_table_of_cases_keeps_its_digits():
    net, given = naive(60, 0.01, 1e-6)
    found = net.predict_proba(pd.DataFrame([given]), "C")
    assert found["b"][0] == pytest.approx(7 / 3 * 1e-240, rel=1e-9, abs=0)


def test_a_disagreement_with_pgmpy_is_an_error(monkeypatch):
    query = pgmpy_adapter.query
    monkeypatch.setattr(pgmpy_adapter, "query", lambda *args: query(*args) * (1 + 1e-7))
    for engine in "auto", "pgmpy":
        with pytest.raises(bnkit.BnkitError, match="disagree .* underflow does not explain it"):
            fraud.query("Fraud", {"Gas": "yes"}, engine=engine)


def test_of_tied_explanations_the_first_wins():
    net = bnkit.Network({"H": {"a": 0.25, "b": 0.75}, "E": child("H", {"a": 0.3, "b": 0.1})})
    assert net.mpe({"E": "y"}).assignment == {"H": "a"}
    rng = np.random.default_rng(0)
    for _ in range(60):  # with so few different numbers, most networks have ties
        spec = {}
        for v in "ABCDEF":
            parents = [u for u in spec if rng.random() < 0.4]
            keys = (", ".join(key) for key in itertools.product("yn", repeat=len(parents)))
            rows = {key: F(int(rng.integers(5)), 4) for key in keys}
            spec[v] = child(parents, rows) if parents else {"y": 0.5, "n": 0.5}
        net, over = bnkit.Network(spec), list(rng.permutation([*spec])[: rng.integers(2, 7)])
        joint = np.moveaxis(brute_joint(net, True), [*map("ABCDEF".index, over)], range(len(over)))
        first = np.argmax(joint.reshape(2 ** len(over), -1).sum(axis=1))
        expected = ["yn"[i] for i in np.unravel_index(first, [2] * len(over))]
        assert list(net.mpe(over=over).assignment.values()) == expected


def test_the_first_explanation_wins_among_very_many_ties():
    # Each B is the opposite of its A, and Z ties the pairs into one elimination.
    spec = {f"A{i}": {"y": 0.5, "n": 0.5} for i in range(10)}
    spec |= {f"B{i}": child(f"A{i}", {"y": 0, "n": 1}) for i in range(10)}
    spec["Z"] = child(list(spec)[:9], {"otherwise": 0.5})
    over = [f"B{i}" for i in range(10)] + [f"A{i}" for i in range(10)]
    best = bnkit.Network(spec).mpe({"Z": "y"}, over=over).assignment
    assert best == {name: "y" if name[0] == "B" else "n" for name in over}


def test_an_explanation_is_certain_only_if_it_is():
    assert "is >0.99999999." in str(bnkit.Network({"A": {"a": "1e-20", "b": "rest"}}).mpe())
    assert "is 1." in str(bnkit.Network({"A": {"a": 0, "b": 1}}).mpe())


def test_likelihoods_beyond_the_range_of_floats():
    answer = fraud.query("Sex", {"Sex": {"male": "1e400", "female": "3e400"}})
    assert answer["male"] == pytest.approx(0.25) and "male: 1.00e+400" in answer.title


@pytest.mark.parametrize("engine", ENGINES)
def test_equal_tables_both_count(engine):
    twin = child(["C", "E"], {"y, y": [0.8, 0.2], "n, y": [0.4, 0.6], "*, n": [0.5, 0.5]})
    net = bnkit.Network(
        {"C": {"y": 0.25, "n": 0.75}, "E": {"y": 0.5, "n": 0.5}, "F": twin, "G": twin}
    )
    given = dict.fromkeys("EFG", "y")
    assert net.query("C", given, engine=engine)["y"] == pytest.approx(4 / 7)
    assert net.mpe(given).assignment == {"C": "y"}


@pytest.mark.parametrize("engine", ENGINES)
def test_two_soft_findings_both_count_and_leave_nothing_behind(engine):
    net = bnkit.Network({"A": {"y": 0.5, "n": 0.5}, "__A": {"y": 0.5, "n": 0.5}})
    soft = {"y": 0.8, "n": 0.2}
    for given in [("A", soft), ("A", soft)], {"A": [soft, soft]}:
        assert net.query("A", given, engine=engine)["y"] == pytest.approx(16 / 17)
    assert net.query("A", engine=engine)["y"] == 0.5


def test_states_go_by_their_text():
    dice, alarm = bnkit.load("dice"), bnkit.load("alarm")
    assert dice.query("Die", {"Roll": 1.0}) == dice.query("die", {" ROLL ": "1"})
    assert alarm.query("HISTORY", {"HISTORY": True})["TRUE"] == 1
    with pytest.raises(bnkit.BnkitError, match="Roll has no state '0'.* 1, 2, 3"):
        dice.mpe({"Roll": 0})
    with pytest.raises(bnkit.BnkitError, match="no variable 'Jewellery'. Did you mean 'Jewelry'"):
        fraud.query("Fraud", {"Jewellery": "yes"})
    assert "maybe" not in fraud.query("Fraud")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fraud.query([]), "at least one variable"),
        (lambda: fraud.query(["F", "Fraud"]), "Fraud is named twice"),
        (lambda: fraud.query("F", "Gas=yes"), "evidence maps variables to states"),
        (lambda: fraud.query("F", {"Gas": {"yes": 1}}), "no likelihood is given for 'no'"),
        (lambda: fraud.query("F", {"Gas": {"yes": -1, "no": 1}}), "-1 is negative"),
        (lambda: fraud.query("F", {"Gas": []}), "rules out all its states"),
        (lambda: fraud.query("F", {"G": "yes"}, do={"G": "no"}), r"under do\(Gas=no\)"),
        (lambda: fraud.query("F", engine="exat"), "Did you mean 'exact'"),
        (lambda: fraud.query(["A", "S"])["male"], "one state each of Age, Sex"),
        (lambda: fraud.bayes_table("F", {"G": "no"}, background={"G": "no"}), "both background"),
        (lambda: fraud.sample(-1), "whole number of rows"),
    ],
)
def test_mistakes(call, message):
    with pytest.raises(bnkit.BnkitError, match=message):
        call()


def test_the_exact_engine_reads_a_float_as_its_simplest_fraction():
    net = bnkit.Network({"A": {"x": 1 / 3, "y": 2 / 3}})
    assert net.query("A", engine="exact")["x"] == F(1, 3)


@pytest.mark.parametrize("engine", ENGINES)
def test_too_large_a_query_is_refused(engine):
    with pytest.raises(bnkit.TooLargeError, match="would need .* TB of memory.* limit is 2 GB"):
        bnkit.load("alarm").joint(engine=engine)


def test_the_memory_limit_is_adjustable(monkeypatch):
    net = bnkit.load("asia")
    net.joint()
    with bnkit.memory_limit("1 kB"), pytest.raises(bnkit.TooLargeError, match="limit is 1 KB"):
        net.joint()
    assert math.isclose(sum(net.joint().values()), 1)
    monkeypatch.setenv("BNKIT_MEMORY_LIMIT", "100")
    with pytest.raises(bnkit.TooLargeError, match="limit is 100 bytes"):
        net.marginals()


def test_the_memory_limit_reaches_worker_threads():
    net = bnkit.load("asia")
    with ThreadPoolExecutor(1) as pool:  # as Dask's, its thread is older than the limit
        pool.submit(net.joint).result()
        with bnkit.memory_limit("1 kB"):
            with pytest.raises(bnkit.TooLargeError, match="limit is 1 KB"):
                pool.submit(net.joint).result()
            with pytest.raises(bnkit.TooLargeError, match="limit is 1 KB"):
                joblib.Parallel(2, prefer="threads")([joblib.delayed(net.joint)()] * 2)
        assert len(pool.submit(net.joint).result()) == 256


def test_a_wide_query_stays_in_the_memory_limit_or_is_refused():
    net = bnkit.load("water")
    given = dict(net.sample(1, seed=0).iloc[0].iloc[-4:])
    with bnkit.memory_limit("20 MB"):
        assert net.query("CKNI_12_00", given).engine == "compiled"
        with pytest.raises(bnkit.TooLargeError, match="in pgmpy, would need .* limit is 20 MB"):
            net.query("CKNI_12_00", given, engine="pgmpy")
    assert net.query("CKNI_12_00", given, engine="pgmpy").engine == "pgmpy"


def test_pgmpy_in_our_order_counts_equal_tables(monkeypatch):
    monkeypatch.setattr(engines, "NARROW", 0)
    test_equal_tables_both_count("pgmpy")


def test_an_exact_run_of_minutes_is_refused_with_its_cost():
    net = bnkit.load("munin")
    cost = r"[\d,]+ multiplications .* about .* minutes"
    with bnkit.memory_limit("100 GB"), pytest.raises(bnkit.TooLargeError, match=cost):
        net.marginals(engine="exact")


@pytest.mark.parametrize("name", ["alarm", "hepar2", "insurance", "win95pts", "water"])
def test_real_networks_agree_with_pgmpy(name):
    net = bnkit.load(name)
    row = net.sample(1, seed=0).iloc[0]
    given = dict(row.iloc[::6])
    found = net.marginals(given)
    bare = pgmpy("inference").VariableElimination(net.to_pgmpy())
    for target in net.variables[1::6]:
        expected = bare.query([target], given, show_progress=False).values
        np.testing.assert_allclose(found[target].array, expected, atol=1e-12)
        np.testing.assert_allclose(net.query(target, given, engine="compiled").array, expected)


@pytest.mark.parametrize("name", ["alarm", "hepar2"])
def test_no_single_change_improves_the_most_probable_explanation(name):
    net = bnkit.load(name)
    given = dict(net.sample(1, seed=3).iloc[0].iloc[::12])
    best = net.mpe(given)

    def joint(case):
        at = {v: net.states(v).index(state) for v, state in case.items()}
        return math.prod(
            v.table[tuple(at[u] for u in (*v.parents, v.name))] for v in net.model.variables
        )

    top = joint(given | best.assignment)
    assert best.probability == pytest.approx(top / net.probability(given))
    for v in best.assignment:
        assert all(joint(given | best.assignment | {v: s}) <= top for s in net.states(v))


def test_samples_are_exact_under_rare_evidence():
    net, given = naive(600)
    assert (net.sample(20_000, given, seed=0)["C"] == "a").mean() == pytest.approx(0.3, abs=0.015)


def test_to_pgmpy_and_back():
    for seed in range(10):
        net = random_network(seed)
        model = net.to_pgmpy()
        assert model.check_model() and bnkit.Network.from_pgmpy(model) == net


def pgmpy_model(values, parent_states):
    cpd = pgmpy("factors.discrete").TabularCPD
    model = pgmpy("models").DiscreteBayesianNetwork([("A", "B")])
    names = {"A": parent_states, "B": [0, 1]}
    model.add_cpds(
        cpd("A", 2, [[0.5], [0.5]], state_names={"A": ["x", "y"]}),
        cpd("B", 2, values, ["A"], [2], names),
    )
    return model


def test_rows_from_pgmpy_go_by_label_and_must_sum_to_one():
    net = bnkit.Network.from_pgmpy(pgmpy_model([[0.1, 0.7], [0.9, 0.3]], ["y", "x"]))
    assert net.cpt("B").loc["x", "0"] == 0.7
    with pytest.raises(bnkit.BnkitError, match="the table of B, A=y: the row sums to 0.995"):
        bnkit.Network.from_pgmpy(pgmpy_model([[0.1, 0.7], [0.9, 0.295]], ["x", "y"]))


def test_a_pgmpy_table_may_name_only_its_own_states():
    model = pgmpy_model([[0.1, 0.7], [0.9, 0.3]], ["x", "y"])
    del model.get_cpds("B").state_names["A"]
    assert bnkit.Network.from_pgmpy(model).cpt("B").loc["y", "0"] == 0.7


def test_values_pickle_and_cannot_be_changed():
    given = {"Gas": "yes"}
    for value in fraud, fraud.query("F", given), fraud.marginals(given), fraud.mpe(given):
        assert pickle.loads(pickle.dumps(value)) == value
    steps = fraud.explain("F", given)
    assert str(pickle.loads(pickle.dumps(steps))) == str(steps)
    table = fraud.cpt("Gas")
    table.iloc[0, 0] = 1
    fraud.to_pgmpy().get_cpds("Gas").values[:] = 0
    assert fraud == bnkit.load("fraud")
    with pytest.raises(ValueError, match="read-only"):
        fraud.query("F").array[0] = 1


def test_threads_share_a_network():
    shared, alone = bnkit.load("alarm"), bnkit.load("alarm")
    cases = list(
        itertools.product(
            shared.variables[:12], ["LOW", "HIGH", {"LOW": 1, "NORMAL": 2, "HIGH": 5}]
        )
    )

    def ask(net, case):
        return list(net.query(case[0], {"BP": case[1]}).values())

    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda case: ask(shared, case), cases))
    assert np.concatenate(found) == pytest.approx(np.concatenate([ask(alone, c) for c in cases]))


def test_heavy_libraries_load_only_when_needed():
    script = """
import sys, warnings, bnkit
from bnkit.cli import main
for words in "--help", "list", "query alarm HR BP=LOW --engine compiled", "query fraud F --exact":
    main(words.split(), standalone_mode=False)
assert not {"pgmpy", "matplotlib", "pandas", "sklearn", "numpy.random"} & set(sys.modules)
filters = warnings.filters[:]
assert bnkit.load("fraud").query("Fraud").engine == "pgmpy"
assert warnings.filters == filters
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
