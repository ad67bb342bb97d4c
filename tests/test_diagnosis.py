"""Impact, conflict, the best test and sensitivity, each against the enumerated joint."""

import json
import math
import pickle
import random
from fractions import Fraction

import numpy as np
import pytest
from matplotlib import pyplot
from support import brute_joint, random_network, run_cli

import bnkit
from bnkit import BnkitError

BOTH = {"Jewelry": "yes", "Gas": "yes"}
fraud = bnkit.load("fraud")


class Case:
    """A random network, a target, and possible findings: hard, soft, and maybe on the target."""

    def __init__(self, seed, n=6):
        rng = random.Random(seed)
        self.net = net = random_network(seed, n)
        self.joint = brute_joint(net)
        world = rng.choice(np.argwhere(self.joint > 0).tolist())
        self.target = max(rng.sample(range(n), 2), key=lambda v: self.joint.shape[v])
        self.name, self.given, self.weights = net.variables[self.target], {}, {}
        self.state = f"s{world[self.target]}"
        for v in rng.sample(range(n), rng.choice([1, 2, 3])):
            states = net.states(net.variables[v])
            if rng.random() < 0.7:
                weights, finding = np.eye(len(states))[world[v]], states[world[v]]
            else:
                weights = np.array([rng.choice([0.5, 1, 3]) for _ in states])
                finding = dict(zip(states, weights))
            self.given[net.variables[v]] = finding
            self.weights[net.variables[v]] = self.along(weights / weights.max(), [v])

    def along(self, table, axes):
        """`table`, whose axes are the variables `axes`, shaped to multiply the joint."""
        shape = [size if v in axes else 1 for v, size in enumerate(self.joint.shape)]
        return table.transpose(np.argsort(axes)).reshape(shape)

    def weighted(self, names, joint=None):
        return math.prod(map(self.weights.get, names), start=self.joint if joint is None else joint)

    def belief(self, names, joint=None):
        weighted = self.weighted(names, joint)
        return weighted.take(int(self.state[1:]), self.target).sum() / weighted.sum()

    def moved(self, row, value):
        """The joint with an entry set to `value`, and the rest of its row in proportion."""
        joint, names = 1, self.net.variables
        for v in self.net.model.variables:
            table = v.table.astype(type(value))
            if v.name == row.variable and len(v.states) > 1:
                states = [int(part.split("=s")[1]) for part in row.given.split(", ") if part]
                cells, i = table[tuple(states)], int(row.state[1:])
                cells[i] = 0
                if not cells.any():
                    cells[np.arange(len(cells)) != i] = 1
                cells *= (1 - value) / cells.sum()
                cells[i] = value
            joint = joint * self.along(table, [names.index(u) for u in (*v.parents, v.name)])
        return joint


def variable_of(finding):
    return finding[:2]


@pytest.mark.parametrize("seed", range(30))
def test_impact_and_conflict(seed):
    case = Case(seed)
    impact = case.net.impact(case.name, case.given, state=case.state)
    conflict = case.net.conflict(case.given)
    prior, posterior, together = case.belief([]), case.belief(case.given), case.weighted(case.given)
    assert len(impact) == len(conflict) == len(case.given)
    for finding, row in impact.iterrows():
        own = [variable_of(finding)]
        others = case.given.keys() - own
        alone, withdrawn = case.belief(own), case.belief(others)
        p, p_given = case.weighted(own).sum(), together.sum() / case.weighted(others).sum()
        bits = math.log2(p / p_given)
        expected = [alone, withdrawn, alone - prior, posterior - withdrawn, bits]
        assert list(row) == pytest.approx(expected, abs=1e-10)
        assert list(conflict.loc[finding]) == pytest.approx([p, p_given, bits], abs=1e-10)
    apart = math.prod(case.weighted([name]).sum() for name in case.given)
    assert conflict.attrs["conflict"] == pytest.approx(math.log2(apart / together.sum()), abs=1e-10)
    assert impact["shift_last"].abs().is_monotonic_decreasing


def entropy(joint, *keep):
    p = joint.sum(tuple(set(range(joint.ndim)) - set(keep))) / joint.sum()
    return -(p[p > 0] * np.log2(p[p > 0])).sum()


