"""How results read, in each form."""

import html
import os
import random
import re
import shutil
import subprocess
from fractions import Fraction as F

import pytest

import bnkit
from bnkit.core import numbers
from bnkit.report.render import Document, LazyRows, Table, Text

NASTY = ["<b>$x_1$</b>", "a|b & 50%", r"\end{tabular}", "[*été~^#", "日本 α ≤", '--"`']
fraud = bnkit.load("fraud")
BOTH = {"Jewelry": "yes", "Gas": "yes"}
CALLS = {"JohnCalls": "yes", "MaryCalls": "yes"}


def nasty():
    rows = {state: [F(1, i + 2), "rest"] for i, state in enumerate(NASTY)}
    return bnkit.Network(
        {
            "$a_b$": dict.fromkeys(NASTY, "1/6"),
            "<i>": {"states": NASTY[:2], "parents": ["$a_b$"], "table": rows},
        }
    )


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (0.0129034, "0.0129"),
        (F(1, 56662), "1.76e-5"),
        (0.99999, "0.99999"),
        (1 - 1e-12, ">0.99999999"),
        (F(1, 10**400), "1.00e-400"),
        (0.0, "0"),
        (F(1), "1"),
    ],
)
def test_nothing_small_is_zero_and_nothing_uncertain_is_one(number, text):
    assert numbers.show(number) == text


def test_a_float_is_the_simplest_fraction_that_rounds_to_it():
    rng = random.Random(0)
    for _ in range(500):
        exact = F(rng.randrange(10**6), rng.randrange(1, 10**6))
        assert numbers.to_fraction(float(exact)) == exact
        x = rng.random() ** 50
        assert float(numbers.to_fraction(x)) == x


def test_a_result_says_what_it_is():
    p = fraud.query("Fraud", BOTH)
    assert str(p).splitlines()[0] == p.to_pandas().name == "P(Fraud | Jewelry=yes, Gas=yes)"
    assert "| yes   |      0.0129 |" in p.to_markdown() and r"yes & 0.0129 \\" in p.to_latex()
    assert (p.most_likely, list(p)) == ("no", ["yes", "no"])
    given = {"A": ["<30", ">50"], "J": {"yes": 0.8, "no": 0.2}}
    title = "P(Fraud | do(Gas=yes), Age in {<30, >50}, Jewelry~{yes: 0.8, no: 0.2})"
    assert fraud.query("F", given, do={"G": "yes"}).title == title


def test_a_range_reads_as_a_comparison():
    net = bnkit.Network({"Age": {"states": ["<16", ">=16"], "cuts": [16], "table": [0.2, 0.8]}})
    assert net.query("Age", {"Age": 30}).title == "P(Age | Age>=16)"


def test_a_joint_is_keyed_by_tuples():
    p = fraud.query(["Age", "Sex"])
    assert p["<30", "male"] == p.to_pandas()["<30", "male"] == pytest.approx(0.125)
    assert p.most_likely == ("30-50", "male")


def test_long_tables_are_cut_on_screen_and_whole_in_exports():
    for result in bnkit.load("asia").joint(), bnkit.BayesTable(range(256)):
        assert "(236 more)" in str(result) and "(236 more)" in result._repr_html_()
        assert len(result.to_markdown().splitlines()) > 256


def test_names_stay_text_in_html_and_markdown():
    p = nasty().query("$a_b$")
    page = p._repr_html_()
    assert "<b>" not in page and "$x" not in page
    cells = re.findall('<td style="text-align:left">(.*?)</td>', page)
    assert [html.unescape(re.sub("</?span>", "", cell)) for cell in cells] == NASTY
    rows = [re.split(r"(?<!\\)\|", line)[1].strip() for line in p.to_markdown().splitlines()[4:]]
    assert [re.sub(r"\\(.)", r"\1", row) for row in rows] == NASTY
    assert not any(set(re.sub(r"\\.", "", row)) & set("<>$*_`[") for row in rows)


