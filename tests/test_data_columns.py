"""Columns as they come: amounts, dates, counts, ranges, codes for missing values, and blanks."""

import random

import numpy as np
import pandas as pd
import pytest

import bnkit
from bnkit import BnkitError
from bnkit.core.model import Model
from bnkit.data import Reading, discover, raw_numbers, read_cases, rebinned


def found(values, **options):
    return discover(read_cases(pd.DataFrame({"x": values})), Reading(**options))


def saved_and_asked(result, tmp_path):
    """A function that gives a raw value's state, after a query and a prediction agree on it."""
    (x,) = result.variables
    copy = x.with_table(np.eye(len(x.states)), ("x",))
    copy = bnkit.core.variable.Variable("y", x.states, ("x",), copy.table)
    bnkit.Network(Model([x, copy])).save(tmp_path / "m.yaml")
    net = bnkit.load(tmp_path / "m.yaml")
    assert net.model["x"] == x

    def state(value):
        asked = net.query("y", {"x": value}, engine="compiled")
        row = net.predict_proba(pd.DataFrame({"x": [value]}), "y").iloc[0]
        assert row.tolist() == pytest.approx(list(asked.values()))
        return asked.most_likely if row.max() == 1 else None

    return state


NUMBERS = np.random.default_rng(0).permutation(np.arange(1, 101) ** 2 * 7)
AMOUNTS = {
    "$": lambda x: f"${x:,}",
    "€": lambda x: f"{x:,} €".replace(",", ".") if x % 2 else f"{x},00 €",
    "£": lambda x: f"£ {x:,.2f}",
    "kg": lambda x: f"{x} kg" if x % 3 else f"{x}KG",
    "%": lambda x: f"{x}%",
    "years": lambda x: f"{x} year" if x == 7 else f"{x} years",
    "°C": lambda x: f"{x}.0 °C",
    "m2": lambda x: f"{x} m2" if x % 5 else str(x),
    "¥": lambda x: f"¥{x / 1000}k",
    "USD": lambda x: f"USD {x}",
}


@pytest.mark.parametrize("unit", AMOUNTS)
def test_amounts_are_binned_as_their_numbers_are(unit, tmp_path):
    texts = [AMOUNTS[unit](x) for x in NUMBERS]
    result, plain = found([*texts, "n/a"]), found([*NUMBERS, None])
    assert (result.variables[0].unit, result.variables[0].cuts) == (unit, plain.variables[0].cuts)
    assert result.codes[0].tolist() == plain.codes[0].tolist()
    state, states = saved_and_asked(result, tmp_path), result.variables[0].states
    assert [state(AMOUNTS[unit](14)), state(10**6), state("n/a")] == [states[0], states[-1], None]


def test_money(tmp_path):
    result = found(
        ["$67,349", "$950", "($1,200)", "-$5", "$ -", "$1,200"], cuts={"x": [0, "$1,200"]}
    )
    assert result.codes[0].tolist() == [2, 1, 0, 0, 1, 2]
    assert saved_and_asked(result, tmp_path)("$67,349") == ">=1200"
    with pytest.raises(BnkitError, match="row 1, column 'x': '1.250 €' is ambiguous"):
        found(["950 €", "1.250 €"], cuts={"x": [1000]})


def test_another_unit_is_refused(tmp_path):
    texts = [f"{x} kg" for x in NUMBERS]
    with pytest.raises(BnkitError, match="row 100, column 'x': '3 lb' is not a number of kg"):
        found([*texts, "3 lb"])
    with pytest.raises(BnkitError, match="no state or number.* '3 lb'"):
        saved_and_asked(found(texts), tmp_path)("3 lb")


@pytest.mark.parametrize("form", ["Room {}", "Market {}", "{}A", "0{} kg x"])
def test_labels_with_numbers_stay_labels(form):
    labels = [
        form.format(i).replace("A", "ABC"[i % 3]).replace("x", "xy"[i % 2]) for i in range(40)
    ]
    assert len(found(labels * 5).variables[0].states) == 40


