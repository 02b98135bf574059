"""Imports run one way, and the tests are laid out as the source is."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import exactchristoffel as ec

ROOT = Path(ec.__file__).parent
TESTS = Path(__file__).parents[1]
PAGE = (TESTS.parent / "docs" / "architecture.md").read_text(encoding="utf-8")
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


def folders_with(pattern, root):
    return {path.parent.relative_to(root) for path in root.rglob(pattern)} - {Path()}


def test_the_folders_of_the_tests_mirror_those_of_the_source():
    source, tests = folders_with("__init__.py", ROOT), folders_with("test_*.py", TESTS)
    assert tests - source == {Path("differential"), Path("end_to_end"), Path("support")}
    assert {folder.parts[0] for folder in source} <= {folder.parts[0] for folder in tests}
    assert all((ROOT / path.name.removeprefix("test_")).exists() for path in TESTS.glob("*.py"))


def imported_names(path):
    package = ".".join(path.parent.relative_to(TESTS.parent).parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_tests_share_code_only_through_the_support_folder():
    """The differential test and the benchmarks are programs, whose modules may also import each other."""
    imports = [(path, name) for path in TESTS.rglob("*.py") for name in imported_names(path)]
    imports = [(path, name) for path, name in imports if name.startswith("tests.")]
    assert imports
    for path, name in imports:
        own = {path.relative_to(TESTS).parts[0]} & {"differential", "benchmarks"}
        assert name.split(".")[1] in {"support", *own}, f"{path} imports {name}"
        assert ".test_" not in name, f"{path} imports {name}"
