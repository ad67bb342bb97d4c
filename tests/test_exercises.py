"""Problem sheets, from making them to marking the workbooks that come back."""

import csv
import os
import pickle
import re
import shutil
import subprocess
import zipfile
from fractions import Fraction as F
from itertools import product
from math import prod

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import run_cli

import bnkit
from bnkit.report.render import Table
from bnkit.teaching.friendly import friendly_model


def printed_tables(version):
    """{variable: {parents' states: {state: probability}}}, as the student reads them."""
    found = {}
    for table in (block for block in version.blocks() if isinstance(block, Table)):
        if table.rows[0][-1]:
            heads = [re.split(" ?= ?", text, maxsplit=1) for text in table.header[table.labels :]]
            found[heads[0][0]] = {
                tuple(row[: table.labels]): {
                    state: F(text) for (_, state), text in zip(heads, row[table.labels :])
                }
                for row in table.rows
            }
    return found


def by_enumeration(net, version, target, given):
    """P(target, given) from the printed numbers."""
    tables, joint = printed_tables(version), dict.fromkeys(net.states(target), F(0))
    choices = [[given[v]] if v in given else net.states(v) for v in net.variables]
    for states in product(*choices):
        world = dict(zip(net.variables, states))
        rows = (tables[v][tuple(world[p] for p in net.parents(v))][world[v]] for v in world)
        joint[world[target]] += prod(rows)
    return joint


def normalised(weights):
    return {state: weight / sum(weights.values()) for state, weight in weights.items()}


@pytest.mark.parametrize("model", ["cookie", "monty_hall", "fraud", "sprinkler", "student"])
def test_each_version_has_its_own_answer_which_follows_from_its_printed_tables(model):
    net, sheet = bnkit.load(model), bnkit.exercises(model, 8, seed=1)
    for version in sheet:
        for question, answer in zip(net.questions, version.answers, strict=True):
            given = dict(question.background + question.given)
            assert answer == normalised(by_enumeration(net, version, question.targets[0], given))
            assert f"{float(max(answer.values())):.4f}".rstrip("0") in version.solution.to_text()
    assert len({tuple(tuple(a.values()) for a in v.answers) for v in sheet}) == 8


@pytest.mark.parametrize("model", ["cookie", "dice", "monty_hall", "rare_disease"])
def test_the_usual_mistakes_never_come_to_the_right_answer(model):
    net = bnkit.load(model)
    (target,), given = net.questions[0].targets, dict(net.questions[0].given)
    given |= net.questions[0].background
    for version in bnkit.exercises(model, 30):
        joint, prior = (
            by_enumeration(net, version, target, given),
            printed_tables(version)[target][()],
        )
        likelihood = {h: joint[h] / prior[h] for h in prior}
        for wrong in prior, likelihood, normalised(likelihood), joint:
            assert not bnkit.compare(
                {h: f"{float(p):.3g}" for h, p in wrong.items()}, version.answers[0]
            ).ok


@pytest.mark.parametrize("model", ["asia", "fraud", "student", "sprinkler", "sachs"])
def test_numbers_are_round_and_keep_the_models_zeros_and_sense(model):
    old, rng = bnkit.load(model).model, np.random.default_rng(0)
    for _ in range(10):
        for before, after in zip(old.variables, friendly_model(old, rng, fine=False).variables):
            assert all(1000 % p.denominator == 0 for p in after.fractions.flat)
            assert ((before.table == 0) == (after.table == 0)).all()
            a, b = (v.table.reshape(-1, len(v.states)) for v in (before, after))
            for i, j in product(range(len(a)), repeat=2):
                assert (b[i] > b[j])[a[i] > a[j] + 0.1].all()
                assert (b[i] == b[j]).all() or (a[i] != a[j]).any()


def test_a_fair_die_stays_fair_and_old_numbers_are_not_quoted():
    for version in bnkit.exercises("dice", 3):
        assert set(printed_tables(version)["Roll"]["6-sided",].values()) == {F(1, 6), 0}
    cause = {
        "states": ["yes", "no"],
        "table": [0.3, 0.7],
        "description": "It rains on 30% of days.",
    }
    rows = {"yes": [0.9, 0.1], "no": [0.2, 0.8]}
    effect = {
        "states": ["yes", "no"],
        "parents": ["Rain"],
        "table": rows,
        "description": "At 8 am.",
    }
    text = str(bnkit.exercises(bnkit.Network({"Rain": cause, "Wet": effect}), 1)[0])
    assert "At 8 am." in text and "30%" not in text
    assert "10,000" not in bnkit.exercises("rare_disease", 1)[0].solution.to_text()