DAYS = pd.date_range("2023-11-20", periods=100)
FORMS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%y", "%d/%m/%Y", "%d-%b-%y", "%B %d, %Y"),
    *("%a, %d %b %Y", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p", None),
]


@pytest.mark.parametrize("form", FORMS)
def test_dates_are_binned_in_order_of_time(form, tmp_path):
    written = list(DAYS.strftime(form) if form else DAYS)
    result = found(written[::-1])
    states = result.variables[0].states
    assert (states[0], states[-1]) == ("<2023-12-10", ">=2024-02-08")
    assert result.codes[0].tolist()[::-1] == [i // 20 for i in range(100)]
    state = saved_and_asked(result, tmp_path)
    assert [state(written[i]) for i in (12, 43, 73)] == [states[0], states[2], states[3]]
    assert state(pd.Timestamp("2030-01-01")) == state("2024-02-08") == states[-1]
    with pytest.raises(BnkitError, match="no state or date '2024'"):
        state(2024)


def test_dates_with_two_readings_are_never_guessed(tmp_path):
    firsts = pd.date_range("2020-01-01", periods=30, freq="MS").strftime("%d/%m/%Y")
    assert "could have the day or the month first" in found(firsts).left_out["x"]
    mixed = [*DAYS[:50].strftime("%d/%m/%Y"), *DAYS[50:].strftime("%m/%d/%Y")]
    assert found(mixed).left_out
    with pytest.raises(BnkitError, match="'01/02/2024' could have the day or the month first"):
        saved_and_asked(found(DAYS), tmp_path)("01/02/2024")


def test_cuts_of_dates_and_times():
    result = found(DAYS[40:44], cuts={"x": ["2024-01-01"]})
    assert result.codes[0].tolist() == [0, 0, 1, 1]
    result = found(["9:05", "12:00", "11:59 pm", "12:30 AM"], cuts={"x": ["12:00"]})
    assert (result.variables[0].states, result.codes[0].tolist()) == (
        ("<12:00", ">=12:00"),
        [0, 1, 1, 0],
    )
    with pytest.raises(BnkitError, match="the cut '2024' is not a date"):
        found(DAYS, cuts={"x": [2024]})


def test_a_count_beyond_those_seen_falls_in_the_end_state(tmp_path):
    state = saved_and_asked(found([0] * 9 + [1, 1, 2, 3, 6]), tmp_path)
    assert [state(x) for x in (9, "400", 9.0, 4, 5, 2)] == ["6", "6", "6", "3", "6", "2"]
    for value in -1, 2.5, "many":
        with pytest.raises(BnkitError, match="has no state"):
            state(value)


def test_a_few_measured_decimals_take_new_values(tmp_path):
    widths = [x / 10 for x in range(22, 34)] * 5
    state = saved_and_asked(found([*widths, 3.9]), tmp_path)
    assert [state(x) for x in (4.1, 2.0, 2.75)] == [state(x) for x in (3.9, 2.2, 2.7)]
    assert state(4.1) != state(2.0)
    assert len(found(widths).variables[0].states) == 12  # none is rare: the points of a scale


@pytest.mark.parametrize("codes", [[0, 1, 1], [1, 2, 3, 3], [10, 20, 30], [2007, 2008, 2009]])
def test_codes_are_no_counts(codes, tmp_path):
    with pytest.raises(BnkitError, match="has no state '9999'"):
        saved_and_asked(found(codes), tmp_path)(9999)


@pytest.mark.parametrize(
    "order",
    [
        "Jan|Feb|Mar|Apr|Sept|Dec|unknown",
        "März|Mai|Oktober",
        "monday|tuesday|thursday|sunday",
        "<=30|31...40|>40",
        "< 0 DM|1 - 200 DM|> 200 DM|unknown",
        "under 18|18-24|25-64|65+",
        "17 or younger|17.5|over 17.5",
        "<$10k|$10k-$50k|$50,000 to $99,999|$100k+|$1m+",
        "(-inf, -5]|(-5, 5]|(5, 10]|(10, inf]",
        "30 Nov 2023|2 Jan 2024|1 Feb 2024",
        "9:30|11:00|1:15 pm",
        "0.25 l|0.5 l|2 l",
        "Ann|Jan|Mark|May",
        "-2|1e-1|3|s2|s10",
    ],
)
def test_labels_come_in_their_natural_order(order):
    labels = order.split("|")
    shuffled = random.Random(0).sample(labels, len(labels))
    assert list(found(shuffled * 3).variables[0].states) == labels


def test_a_declared_code_is_missing_then_and_later(tmp_path):
    result = found(["a", "*", "b", " * "], missing="*")
    assert result.codes[0].tolist() == [0, -1, 1, -1]
    assert saved_and_asked(result, tmp_path)("*") is None
    result = found([*NUMBERS, *[-999.0] * 50], missing={"X": [-999]})
    assert result.variables[0].cuts == found(NUMBERS).variables[0].cuts
    state = saved_and_asked(result, tmp_path)
    assert (state(-999), state("-999.0"), state(-998)) == (
        None,
        None,
        result.variables[0].states[0],
    )
    with pytest.raises(BnkitError, match="no column 'z'"):
        found([1], missing={"z": "*"})


@pytest.mark.parametrize("values", [["rear", "side"] * 50, NUMBERS.tolist()])
def test_a_blank_can_be_a_state(values, tmp_path):
    for option in True, "x":
        result = found([*values, None, "?", "*"], blank_state=option, missing="*")
        (x,) = result.variables
        assert x.states == (*found(values).variables[0].states, "(blank)")
        assert result.codes[0].tolist()[-3:] == [len(x.states) - 1] * 3
    state = saved_and_asked(result, tmp_path)
    assert {state(value) for value in (None, np.nan, "", "*", "(blank)")} == {"(blank)"}
    assert state(values[0]) != "(blank)"
    assert found(values, blank_state=True).variables == found(values).variables


def test_declared_categories_can_be_kept():
    sizes = pd.Categorical(["L", "S"], ["S", "M", "L"], ordered=True)
    assert found(sizes).variables[0].states == ("S", "L")
    for values, states in (sizes, "declared"), (["l", "S"], {"x": ["S", "M", "L"]}):
        result = found(values, states=states)
        assert (result.variables[0].states, result.codes[0].tolist()) == (("S", "M", "L"), [2, 0])
    with pytest.raises(BnkitError, match="row 0, column 'x': x has no state 'XL'"):
        found(["XL"], states={"x": ["S", "L"]})


def test_other_cuts_keep_how_a_column_is_read():
    cases = read_cases(pd.DataFrame({"x": ["$5", "*", "$1,500"]}))
    (x,) = discover(cases, Reading(cuts={"x": [9]}, missing="*", blank_state=True)).variables
    assert raw_numbers(cases.column(0), x).tolist() == pytest.approx([5, np.nan, 1500], nan_ok=True)
    again = rebinned(x, [100.0])
    assert (again.states, again.unit, again.missing) == (("<100", ">=100", "(blank)"), "$", ("*",))


def test_a_bin_knows_the_mean_of_its_cases():
    result = found(["1 kg", "2 kg", "2 kg", "40 kg", "?"], cuts={"x": [10, 20]})
    assert result.variables[0].centres == (1.66667, 15, 40)


def test_options_may_be_iterators():
    table = pd.DataFrame({"x": [1, 2, -9, 8] * 5, "y": [*"aabb"] * 5})
    net = bnkit.fit([("x", "y")], table, missing=iter([-9]), cuts={"x": iter([5])})
    assert net.states("x") == ["<5", ">=5"] and net.report.blanks == {"x": 5}
    found = bnkit.evaluate([("x", "y")], table, "y", cuts={"x": iter([5])})
    assert found.accuracy == bnkit.evaluate([("x", "y")], table, "y", cuts={"x": [5]}).accuracy