@pytest.mark.parametrize("seed", range(30))
def test_best_test(seed):
    case = Case(seed)
    ranking, joint = case.net.best_test(case.name, case.given), case.weighted(case.given)
    hard = {name for name, finding in case.given.items() if isinstance(finding, str)}
    assert set(ranking.index) == set(case.net.variables) - hard - {case.name}
    assert ranking.is_monotonic_decreasing
    everything = case.net.best_test(case.name, case.given, candidates=case.net.variables)
    for name, bits in [*ranking.items(), *everything.items()]:
        v, t = case.net.variables.index(name), case.target
        expected = entropy(joint, v) + entropy(joint, t) - entropy(joint, v, t)
        assert bits == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("seed", range(25))
def test_sensitivity(seed):
    case = Case(seed, n=5)
    found = case.net.sensitivity(case.name, case.state, case.given)
    assert len(found) == sum(v.table.size for v in case.net.model.variables)
    for row in found.itertuples():
        # A step along the imaginary axis gives a derivative with no cancellation.
        slope = case.belief(case.given, case.moved(row, row.value + 1e-30j)).imag / 1e-30
        assert row.derivative == pytest.approx(slope, abs=1e-9)
        step = 0.1 * min(row.value, 1 - row.value)
        for value, result in (row.value - step, row.lowered), (row.value + step, row.raised):
            assert result == pytest.approx(case.belief(case.given, case.moved(row, value)))


@pytest.mark.parametrize("seed", range(25))
def test_smallest_change(seed):
    case = Case(seed, n=5)
    now = case.belief(case.given)
    wanted = now + (0.0713 if now < 0.5 else -0.0713)
    found = case.net.smallest_change(case.name, case.state, wanted, case.given)
    assert found["change"].abs().round(8).is_monotonic_increasing
    for row in found.itertuples():
        assert case.belief(case.given, case.moved(row, row.needed)) == pytest.approx(wanted)
    # The posterior is monotonic in an entry, so its ends tell whether the entry can do it.
    for row in case.net.sensitivity(case.name, case.state, case.given).itertuples():
        low, high = sorted(case.belief(case.given, case.moved(row, x)) for x in (1e-9, 1 - 1e-9))
        mirrored = len(case.net.states(row.variable)) == 2 and row.state == "s1"
        assert (row.Index in found.index) == (low < wanted < high and not mirrored)


def test_fraud_by_hand():
    impact = fraud.impact("Fraud", BOTH)
    assert impact.attrs["event"] == "Fraud=yes"
    assert impact.loc["Gas=yes", "alone"] == pytest.approx(20 / 100019)
    assert impact.loc["Gas=yes", "withdrawn"] == pytest.approx(10000 / 15309847)
    # Even odds need prior odds of 0.00000765 to 0.01.
    first = fraud.smallest_change("Fraud", "yes", "1/2", BOTH).iloc[0]
    assert (first.name, first["needed"]) == ("P(Fraud=yes)", pytest.approx(765 / 1000765))
    assert fraud.best_test("Fraud")["Age"] == 0


def test_certainty_needs_an_entry_to_reach_zero():
    found = fraud.smallest_change("Fraud", "yes", 0, BOTH)
    assert found.loc[["P(Fraud=yes)", "P(Gas=yes | Fraud=yes)"], "needed"].max() < 1e-15
    assert len(found) == 2


def test_costs():
    bits = fraud.best_test("Fraud")
    expected = {"Gas": bits["Gas"] / 2, "Jewelry": bits["Jewelry"] / 0.5}
    for options in (
        {"costs": {"G": 2, "Jewelry": "1/2"}},
        {"candidates": {"Gas": 2, "Jewelry": 0.5}},
        {"candidates": ["Gas", "J"], "costs": [2, 0.5]},
        {"candidates": ["Gas", "J"], "costs": {"Age": 1, "Gas": 2, "J": 0.5}},
    ):
        ranking = fraud.best_test("Fraud", **options)
        assert ranking.to_dict() == pytest.approx(expected)
        assert list(ranking.index) == ["Jewelry", "Gas"]


def test_seeing_against_doing():
    net = bnkit.load("simpson")

    def recovers(**how):
        return net.query("Recovery", engine="exact", **how)["yes"]

    assert recovers(given={"Drug": "yes"}) == Fraction(21, 40) < recovers(given={"Drug": "no"})
    assert recovers(do={"Drug": "yes"}) == Fraction(13, 20) > recovers(do={"Drug": "no"})
    found = net.sensitivity("Recovery", "yes", do={"Drug": "yes"})
    assert "Drug" not in set(found["variable"])
    assert found.loc["P(Severity=mild)", "derivative"] == pytest.approx(0.9 - 0.4)
    assert list(net.best_test("Recovery", do={"Drug": "yes"}).index) == ["Severity"]