def test_a_mistake_that_no_numbers_would_show_is_named():
    with pytest.warns(bnkit.BnkitWarning, match="marking may not see them: .*asia=no"):
        bnkit.exercises("asia", 1, target="smoke", given={"dysp": "yes"})


def test_a_seed_gives_the_same_versions_however_many_follow():
    few, more, other = (bnkit.exercises("fraud", n, seed) for n, seed in [(3, 0), (4, 0), (3, 1)])
    assert [str(v) for v in few] == [str(v) for v in more[:3]]
    assert not {v.code for v in few} & {v.code for v in other}


@pytest.mark.parametrize("alpha", [0, 1])
def test_a_data_set_gives_naive_bayes_on_the_rows_shown(alpha):
    days = bnkit.load_data("play_tennis").to_numpy().tolist()
    for version in bnkit.exercises("play_tennis", 5, alpha=alpha):
        cases, blank = (block for block in version.blocks() if isinstance(block, Table))
        assert len(cases.rows) == 12 and all(row in days for row in cases.rows)
        products, zeros = {}, 0
        for play in "No", "Yes":
            alike = [row for row in cases.rows if row[-1] == play]
            products[play] = F(len(alike), 12)
            for j, heading in enumerate(blank.header[2:-2]):
                seen = sum(f"{cases.header[j]}={row[j]}" == heading for row in alike)
                values = len({row[j] for row in cases.rows})
                products[play] *= F(seen + alpha, len(alike) + alpha * values)
                zeros += not seen
        assert version.answers[0] == normalised(products) and bool(zeros) == bool(alpha)


def test_a_users_own_table_is_cut_down_to_what_a_hand_can_count():
    rng = np.random.default_rng(0)
    sick = rng.random(600) < 0.05
    frame = pd.DataFrame({f"noise {i}": rng.choice(["a", "b"], 600) for i in range(6)})
    frame["id"], frame["sick"] = range(600), np.where(sick, "yes", "no")
    frame["heat"] = np.where(rng.random(600) < 0.1, np.nan, rng.normal(37 + sick, 0.6))
    for version in bnkit.exercises(frame, 3, target="sick"):
        cases = next(block for block in version.blocks() if isinstance(block, Table))
        assert len(cases.header) == 5 and "heat" in cases.header and "id" not in cases.header
        assert len(cases.rows) == 14 and sum(row[-1] == "yes" for row in cases.rows) >= 3


def test_a_model_with_no_questions_gets_one_and_a_large_one_is_cut_to_it():
    assert bnkit.exercises("cancer", 1)[0].answers[0].title.startswith("P(Pollution | Xray=")
    version = bnkit.exercises("alarm", 1, target="LVFAILURE", given={"HISTORY": "TRUE"})[0]
    assert set(printed_tables(version)) == {"LVFAILURE", "HISTORY"}


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("fraud", {"versions": 0}, "versions is a whole number from 1 to 1,000, not 0"),
        ("fraud", {"seed": -1}, "a seed is a whole number from 0 up"),
        (pd.DataFrame(), {}, "a data set needs one target"),
        (bnkit.BayesTable(["a", "b"]), {}, "from a Network or a table of cases, not a BayesTable"),
        ("frod", {}, "Did you mean 'fraud'"),
        ("fraud", {"given": {"Gas": "yes"}}, "findings need a target"),
        ("fraud", {"target": "F", "given": {"F": "yes"}}, "Fraud is both asked about and given"),
        ("fraud", {"target": "F", "given": {"A": ["<30", ">50"]}}, "findings are single states"),
        ("fraud", {"rows": 9}, "only a sheet from a data set takes rows="),
        ("play_tennis", {"given": {"Wind": "Weak"}}, "only a sheet from a model takes given="),
        ("play_tennis", {"rows": 15}, "rows is a whole number from 4 to 14 here"),
        ("play_tennis", {"features": ["Wind", "PlayTennis"]}, "name each column once"),
        ("alarm", {"target": "BP", "given": {}}, "numbers, and the limit is 200"),
        ("asia", {"target": "lung", "given": {"tub": "yes", "either": "no"}}, "is impossible"),
        ("asia", {"target": "either", "given": {"tub": "yes"}}, "only 1 version could be found"),
    ],
)
def test_what_cannot_be_made_is_refused(source, options, message):
    with pytest.raises(bnkit.BnkitError, match=message):
        bnkit.exercises(source, **{"versions": 2, **options})


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder, sheet = tmp_path_factory.mktemp("term") / "sheet", bnkit.exercises("fraud", 4)
    sheet.save(folder)
    return folder, sheet


