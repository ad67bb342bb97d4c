import subprocess
import sys

import pytest
from support import run_cli

import bnkit
from bnkit.core.model import About, Model
from bnkit.explorer import plan_export


def click(view, variable, weights):
    """What the browser sends."""
    finding = {"variable": variable, "weights": weights, "set": False}
    view.widget.set_state({"case": {"findings": [finding], "watch": []}})


def test_the_evidence_is_read_and_set_by_name():
    net = bnkit.load("fraud")
    given = {"G": "YES", "Age": ["<30", ">50"], "Sex": {"male": 0.8, "female": 0.1}}
    view = net.explore(given, do={"Jewelry": "no"}, watch="F")
    assert view.given == {"Gas": "yes", "Age": ["<30", ">50"], "Sex": {"male": 0.8, "female": 0.1}}
    assert (view.do, view.watch) == ({"Jewelry": "no"}, ["Fraud"])
    widget = view.widget
    view.given, view.do, view.watch = {"Age": "30-50"}, None, ["Sex", "Gas"]
    finding = {"variable": 1, "weights": [0, 1, 0], "set": False}
    assert widget.case == {"findings": [finding], "watch": [2, 3]}
    click(view, 3, [0, 1])
    assert view.given == {"Gas": "no"}
    with pytest.raises(bnkit.BnkitError, match="Did you mean 'Gas'"):
        view.given = {"Gass": "yes"}
    assert view.given == {"Gas": "no"}


def test_do_is_refused_where_the_data_left_an_edge_undirected():
    variables = bnkit.load("asia").model.variables
    view = bnkit.Network(Model(variables, About(undirected=(("asia", "tub"),)))).explore()
    with pytest.raises(bnkit.BnkitError, match="could not tell: asia – tub"):
        view.do = {"asia": "yes"}


def test_python_answers_where_a_browser_would_be_too_slow(monkeypatch, tmp_path):
    monkeypatch.setattr(plan_export, "MOST_PRODUCTS", 10)
    view = bnkit.load("asia").explore(watch="lung")
    assert view.widget.plan is None
    view.given = {"smoke": "yes"}
    answer = view.widget.reply["answer"]
    assert (answer["priors"][3][0], answer["posteriors"][3][0]) == pytest.approx((0.055, 0.1))
    view.given = {"lung": "yes", "either": "no"}
    assert "lung=yes, either=no cannot occur together" in view.widget.reply["answer"]["problem"]
    with pytest.raises(bnkit.TooLargeError, match=r"each click would take \d+ products.*focus="):
        view.save(tmp_path / "asia.html")
    assert not list(tmp_path.iterdir())


def test_each_action_has_its_expected_utility(tmp_path):
    oil = bnkit.load("oil")
    view = oil.explore()
    notes = view.widget.reply["answer"]["notes"]
    assert notes[oil.model.labels.find("Test")] == ["EU 22.5", "EU 20"]
    with pytest.raises(bnkit.BnkitError, match="a page cannot solve a decision network"):
        view.save(tmp_path / "oil.html")


def test_a_network_too_large_to_draw_needs_a_focus(tmp_path):
    pigs = bnkit.load("pigs")
    with pytest.raises(bnkit.TooLargeError, match="focus="):
        pigs.explore()
    pigs.explore(focus=pigs.variables[100]).save(tmp_path / "pigs.html")
    assert (tmp_path / "pigs.html").stat().st_size < 400_000
    bnkit.load("fraud").explore(focus="Gas").save(tmp_path / "gas.html")
    assert "0.9995" not in (tmp_path / "gas.html").read_text("utf-8").split("</script>")[0]


def test_the_command_writes_the_page_that_save_does(tmp_path):
    ours, theirs = tmp_path / "a.html", tmp_path / "b.HTML"
    bnkit.load("fraud").explore({"Gas": "yes"}, do={"Sex": "male"}, watch=["F", "A"]).save(ours)
    done = run_cli(
        "explore", "fraud", "Gas=yes", "--do", "Sex=male", "--watch", "F,A", "-o", theirs
    )
    assert done.exit_code == 0
    assert ours.read_bytes() == theirs.read_bytes()
    assert ours.stat().st_size < 100_000
    assert "Choose from: .html" in run_cli("explore", "fraud", "-o", tmp_path / "a.png").output


def test_a_page_needs_no_anywidget_and_a_notebook_names_it(tmp_path):
    code = (
        "import sys, bnkit; sys.modules['anywidget'] = None; view = bnkit.load('fraud').explore();"
        f"view.save({str(tmp_path / 'a.html')!r}); view.widget"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "bnkit[notebook]" in done.stderr.splitlines()[-1]
    assert (tmp_path / "a.html").exists()


@pytest.mark.parametrize(
    ("weights", "chance"),
    [([1, 1], 0.5), (["1e-400", "3e-400"], 0.25), (["1e400", "3e400"], 0.25)],
)
def test_likelihoods_come_back_with_their_ratio(weights, chance):
    net = bnkit.Network({"A": {"states": ["0", "1"], "table": [0.5, 0.5]}})
    view = net.explore({"A": dict(zip("01", weights))})
    assert net.query("A", view.given, engine="compiled")["0"] == pytest.approx(chance)
