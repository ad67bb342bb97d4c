"""Real tables from file to evaluated model, in Python and on the command line."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.naive_bayes import CategoricalNB
from support import run_cli

import bnkit
from bnkit import BnkitError, BnkitWarning
from bnkit.learning import evaluation


@pytest.fixture(scope="module")
def voyage(tmp_path_factory):
    """A passenger list with ids, names, numbers and blanks."""
    rng, n = np.random.default_rng(0), 600
    deck, sex = rng.integers(1, 4, n), rng.choice(["female", "male"], n)
    age = rng.uniform(1, 70, n).round(1)
    table = {
        "PassengerId": range(1, n + 1),
        "Name": [f"Passenger, No. {i}" for i in range(n)],
        "Class": deck,
        "Sex": sex,
        "Age": np.where(rng.random(n) < 0.2, np.nan, age),
        "Fare": (rng.lognormal(0, 0.3, n) * 90 / deck).round(2),
        "Survived": 1 * (rng.random(n) < np.where(sex == "female", 0.85, 0.12)),
    }
    path = tmp_path_factory.mktemp("voyage") / "voyage.csv"
    pd.DataFrame(table).to_csv(path, index=False)
    return path


def test_from_file_to_evaluated_model(voyage, tmp_path):
    net = bnkit.learn(voyage)
    result = bnkit.evaluate(net, voyage, "Survived")
    assert set(net.report.left_out) == {"PassengerId", "Name"}
    assert result.folds == 5 and result.accuracy > 0.8 > 0.6 > result.baseline_accuracy
    assert result.log_loss < result.baseline_log_loss
    naive = bnkit.evaluate(bnkit.NaiveBayes(alpha=1), voyage, "Survived")
    assert "not in the network: PassengerId, Name." in naive.notes[1]
    assert str(pickle.loads(pickle.dumps(result))) == str(result)
    net.save(tmp_path / "net.yaml")
    again = bnkit.load(tmp_path / "net.yaml")
    assert again.query("Class", {"Fare": 120.5}).most_likely == "1"
    assert again.predict(pd.DataFrame({"Fare": [15.0, 130.0]}), "Class").tolist() == ["3", "1"]


def test_held_out_figures_by_hand():
    rows = {"Cookie": ["vanilla"] * 3 + ["chocolate"] * 2, "Bowl": list("11222")}
    data = pd.DataFrame(rows).replace({"1": "first bowl", "2": "second bowl"})
    result = bnkit.evaluate("cookie", data, "Bowl")
    assert (result.folds, result.accuracy, result.baseline_accuracy) == (0, 0.8, 0.6)
    assert result.log_loss == pytest.approx(-math.log(0.6 * 0.6 * 0.4 * (2 / 3) ** 2) / 5)
    assert result.confusion.to_numpy().tolist() == [[2, 0], [1, 2]]
    assert result.precision.tolist() == [2 / 3, 1] and result.recall.tolist() == [1, 2 / 3]
    assert result.auc == pytest.approx(5 / 6)
    assert result.roc("first bowl").to_numpy()[1, :2] == pytest.approx([1 / 3, 1])
    assert result.calibration("first bowl").observed.tolist() == pytest.approx([0, 2 / 3])


def test_a_tie_is_scored_as_predict_breaks_it():
    sign = {"states": ["on", "off"], "parents": ["H"], "table": {"a": [0.3, 0.7], "b": [0.1, 0.9]}}
    net = bnkit.Network({"H": {"a": 0.25, "b": 0.75}, "S": sign})
    data = pd.DataFrame({"H": ["a", "b"], "S": ["on", "off"]})
    assert net.predict(data, "H").tolist() == ["a", "b"]
    assert bnkit.evaluate(net, data, "H").confusion.to_numpy().tolist() == [[1, 0], [0, 1]]


def test_a_classifier_is_scored_on_its_own_predictions():
    data = bnkit.load_data("buys_computer")
    classifier = bnkit.NaiveBayes().fit(data, "buys_computer")
    result = bnkit.evaluate(classifier, data, "buys_computer", folds=0)
    assert result.predicted == pytest.approx(classifier.predict_proba(data))
    assert bnkit.evaluate(bnkit.NaiveBayes(), data, "buys_computer").predicted.all()


def test_leave_one_out_equals_scikit_learn():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=30)
    X = (y[:, None] + rng.integers(2, size=(30, 2))) % 3
    data = pd.DataFrame(X, columns=["a", "b"]).assign(y=y)
    expected = cross_val_predict(CategoricalNB(), X, y, cv=LeaveOneOut(), method="predict_proba")
    result = bnkit.evaluate(bnkit.NaiveBayes(alpha=1), data, "y", folds=30)
    assert result.probabilities.to_numpy() == pytest.approx(expected)


def test_only_the_training_rows_are_cross_validated(voyage):
    data = pd.read_csv(voyage)[["Sex", "Fare", "Survived"]]
    train, test = data[:300], data[300:]
    classifier = bnkit.NaiveBayes().fit(train[["Sex", "Fare"]], train.Survived)
    for model in bnkit.learn(train), bnkit.fit([("Sex", "Survived")], train), classifier:
        assert bnkit.evaluate(model, test, "Survived").folds == 0
        assert bnkit.evaluate(model, train[::-1], "Survived").folds == 5
        assert bnkit.evaluate(model, train, "Survived", folds=0).folds == 0


@pytest.mark.parametrize(
    "make",
    [
        lambda data: bnkit.learn(data),
        lambda data: bnkit.fit([("Class", "Fare")], data, alpha=1),
        lambda data: bnkit.fit(bnkit.learn(data), data, alpha=1),
        lambda data: bnkit.NaiveBayes(alpha=1),
        lambda data: [("Class", "Fare")],
        lambda data: "tan",
        lambda data: bnkit.learn,
    ],
)
def test_nothing_is_learnt_from_a_test_fold(make, voyage):
    """Spoiling the rest of a row's own fold must leave its prediction as it was."""
    data = pd.read_csv(voyage)[["Class", "Fare"]]
    row, *others = np.flatnonzero(evaluation._deal(data.Class.to_numpy(), 5, 0) == 0)
    spoilt = data.copy()
    spoilt.loc[others, "Fare"] += 1000
    before, after = (bnkit.evaluate(make(d), d, "Class").predicted for d in (data, spoilt))
    assert after[row] == pytest.approx(before[row]) and not np.allclose(before, after)