def test_findings_too_many_for_floats():
    child = {"states": ["y", "n"], "parents": ["C"], "table": {"a": [0.1, 0.9], "b": [0.1, 0.9]}}
    children = {f"F{i}": child for i in range(400)}
    copy = child | {"table": {"a": [1, 0], "b": [0, 1]}}
    net = bnkit.Network({"C": {"states": ["a", "b"], "table": [0.5, 0.5]}, "T": copy, **children})
    given = dict.fromkeys(children, "y")
    assert net.best_test("C", given)["T"] == pytest.approx(1)
    slopes = net.sensitivity("C", "a", given)["derivative"]
    assert slopes["P(F7=y | C=a)"] == pytest.approx(0.25 / 0.1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fraud.impact("Fraud", {}), "no findings"),
        (lambda: fraud.impact("Fraud", BOTH, state="yse"), "no state 'yse'"),
        (lambda: fraud.best_test("Fraud", candidates=["Gass"]), "Did you mean 'Gas'"),
        (lambda: fraud.best_test("Fraud", costs={"Gas": 0}), "cost of Gas: it must be"),
        (lambda: fraud.best_test("Fraud", costs=[1, 2]), "as long as candidates"),
        (lambda: fraud.best_test("F", candidates=["G", "J"], costs=[1]), "1 cost for 2"),
        (lambda: fraud.best_test("F", candidates={"G", "J"}, costs=[1, 2]), "a set has no order"),
        (lambda: fraud.best_test("F", candidates=["G", "J"], costs={8, 1}), "a set has no order"),
        (
            lambda: fraud.best_test("F", candidates=["G"], costs={"J": 1}),
            "no cost is given for Gas",
        ),
        (lambda: fraud.smallest_change("Fraud", "yes", 50), "from 0 to 1"),
        (lambda: bnkit.load("asia").conflict({"either": "no", "lung": "yes"}), "impossible"),
        (lambda: bnkit.plot(fraud.best_test("Fraud"), top=0), "top= is a number"),
        (lambda: bnkit.plot(fraud.impact("Fraud", BOTH)[["alone"]]), "the whole result"),
    ],
)
def test_errors(call, message):
    with pytest.raises(BnkitError, match=message):
        call()


def test_results_are_plain_and_their_own():
    first = fraud.sensitivity("Fraud", "yes", BOTH)
    kept = pickle.loads(pickle.dumps(first))
    first.loc[:, "value"] = 0.0
    assert fraud.sensitivity("Fraud", "yes", BOTH).equals(kept)
    assert json.loads(json.dumps(kept.attrs))["kind"] == "sensitivity"


def test_charts_show_the_numbers():
    ranking = fraud.best_test("Fraud")
    ax = bnkit.plot(ranking)
    assert [bar.get_width() for bar in ax.patches] == list(ranking)
    assert [label.get_text() for label in ax.get_yticklabels()] == list(ranking.index)
    found = fraud.sensitivity("Fraud", "yes", BOTH)
    ax = bnkit.plot(found, top=5)
    labels = [label.get_text().replace("\n", " ") for label in ax.get_yticklabels()]
    ends = [bar.get_x() + bar.get_width() for bar in ax.patches]
    assert ends == pytest.approx([*found.loc[labels, "lowered"], *found.loc[labels, "raised"]])
    assert not any(label.startswith(("P(Gas=no", "P(Fraud=no")) for label in labels)
    pyplot.close("all")


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ("impact fraud Fraud J=yes G=yes", "from 1.00e-5 to 0.0129"),
        ("conflict asia xray=yes dysp=no smoke=no", "Conflict ("),
        ("best-test fraud Fraud --candidate Gas=2 --candidate J=1", "bits per cost"),
        ("sensitivity fraud Fraud=yes J=yes G=yes --top 2", "P(Fraud=yes)"),
        ("smallest-change fraud Fraud=yes J=yes G=yes --to 50%", "7.64e-4"),
        ("smallest-change simpson Recovery=yes --do Drug=yes --to 1", "No change of a single"),
    ],
)
def test_commands(tmp_path, args, said):
    result = run_cli(*args.split(), "--plot", tmp_path / "chart.svg")
    pyplot.close("all")
    assert result.exit_code == 0, result.output
    assert said in " ".join(result.output.split())
    assert "<svg" in (tmp_path / "chart.svg").read_text(encoding="utf-8")


