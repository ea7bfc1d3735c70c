"""Search the values of some keys for those that bring quantities nearest to their targets."""

import json
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ludochain.api.calls import analyse, blamed, keys_to_vary, refuse_ambiguous, simulate
from ludochain.api.results import Results
from ludochain.claims.evaluate import NotComputed, Tables
from ludochain.claims.formulas import require_comparable
from ludochain.config import limits
from ludochain.config.source import Source, shown
from ludochain.config.study_keys import Compare
from ludochain.config.sweeps import label, plotted
from ludochain.config.values import whole
from ludochain.errors import InputError
from ludochain.games.choosing import Choosing
from ludochain.games.kinds import computation_of
from ludochain.games.loading import GameLike, as_keys, load

#: Up to `FEW` combinations are all tried. With more, the search starts at `GRID` values a key.
FEW, GRID = 30, 7

#: The column of `tried` by which several targets are ranked.
MISSES = "sum of squared misses"

Point = tuple[int, ...]


class Measured(NamedTuple):
    value: float
    stderr: float


class Tuned(NamedTuple):
    #: The best values found, by key.
    best: dict[str, Any]
    #: The first target's quantity there, and its standard error: 0 unless it had to be simulated.
    value: float
    stderr: float
    #: Every combination that was tried, the best first.
    tried: pd.DataFrame


def tune(game: GameLike, target: Mapping[str, Any], /, *, seed: int = 1, **keys: Any) -> Tuned:
    """The values of the keys that bring a quantity or a formula nearest to a target.

    `tune("pig", {"mean_length": 4}, goal=range(10, 51))`. The target may also be `"least"` or
    `"greatest"`. Several targets, which must be numbers, get the least sum of squared relative
    misses. Keys with one value are overrides, and so is a `policy` with one for each seat.
    """
    game, given = as_keys(game, keys)
    varied = {key: _in_order(key, given[key]) for key in keys_to_vary(game, given)}
    hint = ""
    if _is_a_lineup(game, given, varied):
        del varied["policy"]
        hint = " A policy for each seat is one lineup. To try several, give a list of lists."
    if not varied:
        raise InputError(f"tune: give a key several values, as in goal=range(10, 101).{hint}")
    fixed = {key: given[key] for key in given if key not in varied}

    def keys_at(point: Point) -> dict[str, Any]:
        return {key: varied[key][place] for key, place in zip(varied, point, strict=True)}

    aims = _aims(target, game, fixed | keys_at((0,) * len(varied)), seed)
    found: dict[Point, list[Measured]] = {}

    def miss(point: Point) -> float:
        if point not in found:
            with blamed(", ".join(f"{k}={label(v)}" for k, v in keys_at(point).items())):
                found[point] = _measured(game, fixed | keys_at(point), aims, seed)
        return _distance([each.value for each in found[point]], aims)

    def row(point: Point) -> dict[str, Any]:
        columns = keys_at(point)
        for aim, (value, stderr) in zip(aims, found[point], strict=True):
            columns |= {
                aim.by: value,
                "stderr" if aim is aims[0] else f"stderr of {aim.by}": stderr,
            }
        return columns | {MISSES: miss(point) ** 2} if len(aims) > 1 else columns

    best = search([*map(len, varied.values())], [*map(_are_numbers, varied.values())], miss)
    if miss(best) == math.inf:
        raise _never_finite(aims, list(found.values()))
    ranked = sorted(found, key=lambda point: (miss(point), point))
    return Tuned(keys_at(best), *found[best][0], pd.DataFrame(map(row, ranked)))


def _never_finite(aims: list[Compare], tried: list[list[Measured]]) -> InputError:
    where = f"at any of the {len(tried)} tried"
    for aim, measured in zip(aims, zip(*tried, strict=True), strict=True):
        if not any(math.isfinite(each.value) for each in measured):
            return InputError(f"tune: {aim.by} has no finite value {where}.")
    return InputError(f"tune: the targets' quantities are not all finite {where}.")


