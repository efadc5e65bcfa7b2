"""What each part must never know, as docs/architecture.md has it."""

import ast
import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

from rulewright.project import loader

PROJECT = Path(__file__).parents[2]
ROOT = PROJECT / "compiler" / "rulewright"
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text("utf-8")
    )
    for path in sorted(ROOT.rglob("*.py"))
}
MAP = (PROJECT / "docs" / "architecture.md").read_text("utf-8").partition("## The rooms")[2]
ROOMS = re.findall(r"^\| `(\w+)(?:/|\.py)` \|", MAP.partition("\n## ")[0], re.MULTILINE)
DOORS = ["api", "editor", "cli"]
# What loads lazily, so that a command pays only for what it uses.
LAZY = ("__init__", "api", "cli", "project.targets", "exchange.registry", "check.proof.witness")
LAZY += ("syntax.tables",)
READ_ONLY_THE_CORE = (
    "odds",
    "check.proof",
    "targets.resolver",
    "targets.python",
    "targets.javascript",
)


def within(name, *packages):
    return any(name == package or name.startswith(f"{package}.") for package in packages)


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def ours(tree):
    """The modules of the compiler that it imports, if only for their types."""
    for found in imports(tree):
        if found.startswith("rulewright."):
            name = found.removeprefix("rulewright.")
            yield name if name in SOURCES else name.rpartition(".")[0] or "__init__"


def modules_of(*packages):
    found = {name: tree for name, tree in SOURCES.items() if within(name, *packages)}
    assert found
    return found.items()


def test_the_map_has_every_room_and_no_module_is_loose():
    assert {name.split(".")[0] for name in SOURCES} == {*ROOMS, "__init__", "__main__"}
    assert [room for room in ROOMS if not (ROOT / room).is_dir()] == ["api"]


@pytest.mark.parametrize("room", ROOMS)
def test_a_room_imports_only_those_above_it(room):
    allowed = ROOMS[: ROOMS.index(room) + 1]
    strays = [
        f"{name} imports {found}"
        for name, tree in modules_of(room)
        for found in ours(tree)
        if not within(found, *allowed)
    ]
    assert strays == []


def test_no_modules_import_each_other_in_a_circle():
    try:
        TopologicalSorter({name: set(ours(tree)) for name, tree in SOURCES.items()}).prepare()
    except CycleError as error:
        pytest.fail(" is imported by ".join(error.args[1]))


def test_imports_stand_at_the_top():
    inside = [
        f"{name}.{node.name} imports {found}"
        for name, tree in SOURCES.items()
        if not within(name, *LAZY)
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
        for found in imports(node)
    ]
    assert inside == []


@pytest.mark.parametrize("reader", READ_ONLY_THE_CORE)
def test_what_a_statement_means_is_known_only_to_the_core(reader):
    peeking = [name for name, tree in modules_of(reader) if "model.statements" in ours(tree)]
    assert peeking == []


def test_chains_know_nothing_of_rules():
    apart = ("base.graphs", "odds.chains", "odds.policy", "odds.equations")
    assert {found for _, tree in modules_of(*apart) for found in ours(tree)} <= set(apart)


@pytest.mark.parametrize("room", [room for room in ROOMS if room not in ("project", *DOORS)])
def test_the_inner_rooms_neither_write_nor_print(room):
    calls = [
        f"{name}:{node.lineno}"
        for name, tree in modules_of(room)
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
        and (
            getattr(node.func, "id", None) in ("open", "print")
            or getattr(node.func, "attr", None) in ("write_text", "write_bytes", "mkdir", "unlink")
        )
    ]
    # One exception is the parser's tables, which are kept in the user's cache folder.
    # Typst, too, reads a pack's fonts only from a folder, so they go in a temporary one.
    allowed = ("syntax.tables:", "targets.sheet.paper.typefaces:")
    assert [call for call in calls if not call.startswith(allowed)] == []


@pytest.mark.parametrize(
    ("library", "room"), [("lark", "syntax"), ("click", "cli"), ("pygls", "editor")]
)
def test_a_library_has_one_home(library, room):
    users = {
        name.split(".")[0]
        for name, tree in SOURCES.items()
        if any(within(found, library) for found in imports(tree))
    }
    assert users == {room}


def test_the_compiler_names_no_game():
    games = re.compile(rf"\b({'|'.join(loader.bundled())})\b".encode(), re.IGNORECASE)
    files = (path for path in ROOT.rglob("*") if path.is_file() and path.suffix != ".pyc")
    assert [path.name for path in files if games.search(path.read_bytes())] == []
