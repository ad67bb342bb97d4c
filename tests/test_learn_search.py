"""Learning structures: the counting, the order search, pgmpy's searches, and the bootstrap."""

import itertools
import math
import os
import subprocess
import sys
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from support import random_network, run_cli

import bnkit
from bnkit import BnkitError
from bnkit.inference.pgmpy_adapter import pgmpy
from bnkit.learning import entropies, search
from bnkit.learning.strengths import averaged

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning")


def links(edges):
    return set(map(frozenset, edges))


@pytest.fixture(scope="module")
def collider():
    """A → C ← B and C → D, with E apart."""
    rng = np.random.default_rng(0)
    a, b, e = rng.integers(2, size=(3, 3000))
    c = rng.random(3000) < 0.1 + 0.4 * a + 0.4 * b
    d = rng.random(3000) < 0.15 + 0.7 * c
    return pd.DataFrame({"A": a, "B": b, "C": c * 1, "D": d * 1, "E": e})


TRUE_EDGES = {("A", "C"), ("B", "C"), ("C", "D")}


@pytest.mark.parametrize(("rows", "kept"), [(300, 10**8), (300, 500), (70_000, 10**8)])
def test_entropies_equal_plain_counting(rows, kept, monkeypatch):
    monkeypatch.setattr(entropies, "KEPT_BYTES", kept)
    rng, sizes = np.random.default_rng(0), [2, 1, 3, 40, 4]
    columns = [(size * rng.random(rows) ** 3).astype(np.int8) for size in sizes]

    def plain(mask):
        counts = Counter(zip(*(c.tolist() for u, c in enumerate(columns) if mask >> u & 1)))
        return sum(n * math.log(n) for n in counts.values())

    sums, expected = entropies.Entropies(columns, sizes), list(map(plain, range(32)))
    for mask in rng.permutation(range(1, 32)).tolist():
        assert sums[mask] / entropies.UNIT == pytest.approx(expected[mask])
        more = [expected[mask | 1 << u] for u in range(5)]
        assert sums.extended(mask) / entropies.UNIT == pytest.approx(more)


@pytest.mark.parametrize("seed", range(6))
def test_the_order_search_finds_the_best_of_all_graphs(seed):
    data = random_network(seed, 5).sample(400, seed=seed).astype(str)
    bic = pgmpy("structure_score").BIC(data).local_score

    def best_family(v, earlier):
        subsets = (itertools.combinations(sorted(earlier), k) for k in range(len(earlier) + 1))
        return max(bic(v, parents) for parents in itertools.chain(*subsets))

    orders = itertools.permutations(data.columns)
    best = max(sum(best_family(v, order[:i]) for i, v in enumerate(order)) for order in orders)
    assert bnkit.score(bnkit.learn(data), data) == pytest.approx(best)


@pytest.mark.parametrize("seed", range(3))
def test_alarm_is_nearly_recovered(seed):
    alarm = bnkit.load("alarm")
    net = bnkit.learn(alarm.sample(20_000, seed=seed))
    assert len(links(net.edges) ^ links(alarm.edges)) <= 5
    assert all(variable.table.all() for variable in net.model.variables)


@pytest.mark.parametrize("method", ["order", "pc"])
def test_a_collider_is_found(method, collider, capfd):
    net = bnkit.learn(collider, method)
    assert set(net.edges) == TRUE_EDGES and "E" in net.variables
    assert capfd.readouterr() == ("", "")


def test_hill_climbing_ends_where_no_edge_more_or_less_helps(collider):
    edges = set(bnkit.learn(collider, "hill-climb").edges)
    reached = bnkit.score(edges, collider)
    for pair in itertools.permutations(collider, 2):
        if nx.is_directed_acyclic_graph(nx.DiGraph(list(changed := edges ^ {pair}))):
            assert bnkit.score(changed, collider) < reached


@pytest.mark.parametrize("target", ["A", "C"])
def test_tan_is_a_tree_under_the_class(target, collider):
    net = bnkit.learn(collider, "tan", target=target)
    assert set(net.children(target)) == set(collider) - {target}
    tree = nx.Graph(edge for edge in net.edges if target not in edge)
    assert nx.is_tree(tree) and tree.has_edge(*("AB" if target == "C" else "CD"))


