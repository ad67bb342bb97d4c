"""Each edit, against the joint distribution worked out cell by cell."""

import random
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import brute_joint, random_network, run_cli

import bnkit
from bnkit import BnkitError, Network

GARDEN = Path(__file__).parent / "fixtures" / "format1.yaml"


@pytest.fixture(scope="module")
def fraud():
    return bnkit.load("fraud")


def margin(net, names):
    joint = brute_joint(net, exact=True)
    axes = [net.variables.index(name) for name in names]
    others = [i for i in range(joint.ndim) if i not in axes]
    return joint.transpose(others + axes).sum(axis=tuple(range(len(others)))).tolist()


def rows(net, name):
    return net.cpt(name, exact=True).to_numpy().tolist()


@pytest.mark.parametrize("seed", range(25))
def test_what_each_edit_leaves_as_it_was(seed):
    net, rng = random_network(seed, 5), random.Random(seed)
    for name in net.variables:
        smaller = net.without_variable(name)
        assert margin(smaller, smaller.variables) == margin(net, smaller.variables)
        assert all(v.typed is not None for v in smaller.model.variables)
    for parent, child in net.edges:
        cut = net.without_edge(parent, child)
        family = [*cut.parents(child), child]
        assert set(net.edges) - set(cut.edges) == {(parent, child)}
        assert margin(cut, family) == margin(net, family)
        assert margin(cut.with_edge(parent, child), net.variables) == margin(cut, net.variables)
    name = rng.choice(net.variables)
    states = net.states(name)
    wider = net.with_states(name, [*reversed(states), "new"])
    assert wider.with_states(name, states) == net == random_network(seed, 5)
    merged = net.with_states(name, {states[0]: "both", states[-1]: "both"})
    for child in net.children(name)[:1]:
        if len(net.children(name)) == 1:
            assert margin(merged, [child]) == margin(net, [child])


def test_one_row_changes_and_the_rest_stays_exact(fraud):
    new = fraud.with_table("G", {"yes": [0.3, 0.7]})
    assert rows(new, "Gas") == [[F(3, 10), F(7, 10)], [F(1, 100), F(99, 100)]]
    assert new.model["Gas"].notes == fraud.model["Gas"].notes and new.name == fraud.name
    assert fraud == bnkit.load("fraud")
    new = fraud.with_table("Jewelry", {("no", "any", "male"): 0.5})
    assert fraud.changes(new).to_pandas().given.nunique() == 3


def test_a_table_comes_back_from_pandas_in_any_order(fraud):
    frame = fraud.cpt("Jewelry").reorder_levels([2, 0, 1]).iloc[::-1, ::-1].copy()
    assert fraud.with_table("Jewelry", frame) == fraud == fraud.with_table("Age", fraud.cpt("Age"))
    frame.iloc[0] = 0.5
    assert len(fraud.changes(fraud.with_table("Jewelry", frame.iloc[:2])).to_pandas()) == 2


def test_a_table_may_be_defined_anew(fraud):
    new = fraud.with_table("Gas", {"noisy_or": {"F": 0.5, "Sex": {"male": 0.2}}})
    assert new.parents("Gas") == ["Fraud", "Sex"] and new.model["G"].name == "Gas"
    assert [row[0] for row in rows(new, "Gas")] == [F(3, 5), F(1, 2), F(1, 5), 0]
    room = Network({"Item": {"states": ["table", "chair"], "table": [0.5, 0.5]}})
    assert room.with_table("Item", {"table": 0.25, "chair": 0.75}).query("Item")["table"] == 0.25


def test_questions_stay_only_while_their_answers_hold(fraud, tmp_path):
    spec = {"states": "yes, no", "parents": ["F"], "table": {"yes": 0.9, "no": 0.2}}
    assert fraud.with_variable("Online", spec).questions == fraud.questions
    assert fraud.with_edge("Age", "Gas").questions == fraud.questions
    assert not fraud.with_table("Gas", {"yes": 0.3}).questions
    new = fraud.with_table("Jewelry", {("no", ">50", "female"): 0.3})
    assert new.questions == fraud.questions[1:]  # about a young man
    renamed = fraud.rename({"Gas": "Jewelry", "Jewelry": "Gas"}).with_states("F", {"yes": "stolen"})
    assert len(renamed.questions) == len(fraud.questions)
    for net in new, renamed, fraud.without_variable("Sex"):
        net.save(tmp_path / "m.yaml")
        assert run_cli("check", tmp_path / "m.yaml").exit_code == 0


