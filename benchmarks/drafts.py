"""First drafts of real games, beside the Python engine and beside the same games with helpers."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.harness import Row, faster, require_close, timed
from benchmarks.solving import Work

FOLDER = Path(__file__).parent / "games"
#: The target is set only where Python takes more seconds than this.
SLOW = 5
LUDO_GAMES = 100


class Draft(NamedTuple):
    title: str
    name: str
    keys: dict[str, Any]
    #: None for a game that is simulated.
    quantity: str | None
    #: The bundled game that is the same, if there is one.
    bundled: str = ""


DRAFTS = [
    Draft("Farkle", "farkle", {"objective": "maximise points"}, "value", "farkle"),
    Draft(
        "Can't Stop",
        "cant_stop",
        {"objective": "minimise length", "slope": 2},
        "value",
        "cant-stop",
    ),
    Draft("Left Center Right for five", "lcr", {"players": 5}, "mean_length"),
    Draft("Ludo", "ludo", {"policy": ["hunter", *["random"] * 3], "max_states": 1}, None, "ludo"),
    Draft("First Orchard", "orchard", {"teams": 1}, "value"),
    Draft("Partnership Pig", "team_pig", {"teams": 2}, "value"),
]


def _file(name: str) -> dict[str, str]:
    return {"kind": "python", "file": str(FOLDER / f"{name}.py")}


def answered(game: Any, draft: Draft, engine: str, games: int) -> Work:
    from ludochain import analyse, simulate

    def work() -> float:
        if draft.quantity:
            return float(analyse(game, engine=engine, **draft.keys)[draft.quantity])
        played = simulate(game, games, engine=engine, threads=1, **draft.keys)
        return float(played.by_seat.estimate.iloc[0])

    if engine == "python":
        analyse("pig", goal=5)["value"]  # This imports the solvers.
    else:
        work()
    return work


def drafts() -> Iterator[Row]:
    for draft in DRAFTS:
        game, helped = _file(draft.name), draft.bundled or _file(f"{draft.name}_with_helpers")
        scale = 1 if draft.quantity else 20
        ours = timed(answered, game, draft, "auto", scale * LUDO_GAMES, repeats=5)
        pythons = timed(answered, game, draft, "python", LUDO_GAMES, repeats=1)
        theirs = timed(answered, helped, draft, "auto", scale * LUDO_GAMES, repeats=5)
        if draft.quantity:
            require_close(ours.answer, pythons.answer, 1e-8 * abs(ours.answer))
            require_close(ours.answer, theirs.answer, 1e-8 * abs(ours.answer))
        work = f"{'Solving' if draft.quantity else 'Playing'} a first draft of {draft.title}"
        row = faster(work, f"our Python engine, {pythons.seconds:.2g} s", 20, ours, pythons, scale)
        yield row if pythons.seconds > SLOW else row._replace(target="none", met=True)
        ratio = ours.seconds / theirs.seconds
        measured = f"**{ratio:.2f}×** the time"
        yield Row(work, "the same game, with the helpers", "within 3×", measured, ratio <= 3)


def from_cold(draft: Draft) -> Work:
    """The kernels and the runtime come from the cache, and the rules' own machine code does not."""

    def work() -> float:
        from ludochain import analyse
        from ludochain.compiler.dynamic import linking

        stored = linking._stored
        linking._stored = lambda path: stored(path) if path.name == "runtime" else None
        return float(analyse(_file(draft.name), **draft.keys)["value"])

    return work


def cold_draft() -> Iterator[Row]:
    farkle = DRAFTS[0]
    timed(from_cold, farkle, repeats=1)
    found = timed(from_cold, farkle, repeats=1)
    require_close(found.answer, 446.571440, 1e-6)
    work = "Solving a first draft of Farkle in a new process, with its rules not yet compiled"
    yield Row(work, "", "10 s", f"**{found.seconds:.1f} s**", found.seconds <= 10)
