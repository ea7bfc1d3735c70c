"""The keys `objective` and `policy`, for every kind of game whose model may have choices."""

import json
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypeAlias

from pydantic import Field, WithJsonSchema

from ludochain.config.source import collecting, shown, unknown
from ludochain.config.values import entries, listed, text, word
from ludochain.games.game import Game
from ludochain.model.objective import Objective
from ludochain.model.teams import Teams
from ludochain.policies.built_in import (
    BEST_RESPONSE,
    BUILT_IN,
    LEARNED,
    OPTIMAL,
    RANDOM,
    RESERVED,
    Written,
)
from ludochain.policies.protocol import Lineup

#: Written policies by name, each with the settings that it takes.
Policies: TypeAlias = Mapping[str, Sequence[str]]

SIGNS = {"maximise": 1, "minimise": -1}
OBJECTIVES = 'Write "win", "{maximise: EVENT}" or "{minimise: EVENT}".'


class Choosing(Game):
    """A subclass overrides `chooses`, and calls `settle_choices` from its validator.

    Its rules return an `Offer` from `step`, or it builds a model with `choice` nodes and `offers`.
    Rules that may be too large to list also set `lineup`. `explain_choices` is for `explain`.
    """

    objective: Annotated[Any, WithJsonSchema({"type": ["string", "object"]})] = Field(
        None,
        exclude_if=lambda given: given is None,
        description="What [choices](choices.md) are made for: `win`, the default where the game "
        "can be won, `{maximise: EVENT}` or `{minimise: EVENT}`. `length` and `win` count as "
        "events.",
    )
    policy: Annotated[Any, WithJsonSchema({"type": ["string", "object", "array"]})] = Field(
        None,
        exclude_if=lambda given: given is None,
        description="How choices are made: `optimal`, the default unless the game is "
        "[out of reach](learned-play.md#games-that-are-out-of-reach), "
        + "".join(f"`{name}`, " for name in BUILT_IN if name != OPTIMAL.name)
        + "a function in the rules, `{name: FUNCTION, SETTING: VALUE}`, or a list of these by "
        "seat.",
    )

    @property
    def seats(self) -> int:
        return int(getattr(self, "players", 1))

    @property
    def seating(self) -> Teams:
        return Teams.of(self.seats, self.team_of_seat)

    @property
    def plays_best(self) -> bool:
        return self.chooses and any(policy.plays_best for policy in self.lineup)

    @property
    def learns(self) -> bool:
        return self.chooses and any(policy.learns for policy in self.lineup)

    def written_policies(self) -> Policies:
        """The policies that are written with the rules. Each `Offer` holds their answers."""
        return {}

    def policy_setting(self, key: str, written: Any) -> Any:
        """One setting of a written policy, as JSON data."""
        raise NotImplementedError

    def default_objective(self) -> Objective:
        return Objective()

    def settle_choices(self) -> None:
        """Put both keys in their canonical form. Raises `ValueError`."""
        with collecting() as source:
            for key, read in ("objective", _objective), ("policy", self._policies):
                if (written := vars(self)[key]) is not None:
                    with source.reading(key):
                        if not self.chooses:
                            raise ValueError("this game has no choices to make.")
                        vars(self)[key] = read(written)
        if self.learns and not self.may_learn:
            raise ValueError(f"policy: {LEARNED.name} is only for rules in Python.")

    def _policies(self, written: Any) -> Any:
        each = [*map(self._policy, [written] if isinstance(written, Mapping) else listed(written))]
        if len(each) not in (1, self.seats):
            raise ValueError(
                f"give one policy, or one for each of {self.seats} seats, not {len(each)}."
            )
        by_seat = zip(each * self.seats, self.seating.of_seat, strict=False)
        if len({team for policy, team in by_seat if policy == BEST_RESPONSE.name}) > 1:
            example = [RANDOM if team else BEST_RESPONSE for team in self.seating.of_seat]
            side = "seat" if self.seating.count == self.seats else "team"
            raise ValueError(
                f"{BEST_RESPONSE.name} is for one {side}, against the others' policies, as in "
                f"[{', '.join(policy.name for policy in example)}]. For the best against the "
                f"best, write {OPTIMAL.name}."
            )
        return each[0] if all(policy == each[0] for policy in each) else each

    def _policy(self, written: Any) -> Any:
        given = {word(k): v for k, v in entries(written)} if isinstance(written, Mapping) else {}
        if isinstance(written, Mapping) and "name" not in given:
            raise ValueError('name the policy, as in "{name: hold_at, total: 25}".')
        name, known = text(given.pop("name", written)), self.written_policies()
        spelt = {word(each): each for each in (*known, *BUILT_IN)}
        if name not in known and (name := spelt.get(word(name), name)) not in spelt.values():
            hint = ' A policy is a function whose second argument is named "choices".'
            raise ValueError(unknown("policy", name, spelt.values()) + ("" if known else hint))
        if name in known and name in RESERVED:
            raise ValueError(f"{name} is built in. Rename the function of that name in the rules.")
        settings = {word(key): key for key in known.get(name, ())}
        for key in given.keys() - settings.keys():
            what = unknown("setting", key, settings) if settings else "it has no settings."
            raise ValueError(f"{name}: {what}")
        found = {k: self.policy_setting(k, given[w]) for w, k in settings.items() if w in given}
        return {"name": name} | found if found else name

    @property
    def policies(self) -> list[tuple[str, dict[str, Any]]]:
        """Each seat's policy, and the settings that it has for that seat alone."""
        each = self.policy
        if not isinstance(each, list):
            each = [each or OPTIMAL.name] * self.seats
        named = [dict(one) if isinstance(one, dict) else {"name": one} for one in each]
        return [(settings.pop("name"), settings) for settings in named]

    @property
    def lineup(self) -> Lineup:
        """Each seat's policy. A written one's name has its own settings: `hold_at(total=25)`."""
        written = self.written_policies().keys() - RESERVED
        return tuple(
            Written(_title(name, settings)) if name in written else BUILT_IN[name]
            for name, settings in self.policies
        )

    @property
    def goal(self) -> Objective:
        if not isinstance(self.objective, dict):
            return Objective() if self.objective else self.default_objective()
        [(verb, event)] = self.objective.items()
        return Objective(event, SIGNS[verb])

    def explain_choices(self) -> list[str]:
        if not self.chooses:
            return []
        (event, sign, _), teams = self.goal, self.seating
        aim = "to win" if event is None else f"to {'max' if sign > 0 else 'min'}imise {event}"
        if event is not None and teams.count == 2:
            aim += ", less the other's"
        side = "player" if teams.count == teams.seats else "team"
        aims = f"{'Each' if teams.count > 1 else 'The'} {side} aims {aim}"
        names = [policy.name for policy in self.lineup]
        if len(set(names)) == 1:
            return [f"{aims}, and the policy is {names[0]}."]
        return [f"{aims}, and the policies by seat are {', '.join(names)}."]


def _title(name: str, settings: dict[str, Any]) -> str:
    written = ", ".join(f"{key}={json.dumps(value)}" for key, value in settings.items())
    return f"{name}({written})" if settings else name


def _objective(written: Any) -> str | dict[str, str]:
    if isinstance(written, str) and word(written) == "win":
        return "win"
    if isinstance(written, str) and len(parts := written.split(maxsplit=1)) == 2:
        written = {parts[0].removesuffix(":"): parts[1]}
    if not isinstance(written, Mapping) or len(pairs := entries(written)) != 1:
        raise ValueError(f"{shown(written)} is not an objective. {OBJECTIVES}")
    [(verb, event)] = pairs
    if (spelt := word(verb).replace("ize", "ise")) not in SIGNS:
        raise ValueError(unknown("objective", verb, SIGNS))
    # YAML gives a subclass of `str`, which dynamic code would take for another event's name.
    return {spelt: str(event) if isinstance(event, str) else text(event)}
