"""A game's endings, seats and events as labelled rows, for its figures and its report."""

import math
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ludochain.arrays import Floats
from ludochain.model.endings import ENDINGS, Draw
from ludochain.model.teams import Teams
from ludochain.tables.views import Value, Variant, value_in
from ludochain.tables.wording import capitalised, counted, share_in_words

COLUMNS = ["label", "exact", "estimate", "stderr", "best"]
EDGE = "A seat's edge is its chance of winning, less an equal share of the games won."
GAP = "The seat gap is the best seat's chance of winning, less the worst seat's."


def endings(variant: Variant) -> pd.DataFrame:
    """Each team's win, a draw, a loss, any other finish by its name, and never finishing."""
    seats, others = variant.own_wins(), variant.known("by_state", "absorption")
    if not variant.value("finish_probability").best > 0:
        return others.assign(label="")[COLUMNS][:0]
    wins = [_win_in_words(variant.teams, team) for team in range(len(seats))]
    tallied = [name for name, kind in ENDINGS.items() if kind is Draw or kind().decides]
    is_listed = not others.empty
    others = others[~others["name"].str.fullmatch(rf"({'|'.join(tallied)})\((after=.*)?\)")]
    if seats["best"].sum() + others["best"].sum() > 1 + 1e-9:
        others = others[:0]  # The finishes are the seats' wins, under other names.
    drawn, lost, finished = (variant.value(f"{v}_probability") for v in ("draw", "loss", "finish"))
    won = pd.concat([seats, others])[["exact", "estimate"]].sum().to_numpy()
    never = _left_over(finished, won)
    plays_on = seats["best"].sum() > finished.best + 1e-9
    # An ending may pay less than a whole win.
    paid = won + drawn[:2] + lost[:2]
    unpaid = Value(*np.subtract(finished[:2], paid).round(9)) if is_listed else Value()
    rest = [
        pd.DataFrame([value._asdict() | {"label": label, "best": value.best}])
        for label, value in (
            ("Draw", drawn),
            ("Loss", lost),
            ("Won by nobody", unpaid),
            ("Unfinished, with no winner" if plays_on else "Unfinished", never),
        )
        if value.best > 1e-12
    ]
    others = others[others["best"] > 0]
    named = others.assign(label=_with_noun(variant, variant.labels(others["name"])))
    parts = [seats.assign(label=wins), named, *rest]
    return pd.concat([part[COLUMNS] for part in parts], ignore_index=True)


def _left_over(finished: Value, listed: Floats) -> Value:
    """The share of games that neither finish nor are `listed`, which is exact and then simulated.

    A listed ending need not be a finish: a matrix lists all its absorbing states, and a game that
    goes on after its first win may never end.
    """
    exact, estimate = 1 - np.maximum(finished[:2], listed)
    if not 0 < finished.estimate < 1:
        return Value(exact, estimate, finished.stderr)
    variances = max(0, estimate * (1 - estimate)) / (finished.estimate * (1 - finished.estimate))
    return Value(exact, estimate, finished.stderr * variances**0.5)


def _with_noun(variant: Variant, labels: Iterable[str]) -> list[str]:
    """A state that is only a number would not read as an ending: "Square 100", not "100"."""
    noun = variant.presentation.state_words(transient=True).noun.capitalize()
    return [f"{noun} {label}" if label.removeprefix("-").isdigit() else label for label in labels]


def is_constant(mean: Value, sd: Value) -> bool:
    """Whether the standard deviation is no more than an error of rounding."""
    return math.isfinite(mean.best) and sd.best <= 1e-12 * abs(mean.best)


def constant_length(variant: Variant) -> str:
    """As in "Every game takes 4 turns", if all have one length, or all that were simulated."""
    mean, sd = variant.value("mean_length"), variant.value("sd_length")
    if not is_constant(mean, sd):
        return ""
    length = f"{counted(mean.best, variant.unit)}{variant.for_players}"
    if math.isnan(sd.exact):
        played = counted(variant.value("games").estimate, f"simulated {variant.trials}")
        return f"All {played} took {length}"
    return f"Every {variant.trial} takes {length}"


def _win_in_words(teams: Teams, team: int) -> str:
    if teams.count == 1:
        return "Win"
    verb = "win" if len(teams.members(team)) > 1 else "wins"
    return f"{capitalised(teams.in_words(team))} {verb}"


def by_players(wins: pd.DataFrame) -> dict[int, pd.DataFrame]:
    return {int(rows["players"].iloc[0]): rows for _, rows in wins.groupby("players")}


