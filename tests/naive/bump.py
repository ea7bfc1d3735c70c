"""A race with bumping, played straight from the rulebook with Python's own dice."""


def play(
    random,
    squares,
    players,
    jumps,
    faces=(1, 2, 3, 4, 5, 6),
    start=0,
    overshoot="stay",
    chained_jumps=False,
    jumps_taken="at_once",
    roll_again_on=(),
    enter_on=(),
    miss_turns=None,
):
    """One game's winning seat (from 1), rounds, rolls and bumps."""
    at, missing, waiting = [start] * players, [0] * players, [False] * players
    rounds = rolls = bumps = 0

    def follow(square):
        square = jumps[square]
        while chained_jumps and square in jumps:
            square = jumps[square]
        return square

    def settle(me, square):
        nonlocal bumps
        at[me], missing[me] = square, (miss_turns or {}).get(square, 0)
        for other in range(players):
            if other != me and at[other] == square != start:
                at[other], missing[other], waiting[other] = start, 0, False
                bumps += 1

    while True:
        rounds += 1
        for me in range(players):
            if missing[me]:
                missing[me] -= 1
                continue
            while not missing[me] and at[me] != squares:
                if waiting[me]:
                    waiting[me] = False
                    settle(me, follow(at[me]))
                    continue
                roll = random.choice(faces)
                rolls += 1
                to = at[me] + roll
                if to > squares:
                    back = max(start, 2 * squares - to)
                    to = {"stay": None, "win": squares, "bounce": back}[overshoot]
                if at[me] == start and enter_on and roll not in enter_on:
                    to = None
                if to in jumps and jumps_taken == "at_once":
                    settle(me, follow(to))
                elif to is not None:
                    settle(me, to)
                    waiting[me] = to in jumps
                if roll not in roll_again_on:
                    break
            if at[me] == squares:
                return me + 1, rounds, rolls, bumps
