"""The same rules file, compiled and in Python."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from benchmarks.harness import Row, faster, mean_of, require_close, timed
from benchmarks.solving import Work
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load

ENGINES = "compiled", "python"


def listed(name: str, small: dict[str, Any], keys: dict[str, Any], engine: str) -> Work:
    from ludochain.model import budget

    # Ur with four pieces would otherwise be solved without a model.
    budget.MOST_WITH_CHOICES = 10**9
    computation_of(load(name, small | {"engine": engine})).build()
    game = load(name, keys | {"engine": engine})
    return lambda: Digest(computation_of(game).build())


class Digest:
    """Found when it is sent back, after the clock has stopped."""

    def __init__(self, model: Any) -> None:
        self.model = model

    def __reduce__(self) -> tuple[Any, ...]:
        arrays = self.model.indptr, self.model.target, self.model.weight, self.model.offers.weights
        return str, (" ".join(sha256(each).hexdigest() for each in arrays),)


def _listing(title: str, *game: Any, repeats: int) -> Row:
    ours, pythons = (timed(listed, *game, engine, repeats=repeats) for engine in ENGINES)
    if ours.answer != pythons.answer:
        raise SystemExit(f"The engines list different models of {title}.")
    return faster(f"Listing {title}", "our Python engine", 20, ours, pythons)


def listing() -> Iterator[Row]:
    yield _listing("Pig to 100", "pig", {"goal": 10}, {}, repeats=3)


def listing_ur() -> Iterator[Row]:
    keys = {"pieces": 4, "max_states": 10**7}
    yield _listing("Ur with 4 pieces", "ur", {"pieces": 4, "max_states": 100}, keys, repeats=1)


def played(engine: str) -> Work:
    from ludochain import simulate

    def play(games: int) -> tuple[float, float]:
        return mean_of(simulate("pig", games, policy="hold_at", max_states=1, engine=engine))

    play(10)
    return lambda: play(5_000)


def direct_play() -> Iterator[Row]:
    ours, pythons = (timed(played, engine, repeats=3) for engine in ENGINES)
    require_close(ours.answer[0], pythons.answer[0], 0)
    yield faster(
        "Direct play of Pig to 100 under `hold_at`", "our Python engine", 100, ours, pythons
    )
