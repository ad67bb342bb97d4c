"""A problem sheet's versions as documents, and the folder that holds them."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, overload

from bnkit.core.aliases import PathLike
from bnkit.core.errors import BnkitError, at, counted, listing
from bnkit.core.files import atomic, file_errors, user_path
from bnkit.core.graph import Edge
from bnkit.core.numbers import show_figures
from bnkit.core.progress import progress
from bnkit.report import latex
from bnkit.report.distribution import Distribution
from bnkit.report.render import Block, Document, Heading, Picture, Report, Table, Text
from bnkit.teaching import answer_book, settings
from bnkit.teaching.settings import Setting
from bnkit.teaching.task import Task

KEY = Path("teacher", "key.json")
KEY_FORMAT = 1
DIAGRAM = "diagram.png"


@dataclass
class Cover:
    """What every version starts with."""

    title: str
    story: str
    variables: list[str]
    edges: list[Edge]

    @cached_property
    def picture(self) -> Picture:
        from bnkit.plots.bare_graph import plot_graph
        from bnkit.plots.page import ARROW
        from bnkit.plots.style import figure_of, to_png

        figure = figure_of(
            plot_graph(self.variables, dict.fromkeys(self.edges, ARROW), shown=False)
        )
        arrows = ", ".join(f"{parent} → {child}" for parent, child in self.edges)
        width, height = 72 * figure.get_size_inches()
        width *= min(0.85, 250 / height)  # as the page's type, and at most half a page high
        return Picture(f"The arrows: {arrows or 'none'}.", to_png(figure, 250), DIAGRAM, width)


class SheetVersion(Report):
    """One student's question sheet. `number` counts from 1, and `code` is in its workbook."""

    def __init__(self, cover: Cover, number: int, setting: Setting, tasks: Sequence[Task]) -> None:
        self._cover, self._setting, self._tasks = cover, setting, tasks
        self._plain = settings.to_plain(setting)
        digest = hashlib.sha256(json.dumps(self._plain).encode()).digest()
        letters = answer_book.CODE_LETTERS
        self.code = "".join(letters[b % len(letters)] for b in digest[: answer_book.CODE_LENGTH])
        self.number = number
        self._name = f"version {number}, code {self.code}"

    @property
    def answers(self) -> list[Distribution]:
        """The right answer to each question."""
        return [task.answer for task in self._tasks]

    @property
    def solution(self) -> Document:
        """The tables, and each question with its working."""
        blocks = [Heading(f"Solutions to {self._cover.title} ({self._name})"), *self._givens()]
        for number, task in enumerate(self._tasks, 1):
            blocks += [Heading(f"Question {number}"), Text(task.ask), *task.working()]
        return Document(blocks)

    def blocks(self) -> Iterator[Block]:
        yield Heading(f"{self._cover.title} ({self._name})")
        yield from self._givens()
        for number, task in enumerate(self._tasks, 1):
            yield from (Heading(f"Question {number}"), Text(task.ask), task.blank)
        yield Text(
            "Give each number as a fraction, or to at least three significant digits. Hand in the "
            f"answer workbook that has the code {self.code}."
        )

    def _givens(self) -> Iterator[Block]:
        paragraphs = re.split(r"\n\s*\n", self._cover.story)
        yield from (Text(part.strip()) for part in paragraphs if part.strip())
        yield self._cover.picture
        yield from settings.tables_of(self._setting)

    def _save(self, folder: Path) -> None:
        name = f"version-{self.number:02}"
        students, teacher = folder / "students" / name, folder / "teacher" / name
        for stem, document in (students / "questions", self), (teacher / "solution", self.solution):
            _write(stem.with_suffix(".html"), document.to_html(standalone=True))
            _write(stem.with_suffix(".tex"), document.to_latex(standalone=True))
            _write(stem.with_name(DIAGRAM), self._cover.picture.png)
        workbook = students / f"answers-{self.number:02}.xlsx"
        answer_book.write_blank(workbook, self._cover.title, self._name, self._tasks)


