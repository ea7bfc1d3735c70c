"""A race, played as a child would play it. It shares no code with the package."""

from collections import Counter
from types import SimpleNamespace

USUAL = {
    "start": 0,
    "jumps": {},
    "dice": dict.fromkeys(range(1, 7), 1),
    "overshoot": "stay",
    "chained_jumps": False,
    "jumps_taken": "at_once",
    "roll_again_on": [],
    "enter_on": [],
    "miss_turns": {},
    "players": 1,
}


def play(keys, random):
    """One game: its rounds, the winner's seat, all the rolls, and the landings by square."""
    rules = SimpleNamespace(**(USUAL | keys))
    tokens = [
        SimpleNamespace(at=rules.start, asleep=0, waiting=False) for _ in range(rules.players)
    ]
    landings, rounds = Counter(), 0
    while True:
        rounds += 1
        for seat, token in enumerate(tokens, start=1):
            take_turn(rules, token, landings, random)
            if token.at == rules.squares:
                return rounds, seat, landings.total(), landings


def take_turn(rules, token, landings, random):
    if token.asleep:
        token.asleep -= 1
        return
    while True:
        if token.waiting:
            token.waiting = False
            slide(rules, token)
            token.asleep = rules.miss_turns.get(token.at, 0)
            if token.asleep or token.at == rules.squares:
                return
        (roll,) = random.choices(list(rules.dice), list(rules.dice.values()))
        moved = walk(rules, token, roll)
        landings[token.at] += 1
        if moved:
            if rules.jumps_taken == "at_once":
                slide(rules, token)
            else:
                token.waiting = token.at in rules.jumps
            token.asleep = rules.miss_turns.get(token.at, 0)
        if token.asleep or token.at == rules.squares or roll not in rules.roll_again_on:
            return


def walk(rules, token, roll):
    if token.at == rules.start and rules.enter_on and roll not in rules.enter_on:
        return False
    if token.at + roll > rules.squares and rules.overshoot == "stay":
        return False
    direction = 1
    for _ in range(roll):
        if token.at == rules.squares:
            direction = -1 if rules.overshoot == "bounce" else 0
        token.at += direction
    if direction < 0:
        token.at = max(token.at, rules.start)
    return True


def slide(rules, token):
    token.at = rules.jumps.get(token.at, token.at)
    while rules.chained_jumps and token.at in rules.jumps:
        token.at = rules.jumps[token.at]