def filled(folder, version, slip=lambda prior: prior):
    """The version's workbook, worked from its printed tables and saved by another program."""
    net, n = bnkit.load("fraud"), version.number
    book = openpyxl.load_workbook(folder / f"students/version-{n:02}/answers-{n:02}.xlsx")
    rows = [row for row in book.active.iter_rows() if row[0].value in ("yes", "no")]
    for question, pair in zip(net.questions, [rows[:2], rows[2:]]):
        before = by_enumeration(net, version, "Fraud", dict(question.background))
        after = by_enumeration(net, version, "Fraud", dict(question.background + question.given))
        priors = {h: slip(p) for h, p in normalised(before).items()}
        products = {h: priors[h] * after[h] / before[h] for h in priors}
        for label, *cells in pair:
            h = label.value
            numbers = priors[h], after[h] / before[h], products[h], normalised(products)[h]
            for cell, number in zip(cells, numbers):
                cell.value = f"{float(number):.6g}"
    return book


def test_the_students_files_hold_no_answer(saved):
    folder, sheet = saved
    own = folder / "students" / "version-02"
    assert sorted(os.listdir(own)) == [
        "answers-02.xlsx",
        "diagram.png",
        "questions.html",
        "questions.tex",
    ]
    with zipfile.ZipFile(own / "answers-02.xlsx") as book:
        texts = [book.read(name).decode() for name in book.namelist()]
    assert not any("<v>" in text or "hidden" in text for text in texts if "<worksheet" in text)
    texts += [path.read_text("utf-8") for path in own.glob("questions.*")]
    solution = (folder / "teacher" / "version-02" / "solution.html").read_text("utf-8")
    for answer in sheet[1].answers:
        digits = f"{float(answer['no']):.4f}"
        assert digits in solution and not any(digits in text for text in texts)