def test_ranges_merge_with_their_neighbours():
    garden = bnkit.load(GARDEN)
    cold, mild, hot = garden.states("Heat")
    merged = garden.with_states("Heat", {cold: "cool", mild: "cool"})
    assert merged.model["Temperature"].cuts == (25.5,) and rows(merged, "H") == [[F(2, 3), F(1, 3)]]
    assert garden.with_table("Sprinkler", {hot: [1, 0]}).model["Heat"] == garden.model["Heat"]
    with pytest.raises(BnkitError, match="1 number for 3 states"):
        garden.with_table("Heat", 0.3)  # no temperature
    with pytest.raises(BnkitError, match="merged with their neighbours"):
        garden.with_states("Heat", {cold: "extreme", hot: "extreme"})


def test_listed_states_are_matched_as_everywhere(fraud):
    new = fraud.with_states("Sex", ["Female", "Male"])
    assert (
        new.query("J", {"S": "Male"}, engine="exact")["yes"]
        == fraud.query("J", {"S": "male"}, engine="exact")["yes"]
    )


def test_dropping_a_state_rescales_the_rest(fraud):
    new = fraud.with_states("Age", ["<30", ">50"])
    assert rows(new, "Age") == [[F(5, 12), F(7, 12)]] and len(rows(new, "Jewelry")) == 8
    with pytest.raises(BnkitError, match="drops male, female of Sex, and adds F, M.* a mapping"):
        fraud.with_states("Sex", ["F", "M"])


@pytest.mark.parametrize(
    ("method", "args", "message"),
    [
        ("with_table", ("Gas", {"yes": [0.3, 0.6]}), r"Gas, row \[yes\]: the row sums to 0.9"),
        ("with_table", ("Gas", {"yess": 0.3}), "Fraud has no state 'yess'. Did you mean 'yes'"),
        ("with_table", ("Gas", [0.3, 0.7]), "rows go by the states of Fraud"),
        ("with_table", ("Gas", {}), "rows go by the states of Fraud"),
        ("with_table", ("Sex", {"states": "a, b", "table": [1, 0]}), "use with_states"),
        ("with_table", ("Fraud", {"noisy_or": {"Gas": 0.5}}), "cycle"),
        ("with_variable", ("G", {"a": 1}), "G is an alias of Gas, which is in the network"),
        ("with_variable", ("X", {"parents": "Ag", "table": {"any": {"a": 1}}}), "mean 'Age'"),
        ("with_variable", ("X", {"decision": ["a", "b"]}), "DecisionNetwork"),
        ("without_variable", ("Gass",), "Did you mean 'Gas'"),
        ("with_edge", ("Gas", "Fraud"), "cycle: .*Gas"),
        ("with_edge", ("Gas", "Gas"), "cycle: Gas → Gas"),
        ("with_edge", ("Fraud", "Gas"), "already"),
        ("without_edge", ("Gas", "Fraud"), "no edge Gas → Fraud. It points the other way"),
        ("with_states", ("Age", ["young", "30-50", ">50"]), "drops <30 of Age, and adds young"),
        ("with_states", ("Age", ["a", "a"]), "'a' twice"),
        ("with_states", ("Age", []), "needs a state"),
        ("rename", ({"Gas": "Sex"},), "'Sex' is used twice"),
        ("rename", ({"Gas": "F"},), "'F' is used twice"),
        ("rename", ({"Gas": None},), "None is not"),
        ("rename", ({"Gas": " "},), "no name"),
        ("changes", ("fraud",), "two networks"),
    ],
)
def test_bad_edits(fraud, method, args, message):
    with pytest.raises(BnkitError, match=message):
        getattr(fraud, method)(*args)


def test_a_row_cannot_lose_all_its_states():
    with pytest.raises(BnkitError, match=r"P\(Opened \| .*\) gives the remaining states no chance"):
        bnkit.load("monty_hall").with_states("Opened", ["Door 1", "Door 2"])


