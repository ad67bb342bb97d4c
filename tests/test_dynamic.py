"""Beliefs through time, against the textbook, the unrolled network and brute force."""

import itertools
import math
import pickle
import random
import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from support import run_cli

import bnkit
from bnkit import BnkitError, BnkitWarning, DynamicNetwork, ImpossibleEvidenceError, TooLargeError
from bnkit.dynamic import tracking
from bnkit.dynamic.baum_welch import BaumWelch

DAYS = bnkit.load("umbrella")
SEEN = {"Umbrella": ["yes", "yes", "no", "yes", "yes"]}


def random_dynamic(seed, n=4):
    """Exact tables, with zeros, static and one-state variables, and edges within and across."""
    rng = random.Random(seed)
    states = {f"V{i}": [f"s{j}" for j in range(rng.choice([1, 2, 2, 2, 3]))] for i in range(n)}

    def table(name, parents):
        rows = {}
        for key in itertools.product(*(states[parent] for parent in parents)):
            weights = [rng.choice([seed % 2, 1, 2, 3, 7]) for _ in states[name]]
            weights[rng.randrange(len(weights))] += 1
            rows[key] = [Fraction(weight, sum(weights)) for weight in weights]
        return rows if parents else rows[()]

    specs, static = {}, rng.sample(list(states)[1:], rng.choice([0, 0, 1]))
    changing = [name for name in states if name not in static]
    for name in states:
        parents = rng.sample(list(specs), min(len(specs), rng.choice([0, 1, 1, 2])))
        spec = {"states": states[name], "parents": parents, "table": table(name, parents)}
        if name in static:
            spec["static"] = True
        elif not specs or rng.random() < 0.55:
            previous = rng.sample(changing, rng.choice([1, 1, 2]))
            spec |= {"previous": previous, "first": spec["table"]}
            spec["table"] = table(name, previous + parents)
        specs[name] = spec
    return DynamicNetwork(dict(rng.sample(list(specs.items()), n)))


def partly_seen(net, steps, seed, **options):
    """A sample in which some columns are whole, some have blanks, and some are absent."""
    rng, frame = np.random.default_rng(seed), net.sample(steps, seed=seed, **options)
    for name in net.variables:
        frame[name] = frame[name].mask(rng.random(len(frame)) < rng.choice([0, 0, 0.4, 1]))
    return frame


def at(net, name, t):
    return name if name in net.static else f"{name}[{t}]"


def findings(net, seen):
    cells = ((t, name, seen[name].iloc[t]) for t in range(len(seen)) for name in net.variables)
    return [(at(net, name, t), state) for t, name, state in cells if not pd.isna(state)]


def test_the_textbook_umbrella():
    filtered = DAYS.filter(SEEN, "Rain", engine="exact")["yes"]
    assert filtered[0] == Fraction(9, 11)
    assert filtered.tolist() == pytest.approx([9 / 11, 0.8834, 0.1907, 0.7308, 0.8673], abs=5e-5)
    smoothed = [0.8673, 0.8204, 0.3075, 0.8204, 0.8673]
    assert DAYS.smooth(SEEN)["yes"].tolist() == pytest.approx(smoothed, abs=5e-5)
    assert DAYS.most_likely_path(SEEN)["Rain"].tolist() == SEEN["Umbrella"]
    ahead = DAYS.forecast({"Umbrella": "yes"}, "Rain", steps=40)["yes"]
    assert (ahead[1], ahead[40]) == pytest.approx((69 / 110, 0.5))
    assert DAYS.forecast(None, "Umbrella").loc[1, "yes"] == pytest.approx(0.55)
    given = {f"Umbrella[{t}]": state for t, state in enumerate(SEEN["Umbrella"])}
    by_pgmpy = DAYS.unroll(5).query("Rain[2]", given, engine="pgmpy")["yes"]
    assert by_pgmpy == pytest.approx(0.3075, abs=5e-5)


