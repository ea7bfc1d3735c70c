"""The Game of the Goose, played straight from the rulebook with Python's own dice."""


def play(random, players):
    """One game's winning seat (from 1, or 0 for a draw), rounds, and geese landed on."""
    at, resting = [0] * players, [False] * players
    rounds = geese = 0

    def held(seat):
        return at[seat] in (31, 52) and at.count(at[seat]) == 1

    while True:
        rounds += 1
        for me in range(players):
            if resting[me] or held(me):
                resting[me] = False
                continue
            dice = {random.randint(1, 6)}, {random.randint(1, 6)}
            faces, throw = dice[0] | dice[1], min(dice[0]) + min(dice[1])
            to, flown, forward = at[me], -1, True
            if at[me] == 0 and throw == 9:
                to, flown = 53 if faces == {4, 5} else 26, 0
            else:
                while flown < 0 or (0 < to < 63 and to % 9 in (0, 5)):
                    flown += 1
                    for _ in range(throw):
                        forward = forward and to != 63
                        to += 1 if forward else -1
            to = {6: 12, 42: 30, 58: 0}.get(to, to)
            if to in at[:me] + at[me + 1 :] and to not in (31, 52):
                continue
            at[me], resting[me] = to, to == 19
            geese += flown
            if to == 63:
                return me + 1, rounds, geese
            if all(map(held, range(players))):
                return 0, rounds, geese