def test_an_edit_past_the_limit_is_refused():
    specs = {f"P{i}": {"states": range(300), "table": "0"} for i in range(3)}
    net = Network(
        {**specs, "C": {"states": "a, b", "parents": "P0, P1", "table": {"otherwise": "a"}}}
    )
    with pytest.raises(bnkit.TooLargeError, match="limit is 20,000,000"):
        net.with_edge("P2", "C")


def test_a_dropped_common_cause_leaves_no_false_effect(fraud):
    net = fraud.without_variable("Fraud")
    with pytest.raises(BnkitError, match="without Fraud, a cause of both that was dropped"):
        net.query("Jewelry", do={"Gas": "yes"})


@pytest.mark.parametrize("name", ["asia", "sachs"])
def test_directing_an_edge_either_way_keeps_the_distribution(name):
    data = bnkit.load(name).sample(3000, seed=0)
    net = bnkit.learn(data)
    lines, before = net.model.about.undirected, net.log_likelihood(data[:200], per_row=True)
    assert lines
    for u, v in [*lines[:4], *(line[::-1] for line in lines[:4])]:
        new = net.with_edge(u, v)
        assert (u, v) in new.edges and (u, v) not in new.model.about.undirected
        assert new.structure.equivalent(net.structure)
        assert np.allclose(new.log_likelihood(data[:200], per_row=True), before)
        for own in new.model.variables:
            assert own.counts.give(own.table, 1e-9) and own.counts.seen.sum() == 3000


def test_a_directed_edge_answers_do():
    chain = bnkit.load("chain")
    net = bnkit.learn(chain.with_table("Y", [[0.1, 0.9], [0.8, 0.2]]).sample(3000, seed=0))
    with pytest.raises(BnkitError, match="which way"):
        net.query("Y", do={"X": 0})
    forwards, backwards = net.with_edge("X", "Y"), net.with_edge("Y", "X")
    assert not forwards.model.about.undirected  # Y → Z follows, or else Y would be a collider
    assert forwards.query("Y", do={"X": 0})[0] == pytest.approx(net.query("Y", {"X": 0})[0])
    assert backwards.query("Y", do={"X": 0})[0] == pytest.approx(net.query("Y")[0])


def test_counts_go_only_where_they_no_longer_hold():
    net = bnkit.fit("fraud", bnkit.load("fraud").sample(500, seed=0))
    new = net.with_table("Gas", {"yes": 0.3}).with_states("Age", [">50", "<30", "30-50"])
    new = new.rename({"Sex": "Gender"})
    assert [v.name for v in new.model.variables if not v.counts] == ["Gas"]
    assert all(v.counts.give(v.table, 1e-12) for v in new.model.variables if v.counts)


def test_changes(fraud, tmp_path):
    new = fraud.with_table("Gas", {"yes": 0.3}).with_edge("Age", "Gas").rename({"Sex": "Gender"})
    new = new.with_variable("Online", {"yes": 0.5, "no": 0.5})
    found = fraud.changes(new)
    assert (found.added, found.removed, found.renamed) == (["Online"], [], {"Sex": "Gender"})
    assert (found.added_edges, found.removed_edges, found.tables) == ([("Age", "Gas")], [], ["Gas"])
    assert found.to_pandas().iloc[0].tolist() == ["Gas", "Fraud=yes, Age = <30", "yes", 0.2, 0.3]
    assert found and "Question dropped" in str(found)
    assert not fraud.changes(fraud) and str(fraud.changes(fraud)) == "Nothing has changed."
    assert not fraud.changes(fraud.with_states("Sex", ["female", "male"])).tables
    new.save(tmp_path / "new.yaml")
    assert "Edges added: Age → Gas." in run_cli("diff", "fraud", tmp_path / "new.yaml").output


JOINT = [0.015, 0.035, 0.180, 0.270, 0.030, 0.070, 0.160, 0.240]


