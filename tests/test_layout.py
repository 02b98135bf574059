"""Imports run one way."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import exactchristoffel as ec

ROOT = Path(ec.__file__).parent
PAGE = (Path(__file__).parents[1] / "docs" / "architecture.md").read_text(encoding="utf-8")
LAYERS = [line[:26].split() for line in reversed(PAGE.split("```")[1].splitlines()[1:])]
HEIGHT = {name: height for height, layer in enumerate(LAYERS) for name in layer}


def test_a_layer_imports_only_from_those_below():
    crossings = set()
    for path in ROOT.rglob("*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and not parts[0].startswith("__"):
                module = resolve_name(
                    "." * node.level + (node.module or ""), ".".join([ROOT.name, *parts[:-1]])
                )
                package, target, *_ = f"{module}.{node.names[0].name}".split(".")
                if package == ROOT.name and target not in (parts[0], "__version__"):
                    crossings.add((parts[0], target))
    assert ("functions", "measures") in crossings
    assert [(user, used) for user, used in crossings if HEIGHT[user] <= HEIGHT[used]] == []


def test_the_diagram_shows_every_folder_and_module():
    assert {path.stem for path in ROOT.iterdir() if path.name[0] not in "_."} == {*HEIGHT, "examples", "py"}