@pytest.mark.parametrize("seed", range(14))
def test_everything_agrees_with_the_unrolled_network(seed):
    net = random_dynamic(seed)
    seen, whole = partly_seen(net, 4, seed), net.unroll(6)
    given = findings(net, seen)
    assert net.log_likelihood(seen) == pytest.approx(math.log(whole.probability(given)), abs=1e-9)
    exact = seed % 3 == 0
    engine = "exact" if exact else "compiled"
    for name in net.variables:
        answers = [
            (net.filter(seen, name, engine=engine), 0, lambda t: findings(net, seen[: t + 1])),
            (net.smooth(seen, name, engine=engine), 0, lambda t: given),
            (net.forecast(seen, name, 2, engine=engine), 4, lambda t: given),
        ]
        for answer, first, known in answers:
            for t, row in enumerate(answer.to_numpy().tolist(), first):
                right = list(whole.query(at(net, name, t), known(t), engine="exact").values())
                assert row == (right if exact else pytest.approx(right, abs=1e-12))


@pytest.mark.parametrize("seed", range(16))
def test_the_path_is_the_most_probable_explanation(seed):
    net = random_dynamic(seed)
    seen, whole = partly_seen(net, 3, seed), net.unroll(3)
    given, path = findings(net, seen), net.most_likely_path(seen)
    chosen = {at(net, name, t): path[name][t] for t in range(3) for name in path}
    joint = whole.query(list(chosen), given, engine="exact")
    assert joint[tuple(chosen.values())] == max(joint.values())
    table = net.viterbi_table(seen).to_pandas()
    assert table.iloc[-1].max() == max(joint.values()) * whole.probability(given, engine="exact")


def test_of_paths_that_tie_the_first_is_taken():
    flip = {
        "states": ["a", "b"],
        "previous": ["X"],
        "first": [0.5, 0.5],
        "table": {"a": "b", "b": "a"},
    }
    path = DynamicNetwork({"X": flip}).most_likely_path({"X": [None] * 400})
    assert path["X"].tolist() == ["a", "b"] * 200


def by_hand(first, moves, senses, seen):
    """The scaled forward and backward passes of a hidden Markov model, a step at a time."""
    forward, backward = [], [np.ones(len(first))]
    for x in seen:
        belief = (forward[-1] @ moves if forward else first) * senses[:, x]
        forward.append(belief / belief.sum())
    for x in seen[:0:-1]:
        message = moves @ (senses[:, x] * backward[-1])
        backward.append(message / message.sum())
    both = np.array(forward) * backward[::-1]
    return np.array(forward), both / both.sum(axis=1, keepdims=True)


def hmm(first, moves, senses):
    hidden = {"states": range(len(first)), "previous": "H", "first": first, "table": moves}
    return DynamicNetwork(
        {"H": hidden, "O": {"states": range(senses.shape[1]), "parents": "H", "table": senses}}
    )


@pytest.mark.parametrize("size", [2, 5, 40])
def test_long_and_many_sequences(size, monkeypatch):
    monkeypatch.setattr(tracking, "CHUNK_CELLS", 1100 * (size + 8))
    rng = np.random.default_rng(size)
    tables = (
        rng.dirichlet(np.ones(size)),
        rng.dirichlet(np.ones(size), size),
        rng.dirichlet([1] * 3, size),
    )
    lengths = [1, 1500, 2, 700, 33, 1]
    parts = [
        pd.DataFrame({"O": rng.integers(3, size=n), "who": f"p{i}"}) for i, n in enumerate(lengths)
    ]
    seen = pd.concat(parts).sort_index(kind="stable").reset_index(drop=True)  # interleaved
    net = hmm(*tables)
    filtered, smoothed = net.filter(seen, by="who"), net.smooth(seen, by="who")
    for i, part in enumerate(parts):
        right = by_hand(*tables, part["O"].to_numpy())
        for found, expected in zip((filtered, smoothed), right):
            assert found[seen["who"] == f"p{i}"].to_numpy() == pytest.approx(expected)
    listed = net.smooth([part[["O"]] for part in parts])
    assert listed.loc[3].to_numpy() == pytest.approx(smoothed[seen["who"] == "p3"].to_numpy())
    ahead = net.forecast(seen, steps=2, by="who")
    assert ahead.loc["p0", 1].to_numpy() == pytest.approx(filtered.iloc[0].to_numpy() @ tables[1])


