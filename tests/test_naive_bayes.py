"""The naive Bayes classifier, against the textbook and scikit-learn."""

import pickle
from fractions import Fraction as F
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.utils.estimator_checks import check_estimator
from support import run_cli

import bnkit
from bnkit import BnkitError, BnkitWarning, NaiveBayes

CUSTOMER = {"age": "<=30", "income": "medium", "student": "yes", "credit_rating": "fair"}


@pytest.fixture
def clf():
    data = bnkit.load_data("buys_computer")
    return NaiveBayes().fit(data.drop(columns="buys_computer"), data["buys_computer"])


def random_table(seed, rows=200, columns=5):
    rng = np.random.default_rng(seed)
    y = rng.choice([10, 9, 2], rows)
    codes = (rng.integers(0, 3, (rows, columns)) + y[:, None]) % 4
    return pd.DataFrame(np.array(list("abcd"))[codes]).add_prefix("f"), y


def test_the_textbooks_customer(clf):
    assert clf.predict(CUSTOMER).tolist() == ["yes"]
    assert clf.predict_proba([list(CUSTOMER.values())])[0, 1] == pytest.approx(1000 / 1243)
    working = clf.explain(CUSTOMER)
    assert working.columns["age=<=30"].tolist() == [F(3, 5), F(2, 9)]
    assert working.columns["unnormalized"].tolist() == [F(6, 875), F(16, 567)]
    assert str(clf.explain(pd.Series(CUSTOMER))) == str(working)
    assert clf.network_.query("buys_computer", CUSTOMER, engine="exact")["yes"] == F(1000, 1243)
    assert clf.network_.crosscheck("buys_computer", CUSTOMER).ok


def test_the_named_model_holds_the_data_sets_frequencies(clf):
    named = bnkit.load("buys_computer")
    for name in named.variables:
        expected, found = named.cpt(name), clf.network_.cpt(name)
        assert found.loc[expected.index, expected.columns].to_numpy() == pytest.approx(
            expected.to_numpy()
        )


@pytest.mark.parametrize(("seed", "alpha"), [(0, 1), (1, 0.5), (2, 1e-3)])
def test_it_agrees_with_categorical_nb(seed, alpha):
    X, y = random_table(seed)
    ours = NaiveBayes(alpha).fit(X, y)
    theirs = make_pipeline(OrdinalEncoder(), CategoricalNB(alpha=alpha)).fit(X, y)
    assert ours.classes_.tolist() == theirs.classes_.tolist() == [2, 9, 10]
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()
    assert ours.network_.predict_proba(X, "class").to_numpy() == pytest.approx(
        ours.predict_proba(X)
    )


@pytest.mark.filterwarnings("ignore")
def test_it_keeps_scikit_learns_conventions():
    check_estimator(NaiveBayes())
    X, y = random_table(0)
    theirs = cross_val_score(make_pipeline(OrdinalEncoder(), CategoricalNB()), X, y)
    assert cross_val_score(make_pipeline(NaiveBayes(1)), X, y) == pytest.approx(theirs)
    search = GridSearchCV(NaiveBayes(), {"alpha": [0.1, 1000]}, scoring="neg_log_loss").fit(X, y)
    assert pickle.loads(pickle.dumps(search.best_estimator_)).alpha == 0.1


@pytest.mark.parametrize(
    "labels",
    [
        [" <=50K", " >50K"],
        ["Yes", "yes"],
        ["a", "a "],
        ["1", "1.0"],
        ["NA", "?"],
        [9, 10],
        [0.0, 1.0],
    ],
)
def test_the_classes_are_ys_own_values(labels):
    X, y = pd.DataFrame({"x": ["u", "v"] * 10}), labels * 10
    assert NaiveBayes().fit(X, y).predict(X).tolist() == y
    for scoring in "accuracy", "roc_auc", None:
        assert cross_val_score(NaiveBayes(1), X, y, scoring=scoring).tolist() == [1] * 5


def test_a_case_that_meets_a_zero_gets_laplaces_correction(clf, tmp_path):
    middle = CUSTOMER | {"age": "31..40"}  # no one of that age said no
    no = F(5, 14) * F(1, 8) * F(3, 8) * F(2, 7) * F(3, 7)
    yes = F(9, 14) * F(5, 12) * F(5, 12) * F(7, 11) * F(7, 11)
    working = clf.explain(middle)
    assert working.columns["unnormalized"].tolist() == [no, yes] and "Laplace" in str(working)
    expected = [1000 / 1243, float(yes / (yes + no))]
    assert clf.predict_proba([CUSTOMER, middle])[:, 1] == pytest.approx(expected)
    assert NaiveBayes(0).fit("buys_computer", "buys_computer").predict_proba(middle)[0, 0] == 0
    run_cli("classify", "buys_computer", "--save", tmp_path / "a.yaml")
    ages = bnkit.load(tmp_path / "a.yaml").cpt("age", exact=True)
    assert ages["31..40"].tolist() == [F(1, 8), F(4, 9)]


