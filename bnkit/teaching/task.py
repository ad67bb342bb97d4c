"""One question of a sheet, in the words that its handouts use."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat

from bnkit.report.distribution import Distribution
from bnkit.report.render import Block, Report, Table
from bnkit.report.summary import state_table


@dataclass(frozen=True)
class Task:
    """`columns` are those to fill in, `reference` is what they are marked against, and `working`
    makes the solution's blocks."""

    ask: str
    columns: Sequence[str]
    answer: Distribution
    reference: Report
    working: Callable[[], Iterable[Block]]

    @property
    def blank(self) -> Table:
        """The table to fill in."""
        return state_table(self.answer.axes, self.columns, repeat(""))