@pytest.mark.parametrize("seed", range(12))
def test_filtering_goes_on_from_where_it_stopped(seed):
    net = random_dynamic(seed)
    seen, exact = partly_seen(net, 7, seed), seed % 2 == 0
    engine = "exact" if exact else "auto"
    belief = net.belief(seen[2:3], start=net.belief(seen[:2], engine=engine), engine=engine)
    belief = pickle.loads(pickle.dumps(belief))
    for call in net.filter, net.smooth:
        whole, rest = call(seen, net.variables), call(seen[3:], net.variables, start=belief)
        pd.testing.assert_frame_equal(rest, whole[3:])
    later = net.log_likelihood(seen[3:], start=belief)
    assert (belief.steps, belief.log_likelihood + later) == (
        3,
        pytest.approx(net.log_likelihood(seen)),
    )
    name = belief.variables[0]
    assert list(belief[name].values()) == pytest.approx(net.filter(seen, name).loc[2].tolist())
    pd.testing.assert_frame_equal(
        net.forecast(None, name, start=belief), net.forecast(seen[:3], name)
    )


COINS = DynamicNetwork(
    {
        "Coin": {"states": ["heavy", "light"], "static": True, "table": [0.5, 0.5]},
        "Toss": {
            "states": "H, T",
            "parents": "Coin",
            "table": {"heavy": [0.9, 0.1], "light": [0.1, 0.9]},
        },
    }
)


def test_a_state_far_below_any_float_comes_back():
    seen = {"Toss": ["H"] * 2000 + ["T"] * 2001}
    assert COINS.filter(seen).iloc[-1].tolist() == pytest.approx([0.1, 0.9])
    assert COINS.smooth(seen).iloc[1999].tolist() == pytest.approx([0.1, 0.9])
    assert COINS.log_likelihood(seen) == pytest.approx(2000 * math.log(0.09) + math.log(0.5))
    assert set(COINS.most_likely_path(seen)["Coin"]) == {"light"}
    half = COINS.belief({"Toss": ["H"] * 2000})
    assert COINS.belief({"Toss": ["T"] * 2001}, start=half)["Coin"]["light"] == pytest.approx(0.9)


def test_filtering_takes_no_more_memory_for_more_steps():
    rng = np.random.default_rng(0)
    net = hmm(np.full(10, 0.1), rng.dirichlet(np.ones(10), 10), rng.dirichlet([1, 1], 10))
    peaks = []
    for steps in 10_000, 40_000:
        seen = pd.DataFrame({"O": pd.Categorical(rng.integers(2, size=steps))})
        with bnkit.memory_limit("10 MB"):
            tracemalloc.start()
            net.belief(seen)
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
    assert peaks[1] - peaks[0] < 30_000 * 40  # the table itself, and not 10 floats a row


def test_an_impossible_step_is_named(tmp_path):
    net = hmm(np.array([1.0, 0]), np.array([[0.5, 0.5], [0, 1]]), np.eye(2))
    (path := tmp_path / "a.csv").write_text("O\n0\n1\n?\n0\n1\n")
    for call in net.filter, net.smooth, net.most_likely_path, net.explain, net.fit, net.belief:
        with pytest.raises(
            ImpossibleEvidenceError, match="line 5: O=0 cannot occur after the steps"
        ):
            call(path)
    with pytest.raises(
        ImpossibleEvidenceError, match="sequence 1, row 0: O=1 cannot occur at a first"
    ):
        net.filter([{"O": [0, 1]}, {"O": [1]}])
    logs = net.log_likelihood(path, per_row=True).tolist()
    assert logs == pytest.approx([0, math.log(0.5), 0, -math.inf, -math.inf])


def test_an_empty_row_of_a_file_is_a_step(tmp_path):
    right = DAYS.filter({"Umbrella": [None, "yes", None, "no"]})
    (path := tmp_path / "a.csv").write_text('Umbrella\n""\nyes\n\nno\n')
    with pytest.warns(BnkitWarning, match="2 empty rows taken for steps"):
        pd.testing.assert_frame_equal(DAYS.filter(path), right)
    path.write_text("Umbrella\n\n?\n\nyes\n\n?\n\nno\n")
    pd.testing.assert_frame_equal(DAYS.filter(path), right)


def test_each_step_is_a_bayes_table_that_can_be_marked():
    steps = DAYS.explain(SEEN, "Rain")
    assert steps[1].to_pandas().loc["yes"].tolist() == [
        *map(Fraction, ["69/110", "9/10", "621/1100", "621/703"])
    ]
    assert steps.to_pandas().equals(DAYS.filter(SEEN, engine="exact").rename_axis("step"))
    mine = {"prior": {"yes": 0.627, "no": 0.373}, "posterior": {"yes": 0.883, "no": 0.117}}
    assert bnkit.compare(mine, steps[1]).ok
    assert not bnkit.compare({"posterior": {"yes": 0.953, "no": 0.047}}, steps[1]).ok
    assert "prediction 69/110 41/110" in " ".join(str(steps).split())


