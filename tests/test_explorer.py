import subprocess
import sys

import pytest
from matplotlib import pyplot as plt

import bnkit


def choose(explorer, **states):
    for name, state in states.items():
        explorer.menus[name].label = state


def test_a_choice_draws_what_the_same_evidence_would():
    net = bnkit.load("fraud")
    explorer = net.explore()
    blank, width = explorer.picture.value, explorer.picture.width
    choose(explorer, Gas="yes", Jewelry="yes")
    assert str(explorer.evidence) == "Gas=yes, Jewelry=yes"
    assert explorer.picture.value == net.explore({"Gas": "yes", "Jewelry": "yes"}).picture.value
    assert explorer.picture.value != blank
    assert explorer.picture.width == width
    explorer.clear_button.click()
    assert explorer.picture.value == blank
    assert not plt.get_fignums()


def test_impossible_evidence_leaves_it_usable():
    explorer = bnkit.load("asia").explore({"either": "no", "lung": "yes"})
    assert "cannot occur together" in explorer.message.value
    stale = explorer.picture.value
    choose(explorer, either="(unknown)")
    assert explorer.message.value == ""
    assert explorer.picture.value != stale


def test_soft_evidence_and_interventions_are_kept():
    explorer = bnkit.load("fraud").explore({"Age": ["<30", ">50"]}, do={"Gas": "yes"})
    assert "Gas" not in explorer.menus
    choose(explorer, Sex="male")
    assert str(explorer.evidence) == "do(Gas=yes), Sex=male, Age in {<30, >50}"


def test_a_focus_has_menus_for_what_is_drawn_or_given():
    explorer = bnkit.load("fraud").explore({"Sex": "male"}, focus="Gas")
    assert list(explorer.menus) == ["Fraud", "Sex", "Gas"]
    with pytest.raises(bnkit.TooLargeError, match="focus="):
        bnkit.load("pigs").explore()


def test_names_are_escaped():
    explorer = bnkit.Network({"<b>": {"<i>": 0, "b": 1}}).explore({"<b>": "<i>"})
    assert "&lt;b&gt;=&lt;i&gt;" in explorer.message.value
    assert explorer.menus["<b>"].description == "&lt;b&gt;"


def test_without_ipywidgets_it_names_the_extra():
    code = "import sys, bnkit; sys.modules['ipywidgets'] = None; bnkit.load('fraud').explore()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "bnkit[notebook]" in done.stderr.splitlines()[-1]
