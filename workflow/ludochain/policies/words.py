"""What happens in a game, in words for a person: calls, endings and policies."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from ludochain.model.endings import Draw, Ending, Lose
from ludochain.model.teams import Teams
from ludochain.policies.state_names import TEXT

CALL_TOKENS = re.compile(rf"{TEXT}|(?P<opens>[(\[{{])|(?P<closes>[)\]}}])|(?P<comma>, (?=\w+=))")
#: A policy whose name ends in one of these reads on into its setting, as "hold at 20" does.
LEADS_ON = {"above", "after", "at", "below", "by", "from", "over", "to", "under", "until", "with"}


def arguments_in(call: str) -> list[str]:
    """The `key=value` parts of a call's name. Those within a value, or within text, are not."""
    inside, starts, depth = call.partition("(")[2].removesuffix(")"), [0], 0
    for token in CALL_TOKENS.finditer(inside):
        depth += bool(token["opens"]) - bool(token["closes"])
        if token["comma"] and not depth:
            starts.append(token.end())
    parts = (
        inside[first:end].removesuffix(", ") for first, end in pairwise([*starts, len(inside)])
    )
    return [part for part in parts if part]


def spaced(name: str) -> str:
    """A name from Python, such as `hold_at`, as words."""
    return name.replace("_", " ").strip() or name


def call_in_words(call: str) -> str:
    """Turn `set_aside(dice=(1, 5))` into "set aside: dice (1, 5)"."""
    pairs = (argument.partition("=") for argument in arguments_in(call))
    told = ", ".join(f"{spaced(key)} {value}" for key, _, value in pairs)
    function = spaced(call.partition("(")[0])
    return f"{function}: {told}" if told else function


def setting_in_words(value: Any) -> str:
    """A parameter's value, which is JSON data."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, Mapping):
        return f"({', '.join(f'{key}: {setting_in_words(each)}' for key, each in value.items())})"
    if isinstance(value, list):
        return f"({', '.join(map(setting_in_words, value))})"
    return "none" if value is None else " ".join(str(value).split()) or "empty"


def policy_in_words(name: str, settings: Mapping[str, Any]) -> str:
    """As in "hold at 20", "keep reserve 200", or "card (dive below 4, stop at 8)"."""
    words = spaced(name)
    if len(settings) == 1 and _leads_on(words, *settings):
        return f"{words} {setting_in_words(*settings.values())}"
    told = ", ".join(f"{spaced(key)} {setting_in_words(value)}" for key, value in settings.items())
    return f"{words} ({told})" if told else words


def _leads_on(words: str, setting: str) -> bool:
    """Whether a policy's name can be followed at once by this setting's value."""
    return words.rpartition(" ")[2] in LEADS_ON or f" {words}".endswith(f" {spaced(setting)}")


def ending_in_words(ending: Ending | None, teams: Teams, mover: int) -> str:
    """A sentence on how the game ends, if this seat made the last move. None is a plain finish."""
    payoffs = ending.payoffs(teams, mover) if ending else []
    winners = [team for team, payoff in enumerate(payoffs) if payoff]
    if not winners:
        how = {Draw: "drawn", Lose: "lost"}.get(type(ending), "over")  # type: ignore[arg-type]
        return f"The game is {how}."
    if teams.count == 1:
        return "The game is won."
    *others, last = (str(seat + 1) for seat, team in enumerate(teams.of_seat) if team in winners)
    if not others:
        return f"Seat {last} wins."
    verb = "win" if len(winners) == 1 else "share the win"
    return f"Seats {', '.join(others)} and {last} {verb}."
