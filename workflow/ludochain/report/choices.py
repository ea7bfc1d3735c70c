"""How much a game's choices matter, and how to make them, for the report."""

import math
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from ludochain.figures import catalogue
from ludochain.report import learning
from ludochain.report.blocks import Block, Table, paragraph
from ludochain.tables.decisions import (
    Aim,
    aim_of,
    costliest_mistakes,
    decisions,
    match_ups,
    most_visited,
    policy_labels,
    shortfalls,
    skill_in_words,
)
from ludochain.tables.views import Value, Variant
from ludochain.tables.wording import MISSING, POINTS, amount, capitalised, difference, number

MOST_SHOWN = 10


def answer(variant: Variant) -> Iterator[str]:
    if skill := skill_in_words(variant):
        yield f"{skill}."
    else:
        yield from learning.skill_answer(variant)
    yield from _losses(variant)


def value_answer(variant: Variant) -> Iterator[str]:
    """Only for a game that is too large to list, where the value is the one exact answer."""
    if variant.notes("simulated_only") and math.isfinite(variant.value("value").exact):
        yield _as_played(variant)


def _as_played(variant: Variant) -> str:
    aim = aim_of(variant)
    value = amount(variant.value("value"), aim.unit)
    return f"As it is played, {variant.whose} {aim.words} is {value}."


def _losses(variant: Variant) -> Iterator[str]:
    losses = variant.known("by_player", "loss")
    for row in losses[losses["exact"] > 1e-9].to_dict("records"):
        aim, loss = aim_of(variant), row["exact"]
        seat = f" in seat {row['seat']}" if variant.players > 1 else ""
        how = difference(Value(loss), aim.unit) if math.isfinite(loss) else "infinitely"
        [policy] = policy_labels(variant, [row["policy"]])
        yield f"“{policy}”{seat} does {how} worse than the best it could."


def advice(variant: Variant) -> Iterator[Block]:
    if math.isnan(variant.value("value").best):
        return
    aim = aim_of(variant)
    yield from paragraph([_as_played(variant), *_losses(variant)])
    if (choices := decisions(variant)).empty:
        return
    yield catalogue.policy
    yield _decisions(most_visited(variant, choices, MOST_SHOWN), aim, variant.trial)
    if len(mistakes := costliest_mistakes(variant, choices, MOST_SHOWN)):
        yield _mistakes(mistakes, aim, variant.trial)


def _decisions(rows: pd.DataFrame, aim: Aim, trial: str) -> Table:
    return Table.of(
        "The most visited decisions. A regret is how much worse than the best a choice is",
        {
            "Decision": list(rows["decision"]),
            f"Times in a {trial}": [number(times, 3) for times in rows["reached"]],
            "Best choice": list(rows["best"]),
            f"Mover's {aim.words}": [*map(aim.amount, rows["value"])],
            "Next best": [choice or MISSING for choice in rows["next"]],
            "Its regret": [aim.amount(regret, 3) for regret in rows["regret"]],
        },
    )


def _mistakes(rows: pd.DataFrame, aim: Aim, trial: str) -> Table:
    return Table.of(
        f"The costliest mistakes. A cost is the regret × the times in a {trial}",
        {
            "Decision": list(rows["label"]),
            "Chosen": list(rows["choice"]),
            "Best choice": list(rows["best"]),
            "Regret": [aim.amount(regret, 3) for regret in rows["regret"]],
            f"Times in a {trial}": [number(times, 3) for times in rows["visits"]],
            "Cost": [aim.amount(cost, 3) for cost in rows["cost"]],
        },
    )


def policies(variant: Variant) -> Iterator[Block]:
    for seat, table in match_ups(variant).items():
        aim = aim_of(variant)
        yield catalogue.match_ups
        heads = {
            name: f"Against {label}" if name else capitalised(aim.words)
            for name, label in zip(table, policy_labels(variant, table.columns), strict=True)
        }
        columns = {heads[against]: [*map(aim.amount, table[against])] for against in table}
        against, lost = shortfalls(table)
        head = heads[against].replace("Against", "Loss against", 1) if against else "Loss"
        columns[head] = [_loss_in_words(loss, aim) for loss in lost]
        caption = f"The {aim.words}"
        if variant.teams.count > 1:
            caption += f" for {variant.teams.in_words(variant.teams.of_seat[seat - 1])}"
        caption += ". A loss is how far a policy falls short of the best"
        names = {"Policy": policy_labels(variant, table.index)}
        yield replace(Table.of(caption, names | columns), is_matrix=True)


def _loss_in_words(loss: float, aim: Aim) -> str:
    if math.isnan(loss):
        return MISSING
    return difference(Value(loss), aim.unit).replace(POINTS[:-1], "point") if loss else "none"