def test_a_state_that_is_ruled_out_keeps_its_likelihood():
    net = hmm(np.array([1.0, 0]), np.full((2, 2), 0.5), np.array([[0.75, 0.25], [0.5, 0.5]]))
    assert net.explain({"O": [0]})[0].to_pandas()["likelihood"].tolist() == [0.75, 0.5]


def test_a_long_working_is_in_floats():
    rng = np.random.default_rng(0)
    net = hmm(*(rng.dirichlet([1] * 4, rows) for rows in (None, 4, 4)))
    seen = net.sample(30, seed=0)[["O"]]
    steps, table = net.explain(seen), net.viterbi_table(seen)
    assert not steps[29].exact
    assert steps.to_pandas().to_numpy() == pytest.approx(net.filter(seen).to_numpy())
    logs = [math.log(step.prob_data) for step in steps]
    assert logs == pytest.approx(net.log_likelihood(seen, per_row=True).tolist())
    best = math.exp(net.log_likelihood(seen.assign(H=table.path)))
    assert table.to_pandas().iloc[-1].max() == pytest.approx(best, rel=1e-9, abs=0)
    assert "20 more steps" in repr(steps)


def test_the_viterbi_table_of_the_textbook():
    table = DAYS.viterbi_table(SEEN, scale_first=True)
    book = {
        "yes": [0.8182, 0.5155, 0.0361, 0.0334, 0.0210],
        "no": [0.1818, 0.0491, 0.1237, 0.0173, 0.0024],
    }
    mine = pd.DataFrame(book).rename_axis("step")
    assert table.to_pandas().to_numpy(float) == pytest.approx(mine.to_numpy(), abs=5e-5)
    assert table.path == SEEN["Umbrella"]
    mine = table.to_pandas().astype(float).round(5)
    assert bnkit.compare(mine, table).ok
    mine.loc[2, "no"] = 0.2
    assert not bnkit.compare(mine, table).ok


@pytest.mark.parametrize("seed", range(6))
def test_samples_follow_the_model(seed):
    net = random_dynamic(seed)
    frame, whole = net.sample(3, sequences=4000, seed=seed), net.unroll(3)
    assert frame.equals(net.sample(3, sequences=4000, seed=seed))
    for a, b in itertools.product(net.variables, repeat=2):
        pair = {at(net, a, 1): "s0", at(net, b, 2): "s0"}
        share = ((frame[a][1::3] == "s0").to_numpy() & (frame[b][2::3] == "s0")).mean()
        assert share == pytest.approx(whole.probability(pair), abs=0.03)


def test_complete_sequences_are_counted():
    data = [
        {"Rain": list(days), "Umbrella": list(days)}
        for days in (["yes"] * 3 + ["no"], ["no", "no"])
    ]
    learnt = DAYS.fit(data, alpha=0)
    assert learnt.cpt("Rain").to_numpy() == pytest.approx(np.array([[2 / 3, 1 / 3], [0, 1]]))
    assert learnt.cpt("Rain", first=True).iloc[0].tolist() == pytest.approx([0.5, 0.5])
    smoothed = DAYS.fit(data)
    assert smoothed.cpt("Rain")["yes"].tolist() == pytest.approx([2 / 3, 1 / 3])
    assert smoothed.cpt("Umbrella")["yes"].tolist() == pytest.approx([4 / 5, 1 / 5])


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.filterwarnings("ignore:EM was still gaining")
def test_a_step_of_em_is_the_expected_counts(seed):
    net = random_dynamic(seed)
    seen, whole = partly_seen(net, 3, seed, sequences=3), net.unroll(3)
    trainer = BaumWelch(tracking.Track(net.model, net._read(seen)), 0)
    counts, _ = trainer.expect(net.model)
    for v, name in enumerate(net.variables):
        if not net.previous(name) or v not in trainer.track.space.opening:
            continue
        expected = 0
        for (_, part), t in itertools.product(seen.groupby("sequence"), [1, 2]):
            family = [*whole.parents(f"{name}[{t}]"), f"{name}[{t}]"]
            expected += whole.query(family, findings(net, part), engine="compiled").array
        found = counts[len(net.variables) + v]
        if not seen[name].isna().any() or v in net.model.interface:
            assert found == pytest.approx(expected, abs=1e-9)
    logs = [net.fit(seen, alpha=0, max_iter=n, tol=0).log_likelihood(seen) for n in (1, 2, 3)]
    assert logs[0] <= logs[1] + 1e-9 and logs[1] <= logs[2] + 1e-9


