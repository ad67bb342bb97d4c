"""Homework as different students write it. The answers are model-written and model-labelled."""

import random
from fractions import Fraction
from functools import cache

import openpyxl
import pandas as pd
import pytest
from answers import ANSWERS
from support import brute_joint, random_network

import bnkit
from bnkit.checking import usual_answers

CALLS = {"JohnCalls": "yes", "MaryCalls": "yes"}
DAY = {"Outlook": "Sunny", "Temperature": "Cool", "Humidity": "High", "Wind": "Strong"}
CUSTOMER = {"age": "<=30", "income": "medium", "student": "yes", "credit_rating": "fair"}
QUERIES = {
    "cookie": ("cookie", "Bowl", {"Cookie": "vanilla"}),
    "dice": ("dice", "Die", {"Roll": 1}),
    "monty": ("monty_hall", "Prize", {"Pick": "Door 1", "Opened": "Door 3"}),
    "disease": ("rare_disease", "Disease", {"Test": "positive"}),
    "infection": ("infection", "Infection", {"Test": "positive"}),
    "burglary": ("burglary", "Burglary", CALLS),
    "sprinkler": ("sprinkler", "Rain", {"WetGrass": "yes"}),
    "student": ("student", "Intelligence", {"Grade": "g3"}),
    "seven": ("dice", "Die", {"Roll": 7}),
    "john": ("burglary", "Burglary", {"JohnCalls": "yes"}),
    "good student": ("student", "Intelligence", {"Grade": "g1", "SAT": "s1"}),
    "grade": ("student", "Grade", {"Intelligence": "i0"}),
    "letter": ("student", "Letter", {}),
    "fraud": ("fraud", "Fraud", {"Jewelry": "yes", "Gas": "yes"}),
    "young man": ("fraud", "Fraud", {"J": "yes", "G": "yes", "A": "<30", "S": "male"}),
    "age": ("fraud", "Age", {"Fraud": "no", "Jewelry": "yes"}),
    "asia": ("asia", "asia", {"tub": "yes"}),
    "tennis network": ("play_tennis", "PlayTennis", DAY),
    "buyer network": ("buys_computer", "buys_computer", CUSTOMER),
    "joint": ("sprinkler", ["Sprinkler", "Rain"], {}),
}


def classifier(data, target, alpha=0):
    return bnkit.NaiveBayes(alpha).fit(data, target)


OTHERS = {
    "dice table": lambda: bnkit.BayesTable([6, 8, 12]).update(["1/6", "1/8", "1/12"]),
    "two cookies": lambda: (
        bnkit.BayesTable(["Bowl 1", "Bowl 2"])
        .update(["3/4", "1/2"], "vanilla")
        .update(["1/4", "1/2"], "chocolate")
    ),
    "tennis": lambda: classifier("play_tennis", "PlayTennis").explain(DAY),
    "overcast": lambda: classifier("play_tennis", "PlayTennis", 1).explain(
        DAY | {"Outlook": "Overcast"}
    ),
    "buyer": lambda: classifier("buys_computer", "buys_computer").explain(CUSTOMER),
    "steps": lambda: bnkit.load("burglary").explain("Burglary", CALLS),
    "burglary table": lambda: bnkit.load("burglary").bayes_table("Burglary", CALLS),
    "monty table": lambda: bnkit.load("monty_hall").bayes_table(*QUERIES["monty"][1:]),
    "alarm cpt": lambda: bnkit.load("burglary").cpt("Alarm"),
    "drug": lambda: bnkit.load("simpson").query("Recovery", do={"Drug": "yes"}),
}


@cache
def reference(question):
    if question in OTHERS:
        return OTHERS[question]()
    model, target, given = QUERIES[question]
    return bnkit.load(model).query(target, given, engine="compiled")


def cases():
    question = ""
    for line in filter(None, ANSWERS.splitlines()):
        if line.startswith("#"):
            question = line.strip("# ")
        else:
            outcome, text = line.split(": ", 1)
            yield pytest.param(
                question, outcome, text.replace(" ⏎ ", "\n"), id=f"{question}: {text}"
            )


