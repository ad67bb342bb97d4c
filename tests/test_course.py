"""The course's answers, on every engine."""

from fractions import Fraction as F

import pytest

import bnkit

BOTH = {"Jewelry": "yes", "Gas": "yes"}
ANSWERS = [
    ("cookie", "Bowl", {"Cookie": "vanilla"}, ["3/5", "2/5"]),
    ("dice", "Die", {"Roll": 1}, ["4/9", "1/3", "2/9"]),
    ("monty_hall", "Prize", {"Pick": "Door 1", "Opened": "Door 3"}, ["1/3", "2/3", "0"]),
    ("rare_disease", "Disease", {"Test": "positive"}, ["1/102", "101/102"]),
    ("infection", "Infection", {"Test": "positive"}, ["17/30014"]),
    ("infection", "Infection", {"Test": "negative"}, ["1/56662"]),
    ("fraud", "Fraud", {"Jewelry": "yes"}, ["10000/15309847"]),
    ("fraud", "Fraud", {"Gas": "yes"}, ["20/100019"]),
    ("fraud", "Fraud", BOTH, ["200000/15499847"]),
    ("fraud", "F", {"J": "yes", "G": "yes", "A": "<30", "S": "male"}, ["10000/109999"]),
    ("chain", ["X", "Y", "Z"], {}, [".015", ".035", ".18", ".27", ".03", ".07", ".16", ".24"]),
]


@pytest.mark.parametrize("engine", ["auto", "pgmpy", "compiled", "exact"])
@pytest.mark.parametrize(("model", "target", "given", "expected"), ANSWERS)
def test_answers(model, target, given, expected, engine):
    found = list(bnkit.load(model).query(target, given, engine=engine).values())[: len(expected)]
    expected = list(map(F, expected))
    assert found == (expected if engine == "exact" else pytest.approx(expected, rel=1e-12))


@pytest.mark.parametrize(
    ("model", "likelihoods", "prob_data"),
    [
        ("cookie", ["3/4", "1/2"], "5/8"),
        ("dice", ["1/6", "1/8", "1/12"], "1/8"),
        ("monty_hall", ["1/2", "1", "0"], "1/2"),
        ("rare_disease", ["99/100", "1/100"], "5049/500000"),
        ("infection", ["17/20", "3/20"], "15007/100000"),
    ],
)
def test_bayes_tables(model, likelihoods, prob_data):
    net = bnkit.load(model)
    question = net.questions[0]
    table = net.bayes_table(*question.targets, question.given, background=question.background)
    assert list(table.to_pandas()["likelihood"]) == list(map(F, likelihoods))
    assert table.prob_data == F(prob_data)


def test_a_better_test_for_the_rare_disease():
    table = bnkit.BayesTable({"yes": 1, "no": 9999}).update(["99.9%", "0.1%"])
    assert table.posterior["yes"] == F(111, 1222)


def test_fraud_is_as_the_lecture_draws_it():
    net = bnkit.load("fraud")
    assert net.variables == ["Fraud", "Age", "Sex", "Gas", "Jewelry"]
    assert net.states("Age") == ["<30", "30-50", ">50"]
    assert set(net.to_networkx().edges) == set(net.edges) == {
        ("Fraud", "Gas"), ("Fraud", "Jewelry"), ("Age", "Jewelry"), ("Sex", "Jewelry"),
    }  # fmt: skip
    assert net.cpt("Jewelry").loc[("no", "30-50", "female"), "yes"] == 0.002
    assert net.cpt("Gas", exact=True).loc["yes", "yes"] == F(1, 5)


def test_the_catalogue_lists_what_loads():
    catalog = bnkit.catalog()
    for name in "cookie", "fraud", "asia":
        net = bnkit.load(name)
        assert list(catalog.loc[name, ["variables", "edges"]]) == [
            len(net.variables),
            len(net.edges),
        ]
    with pytest.raises(bnkit.BnkitError, match="no model named 'frod'. Did you mean 'fraud'"):
        bnkit.load("frod")
