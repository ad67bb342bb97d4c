import math
import pickle
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bnkit
from bnkit import BayesTable

BOWLS = {"first bowl": "1/2", "second bowl": "1/2"}


def test_the_four_columns_are_exact():
    table = BayesTable(BOWLS).update(["3/4", "1/2"])
    assert table.to_pandas().to_dict("list") == {
        "prior": [F(1, 2), F(1, 2)],
        "likelihood": [F(3, 4), F(1, 2)],
        "unnormalized": [F(3, 8), F(1, 4)],
        "posterior": [F(3, 5), F(2, 5)],
    }
    assert table.prob_data == F(5, 8) and "P(data) = 5/8 = 0.6250" in str(table)


def test_a_posterior_is_the_next_prior():
    start = BayesTable([6, 8, 12])
    table = start.update(lambda sides: F(1, sides), "a 1").update(
        {12: "1/12", 8: "1/8", 6: 0}, "a 7"
    )
    assert dict(table.prior) == {6: F(4, 9), 8: F(1, 3), 12: F(2, 9)}
    assert dict(table.posterior) == {6: 0, 8: F(9, 13), 12: F(4, 13)}
    assert [step.prob_data for step in table.history] == [F(1, 8), F(13, 216)]
    assert table.posterior.title == "P(Hypothesis | a 1, a 7)"
    assert (table.mean(), table.most_likely) == (F(120, 13), 8)
    assert start.posterior[6] == F(1, 3) and start.history == []


@pytest.mark.parametrize("as_column", [False, True])
def test_the_courses_dataframe(as_column):
    frame = pd.DataFrame({"prior": [1 / 3] * 3, "likelihood": [1 / 2, 1, 0]}, list("ABC"))
    table = BayesTable.from_pandas(frame.reset_index() if as_column else frame)
    assert dict(table.posterior) == pytest.approx({"A": 1 / 3, "B": 2 / 3, "C": 0})
    assert table.prob_data == pytest.approx(1 / 2)


def test_counts_and_densities_through_pgmpy():
    table = BayesTable({"a": 30, "b": 10}).update([2.5, 5.0]).update(["1/2", "1/4"])
    assert table.posterior["a"] == pytest.approx(0.75)
    assert table.to_network().query("Hypothesis", table.given, engine="pgmpy")[
        "a"
    ] == pytest.approx(0.75)
    assert table.crosscheck().ok


def test_to_a_network_and_back():
    table = BayesTable(BOWLS).update(["3/4", "1/2"])
    again = table.to_network().bayes_table("Hypothesis", table.given)
    assert again.to_pandas().equals(table.to_pandas())


def test_a_hypothesis_with_no_prior_keeps_its_likelihood():
    net = BayesTable({"a": 0, "b": 1}).update(["3/4", "1/2"]).to_network()
    table = net.bayes_table("Hypothesis", {"Data": "observed"})
    assert list(table.to_pandas()["likelihood"]) == [F(3, 4), F(1, 2)]


def test_ten_thousand_updates_follow_the_beta_distribution():
    grid = np.linspace(0, 1, 1001)
    table = BayesTable(grid)
    # With all the heads first, floats would lose the right hypotheses for good.
    for likelihood in [grid] * 3000 + [1 - grid] * 7000:
        table = table.update(likelihood)
    beta = stats.beta(3001, 7001)
    assert table.mean() == pytest.approx(beta.mean())
    assert table.most_likely == pytest.approx(0.3)
    assert table.credible_interval(0.9) == pytest.approx(beta.interval(0.9), abs=1e-3)
    assert pickle.loads(pickle.dumps(table)).posterior == table.posterior
    assert table.crosscheck().ok


def test_log_likelihoods_beyond_floats():
    table = BayesTable(["a", "b"]).update([-20_000, -20_000 - math.log(3)], log=True)
    assert table.posterior["a"] == pytest.approx(0.75)
    assert float(table.prob_data.ln()) == pytest.approx(-20_000 + math.log(2 / 3))
    assert "e-8686" in str(table)