def test_a_class_is_marked_whatever_became_of_its_workbooks(saved, tmp_path):
    folder, sheet = saved
    book = filled(folder, sheet[2])
    book.active["D7"], book.active["E7"] = "=B7*C7", "=D7/(D7+D8)"
    book.save(tmp_path / "answers-01.xlsx")  # renamed after another version
    book.active["A11"] = None
    book.save(tmp_path / "no heading.xlsx")
    filled(folder, sheet[0], slip=lambda prior: F(1, 2)).save(tmp_path / "flat.xlsx")
    shutil.copy(folder / "students/version-04/answers-04.xlsx", tmp_path / "blank.xlsx")
    with open(tmp_path / "as text.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=";").writerows(filled(folder, sheet[1]).active.values)
    book = filled(folder, sheet[3])
    book.active["H7"], book.active["A9"], book.active["B9"] = 0.123, "rough", 7
    book.active.delete_rows(1, 2)
    book.active.insert_cols(1)
    book.create_sheet("Notes", 0)["A1"] = 0.5
    book.save(tmp_path / "messy.xlsx")
    (tmp_path / "own.csv").write_text("Fraud,posterior\nyes,0.1\nno,0.9\n")
    bnkit.exercises("fraud", 1, seed=9).save(tmp_path / ".last year")
    shutil.move(tmp_path / ".last year/students/version-01/answers-01.xlsx", tmp_path / "old.xlsx")
    shutil.rmtree(tmp_path / ".last year")

    for reference in folder, folder / "teacher", pickle.loads(pickle.dumps(sheet)):
        marks = bnkit.mark(tmp_path, reference).to_pandas()
        assert marks["verdict"].to_dict() == {
            "answers-01": "right",
            "as text": "right",
            "messy": "right",
            "flat": "wrong",
            "blank": "incomplete",
            "own": "unreadable",
            "old": "unreadable",
            "no heading": "unreadable",
        }
    assert marks.loc[["answers-01", "as text", "messy"], "version"].tolist() == ["3", "2", "4"]
    assert "prior ignored" in marks.loc["flat", "cause"]
    assert "heading of question 2 is gone" in marks.loc["no heading", "note"]
    assert "no version code" in str(marks.loc["own"].tolist())
    assert "belongs to another sheet" in str(marks.loc["old"].tolist())


def test_saving_never_loses_a_key_or_other_files(saved, tmp_path):
    folder, _ = saved
    with pytest.raises(bnkit.BnkitError, match="the folder holds another sheet"):
        bnkit.exercises("fraud", 4, seed=1).save(folder)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(bnkit.BnkitError, match="the folder holds other files"):
        bnkit.exercises("cookie", 1).save(tmp_path)
    with pytest.raises(bnkit.BnkitError, match="this is no problem sheet's folder"):
        bnkit.mark(tmp_path, tmp_path)
    for count in 1, 2:  # a student joins late
        bnkit.exercises("cookie", count).save(tmp_path / "new")
    assert sorted(os.listdir(tmp_path / "new" / "students")) == ["version-01", "version-02"]
    (tmp_path / "new" / "teacher" / "key.json").write_text('{"format": 1, "versions": {"a": {}}}')
    with pytest.raises(bnkit.BnkitError, match="key.json: the key is damaged"):
        bnkit.mark(tmp_path, tmp_path / "new")


@pytest.mark.skipif(not shutil.which("pdflatex") and not os.getenv("CI"), reason="needs pdflatex")
def test_the_command_writes_latex_that_compiles_with_names_as_text(tmp_path):
    model = tmp_path / "odd.yaml"
    row = {
        "states": ["=1+1", "<b>"],
        "parents": ["a_b $"],
        "table": {"50%": [0.9, 0.1], "&": [0.2, 0.8]},
    }
    bnkit.Network({"a_b $": {"50%": 0.3, "&": 0.7}, r"\end{x}": row}).save(model)
    folder = tmp_path / "sheet"
    done = run_cli("exercises", model, "--versions", "2", "--title", "<i> 100%", "-o", folder)
    assert "Wrote 2 versions" in done.output
    page = (folder / "students/version-01/questions.html").read_text("utf-8")
    assert "<b>" not in page and "<i>" not in page
    for path in folder / "teacher/all-questions.tex", folder / "teacher/version-02/solution.tex":
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", path.name]
        done = subprocess.run(command, cwd=path.parent, capture_output=True, errors="replace")
        assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout[-2000:]


@pytest.mark.parametrize(
    ("name", "states"),
    [
        ("prior", ["a", "b"]),
        ("posterior", ["a", "b"]),
        ("Likelihood", ["low", "high"]),
        ("the  cause", ["very  low", "very\xa0high"]),
        ("Drawn", ["Question 1 (easy)", "Question 2 (hard)"]),
    ],
)
def test_right_answers_are_right_whatever_the_names(name, states, tmp_path):
    rows = dict(zip(states, [[0.8, 0.2], [0.4, 0.6]]))
    net = bnkit.Network(
        {
            name: {"states": states, "table": [0.3, 0.7]},
            "B": {"states": ["y", "n"], "parents": [name], "table": rows},
        }
    )
    sheet = bnkit.exercises(net, 1, target=name, given={"B": "y"})
    sheet.save(tmp_path)
    tables, path = printed_tables(sheet[0]), tmp_path / "students/version-01/answers-01.xlsx"
    book = openpyxl.load_workbook(path)
    for row, state in enumerate(states, 7):
        prior, likelihood = tables[name][()][state], tables["B"][(state,)]["y"]
        numbers = prior, likelihood, prior * likelihood, sheet[0].answers[0][state]
        for column, number in enumerate(numbers, 2):
            book.active.cell(row, column, str(number))
    book.save(path)
    assert bnkit.mark([path], sheet).to_pandas()["verdict"].tolist() == ["right"]


def test_any_blank_line_parts_a_story():
    sheet = bnkit.exercises("cookie", 1, story="One.\r\n\r\nTwo.\n \nThree.")
    assert "<p>One.</p>\n<p>Two.</p>\n<p>Three.</p>" in sheet[0].to_html()


def test_a_table_of_cases_may_have_any_suffix(tmp_path):
    bnkit.load_data("play_tennis").to_csv(tmp_path / "tennis.tab", sep="\t", index=False)
    assert bnkit.exercises(tmp_path / "tennis.tab", 1)[0].answers[0].variables == ["PlayTennis"]
