"""How well six games are learned with the default effort, over three seeds."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import ludochain
from benchmarks.harness import Row, require_close, timed
from benchmarks.solving import Work

SEEDS = 1, 2, 3
FIRST_DRAFT_OF_LUDO = {"kind": "python", "file": str(Path(__file__).parent / "games/ludo.py")}

#: It is given the game, its keys and the results of learning it.
Measure = Callable[[Any, dict[str, Any], ludochain.Results], float]


def exactly_against_optimal(game: Any, keys: dict[str, Any], learned: ludochain.Results) -> float:
    rows = learned.by_matchup.query("policy == 'learned' and against == 'optimal'")
    return float(rows["exact"].mean())


class Against(NamedTuple):
    """The mean over the seats of the learned policy's value, in so many games from each."""

    opponent: str
    seats: int
    games: int

    def __call__(self, game: Any, keys: dict[str, Any], learned: ludochain.Results) -> float:
        values = []
        for seat in range(self.seats):
            lineup = ["learned" if each == seat else self.opponent for each in range(self.seats)]
            results = ludochain.simulate(game, self.games, threads=2, policy=lineup, **keys)
            wins = results.by_seat["estimate"]
            # With two players, a game that nobody wins counts half.
            values.append(wins.iloc[seat] + (1 - wins.sum()) / 2 * (self.seats == 2))
        return float(mean(values))


def alone(game: Any, keys: dict[str, Any], learned: ludochain.Results) -> float:
    """The learner's own measure, which is the finer. Plain games must agree with it."""
    value = float(learned.by_checkpoint.query("quantity == 'value'")["estimate"].iloc[-1])
    plain = ludochain.simulate(game, 1_000, threads=2, policy="learned", **keys).summary
    [(estimate, stderr)] = plain.query("quantity == 'value'")[["estimate", "stderr"]].to_numpy()
    require_close(value, estimate, 4 * stderr)
    return value


class Trial(NamedTuple):
    title: str
    beside: str
    game: Any
    keys: dict[str, Any]
    measure: Measure
    target: float
    #: -1 if less is better.
    sign: int = 1


TRIALS = [
    Trial("Pig to 100", "`optimal`, exactly", "pig", {}, exactly_against_optimal, 0.497),
    Trial(
        "Ur with 4 pieces", "`optimal`", "ur", {"pieces": 4}, Against("optimal", 2, 30_000), 0.485
    ),
    Trial("Yahtzee", "The best, 254.59", "yahtzee", {}, alone, 253),
    Trial("Ludo", "Three of `hunter`", FIRST_DRAFT_OF_LUDO, {}, Against("hunter", 4, 5_000), 0.27),
    Trial(
        "Solitaire Can't Stop",
        "A tuned heuristic",
        "cant-stop",
        {"sides": 6, "shortest": 3},
        alone,
        9.05,
        -1,
    ),
    Trial(
        "Monopoly with money",
        "`keep_reserve`",
        "monopoly-with-money",
        {},
        Against("keep_reserve", 2, 3_000),
        0.55,
    ),
]


def learned_and_measured(trial: Trial, seed: int) -> Work:
    def work() -> tuple[float, float]:
        keys, began = trial.keys | {"learning": {"seed": seed}}, time.perf_counter()
        learned = ludochain.analyse(trial.game, policy="learned", **keys)
        seconds = time.perf_counter() - began
        return trial.measure(trial.game, keys, learned), seconds

    return work


def learning() -> Iterator[Row]:
    for trial in TRIALS:
        runs = [timed(learned_and_measured, trial, seed, repeats=1).answer for seed in SEEDS]
        values, seconds = zip(*runs, strict=True)
        worst = min(values, key=lambda value: trial.sign * value)
        measured = f"**{mean(values):.5g}**, and {worst:.5g} at worst; up to {max(seconds):.0f} s"
        met = trial.sign * (mean(values) - trial.target) >= 0
        yield Row(f"{trial.title}, learned", trial.beside, f"{trial.target:g}", measured, met)
