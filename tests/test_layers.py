"""Each layer imports only from those below it."""

import ast
from pathlib import Path

import bnkit

PACKAGE = Path(bnkit.__file__).parent
CAPABILITIES = ["checking", "diagnosis", "formats", "learning", "plots", "structure"]
# Several capabilities read tables of cases, so `data` stands just below them.
LAYERS = [["core"], ["engines"], ["results"], ["data"], CAPABILITIES, ["front"], ["cli"]]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}


def imports():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from ((path, f"{node.module}.{alias.name}") for alias in node.names)


def test_imports_point_down():
    checked = 0
    for path, name in imports():
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        top, _, rest = name.partition(".")
        if top == "bnkit" and not own.startswith("__"):
            other = rest.partition(".")[0]
            assert other == own or LEVEL[other] < LEVEL[own], f"{path} imports {name}"
            checked += 1
    assert checked > 100


def test_only_the_adapter_reaches_pgmpy():
    for path, name in imports():
        if name.split(".")[0] == "pgmpy" or name.endswith("pgmpy_adapter.pgmpy"):
            assert path.parent.name == "engines" and path.name.startswith("pgmpy_"), path