@pytest.mark.parametrize("method", search.METHODS)
def test_constraints_hold(method, collider):
    net = bnkit.learn(
        collider,
        method,
        target="C",
        required=[("E", "A"), ("D", "E")],
        forbidden=[("*", "B"), ("C", "D")],
        max_parents=1,
    )
    assert {("E", "A"), ("D", "E")} <= set(net.edges) and ("C", "D") not in net.edges
    assert not net.parents("B") and max(map(len, map(net.parents, net.variables))) == 1


@pytest.mark.parametrize("seed", range(10))
def test_random_constraints_hold(seed):
    data, rng = random_network(seed, 8).sample(500, seed=seed), np.random.default_rng(seed)
    order = rng.permutation(data.columns).tolist()
    required = {pair for pair in itertools.combinations(order, 2) if rng.random() < 0.15}
    forbidden = {p for p in itertools.permutations(order, 2) if rng.random() < 0.2} - required
    edges = set(bnkit.learn(data, required=required, forbidden=forbidden).edges)
    assert required <= edges and not forbidden & edges


@pytest.mark.parametrize("blanks", [0, 0.2])
def test_column_order_does_not_matter(blanks):
    data = bnkit.load("asia").sample(1000, seed=0)
    data = data.mask(np.random.default_rng(0).random(data.shape) < blanks)
    assert bnkit.learn(data) == bnkit.learn(data[data.columns[::-1]])


def test_the_hash_seed_does_not_matter():
    script = (
        "import bnkit; data = bnkit.load('asia').sample(400, seed=0).iloc[:, 2:7]\n"
        f"for m in {list(search.METHODS)}: print(bnkit.learn(data, m, target='lung').edges)"
    )
    runs = [
        subprocess.Popen(
            [sys.executable, "-c", script],
            env=os.environ | {"PYTHONHASHSEED": seed},
            stdout=subprocess.PIPE,
        )
        for seed in "12"
    ]
    first, second = (run.communicate()[0] for run in runs)
    assert first == second and first.count(b"\n") == 4


def test_blanks_in_every_row(collider):
    holes = np.arange(3000)[:, None] % 5 == np.arange(5)
    net = bnkit.learn(collider.mask(holes))
    assert set(net.edges) == TRUE_EDGES and net.report.blanks == dict.fromkeys("ABCDE", 600)
    assert net.cpt("D").loc["1", "1"] == pytest.approx(0.85, abs=0.03)


def test_a_huge_table_is_sampled_for_the_search_alone(collider, monkeypatch):
    monkeypatch.setattr(search, "SEARCH_CELLS", 15_000)
    net = bnkit.learn(collider, alpha=0)
    assert "sample of 1,500 rows" in net.report.search
    assert net.query("E")["1"] == pytest.approx(collider.E.mean())


@pytest.mark.parametrize("method", search.METHODS)
def test_tiny_tables(method):
    tables = [{"A": ["x"], "B": ["y"]}, {"A": list("xyx")}, {"A": list("xxx"), "B": list("pqp")}]
    for table in tables:
        assert bnkit.learn(pd.DataFrame(table), method, target="A").variables == list(table)


def test_edge_strengths(collider):
    found = bnkit.edge_strengths(collider, 20).set_index(["parent", "child"])
    assert set(found.index[:3]) == TRUE_EDGES
    assert found.strength.iloc[2] == 1 and (found.strength.iloc[3:] < 0.4).all()
    assert found.direction.iloc[:3].min() > 0.8
    pair = collider[["C", "D"]]
    assert bnkit.edge_strengths(pair, 3).direction.tolist() == [0.5]
    told = bnkit.edge_strengths(pair, 3, forbidden=[("C", "D")])
    assert told.to_numpy().tolist() == [["D", "C", 1, 1]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "hillclimb"}, "Did you mean 'hill-climb'"),
        ({"method": "tan"}, "needs target="),
        ({"score": "k2"}, "Choose from: bic, aic"),
        ({"required": [("A", "B"), ("B", "A")]}, "required edges.*cycle"),
        ({"required": [("A", "Z")]}, "no column 'Z'"),
        ({"forbidden": [("A", "Z")]}, "forbidden edges.*no variable 'Z'"),
        ({"required": [("A", "B")], "forbidden": [("*", "B")]}, "A → B is both required and"),
        ({"required": [("A", "B")], "max_parents": 0}, "B has 1 required parent, and max_parents"),
        ({"tiers": ["A", ["B", "a"]]}, "the tiers: A is named twice"),
        ({"tiers": {"A", "B"}}, "tiers lists the variables by time"),
        ({"tiers": ["A", "Z"]}, "the tiers: .*no variable 'Z'"),
        ({"tiers": ["A", "B"], "required": "B -> A"}, "or against the tiers"),
        ({"required": "A -- B"}, "not an edge with a direction"),
        ({"max_parents": -1}, "max_parents must be a whole number"),
        ({"seed": None}, "seed must be"),
    ],
)
def test_learn_refuses(options, message, collider):
    with pytest.raises(BnkitError, match=message):
        bnkit.learn(collider, **options)


