"""Holding one answer against another: a learner's table, pgmpy's, and the exact engine's."""

from bnkit.checking.crosschecks import crosscheck, distribution
from bnkit.checking.marking import compare
from bnkit.checking.questions import answer_to, check_model

__all__ = ["answer_to", "check_model", "compare", "crosscheck", "distribution"]
