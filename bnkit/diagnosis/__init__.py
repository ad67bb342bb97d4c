"""Why is the answer what it is, and what next? Each result is a pandas object that can be drawn."""

from bnkit.diagnosis.findings import conflict, impact
from bnkit.diagnosis.information import best_test
from bnkit.diagnosis.parameters import sensitivity, smallest_change

__all__ = ["best_test", "conflict", "impact", "sensitivity", "smallest_change"]