def check(found, outcome):
    """An outcome is a verdict, or for a wrong answer its causes in order."""
    if outcome in ("right", "wrong", "incomplete", "unreadable"):
        assert (found.verdict, found.causes) == (outcome, ()), found
    else:
        named = [cause.name for cause in found.mistakes if not cause.is_alternative]
        assert (found.verdict, named) == ("wrong", outcome.split(" + ")), found


@pytest.mark.parametrize(("question", "outcome", "text"), list(cases()))
def test_answer(tmp_path, question, outcome, text):
    (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
    check(bnkit.compare(tmp_path / "mine.csv", reference(question)), outcome)


def test_a_workbook_of_formulas_with_a_second_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Name", "Ada"])
    book.active.append(["Student number", 20271234])
    sheet = book.create_sheet("Work")
    sheet.append(["Bowl", "prior", "likelihood", "product", "posterior"])
    sheet.append(["Bowl 1", "=1/2", "=30/40", "=B2*C2", "=D2/$D$4"])
    sheet.append(["Bowl 2", "=1/2", "=20/40", "=B3*C3", "=D3/SUM(D2:D3)"])
    sheet.append(["total", None, None, "=SUM(D2:D3)"])
    book.save(tmp_path / "mine.xlsx")
    check(bnkit.compare(tmp_path / "mine.xlsx", reference("cookie")), "right")
    sheet["E2"], sheet["E3"] = "=D2", "=D3"
    book.save(tmp_path / "mine.xlsx")
    check(bnkit.compare(tmp_path / "mine.xlsx", reference("cookie")), "not normalised")
    sheet["E2"] = "=E2*2"
    book.save(tmp_path / "mine.xlsx")
    check(bnkit.compare(tmp_path / "mine.xlsx", reference("cookie")), "unreadable")


@pytest.mark.parametrize(
    ("manual", "question", "outcome"),
    [
        ((0.284, 0.716), "burglary", "right"),
        ("<0.284, 0.716>", "burglary", "right"),
        ("28.4%", "burglary", "right"),
        (Fraction(3, 5), "cookie", "right"),
        (0.0789, "student", "right"),
        (0.496, "burglary", "findings taken as independent"),
        (0.795, "tennis", "unreadable"),
        ((0.5, 0.5), "dice", "unreadable"),
        ({True: 0.284, False: 0.716}, "burglary", "right"),
        ({"yes": True, "no": False}, "burglary", "unreadable"),
        ({"P(B|j,m)": 0.284}, "burglary", "right"),
        ([("T", 0.284), ("F", 0.716)], "burglary", "right"),
        (pd.DataFrame({"B": [True, False], "P": [0.284, 0.716]}), "burglary", "right"),
        (pd.DataFrame({"Burglary": [0.284, 0.716]}, ["T", "F"]), "burglary", "right"),
        (pd.DataFrame({"P": [0.284, 0.716]}), "burglary", "unreadable"),
        ({"D": 0.0098, "D'": 0.9902}, "disease", "right"),
        ({"H": 0.0098, "not H": 0.9902}, "disease", "right"),
        ({"P(D|+)": 0.99}, "disease", "prior ignored"),
        ({"Bowl I": 0.6, "Bowl II": 0.4}, "cookie", "right"),
        ({"sides": [6, 8, 12], "post": [4 / 9, 1 / 3, 2 / 9]}, "dice", "right"),
        ({"yes": None, "no": None}, "tennis", "incomplete"),
    ],
)
def test_answers_in_python(manual, question, outcome):
    check(bnkit.compare(manual, reference(question)), outcome)


def test_the_report_says_how_labels_were_read():
    found = bnkit.compare({"P(H|V)": {"Bowl 1": 0.6, "Bowl 2": 0.4}}, reference("cookie"))
    assert found.notes == ("Read 'Bowl 1' as first bowl, 'Bowl 2' as second bowl.",)


@pytest.mark.parametrize(
    "aliases", [{"red": "yes", "green": "no"}, {"yes": ["pink", "red"], "no": "green"}]
)
def test_aliases(aliases):
    disease = reference("disease")
    assert bnkit.compare({"Red": 0.0098, "Green": 0.9902}, disease, aliases=aliases).ok
    assert bnkit.compare({"red": 0.9902}, disease, aliases=aliases).verdict == "wrong"
    with pytest.raises(bnkit.BnkitError, match="aliases: Disease has no state 'yess'"):
        bnkit.compare({"red": 0.0098}, disease, aliases={"red": "yess"})


@pytest.mark.parametrize(
    ("typed", "tolerance", "ok"),
    [
        (0.29, 0.01, True),
        (0.3, 0.01, False),
        (0.29, "1%", False),
        (0.29, "3%", True),
        (0.28, 0, False),
    ],
)
def test_tolerance(typed, tolerance, ok):
    assert bnkit.compare(typed, reference("burglary"), tolerance=tolerance).ok is ok


def test_each_factor_of_an_elimination():
    steps = reference("steps")
    for factor in steps.factors.values():
        for against in steps, factor:
            assert bnkit.compare(factor.to_pandas().reset_index(), against).ok
            assert bnkit.compare(factor.to_pandas() * 0.9, against).verdict == "wrong"


def test_utilities_may_be_negative():
    costs = {"block": {"yes": 0, "no": -20}, "allow": {"yes": -5000, "no": 0}}
    choice = bnkit.load("fraud").decide("Fraud", costs, {"Jewelry": "yes", "Gas": "yes"})
    assert bnkit.compare({"Block card": -19.74, "Allow": -64.5}, choice).ok
    assert bnkit.compare({"block": -19.74, "allow": -60}, choice).first_wrong.row == ("allow",)


def test_the_usual_answers():
    answers = {name: x[0] for (name, _), x in usual_answers(reference("burglary")).items()}
    assert answers["findings taken as independent"] == pytest.approx(0.496, abs=5e-4)
    assert answers["conditional reversed"] != pytest.approx(0.284, abs=0.01)


@pytest.mark.parametrize("seed", range(20))
def test_a_table_by_brute_force_is_right_until_a_cell_is_spoilt(seed):
    net, rng = random_network(seed, 4), random.Random(seed)
    joint = brute_joint(net)
    pair = joint.sum(axis=(2, 3))
    seen = int(pair.sum(axis=0).argmax())
    table = pd.DataFrame(
        {"P(H)": pair.sum(axis=1), "P(H and D)": pair[:, seen]}, net.states(net.variables[0])
    )
    table["P(H|D)"] = pair[:, seen] / pair[:, seen].sum()
    table = table.map(lambda x: f"{x:.3g}").sample(frac=1, random_state=seed)
    p = net.query(net.variables[0], {net.variables[1]: f"s{seen}"}, engine="compiled")
    turn = rng.choice([lambda x: x, lambda x: x.T, pd.DataFrame.reset_index, pd.DataFrame.to_dict])
    check(bnkit.compare(turn(table), p), "right")
    table.iloc[0, 2] = f"{float(table.iloc[0, 2]) + 0.0317:.4f}"
    assert bnkit.compare(turn(table), p).verdict == "wrong"


@pytest.mark.parametrize("question", ["student", "tennis"])
def test_few_arbitrary_numbers_get_a_cause(question):
    guesses = [round(random.Random(i).uniform(0.02, 0.98), 4) for i in range(25)]
    found = [bnkit.compare((x, round(1 - x, 4)), reference(question)) for x in guesses]
    assert sum(bool(own.causes) for own in found) <= 1


CARD = {"block": {"yes": 0, "no": -20}, "allow": {"yes": -5000, "no": 0}}


def verdict_of(tmp_path, text, reference):
    (tmp_path / "mine.txt").write_text(text, "utf-8")
    return bnkit.compare(tmp_path / "mine.txt", reference).verdict


def answer_to(name):
    model, *question = QUERIES[name]
    return bnkit.load(model).query(*question, engine="exact")


@pytest.mark.parametrize(
    "line",
    [
        *["Decision: {}", "decision,{}", "Best action = {}", "So the best action is {}."],
        *["So we {}", "-> {}", "I would choose {}", "Hence {} is optimal.", "argmax: {}"],
    ],
)
def test_a_conclusion_is_marked_with_the_numbers(tmp_path, line):
    choice = bnkit.load("fraud").decide("Fraud", CARD, QUERIES["fraud"][2])
    for table, reference, right, wrong in [
        ("action,EU\nallow,-64.52\nblock,-19.74\n", choice, "block", "allow"),
        ("E[U | allow] = -64.52\nE[U | block] = -19.74\n", choice, "block", "allow"),
        ("Bowl,P\nBowl 1,0.6\nBowl 2,0.4\n", answer_to("cookie"), "the first bowl", "Bowl 2"),
        ("B,P\nyes,0.284\nno,0.716\n", answer_to("burglary"), "no burglary", "burglary"),
        ("die,P\n6,4/9\n8,1/3\n12,2/9\n", answer_to("dice"), "6", "12"),
    ]:
        assert verdict_of(tmp_path, table + line.format(right), reference) == "right"
        assert verdict_of(tmp_path, table + line.format(wrong), reference) == "wrong"


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("So Bowl 2 loses.", "right"),
        ("So Bowl 2 is less likely.", "right"),
        ("Conclusion: not Bowl 2", "right"),
        ("prediction,Bowl 2,I think", "wrong"),
        ("Answer: 3/5", "right"),
        ("Answer: 0.9", "unreadable"),
    ],
)
def test_other_last_lines(tmp_path, line, verdict):
    text = "Bowl,P\nBowl 1,0.6\nBowl 2,0.4\n" + line
    assert verdict_of(tmp_path, text, answer_to("cookie")) == verdict


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        *[("", "x", "right"), ("no", "yes", "right"), ("no", "no", "right"), ("no", "", "right")],
        *[("✓", "", "wrong"), ("yes", "no", "wrong"), ("yes", "yes", "wrong")],
    ],
)
def test_a_column_of_conclusions(tmp_path, first, second, verdict):
    text = f"B,P,best\nyes,0.284,{first}\nno,0.716,{second}"
    assert verdict_of(tmp_path, text, answer_to("burglary")) == verdict