class Exercises(Report, Sequence[SheetVersion]):
    """The versions of a problem sheet, in order. It prints as the teacher's table of answers."""

    def __init__(self, title: str, versions: Iterable[SheetVersion]) -> None:
        self.title, self._versions = title, tuple(versions)

    @overload
    def __getitem__(self, index: int) -> SheetVersion: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[SheetVersion]: ...
    def __getitem__(self, index: int | slice) -> SheetVersion | Sequence[SheetVersion]:
        return self._versions[index]

    def __len__(self) -> int:
        return len(self._versions)

    def blocks(self) -> Iterator[Block]:
        yield Heading(f"{self.title}: the answers to {counted(len(self), 'version')}")
        for i, answers in enumerate(zip(*(version.answers for version in self))):
            titles = {answer.title for answer in answers}
            asked = answers[0].title if len(titles) == 1 else listing(answers[0].variables)
            states = [listing(row[: len(answers[0].axes)]) for row in self[0]._tasks[i].blank.rows]
            rows = [
                [str(version.number), version.code, *(show_figures(p, 4) for p in answer.values())]
                for version, answer in zip(self, answers)
            ]
            yield Text(f"Question {i + 1}: {asked}")
            yield Table(["version", "code", *states], rows, 2)

    def save(self, folder: PathLike) -> None:
        """Write `students/`, which holds no answer, and `teacher/`, which `mark` needs.

        The folder is new or empty, or else holds this same sheet, perhaps with fewer versions.
        """
        root, key = user_path(folder), key_of(self)
        with at(root), file_errors():
            if os.path.lexists(root) and os.listdir(root):
                if not os.path.isfile(root / KEY):
                    raise BnkitError("the folder holds other files. Name a new or an empty one.")
                if not read_key(root).items() <= key.items():
                    raise BnkitError(
                        "the folder holds another sheet, whose workbooks could no longer be "
                        "marked. Name a new folder, or delete this one."
                    )
        # The key goes first, so that a save which is cut short can be run again.
        _write(root / KEY, json.dumps({"format": KEY_FORMAT, "versions": key}, indent=1))
        _write(root / "teacher" / "answers.html", self.to_html(standalone=True))
        _write(root / "teacher" / DIAGRAM, self[0]._cover.picture.png)
        pages = (rf"\setcounter{{page}}{{1}}{version.to_latex()}" for version in self)
        _write(root / "teacher" / "all-questions.tex", latex.document("\n\\newpage\n".join(pages)))
        for version in progress(self, "saving"):
            version._save(root)


def key_of(sheet: Exercises) -> dict[str, dict[str, Any]]:
    """Each version's number and setting, by the name that its workbook has."""
    key = {version._name: {"number": version.number, **version._plain} for version in sheet}
    return json.loads(json.dumps(key))  # with lists for tuples, as it is read back


def read_key(folder: PathLike) -> dict[str, dict[str, Any]]:
    """The key in a sheet's folder, or in its teacher's folder, which may have been moved."""
    places = user_path(folder) / KEY, user_path(folder) / KEY.name
    path = next(filter(os.path.isfile, places), None)
    if path is None:
        raise BnkitError(f"this is no problem sheet's folder, as it has no {KEY}.").place(folder)
    with at(path), file_errors():
        text = path.read_text("utf-8-sig")
        try:
            key = json.loads(text)
            if key["format"] != KEY_FORMAT:
                raise BnkitError("a later bnkit wrote this key. Upgrade to mark with it.")
            for version in key["versions"].values():
                settings.from_plain(version)
        except BnkitError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, ZeroDivisionError):
            raise BnkitError(
                "the key is damaged. Make the sheet again, with the same seed."
            ) from None
    return key["versions"]


def _write(path: Path, content: str | bytes) -> None:
    with at(path.parent), file_errors():
        path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
