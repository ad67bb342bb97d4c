"""The public API is typed and explained, and its names are unambiguous."""

import ast
import importlib
import inspect
import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path

import bnkit

ROOT = Path(bnkit.__file__).parent
# How the package's own parts reach inside a network or a result. Users have no need of these.
INTERNAL = {"Model", "Slices", "Evidence", "Labels"}
RENDERING = {"blocks", "preview"}


def modules_by_class():
    found = defaultdict(list)
    for path in ROOT.rglob("*.py"):
        module = ".".join(["bnkit", *path.relative_to(ROOT).with_suffix("").parts])
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef):
                found[node.name].append(module.removesuffix(".__init__"))
    return found


def members(cls):
    """The public methods and properties that bnkit gives `cls`, as (name, function)."""
    for name in dir(cls):
        member = inspect.getattr_static(cls, name)
        if isinstance(member, property):
            member = member.fget
        elif isinstance(member, cached_property):
            member = member.func
        elif isinstance(member, classmethod | staticmethod):
            member = member.__func__
        is_public = not name.startswith("_") or name == "__init__"
        if is_public and inspect.isfunction(member) and member.__module__.startswith("bnkit"):
            yield name, member


def words(annotation):
    """The names in an annotation as it was written, whether or not it has been evaluated."""
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    return re.findall(r"\w+", text)


def returned_classes(item):
    """The names of bnkit's classes that a function returns, or that a class hands out."""
    if inspect.isclass(item):
        fields = inspect.get_annotations(item)
        annotations = [kind for name, kind in fields.items() if not name.startswith("_")]
        annotations += [
            f.__annotations__.get("return") for n, f in members(item) if n not in RENDERING
        ]
    else:
        annotations = [item.__annotations__.get("return")]
    return {word for kind in annotations for word in words(kind) if word in CLASSES} - INTERNAL


def reachable():
    """What `bnkit` exports, and every class that can be had from those."""
    exported = {name: getattr(bnkit, name) for name in bnkit.__all__}
    found = {name: x for name, x in exported.items() if inspect.isclass(x) or inspect.isfunction(x)}
    waiting = list(found.values())
    while waiting:
        for name in returned_classes(waiting.pop()) - found.keys():
            found[name] = getattr(importlib.import_module(CLASSES[name][0]), name)
            waiting.append(found[name])
    return found


def calls():
    for name, item in PUBLIC.items():
        if inspect.isclass(item):
            yield from ((function.__qualname__, function) for _, function in members(item))
        else:
            yield name, item


CLASSES = modules_by_class()
PUBLIC = reachable()
PARAMETERS = {
    f"{name}({parameter.name})": parameter
    for name, function in calls()
    for parameter in inspect.signature(function).parameters.values()
    if parameter.name not in ("self", "cls")
}


def assert_none(faults):
    listed = "; ".join(sorted(set(faults)))
    assert not listed, listed


def test_the_search_finds_the_api():
    assert {"Network.query(given)", "fit(data)", "Report.to_html(standalone)"} <= PARAMETERS.keys()


def test_every_parameter_has_a_real_type():
    def is_vague(parameter):
        return parameter.annotation is parameter.empty or words(parameter.annotation)[0] == "Any"

    assert_none(name for name, parameter in PARAMETERS.items() if is_vague(parameter))


def test_no_call_hides_its_options():
    assert_none(name for name, p in PARAMETERS.items() if p.kind is p.VAR_KEYWORD)


def test_everything_has_a_docstring():
    # A dataclass or a NamedTuple with no docstring gets its signature for one.
    bare = [name for name, x in PUBLIC.items() if not x.__doc__ or x.__doc__.startswith(f"{name}(")]
    for cls in filter(inspect.isclass, PUBLIC.values()):
        for name, function in members(cls):
            explained = function.__doc__ or inspect.getdoc(getattr(cls, name))
            if name != "__init__" and not explained:
                bare.append(function.__qualname__)
    assert_none(bare)


def test_every_returned_type_can_be_imported():
    assert_none(f"{CLASSES[name][0]}.{name}" for name in PUBLIC.keys() - set(bnkit.__all__))


def test_no_two_classes_share_a_name():
    assert_none(f"{name} in {modules}" for name, modules in CLASSES.items() if len(modules) > 1)
