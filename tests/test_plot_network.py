import base64
import os
import pickle
import subprocess
import sys
from dataclasses import replace
from itertools import permutations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot as plt
from matplotlib.patches import Polygon
from plot_geometry import by_gid, check_network, check_texts
from support import brute_joint, random_network, run_cli

import bnkit
from bnkit.core.evidence import read_evidence
from bnkit.core.model import About, Model
from bnkit.core.variable import Variable
from bnkit.plots import cards
from bnkit.plots.diagram import plot_network
from bnkit.plots.style import wrapped

SHOPPING = {"Jewelry": "yes", "Gas": "yes"}
ODD = ["$x^$", "<b>a</b>", "_under_score", "\"say\" 'so'", r"\N {a} -> b; \$"]


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def uniform(parents, states=("yes", "no")):
    """A network of uniform tables from {variable: parents}."""
    size = len(states)
    variables = (
        Variable(name, tuple(states), tuple(of), np.full([size] * (len(of) + 1), 1 / size))
        for name, of in parents.items()
    )
    return bnkit.Network(Model(variables))


def chain(n):
    return uniform({f"X{i}": [f"X{i - 1}"] * (i > 0) for i in range(n)})


def texts(ax):
    return [text.get_text() for text in ax.texts]


def lengths(ax):
    return {key: bar.get_width() / cards.TRACK for key, bar in by_gid(ax, "bar").items()}


def ticks(ax):
    bars = by_gid(ax, "bar")
    return {
        key: (tick.get_center()[0] - bars[key].get_x()) / cards.TRACK
        for key, tick in by_gid(ax, "tick").items()
    }


def margins(joint):
    every = set(range(joint.ndim))
    sums = [joint.sum(axis=tuple(every - {v})) / joint.sum() for v in range(joint.ndim)]
    return {(v, s): p for v, row in enumerate(sums) for s, p in enumerate(row)}


@pytest.mark.parametrize(
    ("name", "view"),
    [
        *((name, view) for name in ("fraud", "asia") for view in ("structure", "tables", "bars")),
        ("dice", "tables"),
        ("dice", "bars"),
        ("alarm", "bars"),
        ("hepar2", "structure"),
        ("hepar2", "bars"),
    ],
)
def test_nothing_overlaps(name, view):
    net = bnkit.load(name)
    last = net.variables[-1]
    ax = net.plot({last: net.states(last)[0]}, view=view, shown=False)
    check_network(ax)
    drawn = {(net.variables[a], net.variables[b]) for a, b in by_gid(ax, "edge")}
    assert drawn == set(net.edges)


@pytest.mark.parametrize("view", ["structure", "tables", "bars"])
def test_long_names_fit(view):
    a, b, c = "W" * 300, "Has the patient been abroad in the last twelve months?", "two\nlines"
    states = [f"{'a state with a very long name ' * 3}{i}" for i in range(3)]
    net = uniform({a: [], b: [a], c: [a, b]}, states)
    ax = net.plot({a: states[0], b: states[1]}, view=view)
    check_network(ax)
    assert any(text.endswith("name 1") for text in texts(ax))  # the end tells the states apart


@pytest.mark.parametrize("size", [(4, 3), (14, 5)])
def test_text_scales_with_the_users_axes(size):
    _, (ax, other) = plt.subplots(1, 2, figsize=size, dpi=150)
    other.set_axis_off()
    assert bnkit.load("fraud").plot(SHOPPING, ax=ax) is ax
    check_network(ax)
    assert len(plt.get_fignums()) == 1


def test_a_title_added_afterwards_has_room():
    ax = bnkit.load("fraud").plot()
    ax.set_title("Figure 1")
    check_network(ax)


