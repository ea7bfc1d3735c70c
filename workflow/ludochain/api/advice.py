"""The choices at one state, from the table `by_choice`."""

import re
from collections.abc import Hashable, Mapping
from math import nan
from typing import TYPE_CHECKING, Any

import pandas as pd

from ludochain.errors import InputError
from ludochain.games.game import Game
from ludochain.model.model import TooLarge
from ludochain.model.names import exact_name_of, name_of, written
from ludochain.tables.decisions import side_by_side
from ludochain.tables.findings import Block
from ludochain.tables.wording import listed

if TYPE_CHECKING:
    from ludochain.engine.adviser import Adviser

#: Removing these turns `Place(square=2, turn=1)` into `(2, 1)`, which a user may also ask for.
FIELD_NAMES = re.compile(r"\b[^\W\d]\w*(?:=|(?=\())")


def advice(
    by_choice: pd.DataFrame, state: Hashable, arguments: Mapping[str, Any], labels: list[str]
) -> pd.DataFrame:
    """Each nested call's choices, the best first. `labels` are the columns that name a variant."""
    rows = by_choice[by_choice["name"] == _name_among(pd.Series(by_choice["name"].unique()), state)]
    calls = list(rows["call"].unique())
    asked = [re.escape(f"{key}={written(value)}") for key, value in arguments.items()]
    kept = [call for call in calls if all(re.search(rf"(\(|, ){a}(, |\)$)", call) for a in asked)]
    if not kept:
        offered = listed([call or "step" for call in calls], most=12)
        raise InputError(f"no call has these arguments. Here the choices come from {offered}.")
    rows, found = rows[rows["call"].isin(kept)], []
    for _, own in rows.groupby(["experiment", "variant"], sort=False):
        choices = side_by_side(own).assign(**{key: own[key].iloc[0] for key in labels})
        choices = choices.assign(place=choices["call"].map(kept.index))
        found.append(choices.sort_values(["place", "regret"], kind="stable"))
    columns = [*labels, "call", "choice", "value", "regret", "probability", "visits"]
    return pd.concat(found, ignore_index=True)[columns]


def adviser_of(game: Game, model: TooLarge) -> "Adviser":
    from ludochain.engine.adviser import Adviser  # It needs numba, which is slow to load.

    with game.running():
        return Adviser(game.as_rules(), model.solved)


def choices_at(adviser: "Adviser", state: Hashable) -> list[Block]:
    """This state's rows of `by_choice`. Without a model, `probability` and `visits` are NaN."""
    rows = [
        (call, label, value, regret)
        for call, decision in adviser.decisions(state).items()
        for label, value, regret in zip(*decision, strict=True)
    ]
    if not rows:
        raise InputError(f"there is nothing to choose at the state {name_of(state)}.")
    call, choice, value, regret = map(list, zip(*rows, strict=True))
    keys = {"state": 0, "name": name_of(state), "call": call, "choice": choice}
    columns = {"value": value, "regret": regret, "probability": nan, "visits": nan}
    return [keys | {"quantity": name, "exact": column} for name, column in columns.items()]


def _name_among(names: "pd.Series[str]", state: Hashable) -> str:
    for name in exact_name_of(state), name_of(state):
        if (names == name).any():
            return name
    plain = names[names.str.replace(FIELD_NAMES, "", regex=True) == name_of(state)]
    if len(plain) == 1:
        return str(plain.item())
    raise InputError(
        f"no choice is listed at the state {name_of(state)}. It may be out of reach, or have "
        f"nothing to choose. States with choices include {listed(list(names), most=3)}."
    )