def first_and_last(wins: pd.DataFrame, digits: int = 3) -> tuple[str, str]:
    """The chances of the first and the last of these seats, in words."""
    return share_in_words(value_in(wins, 0), digits), share_in_words(value_in(wins, -1), digits)


def seats_in_words(wins: pd.DataFrame) -> str:
    """`wins` has each team's chance, at one number of players."""
    (first, last), players = first_and_last(wins), wins["players"].iloc[0]
    if len(wins) < players:
        return f"Of the {len(wins)} teams, the first wins {first} of games and the last {last}"
    return f"With {players} players, the first wins {first} of games and the last {last}"


def edges(wins: pd.DataFrame) -> pd.DataFrame:
    """Each team's chance of winning, less an equal share of the games won, in percentage points."""
    table = [key for key in ("variant", "players") if key in wins]
    won = wins.groupby(table)[["exact", "estimate"]].transform("sum")
    players, share = wins.groupby(table)["seat"].transform("size"), wins["estimate"]
    edge = wins[["exact", "estimate"]] - won.div(players, axis=0)
    # Where games can be drawn, the equal share is an estimate too, and moves with the seat's own.
    square = share * (1 - 1 / players) ** 2 + (won["estimate"] - share) / players**2
    ratio = (square - edge["estimate"] ** 2).clip(0) / (share * (1 - share)).where(lambda v: v > 0)
    return (100 * edge.assign(stderr=wins["stderr"] * ratio.fillna(1) ** 0.5)).round(12)


def seat_gap(wins: pd.DataFrame) -> Value:
    """The gap at one table, from its seats' chances. The error assumes that no win is shared."""
    chance = wins["exact"].fillna(wins["estimate"])
    high, low = value_in(wins, int(chance.argmax())), value_in(wins, int(chance.argmin()))
    # Shares of the same games have the covariance -pq/n, and here n follows from their errors.
    rest = (1 - high.estimate) * (1 - low.estimate)
    opposed = (high.estimate * low.estimate / rest) ** 0.5 if rest > 0 else 0
    variance = high.stderr**2 + low.stderr**2 + 2 * opposed * high.stderr * low.stderr
    return Value(high.exact - low.exact, float(np.ptp(wins["estimate"])), variance**0.5)


def favourite_halfway(variant: Variant) -> tuple[int, Value] | None:
    """Half the median length in whole rounds, and the favourite's chance of winning then."""
    if not 2 <= (median := variant.value("median_length").best) < np.inf:
        return None
    played = int(median // 2)
    chance = variant.value_at("by_turn", "favourite_win_probability", turn=played)
    return None if np.isnan(chance.best) else (played, chance)


def long_run(variant: Variant) -> pd.DataFrame:
    rows = variant.known("by_state", "long_run")
    return rows.assign(label=variant.labels(rows["name"]))[COLUMNS]


def event_counts(variant: Variant) -> tuple[pd.DataFrame, str]:
    """The commonest first, and what they are counted in: a game, or a turn if it has no end."""
    rows, unit = variant.known("by_event", "mean_count"), variant.trial
    if rows.empty:
        rows = variant.known("by_event", "count_per_turn")
        unit = variant.turn_unit.removesuffix("s")
    rows = rows.sort_values("best", ascending=False, kind="stable", ignore_index=True)
    return rows.assign(label=rows["event"])[COLUMNS], unit


def event_value(variant: Variant, event: str, quantity: str) -> Value:
    """The mean, the standard deviation or a quantile of an event's total."""
    table = "by_event" if quantity == "mean_count" else "by_score"
    return variant.value_at(table, quantity, event=event)


def scored_event(variant: Variant) -> str | None:
    """The event whose total is the game's `objective`, if there is one."""
    objective = variant.rules.get("objective")
    named = objective.values() if isinstance(objective, dict) else ()
    return next(iter(set(named) & set(variant.known("by_event", "mean_count")["event"])), None)


def varying_events(variant: Variant) -> list[str]:
    """Events whose totals vary between games: the objective first, then by standard deviation."""
    rows = variant.known("by_score", "sd_count").sort_values("best", ascending=False, kind="stable")
    scored = scored_event(variant)
    means = variant.known("by_event", "mean_count").set_index("event")["best"]
    varying = [
        event
        for event, sd in zip(rows["event"], rows["best"], strict=True)
        if not is_constant(Value(means.get(event, 0.0)), Value(sd))
    ]
    return sorted(varying, key=lambda event: event != scored)