def awkward_tables():
    rng = random.Random(0)
    words = [
        "WWW",
        "a_long_name_of_a_variable",
        "M" * 40,
        "two words",
        "x",
        "日本語のとても長い名前",
    ]
    for _ in range(25):
        labels, numbers = rng.choice([0, 1, 3, 12]), rng.choice([1, 4, 14])
        names = [" ".join(rng.choices(words, k=rng.randint(1, 3))) for _ in range(30)]
        header = [*names[:labels], *(f"P({a} | {a}=b)" for a in rng.sample(names, numbers))]
        figures = ["0.0000076499235", "200000/15499847 = 0.0129", "1.00e-400", "1"]
        rows = [[*rng.sample(names, labels), *rng.choices(figures, k=numbers)] for _ in range(8)]
        yield Document([Table(header, rows, labels, frozenset({(0, labels)}))])


@pytest.mark.skipif(not shutil.which("pdflatex") and not os.getenv("CI"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    results = [
        nasty().explain("<i>"),
        nasty().describe(),
        nasty().bayes_table("$a_b$", {"<i>": NASTY[0]}),
        fraud.explain("Fraud", BOTH, order=["Sex"]),
        bnkit.load("alarm").explain("BP"),
        bnkit.load("asia").joint(),
        bnkit.load("dice").describe(),
        bnkit.load("burglary").explain("Burglary", CALLS, prune=False),
        bnkit.load("alarm").describe(["PRESS", "CATECHOL"]),
        bnkit.NaiveBayes(1).fit("play_tennis", "PlayTennis").explain({"Wind": "Weak"}),
        *awkward_tables(),
    ]
    whole = results[0].to_latex(standalone=True)
    rest = "\n\n".join(result.to_latex() for result in results[1:])
    (tmp_path / "a.tex").write_text(
        whole.replace(r"\end{document}", rest + r"\end{document}"), "utf-8"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert re.findall("Overfull.*", done.stdout) == []


def test_latex_sets_formulas_as_mathematics_and_names_as_text():
    def tex(block):
        return re.sub(r"\\allowbreak |\\penalty\d+\{\}", "", Document([block]).to_latex())

    assert (
        r"$f_{1}(\textit{A}) =\sum_{\mbox{\scriptsize\itshape B}}P(\textit{B}) \times"
        r"P(\textit{A}{=}\textit{50\%} \mid \textit{B})$."
    ) in tex(Text("f1(A) = Σ over B of P(B) × P(A=50% | B)."))
    assert "Open 24/7 since 1/2/2020, at 0.5" in tex(Text("Open 24/7 since 1/2/2020, at 0.5"))
    row = tex(Table(["H", "p", "q", "r"], [["1/2", "3/9", "1.76e-5", "(2+1)/(9+3)"]]))
    assert r"is $-2.5 \times(-20)$, for 30-50" in tex(Text("is -2.5 × (-20), for 30-50"))
    assert r"1/2 & $\frac{3}{9}$ & ${1.76 \times 10^{-5}}$ & $\frac{2+1}{9+3}$" in row


def test_the_steps_show_the_work():
    text = " ".join(str(fraud.explain("Fraud", BOTH)).split())
    assert "f1(Fraud, Sex) = Σ over Age of P(Age) × P(Jewelry=yes | Fraud, Age, Sex)" in text
    assert "no male <30 0.25 0.0001 0.000025" in text
    assert "by its sum, 0.0000077499235." in text and "200000/15499847 = 0.0129" in text


def test_the_steps_say_what_is_pruned_and_why():
    text = " ".join(str(fraud.explain("Fraud", {"Gas": "yes", "Sex": "male"})).split())
    assert "tables sum to 1: Age, Jewelry." in text and "normalising undoes: Sex." in text


def test_a_chosen_order_shows_its_price():
    net = bnkit.load("asia")
    poor, default = (net.explain("dysp", order=order) for order in (["either", "lung"], None))
    assert poor.order[:2] == ["either", "lung"] and poor.cost > default.cost
    assert poor.answer == default.answer and f"computes {default.cost}." in " ".join(
        str(poor).split()
    )
    with pytest.raises(bnkit.BnkitError, match="dysp is asked about, so it is not summed out"):
        net.explain("dysp", order=["dysp"])


def test_a_large_network_gets_a_summary():
    text = str(bnkit.load("alarm").explain("BP"))
    assert "The 10 largest of" in text and len(text.splitlines()) < 60


def test_a_cut_table_keeps_the_chosen_rows_and_formats_no_others():
    formatted = []

    def row(i):
        formatted.append(i)
        return [f"h{i}", "0.5"]

    table = Table(["H", "p"], LazyRows(10**9, row), marked=frozenset({(8, 1)}), keep=[7, 8])
    lines = [line.split() for line in str(Document([table])).splitlines()[2:]]
    gaps = ["(7", "more)", "..."], ["(999,999,991", "more)", "..."]
    assert lines == [gaps[0], ["h7", "0.5"], ["h8", "*0.5*"], gaps[1]] and formatted == [7, 8]


def test_wide_characters_keep_the_columns_straight():
    text = Document([Table(["name", "p"], [["日本語", "1"], ["e\u0301", "0"]])]).to_text()
    assert text.splitlines()[2:] == ["日本語  1", "e\u0301       0"]


@pytest.mark.parametrize(
    ("model", "target", "state", "given", "answer"),
    [
        ("burglary", "Burglary", "yes", {"J": "yes", "M": "yes"}, "592242590/2084100239"),
        ("sprinkler", "Rain", "yes", {"WetGrass": "yes"}, "509/719"),
        ("sprinkler", "Sprinkler", "yes", {"WetGrass": "yes"}, "309/719"),
        ("student", "Intelligence", "i1", {"Grade": "g3"}, "3/38"),
        ("student", "Letter", "l1", {}, "7849/15625"),
    ],
)
def test_the_textbooks_networks_give_their_answers(model, target, state, given, answer):
    assert bnkit.load(model).explain(target, given).answer[state] == F(answer)


def test_the_tennis_model_holds_the_frequencies_of_its_data():
    net, days = bnkit.load("play_tennis"), bnkit.load_data("play_tennis")
    for feature in net.children("PlayTennis"):
        for (play, state), p in net.cpt(feature, exact=True).stack().items():
            alike = days[days.PlayTennis == play]
            assert p == F(int((alike[feature] == state).sum()), len(alike))
    assert net.explain("PlayTennis", net.questions[0].given).answer["No"] == F(486, 611)


def test_long_fractions_give_way_to_decimals_and_digits_sets_them():
    net = bnkit.load("burglary")
    text = str(net.explain("Burglary", CALLS))
    assert "0.2842" in text and "/" not in text
    text = " ".join(str(net.explain("Burglary", CALLS, digits=3)).split())
    assert "yes 0.000592 0.284 no 0.00149 0.716" in text and "by its sum, 0.00208." in text
    assert "1.00000e-7" in str(fraud.explain("F", BOTH, digits=6))
    with pytest.raises(bnkit.BnkitError, match="digits is a whole number from 2 to 15, not 0"):
        net.explain("Burglary", digits=0)


def test_each_factor_can_be_had():
    # Russell and Norvig's numbers for the sum over Alarm and Earthquake.
    factors = bnkit.load("burglary").explain("Burglary", CALLS, order=["Earthquake"]).factors
    assert [f.name for f in factors.values()][1:] == ["f2(Burglary)", "f3(Burglary)"]
    assert factors["f2"].to_pandas().to_dict() == {"yes": F("0.59224259"), "no": F("0.001493351")}


@pytest.mark.parametrize("model", ["asia", "fraud", "student"])
def test_without_pruning_every_table_is_used_and_the_last_factor_is_the_joint(model):
    net, rng = bnkit.load(model), random.Random(0)
    for _ in range(8):
        target, *observed = rng.sample(net.variables, 3)
        given = net.sample(1, seed=rng.randrange(99)).iloc[0][observed].to_dict()
        steps = net.explain(target, given, prune=False)
        assert sorted(steps.order) == sorted(set(net.variables) - {target, *observed})
        assert "Pruned" not in str(steps)
        joint = [net.probability({target: s, **given}, engine="exact") for s in net.states(target)]
        assert list(steps.factors.values())[-1].array.tolist() == joint


def test_latex_keeps_other_digits_and_doubled_apostrophes_as_text():
    assert "[U+0663]" in Document([Text("-٣")]).to_latex()
    assert "[U+FF11]" in Document([Table(["１ + 2"], [])]).to_latex()
    assert "5'{}' pipe" in Document([Text("5'' pipe")]).to_latex()
