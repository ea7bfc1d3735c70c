"""A game's decisions and match-ups as labelled rows, for its figures, its report and `advise`.

A *decision* is a state, with any nested call within its move, at which there are several choices.
A choice's *regret* is how much worse its value is than that of the best choice there.
"""

import math
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import pandas as pd

from ludochain.config.values import word
from ludochain.model.objective import LENGTH, Objective
from ludochain.model.teams import Teams
from ludochain.policies.built_in import BEST_RESPONSE, OPTIMAL, RANDOM
from ludochain.policies.words import call_in_words, policy_in_words
from ludochain.tables.views import Value, Variant
from ludochain.tables.wording import PERCENT, amount

DECISION, KEYS = ["state", "call"], ["state", "name", "call", "choice"]


class Aim(NamedTuple):
    """A game's objective, as a reader is told of it."""

    #: What a value is, in words that can follow "the".
    words: str
    unit: str

    @classmethod
    def of(
        cls,
        objective: Objective,
        teams: Teams,
        is_discounted: bool,
        events: Collection[str] = (),
        turn_unit: str = "turns",
    ) -> "Aim":
        """Among the game's `events` may be one with the name of the length."""
        event, discounted = objective.event, "discounted " if is_discounted else ""
        if event is None:
            return cls(f"{discounted}chance of winning", PERCENT)
        if teams.count == 2:
            return cls(f"mean {discounted}lead in “{event}”", "")
        if event == LENGTH and event not in events:
            if teams.count < teams.seats:
                return cls(f"mean {discounted}number of turns", "")
            return cls(f"mean {discounted}length", turn_unit)
        return cls(f"mean {discounted}total of “{event}”", "")

    def amount(self, value: float, digits: int = 4) -> str:
        return amount(Value(value), self.unit, digits)


def aim_of(variant: Variant) -> Aim:
    game: Any = variant.game
    events, teams = set(variant.table("by_event")["event"]), variant.teams
    is_discounted = bool(getattr(game, "discount", None))
    aim = Aim.of(game.goal.among(events), teams, is_discounted, events, variant.turn_unit)
    if aim.unit == PERCENT and teams.count == 2 and variant.own_wins()["best"].sum() < 1 - 1e-9:
        return aim._replace(words=f"{aim.words} (a draw counts half)")
    return aim


def policy_labels(variant: Variant, names: Iterable[str]) -> list[str]:
    """Policies in words, each with its settings, from their names in the tables."""
    game: Any = variant.game
    written = game.written_policies()
    seats = {policy.name: own for policy, own in zip(game.lineup, game.policies, strict=True)}
    found = []
    for name in names:
        function, own = seats.get(name, (name, {}))
        settings = {key: variant.rules[word(key)] for key in written.get(function, ())}
        found.append(policy_in_words(function, settings | own))
    return found


def side_by_side(by_choice: pd.DataFrame) -> pd.DataFrame:
    """One variant's choices, with a column for each quantity. All list them in the same order."""
    parts = dict(iter(by_choice.groupby("quantity", sort=False)))
    keys = next(iter(parts.values()), by_choice)[KEYS]
    columns = {str(quantity): rows["exact"].to_numpy() for quantity, rows in parts.items()}
    return keys.assign(**columns).reset_index(drop=True)


def decisions(variant: Variant) -> pd.DataFrame:
    """A row for each choice at each decision. `reached` is the decision's mean visits in a game."""

    def read(quantity: str, *columns: str) -> pd.DataFrame:
        return variant.experiment.table(
            "by_choice", columns, variant=variant.name, quantity=quantity
        )

    # The table can have millions of rows, and every quantity lists the choices in the same order.
    rows = read("regret", *KEYS, "exact").rename(columns={"exact": "regret"})
    if rows.empty:
        return rows
    for quantity in "value", "probability", "visits":
        rows[quantity] = read(quantity, "exact")["exact"]
    decision = rows.groupby(DECISION, sort=False)["visits"]
    return rows.assign(reached=decision.transform("sum"))[decision.transform("size") > 1]


