"""The tables and their columns.

Every table of quantities has `experiment` and `variant`, its own keys, then `quantity`, `exact`,
`estimate` and `stderr`. All are always written, with no rows where no game fills them.
"""

from typing import NamedTuple

FORMAT_VERSION = 1

#: The quantiles of length in the summary: each is the first turn by which that share has ended.
QUANTILES = {
    "length_q025": 0.025,
    "length_q25": 0.25,
    "median_length": 0.5,
    "length_q75": 0.75,
    "length_q90": 0.9,
    "length_q975": 0.975,
    "length_q99": 0.99,
}

#: `by_option` is filled for a game whose choices have up to so many different labels.
MOST_OPTIONS = 20
#: The most lines on the strategy card of `by_card`.
CARD_LINES = 8

LABELS = {"experiment": str, "variant": str}
VALUES = {"quantity": str, "exact": float, "estimate": float, "stderr": float}


class TableSchema(NamedTuple):
    keys: dict[str, type]
    #: Whether it ends with a `fraction` column, the exact value as `p/q`.
    fractions: bool = False
    #: Whether the points of a sweep fill it too, or only named variants.
    swept: bool = True

    @property
    def columns(self) -> dict[str, type]:
        return LABELS | self.keys | VALUES | ({"fraction": str} if self.fractions else {})


_PAIR: dict[str, type] = {"state": int, "name": str, "to": int, "to_name": str}

TABLES = {
    "summary": TableSchema({}, fractions=True),
    "by_turn": TableSchema({"turn": int}),
    "by_square": TableSchema({"square": int, "name": str}),
    "by_state": TableSchema({"state": int, "name": str}, fractions=True),
    "by_transient_state": TableSchema({"state": int, "name": str}, swept=False),
    "by_seat": TableSchema({"players": int, "seat": int}),
    "by_seed": TableSchema({"seed": int, "samples": int}),
    "by_count": TableSchema({"count": int}, fractions=True),
    "by_players": TableSchema({"players": int}),
    "by_event": TableSchema({"event": str}),
    "by_choice": TableSchema(
        {"state": int, "name": str, "call": str, "choice": str}, fractions=True, swept=False
    ),
    "by_option": TableSchema({"choice": str}),
    "by_card": TableSchema({"rules": str, "note": str, "policy": str}, swept=False),
    "by_player": TableSchema({"seat": int, "policy": str}),
    "by_matchup": TableSchema({"seat": int, "policy": str, "against": str}, swept=False),
    "by_checkpoint": TableSchema({"moves": int, "against": str}),
    "by_score": TableSchema({"event": str}),
    "by_seat_and_event": TableSchema({"seat": int, "event": str}),
    "by_total": TableSchema({"event": str, "total": int}, swept=False),
    "by_seat_and_total": TableSchema({"seat": int, "event": str, "total": int}, swept=False),
    "by_roll": TableSchema({"total": int}),
    "by_step": TableSchema({"step": int}, swept=False),
    "by_class": TableSchema({"closed_class": int}),
    "by_eigenvalue": TableSchema({"rank": int}, swept=False),
    "by_added_jump": TableSchema({"square": int, "to": int}, swept=False),
    "by_transition": TableSchema(_PAIR, swept=False),
    "by_observed_transition": TableSchema(_PAIR, swept=False),
    "by_state_pair": TableSchema(_PAIR, fractions=True, swept=False),
    "by_class_member": TableSchema({"state": int, "name": str}, swept=False),
    "by_turn_and_square": TableSchema({"turn": int, "square": int}, swept=False),
    "by_turn_and_state": TableSchema({"turn": int, "state": int, "name": str}, swept=False),
    "by_seed_and_turn": TableSchema({"seed": int, "samples": int, "turn": int}, swept=False),
    "by_seed_and_square": TableSchema({"seed": int, "square": int, "name": str}, swept=False),
    "by_game_and_turn": TableSchema({"game": int, "turn": int, "seat": int}, swept=False),
    "by_holding": TableSchema({"square": int, "name": str, "holding": str}),
    "by_group": TableSchema({"group": str, "holding": str}),
    "by_budget": TableSchema({"budget": int}, swept=False),
    "by_missing_card": TableSchema({"card": str, "square": int, "name": str}, swept=False),
}

#: The tables that have columns of their own.
RECORDS: dict[str, dict[str, type]] = {
    "variants": LABELS
    | {"kind": str, "title": str, "rules": str, "explanation": str, "point": str}
    | {"unit": str, "headline": str, "study_seed": int, "effort": str, "compare": str},
    "notes": LABELS | {"topic": str, "note": str},
    "state_texts": LABELS | {"state": int, "name": str, "text": str},
    "moves": LABELS | {"positions": int, "all_positions": int, "data": str},
    "checks": LABELS | {"comparisons": int, "least_p_value": float, "least_likely": str},
    "claims": {"article": str, "claim": str, "published": float, "recomputed": float}
    | {"verdict": str, "note": str}
    | {"printed": str, "relation": str, "tolerance": float, "stderr": float},
}

COLUMNS = {name: table.columns for name, table in TABLES.items()} | RECORDS
