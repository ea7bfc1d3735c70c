"""A race's rules in words, for `ludochain check` and the report."""

import re
from typing import TYPE_CHECKING

from ludochain.config.source import some
from ludochain.games.dice import dice_in_words

if TYPE_CHECKING:
    from ludochain.games.race.spec import Race

SETTINGS = {
    ("collision", "share"): "tokens that share squares",
    ("collision", "bump"): "tokens that bump",
    ("overshoot", "stay"): "an exact finish",
    ("overshoot", "win"): "a win for passing the finish",
    ("overshoot", "bounce"): "a bounce off the finish",
    ("jumps_taken", "at_once"): "jumps taken at once",
    ("jumps_taken", "next_turn"): "jumps taken next turn",
    ("enter_on", "any"): "entry on any roll",
}
BUMP = "A token that comes to rest where another stands bumps it: the other goes back to the start."
MEANINGS = {
    ("collision", "bump"): BUMP,
    ("overshoot", "stay"): "With an exact finish, a roll past the finish does not move the token.",
    ("overshoot", "bounce"): "A token that bounces goes back by what is left of its roll.",
    ("jumps_taken", "next_turn"): "A jump that is taken next turn comes just before the next roll.",
}


def setting(key: str, value: object) -> str | None:
    if key == "dice" and (die := re.fullmatch(r"(\d*)(d?)(\d+)", str(value))):
        if not die[2]:
            return f"{'an' if re.fullmatch('8.*|11|18', die[0]) else 'a'} {value}-sided spinner"
        return f"{die[1]} dice of {die[3]} sides" if die[1] else f"a die of {die[3]} sides"
    if key in ("squares", "start"):
        return f"{value} squares" if key == "squares" else f"a start on {value}"
    return SETTINGS.get((key, str(value)))


def cautions(race: "Race") -> list[str]:
    found = []
    linked = [end for end in sorted(set(race.jumps.values())) if end in race.jumps]
    if linked and race.chained_jumps is None:
        found.append(
            f"a jump ends where another starts, on {some(linked)}. The second is not "
            "followed; set chained_jumps to true or false to say which you mean."
        )
    if race.choose_dice and race.dice not in race.choose_dice and dice_in_words(race.dice) != "d6":
        found.append("dice is not used, since choose_dice lists the dice.")
    if race.start in race.jumps:
        found.append(f"a jump starts on the start, {race.start}, where tokens begin unmoved.")
    idle = [square for square in race.miss_turns if square in race.jumps]
    if idle and race.jumps_taken == "at_once":
        found.append(f"a token that lands on {some(idle)} jumps away, and misses no turn.")
    return found


def explain(race: "Race") -> list[str]:
    who = "One token races" if race.players == 1 else f"{race.players} players race"
    if race.choose_dice:
        dice = f"a choice before each roll of {' or '.join(map(dice_in_words, race.choose_dice))}"
    elif " " not in (dice := dice_in_words(race.dice)):
        dice += f" ({setting('dice', dice)})"
    lines = [f"{who} from {race.start} to {race.squares}, with {dice}.", *describe_board(race)]
    past = {"stay": "does not move the token", "win": "wins", "bounce": "bounces back"}
    missed = [f"{n} on square {square}" for square, n in race.miss_turns.items()]
    optional = [
        (True, f"A roll past the finish {past[race.overshoot]}."),
        (race.chained_jumps, "A jump that ends on another's head is followed."),
        (race.jumps_taken == "next_turn", "A token jumps just before its next roll."),
        (race.roll_again_on, f"Totals that earn another roll: {some(race.roll_again_on)}."),
        (race.enter_on, f"Totals that leave the start: {some(race.enter_on)}."),
        (missed, f"Turns missed: {some(missed)}."),
        (race.tokens_meet, BUMP),
    ]
    return lines + [line for applies, line in optional if applies]


def describe_board(race: "Race") -> list[str]:
    """The sentences that list the board's jumps."""
    lines = []
    for name, up in ("Ladders", True), ("Chutes", False):
        if found := [f"{a}→{b}" for a, b in race.jumps.items() if (b > a) == up]:
            lines.append(f"{name} ({len(found):,}): {some(found)}.")
    return lines