def test_an_ignored_column_is_left_out_and_reported():
    data = bnkit.load("asia").sample(500, seed=0)
    net = bnkit.learn(data, ignore="EITHER")
    assert net == bnkit.learn(data.drop(columns="either"))
    assert dict(net.report.left_out) == {"either": "ignored"}
    with pytest.raises(bnkit.BnkitError, match="no column 'ether'. Did you mean 'either'"):
        bnkit.learn(data, ignore="ether")


@pytest.mark.parametrize("method", ["order", "hill-climb", "pc"])
def test_nothing_later_causes_anything_earlier(method, collider):
    net = bnkit.learn(collider, method, tiers=["D", ["C", "E"], ["A", "B"]])
    time = dict(zip("DCEAB", [0, 1, 1, 2, 2]))
    assert {("D", "C"), ("C", "A")} <= set(net.edges) and all(
        time[u] <= time[v] for u, v in net.edges
    )
    assert all(time[u] == time[v] for u, v in net.structure.undirected)


def test_the_averaged_network(collider, tmp_path):
    found = bnkit.edge_strengths(collider, 10)
    graph = averaged(found)
    assert graph == bnkit.Structure("A -> C <- B; C -> D; E") and graph.strengths["C", "D"] == 1
    assert bnkit.fit(found, collider) == bnkit.fit(graph, collider)
    assert bnkit.score(found, collider) == pytest.approx(bnkit.score(TRUE_EDGES, collider))
    collider.to_csv(path := tmp_path / "a.csv", index=False)
    options = "--samples", 10, "--tier", "A,B", "--tier", "C", "-o", tmp_path / "a.yaml"
    assert "direction" in run_cli("strengths", path, *options).output
    assert bnkit.load(tmp_path / "a.yaml").structure == graph


def strengths_of(*rows):
    return pd.DataFrame(rows, columns=["parent", "child", "strength", "direction"])


def test_averaging_invents_no_collider_and_no_cycle():
    chain = strengths_of(("A", "B", 1, 0.5), ("C", "B", 0.6, 0.5), ("A", "C", 0.3, 1))
    assert averaged(chain) == bnkit.Structure("A -- B -- C")
    assert averaged(chain, 0.7) == bnkit.Structure("A -- B; C")
    ring = strengths_of(("A", "B", 1, 1), ("B", "C", 1, 0.9), ("C", "A", 1, 0.8))
    assert averaged(ring) == bnkit.Structure("A -> B -> C <- A")
    with pytest.raises(BnkitError, match="threshold is a share"):
        averaged(ring, 50)


def test_a_stronger_edge_is_drawn_thicker():
    ax = averaged(strengths_of(("A", "B", 1, 1), ("B", "C", 0.6, 1))).plot()
    widths = {round(artist.get_linewidth(), 2) for artist in ax.patches}
    assert {3.6, 1.55} <= widths
    pyplot.close("all")


def test_a_structure_goes_wherever_edges_do(collider):
    text = "A -> C <- B; C -> D"
    for given in text, bnkit.Structure(text), "[A][B][C|A:B][D|C]":
        assert set(bnkit.fit(given, collider).edges) == TRUE_EDGES
    assert bnkit.score(text, collider) == pytest.approx(bnkit.score(TRUE_EDGES, collider))
    table = bnkit.compare_structures(
        {"true": bnkit.Structure(text), "chain": "A -> C -> B"}, collider
    )
    assert table.posterior.most_likely == "true"
    assert bnkit.evaluate(bnkit.Structure(text), collider, "D").accuracy > 0.8
    assert bnkit.fit("c -- d", collider).structure == bnkit.Structure("C -- D")