def test_em_finds_hidden_states_from_tables_that_say_nothing():
    moves, senses = (
        np.array([[0.9, 0.1], [0.2, 0.8]]),
        np.array([[0.8, 0.15, 0.05], [0.1, 0.2, 0.7]]),
    )
    data = hmm(np.full(2, 0.5), moves, senses).sample(100, sequences=60, seed=0).drop(columns="H")
    learnt = hmm(np.full(2, 0.5), np.full((2, 2), 0.5), np.full((2, 3), 1 / 3)).fit(data, tol=1e-5)
    found = learnt.cpt("O").to_numpy()
    assert found[np.argsort(-found[:, 0])] == pytest.approx(senses, abs=0.05)
    with pytest.warns(BnkitWarning, match="still gaining after 2 iterations"):
        learnt.fit(data[:200], max_iter=2)


@pytest.mark.parametrize("seed", range(6))
def test_a_file_keeps_the_network(seed, tmp_path):
    exact = random_dynamic(seed)
    for net in exact, exact.fit(exact.sample(9, seed=0)):
        net.save(tmp_path / "a.yaml")
        assert bnkit.load(tmp_path / "a.yaml") == net == pickle.loads(pickle.dumps(net))
    with pytest.raises(BnkitError, match="saved as YAML.*unroll it first"):
        net.save(tmp_path / "a.bif")