def search(sizes: Sequence[int], ordered: Sequence[bool], miss: Callable[[Point], float]) -> Point:
    """A point with no better neighbour, from ever finer grids around the best so far."""
    coarse = [is_ordered and math.prod(sizes) > FEW for is_ordered in ordered]
    steps = [
        math.ceil((n - 1) / (GRID - 1)) or 1 if c else 1 for n, c in zip(sizes, coarse, strict=True)
    ]
    grid = [sorted({*range(0, n, step), n - 1}) for n, step in zip(sizes, steps, strict=True)]
    if (count := math.prod(map(len, grid))) > limits.VARIANTS:
        raise InputError(f"tune: {count:,} combinations are over the limit of {limits.VARIANTS:,}.")
    best = min(product(*grid), key=miss)
    while True:
        steps = [math.ceil(step / 2) for step in steps]
        around = [
            sorted({max(0, at - step), at, min(n - 1, at + step)}) if c else range(n)
            for at, step, n, c in zip(best, steps, sizes, coarse, strict=True)
        ]
        before, best = best, min(product(*around), key=lambda point: (miss(point), point))
        if best == before and max(steps) == 1:
            return best


def _is_a_lineup(
    game: GameLike, given: Mapping[str, Any], varied: Mapping[str, Sequence[Any]]
) -> bool:
    """Whether `policy` has one policy for each seat, rather than several to try in turn."""
    if "policy" not in varied or not isinstance(policies := given["policy"], list | tuple):
        return False
    if any(isinstance(each, list | tuple) for each in policies):
        return False
    first = load(game, {**given, **{key: values[0] for key, values in varied.items()}})
    if not isinstance(first, Choosing) or first.policy is None:  # The rules have such a parameter.
        return False
    return len(policies) in map(whole, varied.get("players", [first.seats]))


def _in_order(key: str, values: Any) -> Sequence[Any]:
    values = values.tolist() if isinstance(values, np.ndarray) else values
    if not (values := values if isinstance(values, range) else list(values)):
        raise InputError(f"tune: {key} has no values to try.")
    if isinstance(values, range) or not _are_numbers(values):
        return values
    return sorted(values, key=lambda value: plotted(label(value)))


def _are_numbers(values: Sequence[Any]) -> bool:
    return isinstance(values, range) or not any(isinstance(plotted(label(v)), str) for v in values)


def _aims(target: object, game: GameLike, keys: dict[str, Any], seed: int) -> list[Compare]:
    if not isinstance(target, Mapping) or not target or None in target.values():
        raise InputError(f'tune: a target is like {{"mean_length": 20}}, not {shown(target)}.')
    source, first, aims = Source("tune"), load(game, keys), []
    refuse_ambiguous(first, {"seed": seed != 1 or None}, source)
    for by, best in target.items():
        if aim := Compare.read({"by": by, "best": best}, source):
            with source.reading():
                require_comparable(aim.by, computation_of(first).declared(), swept=False)
            if len(target) > 1 and isinstance(aim.best, str):
                source.fault(
                    f'"{aim.best}" cannot be weighed against another target. Give {aim.by} a '
                    "number to be near, such as 0."
                )
            aims.append(aim)
    return source.accepted(aims)


def _distance(values: list[float], aims: list[Compare]) -> float:
    """How far values are from their targets. It is rounded, so that near ties go to the first."""
    if not all(map(math.isfinite, values)):
        return math.inf
    if not (targets := [aim.best for aim in aims if isinstance(aim.best, float)]):
        return float(f"{-values[0] if aims[0].best == 'greatest' else values[0]:.12g}")
    pairs = zip(values, targets, strict=True)
    return round(math.hypot(*((value - target) / (target or 1) for value, target in pairs)), 12)


def _measured(
    game: GameLike, keys: dict[str, Any], aims: list[Compare], seed: int
) -> list[Measured]:
    """Each is exact, or else simulated. NaN if the game has no such value."""
    solved = analyse(game, **keys)

    @cache
    def simulated() -> Results:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return simulate(game, seed=seed, **keys)

    def measured(by: str) -> Measured:
        with suppress(NotComputed):
            return _answer(solved, by)
        with suppress(NotComputed):
            return _answer(simulated(), by)
        return Measured(math.nan, math.nan)

    return [measured(aim.by) for aim in aims]


def _answer(results: Results, by: str) -> Measured:
    def read(table: str, quantity: str | None = None, **_: str) -> pd.DataFrame:
        return results._tables.rows(table, quantity)

    players = json.loads(read("variants")["rules"].item()).get("players")
    value, stderr, _ = Tables(read).answer(by, None, None, players)
    if len(value) != 1:
        raise InputError(f"{by} gives {len(value):,} numbers, and a target needs one.")
    return Measured(float(value.iloc[0]), float(stderr.iloc[0]))
