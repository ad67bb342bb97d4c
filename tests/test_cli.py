import json

import pytest
from support import run_cli

import bnkit


def output(line):
    result = run_cli(*line.split())
    assert result.exit_code == 0, result.output
    return " ".join(result.stdout.split())


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("query fraud Fraud Jewelry=yes Gas=yes", "yes 0.0129 no 0.9871"),
        ("query fraud F J=yes G=yes --exact", "200000/15499847"),
        ("query fraud Age Age=<30,>50 --exact", "<30 0.4167 5/12"),
        ("query cookie Bowl Cookie=vanilla:1,chocolate:0 --exact", "3/5"),
        ("query fraud Fraud --do Gas=yes --format latex", r"yes & ${1.00 \times 10^{-5}}$"),
        ("query buys_computer age age=<=30", "<=30 1 "),
        ("query fraud F J=yes, G=yes --format html-document", '<meta charset="utf-8">'),
        ("list", "munin"),
        ("show cookie", "first bowl 3/4 1/4"),
        ("show alarm HISTORY", "P(HISTORY | LVFAILURE)"),
        ("table monty_hall", "Door 2 1/3 1 1/3 2/3"),
        ("table cookie Bowl Cookie=chocolate", "P(data) = 3/8"),
        ("table --prior 1/2,1/2 --likelihood 3/4,1/2 --likelihood 75%,0.5", "9/13"),
        ("table --hypotheses a,b --likelihood 1,3", "b 1/2 3 3/2 3/4"),
        ("explain fraud Fraud J=yes --order Sex,Age", "Step 1: sum out Sex"),
        ("independent fraud Age Fraud Jewelry", "Age → Jewelry ← Fraud is open"),
        ("independent fraud Age Fraud", "Age and Fraud are independent."),
        ("marginals cookie Cookie=vanilla --exact", "first bowl 0.6000 3/5"),
        ("mpe dice Roll=1", "Die 6-sided Its probability given the evidence is 0.4444."),
    ],
)
def test_commands(line, expected):
    assert expected in output(line)


def test_decimal_commas_are_not_taken_for_separators():
    assert "is ambiguous" in run_cli("table", "--likelihood", "0,75 0,5").stderr
    assert "3/5" in run_cli("table", "--likelihood", "0.75, 0.5").stdout


def test_json():
    found = json.loads(output("query fraud Fraud Gas=yes --json"))
    assert found["probabilities"] == pytest.approx({"yes": 20 / 100019, "no": 99999 / 100019})
    assert found["engine"] == "pgmpy"
    assert json.loads(output("query chain X,Y --json --exact"))["exact"]["0,1"] == "9/20"
    assert json.loads(output("marginals chain --json"))["Y"]["0"] == pytest.approx(0.15)
    assert json.loads(output("mpe chain --over Z --json"))["assignment"] == {"Z": "1"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("query frod Fraud", "Did you mean 'fraud'?"),
        ("query nowhere.yaml A", "nowhere.yaml"),
        ("query fraud Fraud Gas", "Write VARIABLE=STATE"),
        ("query fraud Fraud Gas=ye", "Did you mean 'yes'?"),
        ("query fraud Fraud Gas=yes Gas=no", "rules out all its states"),
        ("query asia smoke either=no lung=yes", "cannot occur together"),
        ("query fraud Fraud --exact --engine pgmpy", "contradict"),
        ("--memory-limit 10 marginals asia", "the limit is 10 bytes"),
        ("table --prior 1,1 --likelihood 1,2,3", "3 likelihoods for the 2 hypotheses"),
        ("table", "either a MODEL, or --likelihood"),
        ("table fraud --background Sex=male", "goes with a MODEL and a TARGET"),
        ("table asia", "name the TARGET"),
        ("table --likelihood 1,,2", "'' is not a number"),
        ("decide fraud Fraud -u a=yes:0,yes:5,no:1 -u b=1,2", "yes is given twice"),
        ("learn play_tennis --cuts Wind=1 --cuts Wind=2", "Wind is given twice"),
        ("learn play_tennis --states Wind=a,b --states Wind=c", "Wind is given twice"),
        ("fit H->Wind play_tennis --hidden H=2 --hidden H=3", "H is given twice"),
        ("check cookie --table a.csv --alias A=x --alias A=y", "A is given twice"),
    ],
)
def test_a_mistake_is_a_short_message(line, message):
    result = run_cli(*line.split())
    assert result.exit_code != 0 and not result.stdout
    assert message in result.stderr and len(result.stderr.splitlines()) <= 4


def test_an_alias_may_be_for_a_label_with_a_comparison(tmp_path):
    table = tmp_path / "ages.csv"
    table.write_text("age,p\n<=young,5/14\nmiddle,4/14\n>=old,5/14\n")
    aliases = ["--alias", "<=young=<=30", "--alias", "middle=31..40", "--alias", ">=old=>40"]
    assert (
        "OK: 3 cells" in run_cli("check", "buys_computer", "age", "--table", table, *aliases).stdout
    )


def test_no_table_is_marked_against_an_effect_that_the_data_left_open(tmp_path):
    model, table = tmp_path / "learnt.yaml", tmp_path / "z.csv"
    bnkit.learn(bnkit.load("chain").sample(2000, seed=0)).save(model)
    table.write_text("Z,p\n0,0.5\n1,0.5\n")
    for marking in [], ["--table", table]:
        result = run_cli("check", model, "Z", "--do", "Y=1", *marking)
        assert "depends on which way these edges point" in result.stderr


def test_diff_reads_both_models_alike(tmp_path):
    model = tmp_path / "burglary.xdsl"
    bnkit.load("burglary").save(model)
    same = run_cli("diff", "burglary", "burglary").stdout
    assert run_cli("diff", model, model, "--parent-order", "reversed").stdout == same