@pytest.mark.parametrize("seed", range(8))
def test_bars_are_posteriors_and_ticks_are_priors(seed):
    net = random_network(seed)
    joint = brute_joint(net)
    state = int(np.argmax(joint.reshape(len(joint), -1).sum(axis=1)))
    ax = net.plot({net.variables[0]: f"s{state}"})
    assert ticks(ax) == pytest.approx(margins(joint), abs=1e-9)
    joint[np.arange(len(joint)) != state] = 0
    assert lengths(ax) == pytest.approx(margins(joint), abs=1e-9)


def test_the_fraud_picture_reads_right():
    ax = bnkit.load("fraud").plot(SHOPPING)
    assert lengths(ax)[0, 0] == pytest.approx(200000 / 15499847)
    assert {"1.3%", "98.7%", "Given Jewelry=yes, Gas=yes", "observed", "prior"} <= set(texts(ax))
    widths = [node.get_linewidth() for node in by_gid(ax, "node").values()]
    assert [width > 2 for width in widths] == [False, False, False, True, True]


def test_only_certainty_is_shown_as_100_percent():
    net = bnkit.Network({"A": {"rare": 1e-30, "usual": 1.0}})
    assert {"<0.001%", ">99.9%"} <= set(texts(net.plot(view="bars")))
    assert "1" not in texts(net.plot(view="tables"))


def test_an_intervention_cuts_edges_and_leaves_causes_alone():
    model = bnkit.load("fraud").model
    ax = plot_network(read_evidence(model, do={"Gas": "yes"}), original=model)
    check_network(ax)
    assert lengths(ax)[0, 0] == pytest.approx(0.00001)
    assert (lengths(ax)[3, 0], ticks(ax)[3, 0]) == pytest.approx((1, 0.0100019))
    dashed = [key for key, edge in by_gid(ax, "edge").items() if edge.get_linestyle() != "solid"]
    assert dashed == [(0, 3)]
    assert {"do(Gas)", "cut by do"} <= set(texts(ax))
    assert "cut by do" in texts(bnkit.load("fraud").plot(do={"Gas": "yes"}))
    assert "cut by do" in texts(bnkit.load("fraud").marginals(do={"Gas": "yes"}).plot())


def test_soft_evidence_is_marked():
    ax = bnkit.load("fraud").plot({"Age": ["<30", ">50"]})
    assert "partly observed" in texts(ax)
    assert lengths(ax)[1, 0] == pytest.approx(0.25 / 0.6)


def test_tables_hold_the_models_numbers():
    shown = " ".join(texts(bnkit.load("fraud").plot(view="tables")))
    assert "yes (any) (any) 0.05 0.95 no <30 male 0.0001 0.9999 no <30 female 0.0005" in shown
    assert "12-sided" + " 1/12" * 12 in " ".join(texts(bnkit.load("dice").plot(view="tables")))