def test_labels_on_the_right_are_no_conclusion(tmp_path):
    assert verdict_of(tmp_path, "P,class\n0.284,yes\n0.716,no", answer_to("burglary")) == "right"


@pytest.mark.parametrize(("action", "verdict"), [("no", "right"), ("yes", "wrong")])
def test_a_policy_is_marked_in_each_situation(tmp_path, action, verdict):
    text = (
        f"Test,Seismic,Drill=yes,Drill=no,best\nyes,diffuse,-30.49,0,{action}\n"
        "yes,open,32.86,0,yes\nyes,closed,87.5,0,yes\nno,none,20,0,yes"
    )
    assert verdict_of(tmp_path, text, bnkit.load("oil").solve()) == verdict


@pytest.mark.parametrize(
    "text",
    [
        "B;P\nWAHR;0,284\nFALSCH;0,716",
        "B,P\noui,0.284\nnon,0.716",
        "| B | P(B | j, m) |\n|:--|--:|\n| yes | 0.284 |\n| no | 0.716 |",
        "+---+---+\n| Burglary | P |\n+===+===+\n| Burglary(yes) | 0.284 |\n+---+---+",
        "\\begin{tabular}{|l|r|}\n\\hline\nB & $P(B \\mid j, m)$ \\\\ \\hline\n"
        "yes & $0.284$ \\\\\nno & 71.6\\% \\\\\n\\hline\n\\end{tabular}",
    ],
)
def test_tables_as_other_tools_print_them(tmp_path, text):
    assert verdict_of(tmp_path, text, answer_to("burglary")) == "right"
    assert verdict_of(tmp_path, text.replace("284", "384"), answer_to("burglary")) == "wrong"
