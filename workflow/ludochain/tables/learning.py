"""What the tables say of a learned policy, for its figure and its report."""

import pandas as pd

from ludochain.policies.built_in import RANDOM
from ludochain.policies.learning_record import FINAL_SELF
from ludochain.tables.decisions import aim_of, policy_labels
from ludochain.tables.views import Value, Variant, value_in
from ludochain.tables.wording import amount


def checkpoints(variant: Variant) -> pd.DataFrame:
    """Its value at each stage against each opponent, beside that opponent's own `baseline`.

    Random play comes first, and the policy's final self last.
    """
    rows, baselines = (variant.rows("by_checkpoint", each) for each in ("value", "baseline"))
    if rows.empty:
        return rows
    labels = dict(zip(rows["against"], policy_labels(variant, rows["against"]), strict=True))
    labels |= {RANDOM.name: "random play", FINAL_SELF: f"its {FINAL_SELF}"}
    return rows.assign(
        label=rows["against"].map(labels),
        baseline=baselines["estimate"],
        baseline_stderr=baselines["stderr"],
        rank=rows["against"].map({RANDOM.name: -1, FINAL_SELF: 1}).fillna(0),
    ).sort_values(["rank", "against", "moves"], ignore_index=True)


def final_scores(variant: Variant) -> list[tuple[str, Value, Value]]:
    """For random play and each written policy: its label, the finished policy's value against it,
    and its own value in the same place."""
    if (rows := checkpoints(variant)).empty:
        return []
    last = rows[(rows["moves"] == rows["moves"].max()) & (rows["against"] != FINAL_SELF)]
    return [
        (
            row["label"],
            value_in(last, n),
            Value(estimate=row["baseline"], stderr=row["baseline_stderr"]),
        )
        for n, row in enumerate(last.to_dict("records"))
    ]


def against_random(variant: Variant) -> str:
    """How much skill matters, in a sentence without its full stop. Empty if nothing was learned."""
    if not (scores := final_scores(variant)):
        return ""
    aim, (_, learned, random) = aim_of(variant), scores[0]
    own = amount(learned, aim.unit, 3)
    if variant.teams.count == 1:
        theirs = amount(random, aim.unit, 3)
        return f"The {aim.words} is {own} with learned play, and {theirs} with random play"
    return f"Against random play, a {variant.side}'s {aim.words} is {own} with learned play"