def test_awkward_rows_are_reported():
    data = pd.DataFrame({"x": list("ppppqqqqrp"), "y": [*"aaaabbbbc", None]})
    result = bnkit.evaluate([("y", "x")], data, "y", folds=3)
    assert result.rows == 9 and result.confusion.loc["c", "c"] == 0
    for note in "1 row with no value of y", "x=r", "probability 0 in 1":
        assert note in " ".join(str(result).split())
    with pytest.warns(BnkitWarning, match="took them as blank: x=r"):
        bnkit.evaluate(bnkit.fit([("y", "x")], data[:8]), data[:9].assign(y="a"), "y")
    net = bnkit.fit([("y", "x"), ("y", "z")], data[:8].assign(z=data.x), alpha=0)
    clash = pd.DataFrame({"x": list("ppq"), "z": list("qpq"), "y": list("aab")})
    assert "impossible under the network: 1 row" in bnkit.evaluate(net, clash, "y").notes[-1]


@pytest.mark.parametrize(
    ("model", "target", "options", "message"),
    [
        ("order", "Survive", {}, "Did you mean 'Survived'"),
        ("order", "Fare", {}, "by learning the model with cuts="),
        ("order", "Sex", {"folds": 1}, "folds must be a whole number of at least 2"),
        ("order", "Sex", {"folds": 601}, "600 rows cannot make 601 folds"),
        ("order", "Sex", {"folds": 0}, "yet to be learnt"),
        ("cookie", "Bowl", {"bins": 3}, "bins= goes with a method's name"),
        ("order", "Sex", {"cuts": [1]}, "cuts maps columns"),
        ("cookie", "Bowl", {}, "no column 'Bowl'"),
        (len, "Sex", {}, "must return a Network"),
    ],
)
def test_evaluate_refuses(model, target, options, message, voyage):
    with pytest.raises(BnkitError, match=message):
        bnkit.evaluate(model, voyage, target, **options)


def test_plots(voyage):
    data = pd.read_csv(voyage)[["Class", "Fare"]].replace({"Class": {1: r"$\x$"}})
    result = bnkit.evaluate("order", data, "Class")
    figure = result.plot().figure
    figure.canvas.draw()
    shown = [int(text.get_text()) for text in figure.axes[0].texts]
    assert shown == result.confusion.to_numpy().ravel().tolist()
    curve = result.plot(view="roc", state=2).lines[-1].get_xydata()
    assert np.trapezoid(curve[:, 1], curve[:, 0]) == pytest.approx(result.aucs["2"])
    with pytest.raises(BnkitError, match="one Axes holds one view"):
        result.plot(ax=figure.axes[0])
    pyplot.close("all")


def test_commands(voyage, tmp_path):
    saved, picture = tmp_path / "net.yaml", tmp_path / "figures.png"
    options = ["--required", "Age->Survived", "--cuts", "Age=18,65", "-o", saved]
    assert "looks like an id" in run_cli("learn", voyage, *options).output
    expected = bnkit.learn(voyage, required=[("Age", "Survived")], cuts={"Age": [18, 65]})
    assert bnkit.load(saved) == expected

    assert "as it stands" in run_cli("evaluate", saved, voyage, "Survived").output
    output = run_cli("evaluate", "order", voyage, "Fare", "--cuts", "Fare=50", "--plot", picture)
    assert "5-fold" in output.output and picture.read_bytes().startswith(b"\x89PNG")
    pyplot.close("all")

    run_cli("fit", "Sex->Survived", voyage, "--alpha", "1/2", "-o", saved)
    assert bnkit.load(saved) == bnkit.fit([("Sex", "Survived")], voyage, alpha=0.5)
    assert "EM converged" in run_cli("fit", "H->Sex,H->Survived", voyage, "--hidden", "H=2").output


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--required", "Sex"], "'Sex' is not an edge"),
        (["--cuts", "18"], "names no column"),
        (["--cuts", "Age=old"], "must be rising numbers"),
        (["-o", "net.doc"], "the format cannot be told"),
    ],
)
def test_commands_refuse(words, message, voyage):
    result = run_cli("learn", voyage, *words)
    assert result.exit_code == 1 and message in result.output


def test_a_fitted_classifier_is_evaluated_on_its_own_class():
    classifier = bnkit.NaiveBayes().fit("buys_computer", "buys_computer")
    with pytest.raises(BnkitError, match=r"this classifier predicts buys_computer\. For student"):
        bnkit.evaluate(classifier, "buys_computer", "student")
