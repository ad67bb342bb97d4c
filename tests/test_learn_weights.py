"""A table of counts gives what the table of its cases gives."""

import numpy as np
import pandas as pd
import pytest
from support import run_cli

import bnkit
from bnkit import BnkitError

EDGES = [("smoke", "bronc"), ("bronc", "dysp")]


@pytest.fixture(scope="module", params=[0, 0.1], ids=["complete", "with blanks"])
def tables(request):
    """The counts, with a row that never occurs, and their expansion."""
    data = bnkit.load("asia").sample(600, seed=0)[["smoke", "bronc", "dysp"]].astype(object)
    data = data.mask(np.random.default_rng(0).random(data.shape) < request.param)
    counts = data.value_counts(dropna=False).rename("Freq").reset_index()
    counts.loc[len(counts)] = ["maybe", "yes", "no", 0]
    return counts, counts.loc[counts.index.repeat(counts.Freq)].drop(columns="Freq")


def numbers(net):
    return np.concatenate([variable.table.ravel() for variable in net.model.variables])


@pytest.mark.parametrize(
    "work",
    [
        lambda data, **w: numbers(bnkit.fit(EDGES, data, **w)),
        lambda data, **w: [*bnkit.fit(EDGES, data, **w).report.blanks.values()],
        lambda data, **w: numbers(bnkit.learn(data, **w)),
        lambda data, **w: numbers(bnkit.learn(data, "hill-climb", **w)),
        lambda data, **w: numbers(bnkit.learn(data, "tan", target="dysp", **w)),
        lambda data, **w: bnkit.score(EDGES, data, **w),
        lambda data, **w: bnkit.compare_structures({1: EDGES, 2: []}, data, "aic", **w).posterior[
            2
        ],
        lambda data, **w: bnkit.edge_strengths(data, 3, **w).strength.to_numpy(),
        lambda data, **w: bnkit.evaluate(EDGES, data, "bronc", **w).to_pandas().to_numpy(),
        lambda data, **w: bnkit.evaluate("asia", data, "dysp", **w).calibration("yes").to_numpy(),
        lambda data, **w: bnkit.evaluate(
            bnkit.NaiveBayes(), data, "dysp", **w
        ).confusion.to_numpy(),
        lambda data, **w: bnkit.evaluate(bnkit.fit(EDGES, data, **w), data, "dysp", **w).folds,
    ],
)
def test_counts_equal_their_expansion(work, tables):
    counts, cases = tables
    assert work(counts, weights="Freq") == pytest.approx(work(cases), rel=1e-9, abs=0)
    with pytest.raises(BnkitError, match="'Freq' seems to count.*weights='Freq'"):
        work(counts)


def test_a_classifier_takes_counts(tables):
    counts, cases = (table.dropna(subset="dysp") for table in tables)
    X, y = counts[["smoke", "bronc"]], counts.dysp
    expected = bnkit.NaiveBayes().fit(cases, "dysp")
    named = bnkit.NaiveBayes().fit(counts, "dysp", "Freq")
    for found in named, bnkit.NaiveBayes().fit(X, y, sample_weight=counts.Freq):
        assert found.network_ == expected.network_
    with pytest.raises(BnkitError, match="'Freq' seems to count"):
        bnkit.NaiveBayes().fit(counts.drop(columns="dysp"), y)
    assert named.score(counts, "dysp", "Freq") == pytest.approx(expected.score(cases, "dysp"))


@pytest.mark.parametrize("scale", [0.37, 10**6])
def test_weights_need_be_neither_whole_nor_small(scale):
    rows = {"A": list("aabb"), "B": list("xyxy"), "n": np.array([301, 100, 100, 300]) * scale}
    net = bnkit.learn(pd.DataFrame(rows), weights="n", alpha=0)
    assert net.query("B", {"A": "a"})["x"] == pytest.approx(301 / 401)


def test_shares_are_not_swamped_by_the_correction():
    rows = pd.DataFrame({"A": list("aab"), "B": list("xyx"), "n": [0.01, 0.02, 0.97]})
    assert bnkit.fit([("A", "B")], rows, weights="n").cpt("B").loc["b", "y"] == pytest.approx(
        1 / 99
    )
    assert bnkit.NaiveBayes().fit(rows, "A", "n").explain({"B": "y"}).posterior["a"] > 0.5
    with pytest.raises(BnkitError, match="the weights are shares"):
        bnkit.learn(rows, weights="n")


def test_the_commands_take_counts(tmp_path):
    (path := tmp_path / "a.csv").write_text("A,B,Freq\na,x,30\na,y,10\nb,x,5\nb,y,15\n")
    assert "--weights" in run_cli("fit", "A->B", path).output
    assert "fitted to 4 rows" in run_cli("fit", "A->B", path, "--weights", 1).output
    for words in ["fit", "A->B", path], ["learn", path], ["evaluate", "order", path, "B"]:
        assert " 60 rows" in run_cli(*words, "--weights", "Freq").output
    assert "3/4" in run_cli("classify", path, "A=a", "--weights", "Freq").output


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,B,n\nx,u,12\n,v,8\ny,u,9\n,v,11", "line 3, column 'A': each label stands once"),
        ("A;B;n\nx;u;1.200\nx;v;800\ny;u;950", "line 2, column 'n': '1.200' is ambiguous"),
        ("A;B;n\nx;u;1.200\ny;v;3.800", "line 2, column 'n': '1.200' is ambiguous"),
    ],
)
def test_counts_that_could_be_misread_are_refused(tmp_path, text, message):
    (tmp_path / "counts.csv").write_text(text)
    with pytest.raises(bnkit.BnkitError, match=message):
        bnkit.fit("A -> B", tmp_path / "counts.csv", weights="n")


@pytest.mark.parametrize("rows", ["x,u,2\n?,v,1\ny,v,2\n?,u,1", "x,u,2\ny,v,2\n,v,1\n,u,1"])
def test_counts_may_have_missing_labels(tmp_path, rows):
    (tmp_path / "counts.csv").write_text("A,B,n\n" + rows)
    fitted = bnkit.fit("A -> B", tmp_path / "counts.csv", weights="n")
    assert fitted.query("A")["x"] == pytest.approx(0.5, abs=1e-3)  # by symmetry


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ("a,x,10 a,y,20 a,Total,30 b,x,30 b,y,40 b,Total,70", "B=Total"),
        ("All,x,40 All,y,60 a,x,10 a,y,20 b,x,30 b,y,40", "A=All"),
        ("Grand_Total,,100 a,x,10 a,y,20 a_Total,,30 b,x,30 b,y,40 b_Total,,70", "A=Grand Total"),
        ("a,x,0.333 b,x,0.333 c,y,0.333 Summe,x,0.667 Summe,y,0.333", "A=Summe"),
    ],
)
def test_subtotals_are_not_counted_again(tmp_path, rows, total):
    path = tmp_path / "counts.csv"
    path.write_text("A,B,n\n" + rows.replace(" ", "\n").replace("_", " "))
    for table in path, pd.read_csv(path):
        with pytest.raises(bnkit.BnkitError, match=f"{total} is a total of the other rows"):
            bnkit.fit([("A", "B")], table, weights="n")


def test_a_state_may_be_called_total():
    table = pd.DataFrame({"Loss": ["none", "partial", "total"], "n": [6, 3, 1]})
    assert bnkit.fit([], table, weights="n").query("Loss")["total"] == pytest.approx(0.1)
