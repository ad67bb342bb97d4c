"""NaiveBayes beside scikit-learn, and how scoring a file grows with its rows."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

import bnkit
from benchmarks.common import best_time, report
from bnkit.data.write import write_table

# A process's peak starts from its parent's, so a small process in between does the measuring.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def classifier_row(kind):
    X = bnkit.load("alarm").sample(100_000, seed=0).astype(kind)
    y = X.pop("HYPOVOLEMIA")

    def ours():
        return bnkit.NaiveBayes(alpha=1).fit(X, y).predict_proba(X)

    def theirs():
        return make_pipeline(OrdinalEncoder(), CategoricalNB(alpha=1)).fit(X, y).predict_proba(X)

    np.testing.assert_allclose(ours(), theirs(), atol=1e-9)
    a, b = best_time(ours), best_time(theirs)
    return kind, f"{a:.3f} s", f"{b:.3f} s", f"{b / a:.1f}x", "2x"


def scoring_rows(rows, folder):
    frame = bnkit.load("alarm").sample(rows, seed=0)
    rng = np.random.default_rng(0)
    for name in frame:
        frame[name] = frame[name].mask(rng.random(rows) < 0.2)
    write_table([frame], source := folder / "in.csv")
    command = ["predict", "alarm", str(source), "HYPOVOLEMIA", "-o", str(folder / "out.csv")]
    programs = {
        "bnkit predict": f"from bnkit.cli import main; main({command!r})",
        "predict_proba": f"import bnkit; bnkit.load('alarm').predict_proba(*{command[2:4]!r})",
    }
    for name, program in programs.items():
        start = time.perf_counter()
        peak = subprocess.check_output([sys.executable, "-c", PEAK, sys.executable, "-c", program])
        megabytes = int(peak) / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
        yield (
            name,
            f"{rows:,}",
            f"{time.perf_counter() - start:.1f} s",
            f"{megabytes:.0f} MB",
            "1 GB",
        )


def run():
    report(
        "NaiveBayes: fit and predict on 100,000 rows of 36 text columns",
        ["columns", "bnkit", "OrdinalEncoder + CategoricalNB", "ratio", "target"],
        [classifier_row(kind) for kind in ("str", "object", "category")],
    )
    with tempfile.TemporaryDirectory() as folder:
        report(
            "Scoring a CSV file of alarm cases, 20% blank, start-up included",
            ["call", "rows", "time", "peak memory", "target"],
            sorted(
                (row for n in (250_000, 1_000_000) for row in scoring_rows(n, Path(folder))),
                key=lambda row: row[0],
            ),
        )