def test_utilities_turn_predictions_into_actions(clf):
    # P(yes) is 1000/1243, so a letter that gains 1 is worth sending unless a miss costs over 4.1.
    for cost, action in (4, "write"), (5, "wait"):
        utilities = {"write": {"yes": 1, "no": -cost}, "wait": {"yes": 0, "no": 0}}
        assert clf.predict(CUSTOMER, utilities=utilities).tolist() == [action]


def test_the_working_shows_its_counts(clf):
    assert all(text in str(clf.explain(CUSTOMER)) for text in ["9/14", "6/9", "2/5"])
    corrected = clf.explain({"age": "31..40"})
    assert corrected.written["age=31..40"] == ["(0+1)/(5+3)", "(4+1)/(9+3)"]
    assert corrected.alpha == 1 and corrected.tallies["age=31..40"].counts.sum() == 14


def test_normal_densities_follow_the_hand_formula():
    X = pd.DataFrame({"cm": [180, 175, 171, 160, 166, 158, None], "hat": list("ynyynnn")})
    y = list("mmmffff")
    clf, case = NaiveBayes(numeric="normal").fit(X, y), {"cm": 168.5, "hat": "y"}
    women, men = (NormalDist.from_samples(x) for x in ([160, 166, 158], [180, 175, 171]))
    products = np.array([4 / 7 * women.pdf(168.5) / 4, 3 / 7 * men.pdf(168.5) * 2 / 3])
    assert clf.predict_proba(case)[0] == pytest.approx(products / products.sum())
    working = clf.explain(case)
    assert working.columns["unnormalized"] == pytest.approx(products)
    assert f"{men.stdev:.6g}" in str(working)
    assert clf.predict_proba({"cm": None, "hat": "y"})[0] == pytest.approx([1 / 3, 2 / 3])
    assert (
        clf.predict({"cm": 1e6}).tolist() == ["m"] and clf.explain({"cm": 1e6}).posterior["m"] == 1
    )
    cut = clf.network_.model["cm"].cuts[0]
    assert clf.network_.cpt("cm").iloc[:, 0].tolist() == pytest.approx(
        [women.cdf(cut), men.cdf(cut)]
    )
    twice = NaiveBayes(numeric="normal").fit(pd.concat([X, X]), y * 2)
    weighted = NaiveBayes(numeric="normal").fit(X, y, [2] * 7)
    assert weighted.predict_proba(X) == pytest.approx(twice.predict_proba(X))
    with pytest.raises(BnkitError, match="'tall' is not a number"):
        clf.predict({"cm": "tall"})
    with pytest.raises(BnkitError, match="column 'cm': an infinite number"):
        clf.predict({"cm": np.inf})


def test_normal_densities_where_a_class_does_not_vary():
    X = pd.DataFrame({"x": [0.1, 0.1, 0.1, 2, 3, 5, 9, None], "code": [1, 2, 3, 1] * 2})
    clf = NaiveBayes(numeric="normal").fit(X.astype({"code": "category"}), list("aaabbbcd"))
    assert clf.predict_proba(X).min() > 0 and clf.predict({"x": 0.2}).tolist() == ["a"]
    assert list(clf.explain(X.iloc[0]).normals) == ["x=0.1"]


def test_zeros_in_every_class_give_the_limit():
    X, y = random_table(0, rows=12, columns=8)
    new = X.apply(np.random.default_rng(0).permutation)
    clf = NaiveBayes(alpha=0).fit(X, y)
    nearly = (
        make_pipeline(OrdinalEncoder(), CategoricalNB(alpha=1e-12)).fit(X, y).predict_proba(new)
    )
    assert clf.predict_proba(new) == pytest.approx(nearly, abs=1e-9)
    workings = [clf.explain(row) for _, row in new.iterrows()]
    assert any("in the limit" in working.title for working in workings)
    exact = np.array([working.columns["posterior"] for working in workings], float)
    assert exact == pytest.approx(nearly, abs=1e-9)


def test_blanks_are_left_out_of_counts_and_products():
    X = pd.DataFrame({"a": ["u", "v", "?", "u", "v", "v"], "b": ["p", "q", "p", None, None, None]})
    clf = NaiveBayes().fit(X, list("yyynnn"))
    assert clf.explain({"a": "u"}).columns["a=u"].tolist() == [F(1, 3), F(1, 2)]
    assert clf.explain({"b": "p"}).columns["b=p"].tolist() == [F(1, 2), F(2, 3)]
    assert clf.predict_proba([["u", None]])[0] == pytest.approx([2 / 5, 3 / 5])
    with pytest.warns(BnkitWarning, match="left out 1 row with no class"):
        assert NaiveBayes().fit(X, ["y", "y", "y", "n", "n", None]).classes_.tolist() == ["n", "y"]


def test_unseen_values_count_as_blank_with_one_warning(clf):
    cases = pd.DataFrame([CUSTOMER | {"age": "old", "income": "none"}] * 3)
    with pytest.warns(BnkitWarning, match="counted as blank: age=old, income=none") as caught:
        found = clf.predict_proba(cases)
    assert len(caught) == 1
    assert found[0, 1] == pytest.approx(4 / (4 + 2 / 5))


