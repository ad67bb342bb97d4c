"""Problem sheets: where a model or a data set meets its questions, their working and the marker."""

import os
from collections.abc import Callable, Iterator
from functools import cache, partial
from numbers import Integral
from pathlib import Path
from typing import TypeGuard

import numpy as np

from bnkit import checking
from bnkit.catalog import load
from bnkit.checking.text_rows import read_text_rows
from bnkit.core.aliases import Data, Given, Names, PathLike, RowWeights, Seed
from bnkit.core.errors import BnkitError, TooLargeError, listing
from bnkit.core.evidence import read_evidence
from bnkit.core.files import course_files, user_path
from bnkit.core.model import Model, Question
from bnkit.core.names import as_list, spaced
from bnkit.core.numbers import to_floats
from bnkit.data import read_cases, weighed
from bnkit.explaining import steps
from bnkit.formats.registry import FORMATS, OTHERS
from bnkit.inference import prune
from bnkit.inference.ancestral import generator
from bnkit.network import Network
from bnkit.report.render import Block, Text
from bnkit.teaching import answer_book, asking, handouts, settings
from bnkit.teaching.choosing import Outcome, choose
from bnkit.teaching.excerpts import Excerpt, Excerpts
from bnkit.teaching.friendly import friendly_model
from bnkit.teaching.handouts import Cover, Exercises, SheetVersion
from bnkit.teaching.settings import Setting
from bnkit.teaching.task import Task

MOST_VERSIONS = 1_000


def exercises(
    source: Network | Data,
    versions: int = 30,
    seed: Seed = 0,
    *,
    target: Names | None = None,
    given: Given | None = None,
    do: Given | None = None,
    features: Names | None = None,
    rows: int | None = None,
    alpha: int | None = None,
    weights: RowWeights = None,
    title: str = "Problem sheet",
    story: str = "",
) -> Exercises:
    """`versions` of a problem sheet, each with its own numbers. One `seed`, one sheet.

    From a model, they ask its own questions, or else P(`target` | `given`, `do`).
    From a data set, they show `rows` of its cases and ask for naive Bayes by hand: the class is
    `target` (the last column), from `features` (the four most telling), with `alpha` added to each
    count (0, or 1 if zeros cannot be avoided). `weights` names the counts of a table of counts.
    Each sheet starts with `title` and `story`, in which a blank line parts paragraphs.
    """
    if not isinstance(versions, Integral) or not 1 <= versions <= MOST_VERSIONS:
        raise BnkitError(
            f"versions is a whole number from 1 to {MOST_VERSIONS:,}, not {versions!r}."
        )
    rng = generator(seed)
    if names_a_model(source):
        source = load(source, kind=Network)
    if not isinstance(source, Network | str | os.PathLike | list) and not hasattr(
        source, "columns"
    ):
        raise BnkitError(
            f"a sheet is made from a Network or a table of cases, not a {type(source).__name__}."
        )
    draw: Callable[[bool], Setting]
    if isinstance(source, Network):
        _refuse("a data set", features=features, rows=rows, alpha=alpha, weights=weights)
        draw = partial(friendly_model, _with_questions(source, target, given, do), rng)
    else:
        _refuse("a model", given=given, do=do)
        draw = _data_draw(source, target, features, rows, alpha, weights, rng)
    chosen: list[Setting] = choose(versions, draw, _outcomes)
    cover = Cover(str(title), str(story), *settings.graph_of(chosen[0]))
    made = (SheetVersion(cover, i, x, _tasks(x)) for i, x in enumerate(chosen, 1))
    return Exercises(cover.title, made)


def answer_key(reference: object) -> Callable[[Path], checking.Paper] | None:
    """For a sheet or its folder, what reads a returned workbook. For anything else, None."""
    if isinstance(reference, Exercises):
        key = handouts.key_of(reference)
    elif isinstance(reference, str | os.PathLike) and os.path.isdir(user_path(reference)):
        key = handouts.read_key(reference)
    else:
        return None

    @cache
    def tasks(version: str) -> list[Task]:
        if version not in key:
            raise BnkitError(f"it is {version}, which belongs to another sheet.")
        return _tasks(settings.from_plain(key[version]))

    def paper(path: Path) -> checking.Paper:
        lines = answer_book.rows_of(read_text_rows(path))
        version, parts = answer_book.version_of(lines), []
        for number, task in enumerate(tasks(version), 1):
            table = answer_book.answer_to(number, task, lines)
            manual = checking.TextRows([x.cells for x in table], [x.place for x in table])
            parts.append((f"Question {number}", manual, task.reference))

        def others(question: int) -> Iterator[tuple[str, object]]:
            for other in key:
                if other != version:
                    yield str(key[other]["number"]), tasks(other)[question].reference

        return checking.Paper(str(key[version]["number"]), parts, others)

    return paper


def names_a_model(source: object) -> TypeGuard[PathLike]:
    """Whether `source` is the name or the path of a model, and not of a data set."""
    if not isinstance(source, str | os.PathLike):
        return False
    suffix = Path(source).suffix.lower()
    if suffix:  # a table of cases may have any other, and a workbook is taken for one
        return suffix in {*FORMATS, *OTHERS, ".gz"} - {".xlsx"}
    return str(source).casefold() not in course_files(".csv")


def _refuse(kind: str, **options: object) -> None:
    wrong = [f"{name}=" for name, value in options.items() if value is not None]
    if wrong:
        raise BnkitError(f"only a sheet from {kind} takes {listing(wrong)}.")