def test_a_command_needs_the_state():
    result = run_cli("sensitivity", "fraud", "Fraud")
    assert result.exit_code == 1
    assert "as in Fraud=yes" in result.output


@pytest.mark.parametrize("states", [["rare", "usual"], ["usual", "rare"]])
@pytest.mark.parametrize("rare", [Fraction(1, 10**20), Fraction(1, 2)])
def test_a_tiny_change_or_a_tiny_need_is_not_lost(states, rare):
    prior = {"rare": rare, "usual": 1 - rare}
    seen = {"rare": [1, 0], "usual": ["3e-20", "rest"]}
    net = bnkit.Network(
        {
            "A": {state: prior[state] for state in states},
            "B": {"states": ["y", "n"], "parents": ["A"], "table": seen},
        }
    )
    found = net.smallest_change("A", "rare", 0.5, {"B": "y"})
    assert list(found.index[found["variable"] == "A"]) == ["P(A=rare)"]
    row = found.loc["P(A=rare)"]
    assert row["needed"] == pytest.approx(3e-20, rel=1e-9, abs=0)
    assert row["change"] == pytest.approx(3e-20 - rare, rel=1e-9, abs=0)


def test_rounding_does_not_break_a_tie():
    net = bnkit.Network({"H": {"a": 0.25, "b": 0.75}})
    assert net.impact("H", {"H": {"a": 0.3, "b": 0.1}}).attrs["event"] == "H=a"
    level = bnkit.Network({"H": {"a": 0.3, "b": 0.1 + 0.2, "c": 0.2, "d": 0.2}})
    assert level.impact("H", {"H": ["a", "b"]}).attrs["event"] == "H=a"
    assert level.impact("H", {"H": dict.fromkeys("abcd", 1)}).attrs["event"] == "H=a"


def noisy_or(numbers, states):
    *causes, leak = numbers
    roots = {f"C{i}": {"yes": 0.1 * (i + 1), "no": "rest"} for i in range(len(causes))}
    effect = {"states": states, "noisy_or": dict(zip(roots, causes)), "leak": leak}
    return bnkit.Network({**roots, "E": effect})


@pytest.mark.parametrize("states", [["yes", "no"], ["no", "yes"]])
@pytest.mark.parametrize("given", [{"E": "yes"}, {"E": "no", "C3": "yes"}])
def test_a_noisy_or_goes_by_its_own_numbers(states, given):
    numbers = [0.9, 0.1, 0.5, 0.3, 0.25, 0.6, 0.05, 0.7, 0.02]
    names = [f"P(C{i}=yes causes E=yes)" for i in range(8)] + ["P(the leak causes E=yes)"]

    def belief(name, value):
        moved = [value if other == name else x for other, x in zip(names, numbers)]
        return noisy_or(moved, states).query("C0", given, engine="compiled")["yes"]

    net = noisy_or(numbers, states)
    found = net.sensitivity("C0", "yes", given)
    assert sorted(found.index[found["variable"] == "E"]) == names
    for name, x in zip(names, numbers):
        slope = (belief(name, x + 1e-6) - belief(name, x - 1e-6)) / 2e-6
        assert found.loc[name, "derivative"] == pytest.approx(slope, abs=1e-8)
        assert found.loc[name, "raised"] == pytest.approx(belief(name, x + min(x, 1 - x) / 10))
    wanted = belief(names[0], 0.8)
    changes = net.smallest_change("C0", "yes", wanted, given)
    assert changes.loc[names[0], "needed"] == pytest.approx(0.8)
    for name, needed in changes.loc[changes["variable"] == "E", "needed"].items():
        assert belief(name, needed) == pytest.approx(wanted)


def test_a_noisy_max_goes_by_its_own_numbers():
    def network(mild):
        cold = [(1 - mild) * 3 / 4, mild, (1 - mild) / 4]
        cough = {"states": ["none", "mild", "severe"], "leak": {"mild": 0.02}}
        causes = {"Cold": cold, "Flu": [0.2, 0.3, 0.5]}
        roots = {name: {"yes": 0.1, "no": 0.9} for name in causes}
        return bnkit.Network({**roots, "Cough": {**cough, "noisy_max": causes}})

    given, entry = {"Cough": "mild"}, "P(Cold=yes causes Cough=mild)"
    found = network(0.6).sensitivity("Flu", "yes", given)
    assert (found["variable"] == "Cough").sum() == 6
    assert found.loc[entry, "raised"] == pytest.approx(network(0.64).query("Flu", given)["yes"])
