"""Solve, simulate or sweep a game in this process, for a notebook or a script."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from pydantic import Field

from ludochain.api.results import Results
from ludochain.api.tables import Found, Swept, ValueFirst
from ludochain.config import limits
from ludochain.config.keys import Keys, Whole
from ludochain.config.source import Source
from ludochain.errors import InputError, PrecisionError
from ludochain.games.effort import Effort
from ludochain.games.game import Game
from ludochain.games.kinds import computation_of
from ludochain.games.loading import GameLike, as_keys, default_name, load, open_with
from ludochain.model.capacity import explaining_memory_errors
from ludochain.model.model import Built
from ludochain.pipeline.evaluate import record_rules
from ludochain.pipeline.study import BASE, read_experiment
from ludochain.sampling.replicate import Replicate
from ludochain.tables.agreement import checked, require_agreement
from ludochain.tables.findings import Findings
from ludochain.tables.frames import frames_of, side_by_side


class _Running(Keys):
    seed: Whole = Field(1, ge=0, le=limits.SEED)
    threads: Whole = Field(1, ge=1, le=1024)


def analyse(game: GameLike, **overrides: Any) -> Results:
    """The exact answers for a game: a bundled name, a path, a dict, a matrix, or Python rules.

    Each override replaces one of its keys, as a variant does:
    `analyse("chutes-and-ladders", overshoot="bounce")`.
    """
    name, resolved = default_name(game), loaded(game, overrides)
    computation = computation_of(resolved)

    def solved(model: Built) -> Found:
        with explaining_memory_errors():
            computation.solve(model, findings := Findings())
        record_rules(resolved, {}, 0, {}, findings, chain=model)
        return Found(name, computation.as_played(model), findings, model.solution)

    with explaining_memory_errors():
        first, later = computation.chain_in_stages()
    _warn_of(first.cautions.splitlines())
    if later is None:
        return Results(solved(first))

    def rest() -> Found:
        with explaining_memory_errors():
            model = later()
        _warn_of([each for each in model.cautions.splitlines() if each not in first.cautions])
        return solved(model)

    return Results(ValueFirst(solved(first), rest))


def simulate(
    game: GameLike,
    games: int | None = None,
    seed: int = 1,
    *,
    steps: int | None = None,
    seeds: int = 1,
    cap: int | None = None,
    lengths_only: bool | None = None,
    threads: int = 1,
    **overrides: Any,
) -> Results:
    """Monte Carlo estimates for a game, with their standard errors.

    The options are those of a study's `simulate`. The result does not depend on `threads`, and is
    that of a study with this `seed` whose experiment is named after the game or its file.
    """
    resolved, findings, name = loaded(game, overrides), Findings(), default_name(game)
    source = Source("simulate")
    options = {"games": games, "steps": steps, "cap": cap, "lengths_only": lengths_only}
    changed = options | {"seed": seed != 1 or None, "seeds": seeds != 1 or None}
    refuse_ambiguous(resolved, changed | {"threads": threads != 1 or None}, source)
    effort = Effort.read(options | {"seeds": seeds}, source)
    running = _Running.read({"seed": seed, "threads": threads}, source)
    with source.reading():
        each = effort.for_game(resolved) if effort else {}
    effort, running = source.accepted(effort), source.accepted(running)
    model = _chain(resolved)
    _estimate(resolved, model, (name, BASE), running, effort.seeds, each, findings)
    record_rules(resolved, {}, running.seed, each | {"seeds": effort.seeds}, findings, chain=model)
    return Results(Found(name, computation_of(resolved).as_played(model), findings))


def sweep(
    game: GameLike,
    *,
    compare: str | None = None,
    simulate: bool | Mapping[str, Any] = False,
    seed: int = 1,
    **keys: Any,
) -> Results:
    """The results for every combination of the keys that are given several values.

    `sweep("chutes-and-ladders", dice=range(2, 21), overshoot=["stay", "win"], players=2)`.
    The options are those of a study's experiment, and so are the results.
    """
    name, (game, given) = default_name(game), as_keys(game, keys)
    swept = {key: list(given[key]) for key in keys_to_vary(game, given)}
    if not swept:
        raise InputError("sweep: give a key several values, as in goal=range(10, 101, 10).")
    source = Source(name)
    opened = open_with(game, {key: given[key] for key in given if key not in swept}, source)
    running = source.accepted(_Running.read({"seed": seed}, source))
    draft, _ = source.accepted(opened)
    effort = str(simulate) if isinstance(simulate, bool) else simulate
    written = {"game": draft, "sweep": swept, "simulate": effort, "compare": compare}
    experiment = read_experiment(name, written, source)
    options = {"compare": compare, "simulate": simulate or None, "seed": seed != 1 or None}
    refuse_ambiguous(experiment.variants[0].game, options, source)
    source.refuse_if_faulty()
    for warning in dict.fromkeys(source.warnings):
        warnings.warn(warning, stacklevel=2)
    played, solved, simulated, seeds = [], [], [], experiment.seeds
    for variant in experiment.variants:
        one, labels, each = variant.game, (name, variant.name), variant.effort
        exact, estimated = Findings(detailed=False), Findings(detailed=False)
        with blamed(variant.name), explaining_memory_errors():
            computation_of(one).solve(model := _chain(one), exact)
            exact.complete()  # which lets go of the model
            if seeds:
                _estimate(one, model, labels, running, seeds, each, estimated)
                each = each | {"seeds": seeds}
        record_rules(one, variant.point, running.seed, each, estimated, experiment.compare, model)
        played.append(computation_of(one).as_played(model))
        solved.append((*labels, exact))
        simulated.append((*labels, estimated))
    frames = checked(side_by_side(frames_of(solved), frames_of(simulated)))
    require_agreement(frames["checks"])
    return Results(Swept(played, frames))


def keys_to_vary(game: GameLike, given: Mapping[str, Any]) -> list[str]:
    """The keys that are given several values, and not one value that is itself a collection."""
    keys = [
        key
        for key, values in given.items()
        if isinstance(values, Iterable) and not isinstance(values, str | Mapping)
    ]
    # A game that needs one of those keys has no default to judge by. Any fault is told later.
    with suppress(InputError):
        without = load(game, {key: given[key] for key in given if key not in keys})
        keys = [key for key in keys if not without.is_one_value(key, given[key])]
    return keys


@contextmanager
def blamed(setting: str) -> Iterator[None]:
    """Say which of many settings a failure belongs to."""
    try:
        yield
    except (InputError, PrecisionError) as error:
        kind = InputError if isinstance(error, InputError) else PrecisionError
        raise kind(f"with {setting}: {error}") from error.__cause__


def loaded(game: GameLike, overrides: dict[str, Any]) -> Game:
    resolved = load(game, overrides)
    for caution in resolved.cautions():
        warnings.warn(f"{default_name(game)}: {caution}", stacklevel=3)
    return resolved


def _chain(game: Game) -> Built:
    with explaining_memory_errors():
        model = computation_of(game).chain()
    _warn_of(model.cautions.splitlines(), stacklevel=4)
    return model


def _warn_of(cautions: list[str], stacklevel: int = 3) -> None:
    for caution in cautions:
        warnings.warn(caution, stacklevel=stacklevel)


def refuse_ambiguous(game: Game, options: Mapping[str, Any], source: Source) -> None:
    """A keyword that was given (is not None) must not also name a parameter of the rules."""
    for key, value in options.items():
        if value is not None and key in (game.model_extra or {}):
            source.fault("the game has a parameter of this name too. Rename it in the rules.", key)


def _estimate(
    game: Game,
    model: Built,
    labels: tuple[str, str],
    running: _Running,
    seeds: int,
    effort: Mapping[str, Any],
    findings: Findings,
) -> None:
    replicates = (
        Replicate((running.seed, *labels, number), threads=running.threads, **effort)
        for number in range(1, seeds + 1)
    )
    computation = computation_of(game)
    with explaining_memory_errors():
        computation.estimate(model, (computation.play(model, one) for one in replicates), findings)