def _labelled(variant: Variant, rows: pd.DataFrame) -> pd.DataFrame:
    pairs = zip(variant.labels(rows["name"]), rows["call"], strict=True)
    labels = [f"{state}; {call_in_words(call)}" if call else state for state, call in pairs]
    return rows.assign(label=labels)


def most_visited(variant: Variant, choices: pd.DataFrame, count: int) -> pd.DataFrame:
    """A row for each of these decisions: its best choices, their value, and the next best."""
    top = choices.drop_duplicates(DECISION).nlargest(count, "reached")
    offered, found = _labelled(variant, top[DECISION].merge(choices)), []
    for (state, call, label, reached), rows in offered.groupby(
        [*DECISION, "label", "reached"], sort=False
    ):
        best, rest = rows[rows["regret"] == 0], rows[rows["regret"] > 0].nsmallest(1, "regret")
        found.append(
            {"state": state, "call": call, "decision": label, "reached": reached}
            | {"best": " or ".join(best["choice"])}
            | {"value": best["value"].max(), "next": "".join(rest["choice"])}
            | {"regret": rest["regret"].max()}
        )
    return pd.DataFrame(found)


def costliest_mistakes(variant: Variant, choices: pd.DataFrame, count: int) -> pd.DataFrame:
    """The choices with the most regret × visits, each beside the best choices there."""
    mistakes = choices[(choices["regret"] > 0) & (choices["visits"] > 0)]
    top = mistakes.assign(cost=mistakes["regret"] * mistakes["visits"]).nlargest(count, "cost")
    better = choices[choices["regret"] == 0].merge(top[DECISION].drop_duplicates())
    best = better.groupby(DECISION)["choice"].agg(" or ".join).rename("best")
    return _labelled(variant, top.join(best, on=DECISION))


def match_ups(variant: Variant) -> dict[int, pd.DataFrame]:
    """By each team's first seat: its policies (the rows) against the others' (the columns)."""
    rows = variant.table("by_matchup")
    found = {}
    for seat in rows["seat"].unique():
        if seat - 1 in variant.teams.first_seats:
            own = rows[rows["seat"] == seat]
            table = own.pivot(index="policy", columns="against", values="exact")
            found[int(seat)] = table.loc[
                list(own["policy"].unique()), list(own["against"].unique())
            ]
    return found


def shortfalls(table: pd.DataFrame) -> tuple[str, "pd.Series[float]"]:
    """What each policy in a table of match-ups loses beside the best, and against which policy.

    That is against best play, if the game has one value for it.
    """
    against = next(name for name in (OPTIMAL.name, "", *table.columns) if name in table)
    values = table[against]
    best = values[BEST_RESPONSE.name if against else OPTIMAL.name]
    lost = (values - best).abs().where(values != best, 0)
    return against, lost.mask(lost < 1e-9 * max(1, abs(best) if math.isfinite(best) else 0), 0)


def skill_in_words(variant: Variant) -> str:
    """The first seat's value with the best play and with random play, if all others are random."""
    if (table := match_ups(variant).get(1)) is None:
        return ""
    alone = variant.teams.count == 1
    values = table["" if alone else RANDOM.name]
    # Three teams or more may have no optimal play, but there is always a best response.
    skilled = OPTIMAL if OPTIMAL.name in values else BEST_RESPONSE
    found = values[skilled.name], values[RANDOM.name]
    if any(map(math.isnan, found)):
        return ""
    aim = aim_of(variant)
    best, random = (aim.amount(value, 3) for value in found)
    whose = "The" if alone else f"Against random play, the first {variant.side}'s"
    how = "the best play" if skilled is OPTIMAL else "the best response to it"
    if math.isclose(*found, abs_tol=1e-9):
        return f"{whose} {aim.words} is {best} with {how}, and with random play too"
    return f"{whose} {aim.words} is {best} with {how}, and {random} with random play"