def _data_draw(
    source: Data,
    target: Names | None,
    features: Names | None,
    rows: int | None,
    alpha: int | None,
    weights: RowWeights,
    rng: np.random.Generator,
) -> Callable[[bool], Excerpt]:
    if alpha is not None and (not isinstance(alpha, Integral) or alpha < 0):
        raise BnkitError(f"alpha is a whole number from 0 up, not {alpha!r}.")
    cases = weighed(read_cases(source), weights, [*as_list(target), *as_list(features)])
    classes = cases.columns[-1:] if target is None else as_list(target)
    if len(classes) != 1:
        raise BnkitError("a data set needs one target: the column of its classes.")
    excerpts = Excerpts(cases, classes[0], features, rows)
    added = int(excerpts.needs_laplace(rng)) if alpha is None else int(alpha)
    return lambda fine: excerpts.draw(rng, added)


def _with_questions(
    net: Network, target: Names | None, given: Given | None, do: Given | None
) -> Model:
    """The model to vary, if its questions can be worked by hand."""
    model, asked = net.model, []
    if target is None and (given is not None or do is not None):
        raise BnkitError("findings need a target to ask about.")
    if target is None and net.questions:
        asked = [checking.asked(model, question) for question in net.questions]
    else:
        targets = (asking.usual_target(model),) if target is None else model.find_all(target)
        evidence = read_evidence(model, given, do)
        asked = [(asking.usual_findings(evidence, targets) if given is None else evidence, targets)]
    bare = asking.bare_model(model, asked)
    for q in bare.about.questions:
        working = net.explain(q.targets, q.given, do=q.do)  # refuses what has no answer
        if len(working.factors) > steps.MOST_STEPS or working.largest > steps.MOST_ROWS:
            raise TooLargeError(
                f"{working.answer.title} takes {len(working.factors)} steps, with tables of up to "
                f"{working.largest:,} rows. For work by hand the limits are {steps.MOST_STEPS} and "
                f"{steps.MOST_ROWS}."
            )
    return bare


def _outcomes(setting: Setting) -> list[Outcome]:
    return [
        Outcome(to_floats(p.answer.array).ravel(), partial(checking.usual_answers, p.reference))
        for p in _tasks(setting)
    ]


def _tasks(setting: Setting) -> list[Task]:
    if isinstance(setting, Excerpt):
        return [_classification(setting)]
    return [_query(Network(setting), question) for question in setting.about.questions]


def _classification(excerpt: Excerpt) -> Task:
    import pandas as pd

    from bnkit.naive_bayes import NaiveBayes

    *features, target = excerpt.columns
    cases = pd.DataFrame(excerpt.rows, columns=excerpt.columns, dtype="category")
    classifier = NaiveBayes(excerpt.alpha, bins=None, keep=features).fit(cases, target, 1)
    working = classifier.explain(dict(zip(features, excerpt.case)))
    counts = "Use the plain counts."
    if excerpt.alpha:
        counts = (
            f"Use Laplace's correction: add {excerpt.alpha} to the count of each value that a "
            "feature has in the table. Leave the prior uncorrected."
        )
    ask = (
        f"By naive Bayes, find {spaced(working.title)}. {counts} Under each feature, write its "
        "probability given the class. Unnormalized is the product of the columns before it."
    )
    return Task(ask, list(working.columns), working.posterior, working, working.blocks)


def _query(net: Network, question: Question) -> Task:
    """A Bayes table where the prior can be read off the sheet, and else only its last columns."""
    evidence, targets = checking.asked(net.model, question)
    graph, target = evidence.model.graph, question.targets[0]
    answer = net.query(question.targets, question.given, do=question.do, engine="exact")
    effects = graph.descendants(targets)
    data, background = evidence.only(effects), evidence.without(*effects)
    ask = f"Find {answer.title}."
    if len(targets) > 1 or not data.hard:
        return Task(ask, ["probability"], answer, answer, partial(_steps, net, question))

    if not set(graph.parents[targets[0]]) <= background.hard.keys():
        joint = evidence.only([]).title(", ".join([target, *map(evidence.finding, evidence.hard)]))
        ask += f" Unnormalized is {joint}, and the posterior is that divided by its sum."
        # Pruning a table that scales the joint would leave a multiple of it.
        used = prune.relevant(graph, targets, evidence.hard.keys(), set())
        may_prune = used == graph.ancestors([*targets, *evidence.hard])
        working = partial(_steps, net, question, may_prune)
        return Task(ask, ["unnormalized", "posterior"], answer, answer, working)

    findings = ", ".join(map(data.finding, data.hard))
    known = ", ".join(filter(None, [target, str(background)]))
    ask += (
        f" The prior is {background.title(target)}, the likelihood is P({findings} | {known}), and "
        "unnormalized is their product."
    )
    working = partial(_bayes_table, net, question, {net.variables[v] for v in data.hard})
    return Task(ask, ["prior", "likelihood", "unnormalized", "posterior"], answer, answer, working)


def _steps(net: Network, question: Question, may_prune: bool = True) -> Iterator[Block]:
    return net.explain(question.targets, question.given, do=question.do, prune=may_prune).blocks()


def _bayes_table(net: Network, question: Question, effects: set[str]) -> Iterator[Block]:
    """The table, after the steps to its products, unless its likelihoods are simply looked up."""
    (target,), given, do = question.targets, question.given, question.do
    elimination = net.explain(target, given, do=do)
    if len(effects) > 1 or elimination.order:
        yield from elimination.blocks()
        yield Text("The same, as a Bayes table:")
    data = [(name, state) for name, state in given if name in effects]
    background = [pair for pair in given if pair not in data]
    yield from net.bayes_table(target, data, background=background, do=do).worksheet.blocks()