def test_the_lectures_joint_table_is_a_chain(tmp_path):
    chain = bnkit.load("chain")
    series = pd.Series(JOINT, pd.MultiIndex.from_product([[0, 1]] * 3, names=list("XYZ")))
    frame = series.reset_index(name="p")
    frame.to_csv(tmp_path / "joint.csv", index=False, sep=";", decimal=",")
    counts = frame.assign(p=(frame.p * 1000).round())
    first = frame.rename(columns={"p": "P(X, Y, Z)"}).iloc[:, [3, 0, 1, 2]]
    forms = (
        series,
        frame,
        series.unstack(),
        counts,
        first,
        frame.iloc[:, [3, 0, 1, 2]],
        frame.to_dict("list"),
    )
    for table in *forms, tmp_path / "joint.csv", chain.joint(engine="exact"):
        net = Network.from_joint(table)
        assert net.edges == chain.edges
        assert [rows(net, name) for name in "XYZ"] == [rows(chain, name) for name in "XYZ"]


@pytest.mark.parametrize(
    "text",
    [
        "A,B,n\nyes,1,1000\nYes,2.0,2000\nno,1.0,3000\nNO ,2,4000",
        "A,B,n\nyes,1,1 000\nyes,2,2 000\nno,1,3 000\nno,2,4 000",
        "A;B;n\nyes;1;1.000,0\nyes;2;2.000\nno;1;3.000\nno;2;4.000",
        'A,B,n\nyes,1,"100,000"\nyes,2,"200,000"\nno,1,"300,000"\nno,2,"400,000.0"',
    ],
)
def test_a_joint_table_is_read_as_any_table_is(tmp_path, text):
    (tmp_path / "joint.csv").write_text(text)
    net = Network.from_joint(tmp_path / "joint.csv")
    assert net.states("A") == ["yes", "no"]
    assert list(net.joint(engine="exact").values()) == [F(n, 10) for n in (1, 2, 3, 4)]


def test_thousands_in_a_joint_table_are_not_taken_for_decimals(tmp_path):
    (tmp_path / "joint.csv").write_text("A;count\nyes;1.000\nno;300")
    with pytest.raises(BnkitError, match="the column count: '1.000' is ambiguous"):
        Network.from_joint(tmp_path / "joint.csv")


def test_counts_beside_the_probabilities_are_no_variable():
    net = Network.from_joint({"A": ["a", "b"], "count": [1, 3], "probability": [0.25, 0.75]})
    assert net.variables == ["A"]
    assert Network.from_joint({"n": [1, 3], "p": [0.25, 0.75]}).variables == ["n"]


def test_a_full_joint_table_may_have_states_that_differ_by_case():
    net = Network.from_joint({"Gene": ["AA", "Aa", "aa"], "p": [0.25, 0.5, 0.25]})
    assert net.states("Gene") == ["AA", "Aa", "aa"]


@pytest.mark.parametrize("seed", range(10))
def test_any_joint_table_comes_back_without_its_zero_rows(seed):
    joint = random_network(seed, 4).joint(engine="exact").to_pandas()
    net = Network.from_joint(joint[joint > 0].sample(frac=1, random_state=seed))
    again = net.joint(engine="exact").to_pandas()
    assert again[again > 0].to_dict() == joint[joint > 0].to_dict()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"A": ["a", "b"], "p": [0.5, 0.4]}, "the column p sums to 0.9"),
        ({"A": ["a", "a"], "p": [0.5, 0.5]}, "A=a is given twice"),
        ({"A": ["a", None], "p": [0.5, 0.5]}, "A is blank"),
        ({"A": ["a", "b"], "p": [1.5, -0.5]}, "negative"),
        ({"A": ["a", "b"], "B": ["x", "y"]}, "the column B: 'x' is not a number"),
        ({"A": ["a", "b", "All"], "n": [3, 1, 4]}, "A=All is a total"),
        ({"A": ["Totals", "a", "b"], "n": [4, 3, 1]}, "A=Totals is a total"),
        ({"A": ["a", "b"], "p": [1]}, "equal length"),
        ({"p": [0.5, 0.5]}, "a column for each variable"),
        (pd.Series([0.5, 0.5]), "name the levels"),
    ],
)
def test_bad_joint_tables(table, message):
    with pytest.raises(BnkitError, match=message):
        Network.from_joint(table)


