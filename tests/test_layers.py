"""Imports point one way along the pipeline, and only `games/kinds.py` knows the kinds."""

import ast
import re
from graphlib import TopologicalSorter
from pkgutil import resolve_name

import pytest

from ludochain.analysis.quantities import GENERAL
from ludochain.fingerprint import presents
from ludochain.games.kinds import presentation_of
from ludochain.games.loading import bundled_games, load
from studies import ROOT

PACKAGE = ROOT / "workflow/ludochain"

#: A module may import from its own layer and from those before it.
LAYERS = [
    *("home", "errors", "arrays", "fingerprint", "numba_compilers", "compiled", "vector_types"),
    *(
        "config",
        "model",
        "compiler",
        "engine",
        "solve",
        "network",
        "policies",
        "sampling",
        "learning",
        "tables",
        "analysis",
        "claims",
        "figures",
        "report",
    ),
    *("games", "pipeline", "api", "commands", "cli", "__init__"),
]
KINDS = {path.parent.name for path in PACKAGE.glob("games/*/spec.py")}
#: The features that are for one kind alone, so that no base class needs a method for them.
FOR_ONE_KIND = {
    ("commands.check", "python"),
    ("commands.move_jumps", "race"),
    ("pipeline.resources", "python"),
    ("pipeline.sizes", "python"),
    ("pipeline.worker", "python"),
}
#: These pass a figure, a claim or a command on to its code, and make no cached file with it.
DISPATCHERS = {"__init__", "cli", "games.kinds", "pipeline.study", "pipeline.worker"}
MODULES = {".".join(p.relative_to(PACKAGE).with_suffix("").parts): p for p in PACKAGE.rglob("*.py")}


def imported(node):
    """Our modules that this code imports anywhere, or names as in "ludochain.module:function".

    Imports for type checking never run, so they are left out.
    """
    match node:
        case ast.If(test=ast.Name(id="TYPE_CHECKING")):
            return
        case ast.ImportFrom():
            names = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        case ast.Import():
            names = [alias.name for alias in node.names]
        case ast.Constant(value=str(text)) if re.fullmatch(r"ludochain[\w.]+:\w+", text):
            assert resolve_name(text)
            names = [text.partition(":")[0]]
        case _:
            names = []
    ours = (name.removeprefix("ludochain.") for name in names if name.startswith("ludochain."))
    yield from (name for name in ours if name in MODULES)
    for child in ast.iter_child_nodes(node):
        yield from imported(child)


@pytest.fixture(scope="module")
def graph():
    """The modules that each module imports, without the package's name."""
    return {name: set(imported(ast.parse(path.read_bytes()))) for name, path in MODULES.items()}


@pytest.fixture(scope="module")
def imports(graph):
    return [(at.split("."), to.split(".")) for at, targets in graph.items() for to in targets]


def test_there_is_no_circle_of_imports(graph):
    assert "sampling.walks" in graph["games.computation"], "an import inside a function"
    assert "figures.lengths" in graph["figures.catalogue"], "an import by name"
    TopologicalSorter(graph).prepare()  # Its error lists the circle.


def test_code_that_computes_imports_none_that_presents(graph):
    """Or else an edit to the second could leave a stale result."""
    crossing = {
        at
        for at, targets in graph.items()
        if not presents(at.replace(".", "/"))
        and any(presents(to.replace(".", "/")) for to in targets)
    }
    assert crossing == DISPATCHERS


def test_modules_are_named_only_in_the_form_that_these_tests_follow():
    assert not [name for name, path in MODULES.items() if b"import_module" in path.read_bytes()]


def test_no_module_imports_a_later_layer(imports):
    assert len(imports) > len(MODULES)
    assert not [(at, to) for at, to in imports if LAYERS.index(to[0]) > LAYERS.index(at[0])]


def test_samplers_import_no_solver(imports):
    assert not [(at, to) for at, to in imports if at[0] == "sampling" and to[0] == "solve"]


def test_a_kind_is_imported_only_by_itself_and_by_the_list_of_kinds(imports):
    of_kinds = [(at, to) for at, to in imports if to[0] == "games" and to[1] in KINDS]
    assert {to[1] for at, to in of_kinds if at == ["games", "kinds"]} == KINDS
    outside = {(".".join(at), to[1]) for at, to in of_kinds if at[:2] != to[:2]}
    assert {pair for pair in outside if pair[0] != "games.kinds"} == FOR_ONE_KIND


def test_no_code_outside_a_kind_names_its_own_keys_or_quantities():
    games = [load(name) for name in bundled_games()]
    general = {each.name for section in GENERAL for each in section.quantities}
    own = {
        name
        for game in games
        for name in (*type(game).model_fields, *presentation_of(game).summary_quantities())
    }
    # A single word, such as "start", may well mean something else.
    own = {name for name in own - general if "_" in name}
    assert {"mean_rolls", "roll_again_on", "max_states"} <= own
    assert not [
        (name, node.value)
        for name, path in MODULES.items()
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and node.value in own and not name.startswith("games.")
    ]