@pytest.mark.parametrize("view", ["structure", "tables", "bars"])
def test_names_stay_text(view, tmp_path):
    net = uniform({name: ODD[:i][-1:] for i, name in enumerate(ODD)}, ODD)
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        net.plot(view=view).figure.savefig(tmp_path / "a.svg")
    found = {node.text for node in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")}
    assert set(ODD) <= found


def test_focus_keeps_the_neighbours_and_all_the_evidence():
    net = bnkit.load("fraud")
    ax = net.plot(SHOPPING, focus="G")
    assert set(by_gid(ax, "node")) == {(0,), (3,)}
    assert lengths(ax)[0, 0] == pytest.approx(200000 / 15499847)
    assert "2 of 5 variables" in texts(ax)
    assert len(by_gid(net.plot(focus="Gas", depth=2), "node")) == 3
    assert len(by_gid(net.marginals(variables=["Age", "Sex"]).plot(), "node")) == 2


def test_large_networks_are_refused_but_for_a_focus():
    for net in bnkit.load("munin"), chain(5000):
        with pytest.raises(bnkit.TooLargeError, match="variables, and the limit is 250.*focus="):
            net.plot(view="bars")
        assert not plt.get_fignums()
        assert ".plot(focus=" in net._repr_mimebundle_()["text/plain"]
        check_network(net.plot(view="bars", focus=net.variables[500], shown=False))


def test_tangled_and_endless_networks_are_refused():
    parents = {f"X{i}": sorted({"X0", f"X{i - 1}"}) if i else [] for i in range(110)}
    with pytest.raises(bnkit.TooLargeError, match="too tangled.*focus="):
        uniform(parents).plot()
    assert "image/png" not in uniform(parents)._repr_mimebundle_()
    with pytest.raises(bnkit.TooLargeError, match="inches long.*focus="):
        chain(200).plot(view="bars")


def test_a_thousand_states_keep_the_likeliest():
    weights = np.arange(1.0, 1001) / 500500
    net = bnkit.Network(Model([Variable("N", tuple(map(str, range(1, 1001))), (), weights)]))
    check_network(ax := net.plot(view="bars"))
    assert list(lengths(ax).values()) == pytest.approx([*weights[-23:], weights[:-23].sum()])
    assert "(977 others)" in texts(ax)
    assert "… and 968 more states" in texts(net.plot(view="tables"))


def test_sixteen_parents_show_the_first_rows():
    roots = uniform({f"P{i}": [] for i in range(16)}).model
    table = np.random.default_rng(0).dirichlet([1, 1], [2] * 16)
    net = bnkit.Network(Model([*roots.variables, Variable("C", ("a", "b"), roots.names, table)]))
    check_network(ax := net.plot(view="tables"))
    assert "… and 65,504 more rows" in texts(ax)
    assert "image/png" in net._repr_mimebundle_()


def test_the_picture_at_a_cells_end_is_not_also_a_pyplot_figure():
    before = dict(matplotlib.rcParams)
    bundle = bnkit.load("asia")._repr_mimebundle_()
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    assert not plt.get_fignums()
    assert dict(matplotlib.rcParams) == before


def test_figures_pickle():
    check_network(pickle.loads(pickle.dumps(bnkit.load("fraud").plot(SHOPPING))))


def test_the_same_picture_in_every_process_and_nothing_printed(tmp_path):
    for seed in "12":
        command = [sys.executable, "-m", "bnkit", "plot", "child", "-o", tmp_path / f"{seed}.png"]
        env = os.environ | {"PYTHONHASHSEED": seed}
        done = subprocess.run(command, capture_output=True, env=env, check=True)
        assert done.stdout + done.stderr == b""
    assert (tmp_path / "1.png").read_bytes() == (tmp_path / "2.png").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"view": "bar"}, "Did you mean 'bars'"),
        ({"focus": "Gass"}, "Did you mean 'Gas'"),
        ({"focus": []}, "focus names no variable"),
        ({"depth": -1}, "depth is a number of edges"),
        ({"direction": "up"}, "Choose from: auto, down, right"),
        ({"pos": {"Fraud": (0, 0)}}, "no place for Age, Sex, Gas, Jewelry"),
        ({"pos": {"Fraud": (0, "a")}}, "gives Fraud the place .* which is not"),
        ({"pos": {"F": (0, 0), "G": (0, 0)}, "focus": "G"}, "puts Fraud, Gas in the same place"),
        ({"pos": [(0, 0)]}, "maps each variable to"),
        ({"ax": [1]}, "one matplotlib Axes"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(bnkit.BnkitError, match=message):
        bnkit.load("fraud").plot(**options)


def test_impossible_evidence_leaves_no_figure():
    with pytest.raises(bnkit.ImpossibleEvidenceError, match="cannot occur together"):
        bnkit.load("asia").plot({"either": "no", "lung": "yes"})
    assert not plt.get_fignums()


def test_the_difference_of_two_structures():
    first, second = ["AB", "BC", "CD", "DE"], ["AB", "CB", "DA", "DE"]  # a cycle, taken together
    first, second = ([tuple(edge) for edge in edges] for edges in (first, second))
    ax = bnkit.plot_difference(first, second, names=("true", "learnt"), variables="ABCDEF")
    check_network(ax)
    looks = {
        key: (e.get_linestyle(), e.get_linewidth() > 2) for key, e in by_gid(ax, "edge").items()
    }
    assert looks == {
        (0, 1): ("solid", False),
        (3, 4): ("solid", False),
        (2, 3): ("dashed", False),
        (2, 1): ("dotted", True),
        (3, 0): ("solid", True),
    }
    assert {"only in true", "only in learnt", "F"} <= set(texts(ax))
    assert len(by_gid(bnkit.plot_difference(first, second, focus="E"), "node")) == 2
    with pytest.raises(bnkit.BnkitError, match="'AB' is not"):
        bnkit.plot_difference(["AB"], second)


def centres(ax):
    boxes = by_gid(ax, "node").items()
    return np.array([box.get_window_extent().get_points().mean(axis=0) for _, box in boxes])


@pytest.mark.parametrize(("seed", "unit"), [(0, 1e-3), (1, 1), (2, 1e4)])
def test_given_places_are_kept_in_any_units(seed, unit):
    net = bnkit.load("asia")
    cells = np.random.default_rng(seed).permutation(12)[:8]
    places = unit * np.column_stack(np.divmod(cells, 3))
    check_network(ax := net.plot(view="bars", pos=dict(zip(net.variables, places))))
    for axis in 0, 1:
        assert np.corrcoef(centres(ax)[:, axis], places[:, axis])[0, 1] > 0.9999


@pytest.mark.parametrize("last", [(1.001, 2), (900, 2)])
def test_a_crowded_pair_or_a_stray_node_does_not_blow_up_the_picture(last):
    places = {f"X{i}": (i % 3, i // 3) for i in range(8)} | {"X8": last}
    check_network(ax := chain(9).plot(view="bars", pos=places))
    assert ax.figure.get_figwidth() < 35


def test_a_models_own_positions_are_kept_unless_they_are_a_heap():
    def placed(*places):
        variables = zip(chain(3).model.variables, places)
        return bnkit.Network(Model(replace(v, position=place) for v, place in variables))

    rising = placed((0, 200), (80, 100), (160, 0))  # in a file, y runs downwards
    assert (np.diff(centres(rising.plot()), axis=0) > 0).all()
    layered = centres(chain(3).plot())
    assert centres(rising.plot(direction="down")) == pytest.approx(layered)
    for net in placed((5, 5), (5, 5), (5, 5)), placed((0, 0), (90, 0), None):
        assert centres(net.plot()) == pytest.approx(layered)


def test_unlinked_variables_fill_rows():
    check_network(ax := uniform({f"X{i}": [] for i in range(40)} | {"Y": ["X0"]}).plot(view="bars"))
    width, height = ax.figure.get_size_inches()
    assert 0.5 < width / height < 3


@pytest.mark.parametrize(
    ("text", "width", "lines"),
    [
        ("hypertriglyceridemia", 14, ["hypertriglyceridemia"]),
        ("number_of_open_credit_lines", 20, ["number_of_open_", "credit_lines"]),
        ("NumberOfTimesPastDueNotWorse", 20, ["NumberOfTimesPastDue", "NotWorse"]),
        ("severe gastroesophageal reflux", 14, ["severe", "gastroesophageal", "reflux"]),
    ],
)
def test_labels_break_between_words(text, width, lines):
    assert wrapped(text, width).split("\n") == lines


@pytest.mark.parametrize("view", ["structure", "tables", "bars"])
def test_decisions_are_boxes_and_utilities_diamonds(view):
    oil = bnkit.load("oil")
    ax = oil.plot(view=view)
    check_texts(ax)
    nodes = {oil.variables[v]: node for (v,), node in by_gid(ax, "node").items()}
    assert type(nodes["Drill"].get_boxstyle()).__name__ == "Square"
    assert isinstance(nodes["Profit"], Polygon) == (view != "tables")
    numbers = {"tables": {"-70", "200"}, "bars": {"EU 22.5", "EU 20", "EU -10", "EU 32.5"}}
    assert {"decision", "utility", *numbers.get(view, ())} <= set(texts(ax))


def unsettled(net, *edges):
    return bnkit.Network(Model(net.model.variables, About(undirected=edges)))


def heads(ax):
    return sum(isinstance(patch, Polygon) for patch in ax.patches)


def test_undirected_edges_have_no_head_and_a_key():
    net = unsettled(chain(4), ("X0", "X1"), ("X2", "X3"))
    check_network(ax := net.plot())
    assert (len(by_gid(ax, "edge")), heads(ax)) == (3, 1)
    assert "direction not settled by the data" in texts(ax)
    assert "direction not settled by the data" not in texts(chain(4).plot())


def test_an_undirected_edge_is_not_called_reversed():
    turned = uniform({"X2": [], "X1": ["X2"], "X0": ["X1"]})
    for pair in permutations([chain(3), unsettled(turned, ("X2", "X1"), ("X1", "X0"))]):
        ax = bnkit.plot_difference(*pair)
        assert (len(by_gid(ax, "edge")), heads(ax)) == (2, 0)
        assert set(texts(ax)) == {"X0", "X1", "X2", "in both, direction not settled"}
    ax = bnkit.plot_difference(chain(3), unsettled(turned, ("X2", "X1")))
    assert [edge.get_linestyle() for edge in by_gid(ax, "edge").values()] == ["solid", "dotted"]


def test_plot_passes_on_the_options_that_a_result_takes():
    net = bnkit.load("fraud")
    assert {"Cards", "99.0%"} <= set(texts(bnkit.plot(net, view="bars", title="Cards")))
    with pytest.raises(bnkit.BnkitError, match="this DataFrame got an unexpected .* 'view'"):
        bnkit.plot(net.impact("Fraud", SHOPPING), view="bars")
    with pytest.raises(bnkit.BnkitError, match="no plot of this DataFrame"):
        bnkit.plot(net.cpt("Gas"))


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")]
)
def test_the_command_writes_each_format(suffix, start, tmp_path):
    path = tmp_path / f"fraud.{suffix}"
    result = run_cli(
        "plot", "fraud", "Jewelry=yes", "--do", "Gas=yes", "--focus", "F,A", "-o", path
    )
    assert result.exit_code == 0
    assert path.read_bytes().startswith(start)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.jpg", "Choose from: .png, .svg, .pdf"), ("no/a.png", "cannot be written")],
)
def test_the_command_explains_a_bad_output(name, message, tmp_path):
    result = run_cli("plot", "fraud", "-o", tmp_path / name)
    assert result.exit_code
    assert message in result.output
    assert not list(tmp_path.iterdir())


def test_the_command_draws_every_kind_of_model(tmp_path):
    for words in ["oil", "Test=yes"], ["umbrella"]:
        assert run_cli("plot", *words, "-o", tmp_path / f"{words[0]}.png").exit_code == 0
    assert len(list(tmp_path.iterdir())) == 2
    refused = run_cli("plot", "umbrella", "Rain=yes", "-o", tmp_path / "a.png")
    assert "with no findings" in refused.output


def test_an_edge_that_runs_both_ways_in_one_structure_is_two_edges():
    one, both = [("A", "B")], [("A", "B"), ("B", "A")]
    assert {"in both", "only in the first"} <= set(texts(bnkit.plot_difference(both, one)))
    assert {"in both", "only in the second"} <= set(texts(bnkit.plot_difference(one, both)))


def test_an_svg_holds_no_character_that_xml_forbids(tmp_path):
    bnkit.Structure([("a\ufffeb", "c")]).plot().figure.savefig(tmp_path / "a.svg")
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