def test_other_ways_to_give_a_table(tmp_path):
    rain = {
        "aliases": ["R"],
        "previous": "r",
        "first": {"yes": 0.5, "no": 0.5},
        "table": DAYS.cpt("Rain"),
    }
    net = DynamicNetwork({"Rain": rain, "Umbrella": {"noisy_or": {"R": 0.875}, "leak": 0.2}})
    net.save(tmp_path / "a.yaml")
    pd.testing.assert_frame_equal(
        bnkit.load(tmp_path / "a.yaml").smooth(SEEN, "R"), DAYS.smooth(SEEN)
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "previous: [Rain]",
            "previous: [Rian]",
            "line 8, 'previous' of Rain: .*Did you mean 'Rain'",
        ),
        ("    first: [0.5, 0.5]\n", "", "line 6: Rain .* needs two tables"),
        ("    previous: [Rain]\n", "", "line 6: Rain has 'first', so name its parents"),
        (
            "[0.3, 0.7]",
            "[0.3, 0.8]",
            r"line 12, the table of Rain.*: the row sums to 1.1",
        ),
        ("previous: [Rain]", "previous: [Rain]\n    static: true", "Rain is static, so it cannot"),
        ("parents: [Rain]", "parents: [Rain]\n    static: always", "unknown value of 'static'"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(old, new, message, tmp_path):
    DAYS.save(path := tmp_path / "a.yaml")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(BnkitError, match=message):
        bnkit.load(path)


def test_mistakes_are_named():
    chains = {
        f"X{i}": {"states": "a, b", "previous": f"X{i}", "first": [1, 0], "table": np.eye(2)}
        for i in range(20)
    }
    for call, message in [
        (lambda: DynamicNetwork(chains).filter(["a"]), "say which variable was seen.*'X19'"),
        (lambda: DAYS.filter({"Umbrella": ["yes", "maybe"]}), "row 1, column 'Umbrella'"),
        (lambda: DAYS.filter({"Umbrella": ["yes"], "Rain": []}), "a value for every step"),
        (lambda: DAYS.filter({"Umbrella": []}), "the table has no rows"),
        (lambda: DAYS.filter({"Umbrella": ["no"], "id": [None]}, by="id"), "in no sequence"),
        (lambda: DAYS.filter(SEEN, start=COINS.belief({"Toss": "H"})), "this network's belief"),
        (lambda: DAYS.smooth(SEEN, engine="pgmpy"), "engine.*auto, compiled, exact"),
        (
            lambda: DAYS.filter(SEEN, start=DAYS.belief(SEEN), engine="exact"),
            "to go on in fractions",
        ),
        (lambda: DAYS.belief([SEEN, SEEN]), "these are several"),
        (lambda: DAYS.unroll(0), "steps must be a whole number"),
        (lambda: DynamicNetwork({"A": {"x": 1}}), "Use a Network"),
    ]:
        with pytest.raises(BnkitError, match=message):
            call()
    with pytest.raises(TooLargeError, match="hidden state of a step has 1,048,576 values"):
        DynamicNetwork(chains).filter({"X0": [None]})
    with pytest.raises(TooLargeError, match="fractions grow at every step"):
        DAYS.filter({"Umbrella": ["no"] * 100_000}, engine="exact")
    assert DynamicNetwork(chains).log_likelihood(dict.fromkeys(chains, ("a", "a"))) == 0


def test_the_forms_of_a_sequence():
    days, right = SEEN["Umbrella"], DAYS.filter(SEEN)
    rows = [{"Umbrella": day} for day in days]
    for seen in days, np.array(days), pd.Series(days), pd.DataFrame(SEEN)["Umbrella"], rows:
        pd.testing.assert_frame_equal(DAYS.filter(seen), right)
    pd.testing.assert_frame_equal(DAYS.filter([days[:2], days]).loc[1], right)


def test_an_index_can_part_sequences_and_must_run_forwards():
    table = pd.DataFrame({"sequence": [0, 0, 1, 1], "Umbrella": ["yes", "yes", "no", "no"]})
    table["day"] = pd.to_datetime(["2024-01-01", "2024-01-02"] * 2)
    indexed = table.set_index(["sequence", "day"])
    assert DAYS.filter(indexed)["yes"].iloc[2] == pytest.approx(1 / 9)
    named = indexed.rename_axis(["who", "day"])
    assert DAYS.filter(named, by="who")["yes"].iloc[2] == pytest.approx(1 / 9)
    with pytest.raises(BnkitError, match="the index has several levels"):
        DAYS.filter(named)
    with pytest.raises(BnkitError, match="earlier than the one before it"):
        DAYS.forecast(indexed[::-1])


def test_em_makes_nothing_certain_for_a_lack_of_data():
    learnt = DAYS.fit(["yes"] * 3 + ["no"] * 6 + ["yes"] * 4)
    assert learnt.cpt("Rain", first=True).iloc[0].tolist() == pytest.approx([2 / 3, 1 / 3])
    assert learnt.cpt("Umbrella").to_numpy().min() > 0.1


def test_a_table_can_be_changed():
    net = DAYS.with_table("Umbrella", {"yes": [0.8, 0.2]}).with_table("Rain", {"no": [0.1, 0.9]})
    whole = net.with_table("Rain", ["1/4", "3/4"], first=True).unroll(3)
    for name, column in [
        *[("Rain[0]", [0.25]), ("Rain[2]", [0.7, 0.1])],
        *[("Umbrella[0]", [0.8, 0.2]), ("Umbrella[2]", [0.8, 0.2])],
    ]:
        assert whole.cpt(name)["yes"].tolist() == pytest.approx(column)
    assert COINS.with_table("Coin", [0.1, 0.9]).forecast(None, "Coin", 2)["light"][
        2
    ] == pytest.approx(0.9)


def test_plots():
    ax = DAYS.plot_beliefs(SEEN, forecast=2)
    filtered, smoothed, ahead = (line.get_ydata() for line in ax.lines)
    assert (filtered[2], smoothed[2], ahead[1]) == pytest.approx((0.1907, 0.3075, 0.6469), abs=1e-4)
    places = {text.get_text(): text.get_position() for text in DAYS.plot(2).texts}
    assert places["Rain[0]"][0] < places["Rain[1]"][0]
    assert places["Rain[0]"][1] == places["Rain[1]"][1] != places["Umbrella[0]"][1]


def test_commands(tmp_path, monkeypatch):
    def run(line):
        result = run_cli(*line.split())
        assert result.exit_code == 0, result.output
        return " ".join(result.stdout.split())

    monkeypatch.chdir(tmp_path)
    assert "621/703" in run("filter umbrella Umbrella=yes,yes --exact")
    assert "1 0.6273 0.3727" in run("forecast umbrella Umbrella=yes Rain")
    assert "yes → yes → no" in run("path umbrella Umbrella=yes,yes,no --explain")
    run("sample umbrella -n 20 --sequences 30 --seed 0 -o days.csv")
    run("fit-sequences umbrella days.csv -o learnt.yaml")
    assert bnkit.load("learnt.yaml") == DAYS.fit("days.csv")
    pd.read_csv("days.csv").drop(columns="Rain").to_csv("seen.csv", index=False)
    run("smooth umbrella seen.csv -o smoothed.csv")
    found = pd.read_csv("smoothed.csv")
    assert list(found) == ["sequence", "Umbrella", "P(Rain=yes)", "P(Rain=no)"]
    assert found["P(Rain=yes)"].tolist() == pytest.approx(DAYS.smooth("seen.csv")["yes"].tolist())
    run("unroll umbrella 3 three.yaml")
    assert bnkit.load("three.yaml") == DAYS.unroll(3)
    assert "Use `bnkit filter`" in run_cli("query", "umbrella", "Rain").stderr


@pytest.mark.filterwarnings("ignore:ignored")
@pytest.mark.parametrize(
    ("clock", "is_refused"),
    [
        ({"Date": ["2024-01-03", "2024-01-02", "2024-01-01"]}, True),
        ({"Order date": ["13.01.2024", "01.02.2024", "20.01.2024"]}, True),
        ({"step": [3, 2, 1]}, True),
        ({"month": [11, 12, 1]}, False),
        ({"due date": ["2024-03-01", "2024-02-01", "2024-04-01"], "day": [1, 2, 3]}, False),
        ({"sequence": ["a", "a", "b"], "date": ["2024-01-02", "2024-01-03", "2024-01-01"]}, False),
    ],
)
def test_a_column_of_times_shows_rows_out_of_order(tmp_path, clock, is_refused):
    pd.DataFrame(clock | {"Umbrella": ["yes"] * 3}).to_csv(tmp_path / "days.csv", index=False)
    if is_refused:
        with pytest.raises(BnkitError, match=r"line [34]: this step is earlier than the one"):
            DAYS.filter(tmp_path / "days.csv")
    else:
        assert DAYS.filter(tmp_path / "days.csv")["yes"].iloc[1] == pytest.approx(0.883, abs=1e-3)


@pytest.mark.parametrize("seed", range(12))
def test_skipped_steps_are_blank_ones(seed):
    net = random_dynamic(seed)
    whole = partly_seen(net, 6, seed, sequences=2).assign(step=[*range(1, 7)] * 2)
    skipped = whole.index.isin([2, 3, 7])
    whole.loc[skipped, net.variables] = np.nan
    gappy = whole[~skipped].sort_values("step", kind="stable")  # so the sequences interleave
    blank = whole.drop(columns="step")
    for call in net.filter, net.smooth, net.most_likely_path:
        right = call(blank, "V0").loc[gappy.index]
        pd.testing.assert_frame_equal(call(gappy, "V0"), right)
        assert call(gappy.set_index("step"), "V0").to_numpy().tolist() == right.to_numpy().tolist()
    pd.testing.assert_frame_equal(net.forecast(gappy, "V0", 2), net.forecast(blank, "V0", 2))
    assert net.log_likelihood(gappy) == pytest.approx(net.log_likelihood(blank))
    assert net.fit(gappy, tol=0.1) == net.fit(blank, tol=0.1)


def test_skipped_steps_in_a_file_and_in_a_list(tmp_path):
    right = DAYS.unroll(5).query(
        "Rain[4]", {"Umbrella[0]": "yes", "Umbrella[1]": "yes", "Umbrella[4]": "no"}
    )["yes"]
    (tmp_path / "days.csv").write_text("Step,Umbrella\n0,yes\n\n1,yes\n4,no\n")
    found = DAYS.filter([tmp_path / "days.csv"] * 2)["yes"]
    assert found.tolist() == pytest.approx([9 / 11, 621 / 703, right] * 2)
    assert f"{right:.4f}" in run_cli("filter", "umbrella", str(tmp_path / "days.csv")).stdout
    sure = DAYS.with_table("Umbrella", {"yes": [1, 0], "no": [1, 0]})
    with pytest.raises(ImpossibleEvidenceError, match="line 5: Umbrella=no cannot occur"):
        sure.forecast(tmp_path / "days.csv")


@pytest.mark.parametrize(
    ("clock", "message"),
    [
        ({"step": [0, 4, 1]}, "row 2: this step is earlier"),
        ({"step": [0, 1, 0], "t": [0, 1, 2]}, "row 2: this step is earlier.*with by="),
        ({"day": [1, 3, 2]}, "row 2: this step is earlier"),
        ({"month": [10, 11, 1]}, "row 2: this step is earlier"),
        ({"step": [0, 0, 0]}, "row 1: the column 'step' has the same time"),
        ({"step": [0, 1, 10**15]}, "the column 'step': the steps that it skips would need"),
        ({"t": [0, 1, 4]}, "row 2: the column 't' is unevenly spaced.*a column 'step'"),
        ({"step": [0, None, 1, 2]}, "row 3: the column 'step' is unevenly spaced"),
        ({"time": ["09:00", "10:00", "12:00"]}, "row 2: the column 'time' is unevenly"),
        ({"date": ["2024-01-01", "2024-01-02", "2024-01-04"]}, "row 2: the column 'date' is unev"),
        ({"date": ["2024-01-01", "2024-01-02", "2024-01-02"]}, "row 2: .* has the same time"),
    ],
)
def test_times_that_leave_the_steps_in_doubt_are_refused(clock, message):
    with pytest.raises(BnkitError, match=message):
        DAYS.filter(pd.DataFrame(clock).assign(Umbrella="yes"))


@pytest.mark.filterwarnings("ignore:ignored")
@pytest.mark.parametrize(
    "times",
    [
        pd.DataFrame({"date": ["2024-01-31", "2024-02-29", "2024-03-31"]}),
        pd.DataFrame({"t": [0, 10, 20], "birth date": "1990-05-17"}),
        pd.DataFrame({"day": [22, 29, 5]}),
        pd.DataFrame({"t": [0, None, 2]}),
        pd.DataFrame({"date": ["2024-01-01"] * 2 + ["2024-01-02"], "hour": [22, 23, 0]}),
        pd.DataFrame({"date": ["2024-01-04", "2024-01-05", "2024-01-08"], "step": [1, 2, 3]}),
        pd.DataFrame(index=pd.bdate_range("2024-01-04", periods=3)),
        pd.DataFrame(index=[0, 1, 4]),
    ],
)
def test_even_times_are_one_step_a_row(times):
    found = DAYS.filter(times.assign(Umbrella=["yes", "yes", "no"]))["yes"]
    assert found.tolist() == pytest.approx([0.8182, 0.8834, 0.1907], abs=5e-5)


def test_series_in_a_dict_keep_their_index():
    umbrella = pd.Series(["yes", "yes", "no"], pd.Index([0, 1, 4], name="step"))
    assert DAYS.filter({"Umbrella": umbrella}).loc[4, "yes"] == pytest.approx(0.1212, abs=5e-5)
    with pytest.raises(BnkitError, match="the Series have different indexes"):
        DAYS.filter({"Umbrella": umbrella, "Rain": umbrella[::-1]}, "Rain")
    dated = umbrella.set_axis(pd.to_datetime(["2024-01-01", "2024-01-02", "2024-01-05"]))
    with pytest.raises(BnkitError, match="row 2024-01-05.*: the index is unevenly spaced"):
        DAYS.filter({"Umbrella": dated})


@pytest.mark.parametrize("seed", range(40))
def test_a_path_from_a_belief_sums_out_the_past(seed):
    rng, states = np.random.default_rng(seed), ["a", "b", "c"]
    moves, senses = rng.dirichlet([1] * 3, 3), rng.dirichlet([3] * 2, 3)
    net = DynamicNetwork(
        {
            "H": {"states": states, "previous": ["H"], "first": [0.3, 0.3, 0.4], "table": moves},
            "O": {"states": ["x", "y"], "parents": ["H"], "table": senses},
        }
    )
    start, seen = net.belief(["x"]), {"O[0]": "x", "O[1]": "y"}
    one = net.unroll(2).query("H[1]", seen)
    assert net.most_likely_path(["y"], start=start)["H"].tolist() == [one.most_likely]
    two = net.unroll(3).query(["H[1]", "H[2]"], seen | {"O[2]": "x"})
    assert tuple(net.most_likely_path(["y", "x"], start=start)["H"]) == two.most_likely


def test_the_working_takes_unknown_labels_as_blank_too():
    days = bnkit.load("umbrella")
    for show in days.explain, days.viterbi_table:
        with pytest.warns(bnkit.BnkitWarning, match="counted as blank: Umbrella=maybe"):
            working = show({"Umbrella": ["yes", "maybe"]}, unknown="blank")
        assert str(working) == str(show({"Umbrella": ["yes", None]}))