def test_five_thousand_features_do_not_underflow():
    X = np.tile(np.array([[0], [1], [0], [1], [0], [1]]), 5000)
    clf = NaiveBayes().fit(X, list("aabbbb"))
    assert clf.predict_proba(X[:1])[0] == pytest.approx([1 / 3, 2 / 3])


def test_numbers_are_binned_and_names_left_out(tmp_path):
    age = np.linspace(0.5, 80, 100)
    X = pd.DataFrame({"name": [f"p{i}" for i in range(100)], "age": age})
    with pytest.warns(BnkitWarning, match="left out 'name', as it looks like an id or a name"):
        clf = NaiveBayes(cuts={"age": [18]}).fit(X, pd.Series(age < 18, name="child"))
    assert clf.predict(pd.DataFrame({"age": [17.9, 18, 200]})).tolist() == [True, False, False]
    clf.network_.save(tmp_path / "a.yaml")
    assert bnkit.load(tmp_path / "a.yaml").query("child", {"age": 3.3})["True"] == 1


def test_columns_go_by_name(clf):
    cases = pd.DataFrame([CUSTOMER | {"buys_computer": "no"}]).iloc[:, ::-1]
    assert clf.predict_proba(cases)[0, 1] == pytest.approx(1000 / 1243)
    with pytest.warns(BnkitWarning, match="no column, so counted as blank: 'age'"):
        clf.predict(cases.drop(columns="age"))


def test_mistakes_are_named(clf):
    data = bnkit.load_data("buys_computer")
    for work, message in [
        (lambda: NaiveBayes(-1).fit(data, "age"), "alpha: -1 is negative"),
        (lambda: NaiveBayes().fit(data, data["age"]), "'age' is a column of X too"),
        (lambda: NaiveBayes().fit(data, ["a"]), "X has 14 rows, and y has 1"),
        (lambda: NaiveBayes().fit(data, np.arange(14) / 3), "continuous"),
        (lambda: NaiveBayes().predict(data), "not fitted"),
        (lambda: clf.explain({"agee": "<=30"}), "Did you mean 'age'"),
        (lambda: clf.explain(data), "one case, and this is 14 rows"),
        (lambda: clf.predict(pd.DataFrame({"x": [1]})), "no column is a feature"),
    ]:
        with pytest.raises(BnkitError, match=message):
            work()


def test_the_classify_command(tmp_path):
    words = [f"{name}={state}" for name, state in CUSTOMER.items()]
    output = run_cli("classify", "buys_computer", *words, "--save", tmp_path / "a.yaml").stdout
    assert all(text in output for text in ["16/567", "6/875", "1000/1243", "buys_computer=yes"])
    assert len(bnkit.load(tmp_path / "a.yaml").edges) == 4
    pd.DataFrame([CUSTOMER]).to_csv(source := tmp_path / "new.csv", index=False)
    run_cli("classify", "buys_computer", "--cases", source, "-o", out := tmp_path / "out.tsv")
    assert pd.read_csv(out, sep="\t").loc[0, "P(buys_computer=yes)"] == pytest.approx(1000 / 1243)
    (worth := tmp_path / "worth.csv").write_text("action,yes,no\nwrite,1,-5\nwait,0,0\n")
    output = run_cli("classify", "buys_computer", "--cases", source, "--utilities", worth).stdout
    assert output.strip().endswith(",yes,wait")
    assert "Give either one case" in run_cli("classify", "buys_computer").stderr


def test_score_reads_classes_as_fit_does(tmp_path):
    X, y = pd.DataFrame({"x": list("aabb")}), ["yes", "Yes", "no", "No"]
    clf = NaiveBayes().fit(X, ["yes", "yes", "no", "no"])
    assert clf.score(X, y) == 1
    assert clf.score(X, ["YES", "no", "no", "no"], sample_weight=[1, 5, 1, 1]) == 3 / 8
    with pytest.warns(BnkitWarning, match="1 row with no class"):
        assert clf.score(X, ["yes", None, "no", "yes"]) == pytest.approx(2 / 3)
    with pytest.warns(BnkitWarning, match="count as wrong: 'maybe'"):
        assert clf.score(X, ["yes", "maybe", "no", "no"]) == 3 / 4
    (path := tmp_path / "a.csv").write_text("x,y\na,0\na,0\na,1\nb,1\n")
    table, clf = pd.read_csv(path), NaiveBayes().fit(path, "y")
    assert clf.score(table, table.y) == clf.score(path, "y") == 3 / 4
    assert NaiveBayes().fit(table, "y").score(path, "y") == 3 / 4


def test_two_findings_that_read_alike_both_count():
    X = pd.DataFrame({"a": ["b=c", "x"] * 4, "a=b": ["c", "c", "c", "x"] * 2})
    clf = bnkit.NaiveBayes(alpha=1).fit(X, ["y", "n"] * 4)
    working = clf.explain({"a": "b=c", "a=b": "c"})
    assert working.posterior["y"] == F(5 * 5, 5 * 5 + 1 * 3)