def test_every_column_of_a_dataframe_counts():
    columns = {"Prior": [1, 1], "likelihoods": [3, 1], "likelihood 2": [1, 2], "hypothesis": [4, 6]}
    assert dict(BayesTable.from_pandas(pd.DataFrame(columns)).posterior) == {4: F(3, 5), 6: F(2, 5)}


def test_extreme_likelihoods_lose_nothing():
    assert BayesTable(["a", "b"]).update(["1e-400", 0.5]).update([1, 0]).posterior["a"] == 1
    table = BayesTable({"a": 3, "b": 7}).update([-1e17, -1e17], log=True)
    assert table.posterior["a"] == pytest.approx(0.3) == table.to_pandas()["posterior"]["a"]


def test_credible_intervals_go_by_value():
    table = BayesTable({10: 1, 1: 1, 3: 49, 2: 49, 99: 0})
    assert table.credible_interval("90%") == (2, 3)
    assert table.credible_interval(1) == (1, 10)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: t.update({"frist bowl": 1, "second bowl": 1}), "Did you mean 'first bowl'"),
        (lambda t: t.update({"first bowl": 1}), "no likelihood is given for 'second bowl'"),
        (lambda t: t.update([1]), "1 likelihood for the 2 hypotheses"),
        (lambda t: t.update([0.5, -0.1]), "likelihood of 'second bowl': -0.1 is negative"),
        (lambda t: t.update([0.5, math.nan]), "'second bowl': nan is not a finite number"),
        (lambda t: t.update([0, 0]), "impossible under every hypothesis"),
        (lambda t: t.update(0.5), "a sequence, a mapping or a function"),
        (lambda t: t.update(frozenset([0.5, 0.2])), "a sequence, a mapping or a function"),
        (lambda t: t.update([math.inf, 0], log=True), "inf is not a finite number"),
        (lambda t: t.from_pandas(pd.DataFrame({"prior": [1], "L": [0.5]})), "Is it L?"),
        (lambda t: t.mean(), "Hypothesis is not numeric"),
        (lambda t: BayesTable(["a", "a"]), "the hypothesis 'a' twice"),
        (lambda t: BayesTable({"a": 0}), "every prior is zero"),
        (lambda t: BayesTable([]), "at least one hypothesis"),
        (lambda t: BayesTable.from_pandas(pd.DataFrame({"p": [1]})), "needs one column 'prior'"),
    ],
)
def test_mistakes(call, message):
    with pytest.raises(bnkit.BnkitError, match=message):
        call(BayesTable(BOWLS))


@pytest.mark.parametrize(
    "priors", [[1 / 3, 2 / 3], ["1/3", "2/3"], [0.5, 0.5], [0.33, 0.66], [0.1, 0.2, 0.3, 0.4]]
)
def test_priors_cannot_pass_for_hypotheses(priors):
    with pytest.raises(bnkit.BnkitError, match="could be priors or hypotheses. For priors, name"):
        BayesTable(priors)


@pytest.mark.parametrize(
    "grid", [[0, 1], [0, 0.5, 1], [0.5, 0.75], np.linspace(0, 0.5, 4), np.linspace(0, 0.02, 100)]
)
def test_grids_are_hypotheses_whatever_their_sum(grid):
    assert list(BayesTable(grid).posterior.values()) == [F(1, len(grid))] * len(grid)


def test_hypotheses_and_then_their_priors():
    thirds = {"a": F(1, 3), "b": F(2, 3)}
    assert dict(BayesTable(["a", "b"], ["1/3", "2/3"]).posterior) == thirds
    assert dict(BayesTable(["a", "b"], prior={"b": 2, "a": 1}).posterior) == thirds
    assert dict(BayesTable(prior=thirds).posterior) == thirds
    assert BayesTable([0.25, 0.75], [1, 1], "Bias").posterior.title == "P(Bias)"
    with pytest.raises(bnkit.BnkitError, match="got 3 priors for the 2 hypotheses a, b"):
        BayesTable(["a", "b"], [1, 2, 3])


