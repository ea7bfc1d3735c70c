"""The part of the report in which a reader looks up a position, or plays."""

import math
from collections.abc import Iterator

from ludochain.report.blocks import Block, Paragraph, Playable
from ludochain.tables.decisions import aim_of, policy_labels
from ludochain.tables.views import Variant
from ludochain.tables.wording import PERCENT

TERMINAL = "In a terminal, “ludochain play” with the game's file plays and advises"


def playable(variant: Variant) -> Iterator[Block]:
    if math.isnan(variant.value("value").best):
        return
    rows = variant.table("moves").to_dict("records")
    if not rows and variant.value("states").exact > 0 and not variant.notes("simulated_only"):
        return  # It is listed, and has no choices or no values for them.
    if not rows or not rows[0]["positions"]:
        yield Paragraph(f"The game is too large for this page. {TERMINAL} all the same.")
        return
    [row] = rows
    if row["positions"] < row["all_positions"]:
        yield Paragraph(
            f"This page holds the {row['positions']:,} most visited of the game's "
            f"{row['all_positions']:,} positions. {TERMINAL} at all of them."
        )
    aim, lineup = aim_of(variant), variant.game.lineup  # type: ignore[attr-defined]
    policies = policy_labels(variant, [policy.name for policy in lineup])
    against = ""
    if variant.teams.count > 1:
        optimal = [policy.plays_best and not policy.responds for policy in lineup]
        if all(optimal):
            against = ", as the others do"
        elif not any(optimal):
            against = ", while the others keep to their policies"
        else:
            against = (
                ": against best play in an optimal seat, and else against the others' policies"
            )
    meaning = (
        f"A choice's value is the mover's {aim.words}, if they take it and play best from then "
        f"on{against}. Its cost is how far that falls short of the best choice."
    )
    yield Playable(row["data"], meaning, policies, in_percent=aim.unit == PERCENT)
