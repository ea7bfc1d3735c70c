"""The choices at one state, as `advise` shows them."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from ludochain.errors import InputError
from ludochain.model.names import written
from ludochain.policies.state_names import name_among
from ludochain.policies.words import arguments_in
from ludochain.tables.decisions import side_by_side
from ludochain.tables.wording import listed

COLUMNS = ["call", "choice", "value", "regret", "probability", "visits"]


def choices_at(by_choice: pd.DataFrame, state: Hashable, labels: list[str]) -> list[pd.DataFrame]:
    """Each variant's choices at a state. `labels` are the columns that name a variant."""
    rows = by_choice[by_choice["name"] == name_among(by_choice["name"].unique().tolist(), state)]
    return [
        side_by_side(own).assign(**{key: own[key].iloc[0] for key in labels})[[*labels, *COLUMNS]]
        for _, own in rows.groupby(["experiment", "variant"], sort=False)
    ]


def best_first(variants: list[pd.DataFrame], arguments: Mapping[str, Any]) -> pd.DataFrame:
    """The choices of each nested call that has these arguments, with the least regret first."""
    calls = list(dict.fromkeys(call for choices in variants for call in choices["call"]))
    asked = {f"{key}={written(value)}" for key, value in arguments.items()}
    places = {call: place for place, call in enumerate(calls) if asked <= {*arguments_in(call)}}
    if not places:
        offered = listed([call or "step" for call in calls], most=12)
        raise InputError(f"no call has these arguments. Here the choices come from {offered}.")
    found = [
        choices.assign(place=choices["call"].map(places))
        .dropna(subset="place")
        .sort_values(["place", "regret"], kind="stable")
        for choices in variants
    ]
    return pd.concat(found, ignore_index=True).drop(columns="place")