def test_after_dropping_variables_an_effect_is_right_or_refused(tmp_path):
    answered = refused = 0
    for seed in range(150):
        net, rng = random_network(seed, 7), random.Random(seed)
        small = net
        for name in rng.sample(net.variables, rng.randint(1, 3)):
            small = small.without_variable(name)
        small.save(tmp_path / "a.yaml")
        small = bnkit.load(tmp_path / "a.yaml")
        for _ in range(8):
            target, *causes = rng.sample(small.variables, rng.randint(2, 3))
            do = {name: rng.choice(list(net.states(name))) for name in causes}
            try:
                answer = small.query(target, do=do, engine="exact")
            except BnkitError as error:
                assert "a cause of both that was dropped" in str(error)
                refused += 1
            else:
                assert dict(answer) == dict(net.query(target, do=do, engine="exact"))
                answered += 1
    assert answered > 50 and refused > 0


def test_a_joint_table_cannot_direct_an_edge():
    joint = {"X": list("aabb"), "Y": list("abab"), "p": [0.4, 0.1, 0.2, 0.3]}
    with pytest.raises(BnkitError, match="which way these edges point"):
        Network.from_joint(joint).query("Y", do={"X": "a"})
    net = Network.from_joint(joint).with_edge("X", "Y")
    assert net.query("Y", do={"X": "a"}, engine="exact")["a"] == F(4, 5)


@pytest.mark.parametrize("names", ["pqn", "nAB"])
def test_whole_numbers_that_could_be_states_or_counts_are_not_guessed(names):
    columns = iter([[0, 0, 1, 1], [0, 1, 0, 1]])
    joint = {name: [3, 4, 5, 6] if name == "n" else next(columns) for name in names}
    with pytest.raises(BnkitError, match="could be in the column n or in .*probability='n'"):
        Network.from_joint(joint)
    assert "n" not in Network.from_joint(joint, probability="n").variables


def test_a_noisy_table_keeps_what_an_edit_does_not_name():
    prior = {"yes": 0.5, "no": 0.5}
    fever = {"noisy_or": {"Cold": 0.4, "Flu": 0.8}, "leak": 0.1}
    net = Network({"Cold": prior, "Flu": prior, "Fever": fever})
    for new, expected in [
        (net.with_table("Fever", {"noisy_or": {"Cold": 0.5, "Flu": 0.8}}), 1 - 0.5 * 0.9),
        (net.with_table("Fever", {"leak": 0.2}), 1 - 0.6 * 0.8),
        (net.with_states("Cold", ["no", "yes"]), 1 - 0.6 * 0.9),
        (net.with_states("Fever", ["no", "yes"]), 1 - 0.6 * 0.9),
    ]:
        answer = new.query("Fever", {"Cold": "yes", "Flu": "no"}, engine="compiled")
        assert answer["yes"] == pytest.approx(expected)
        own = new.model["Fever"]
        assert own.noisy.table(own.table.shape).astype(float) == pytest.approx(own.table)


def test_a_tiny_change_shows(fraud):
    text = str(fraud.changes(fraud.with_table("Fraud", [1.00001e-5, 1 - 1.00001e-5])))
    assert "1.00001e-05" in text


def test_renames_are_found_among_other_removals_and_additions():
    coin = {"h": 0.5, "t": 0.5}
    child = {"states": ["yes", "no"], "parents": ["B"], "table": {"h": 0.1, "t": 0.7}}
    net = bnkit.Network({"Z": {"h": 0.2, "t": 0.8}, "A": coin, "B": coin, "C": child})
    found = net.changes(net.without_variable("Z").without_variable("A").rename({"B": "X"}))
    assert (found.renamed, found.removed, found.tables) == ({"B": "X"}, ["Z", "A"], [])
    new = net.without_variable("Z").rename({"B": "X", "C": "Y"}).with_variable("W", coin)
    found = net.changes(new)
    assert (found.renamed, found.added, found.tables) == ({"B": "X", "C": "Y"}, ["W"], [])


@pytest.mark.parametrize("states", [["no", "yes"], ["No", "Yes"], ["-b", "+b"]])
def test_a_lone_number_is_told_the_rule_and_a_form_that_works(states):
    net = bnkit.Network({"A": {"states": states, "table": {states[1]: 0.99}}})
    for attempt in (
        lambda: net.with_table("A", 0.99),
        lambda: bnkit.Network({"A": {"states": states, "table": "0.99"}}),
    ):
        with pytest.raises(bnkit.BnkitError, match="first state is the true one") as error:
            attempt()
        assert f"{{{states[1]}: 0.99}}" in str(error.value) and "commas" not in str(error.value)