@pytest.mark.parametrize(
    ("grid", "meant"),
    [
        (np.linspace(0, 1, 101), [i / 100 for i in range(101)]),
        (np.linspace(-1, 1, 201), [i / 100 for i in range(-100, 101)]),
        (np.arange(-1, 1, 0.1), [i / 10 for i in range(-10, 10)]),
        (np.arange(0, 50, 0.05), [i / 20 for i in range(1000)]),
        (np.logspace(-30, 0, 31), [float(f"1e{i}") for i in range(-30, 1)]),
        (np.linspace(0, 2, 7), np.linspace(0, 2, 7).tolist()),
    ],
)
def test_a_grid_is_the_numbers_that_were_meant(grid, meant):
    weights = range(1, len(grid) + 1)
    posterior = BayesTable(grid, weights).posterior
    expected = [F(weight, sum(weights)) for weight in weights]
    assert list(posterior) == meant
    assert [posterior[x] for x in meant] == [posterior.get(x, 0) for x in grid] == expected
    assert 0.575 not in posterior


def test_a_grid_prints_as_it_was_meant():
    grid = np.linspace(0, 1, 101)
    table = BayesTable(grid).update(grid**200).update(grid)
    last = table.to_text().splitlines()[-3].split()
    assert "0000000" not in table.to_text() and (last[0], last[2]) == ("1", "1")
    assert table.to_network().query("Hypothesis")[grid[57]] == pytest.approx(1 / 101)
    pairs = BayesTable([(x, y) for x in grid[55:58] for y in grid[93:95]]).posterior
    assert pairs[0.57, 0.94] == pairs[grid[57], grid[94]] == F(1, 6)


@pytest.mark.parametrize("likelihoods", [[0.3, 0.1], ["0.3", "0.1"]])
def test_a_tie_goes_to_the_first(likelihoods):
    table = BayesTable({"a": 0.25, "b": 0.75}).update(likelihoods)
    net, given = table.to_network(), table.given
    found = [net.query("Hypothesis", given, engine=e) for e in ("auto", "compiled", "exact")]
    assert {p.most_likely for p in [table, *found, net.marginals(given)["Hypothesis"]]} == {"a"}


@pytest.mark.parametrize("numbers", [[0.0, 1.0], [1, 0], [1, 1], [0.8, 0.2], np.array([0.0, 1.0])])
def test_likelihoods_cannot_pass_for_a_list_of_states(numbers):
    chain = bnkit.load("chain")
    with pytest.raises(bnkit.BnkitError, match=r"For likelihoods, write \{'Y': \{'0': .*, '1': "):
        chain.query("X", {"Y": numbers})
    assert chain.query("X", {"Y": [0]}) == chain.query("X", {"Y": {0: 1, 1: 0}})


def test_priors_that_miss_one_do_not_pass_unnoticed():
    with pytest.raises(bnkit.BnkitError, match="the priors sum to 90%, not 100%"):
        BayesTable({"a": "30%", "b": "60%"})
    assert "summed to 0.91, and were taken as" in str(
        BayesTable({"a": 0.01, "b": 0.9}).update([1, 2])
    )
    for priors in ["33%"] * 3, [1, 2, 3]:
        assert "summed" not in str(BayesTable(list("abc"), priors))


@pytest.mark.parametrize(
    "name", ["Likelihood x Prior", "prior*likelihood", "likelihood_times_prior", "Likelihood ratio"]
)
def test_a_column_worked_from_the_likelihood_is_no_second_update(name):
    frame = pd.DataFrame({"Prior": [1, 3], "Likelihood": ["3/4", "1/2"], name: ["3/2", 1]}, [*"ab"])
    assert BayesTable.from_pandas(frame).posterior["a"] == F(1, 3)


def test_a_row_of_totals_is_no_hypothesis():
    frame = pd.DataFrame({"prior": [0.5, 0.5, 1], "likelihood": [3, 2, 5]}, ["a", "b", "Total"])
    with pytest.raises(bnkit.BnkitError, match="Hypothesis=Total is a total of the other rows"):
        BayesTable.from_pandas(frame)
