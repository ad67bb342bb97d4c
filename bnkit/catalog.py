"""The named models: the course's own, and the classic networks."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from bnkit import formats
from bnkit.core.aliases import PathLike
from bnkit.core.errors import BnkitError, at, nearest, quoted
from bnkit.core.files import course_files
from bnkit.core.model import Model
from bnkit.core.slices import Slices
from bnkit.decision_network import DecisionNetwork
from bnkit.dynamic_network import DynamicNetwork
from bnkit.formats.classics import CLASSICS, read_classic
from bnkit.formats.registry import Choices, EmptyRows, ParentOrder
from bnkit.network import Network

if TYPE_CHECKING:
    import pandas as pd

Loaded = TypeVar("Loaded")

_ADVICE: dict[type, str] = {
    DecisionNetwork: " Use `bnkit decide`, or .solve(), whose .network is an ordinary one.",
    DynamicNetwork: " Use `bnkit filter` and the like, or unroll it into an ordinary one.",
}
COLUMNS = ("name", "variables", "edges", "description", "source")


def entries() -> list[tuple[Any, ...]]:
    """A row of COLUMNS for each named model."""
    course = {name: formats.read_model(path) for name, path in course_files().items()}
    course |= {name: m.first for name, m in course.items() if isinstance(m, Slices)}
    return [
        *(
            (n, len(m), len(m.edges), m.about.description, m.about.source)
            for n, m in course.items()
        ),
        *((n, c.variables, c.edges, c.description, c.source) for n, c in CLASSICS.items()),
    ]


def catalog() -> pd.DataFrame:
    """The models that `load` knows by name."""
    import pandas as pd

    return pd.DataFrame(entries(), columns=list(COLUMNS)).set_index("name")


@overload
def load(  # type: ignore[overload-overlap]
    model: Literal["oil"],
    *,
    encoding: str | None = None,
    empty_rows: EmptyRows = "refuse",
    parent_order: ParentOrder | None = None,
) -> DecisionNetwork: ...
@overload
def load(model: Literal["umbrella"]) -> DynamicNetwork: ...  # type: ignore[overload-overlap]
@overload
def load(
    model: PathLike,
    *,
    encoding: str | None = None,
    empty_rows: EmptyRows = "refuse",
    parent_order: ParentOrder | None = None,
) -> Network: ...
@overload
def load(
    model: PathLike,
    *,
    encoding: str | None = None,
    empty_rows: EmptyRows = "refuse",
    parent_order: ParentOrder | None = None,
    kind: type[Loaded],
) -> Loaded: ...


def load(
    model: PathLike,
    *,
    encoding: str | None = None,
    empty_rows: EmptyRows = "refuse",
    parent_order: ParentOrder | None = None,
    kind: type | None = None,
) -> object:
    """A named model, or the model in a file, as a Network, DecisionNetwork or DynamicNetwork.

    `kind` insists on one of those classes, and tells a type checker so. `encoding` is for a file
    that is not UTF-8, UTF-16 or Windows-1252, such as "windows-1251".

    For other tools' files, `empty_rows="uniform"` fills each row of zeros that could be needed,
    and `parent_order` says whether an XDSL table follows its parents as "listed" or "reversed".
    """
    read = _read(model, encoding, Choices(empty_rows, parent_order))
    has_decisions = any(variable.kind != "chance" for variable in read.variables)
    with at(model):
        plain = DecisionNetwork if has_decisions else Network
        found = DynamicNetwork(read) if isinstance(read, Slices) else plain(read)
        if kind is not None and not isinstance(found, kind):
            raise BnkitError(
                f"this is a {type(found).__name__}, where a {kind.__name__} is needed."
                + _ADVICE.get(type(found), "")
            )
    return found


def _read(model: PathLike, encoding: str | None, choices: Choices) -> Model:
    if not isinstance(model, str | os.PathLike):
        raise BnkitError(
            f"a model is loaded by its name or its path, not a {type(model).__name__}."
        )
    if isinstance(model, str) and not set(model) & {".", "/", os.sep}:
        name, course = model.strip().lower().replace("-", "_").replace(" ", "_"), course_files()
        if name in course:
            return formats.read_model(course[name])
        if name in CLASSICS:
            return read_classic(name)
        if not os.path.isfile(model):
            files = [model + suffix for suffix in formats.FORMATS if os.path.isfile(model + suffix)]
            hint = (
                f" Did you mean {quoted(files[0])}?"
                if files
                else nearest(name, [*course, *CLASSICS])
            )
            raise BnkitError(
                f"there is no model named {quoted(model)}.{hint} "
                "`bnkit list` and bnkit.catalog() show the names."
            )
    return formats.read_model(model, encoding, choices)
