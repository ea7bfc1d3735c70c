"""Rummikub played the obvious way, with lists of (colour, number) pairs and no tables."""

from collections import Counter
from functools import cache, lru_cache
from itertools import combinations

JOKER = (4, 0)
KINDS = [(colour, number) for colour in range(4) for number in range(1, 14)]


def play(
    rng,
    rules="as_described",
    policy="random",
    players=4,
    hand_size=14,
    jokers=0,
    off=(),
    cap=10_000,
):
    """One game's winning turns, in order: fewer than `players` − 1 if it was cut off.

    `policy` is a name or a list by seat, and `off` names the switches that are off.
    """
    pool = KINDS * 2 + [JOKER] * jokers
    hands = [[take(rng, pool) for _ in range(hand_size)] for _ in range(players)]
    if rules == "as_published":
        seats = [Published(hand, off) for hand in hands]
    else:
        policies = [policy] * players if isinstance(policy, str) else policy
        seats = [Described(hand, name, jokers) for hand, name in zip(hands, policies, strict=True)]
    offer, wins = take(rng, pool), []
    for turn in range(1, cap + 1):
        player = seats.pop(0)
        offer = player.turn(rng, pool, offer)
        if not player.has_won():
            seats.append(player)
            continue
        wins.append(turn)
        if len(seats) == 1:
            break
        if rules == "as_described" or "winner_tiles_retired" in off:
            pool += player.tiles()
        if rules == "as_published" and "skip_after_win" not in off:
            seats.append(seats.pop(0))
    return wins


def take(rng, tiles):
    return tiles.pop(rng.randrange(len(tiles)))


def less(tiles, removed):
    rest = list(tiles)
    for tile in removed:
        rest.remove(tile)
    return rest


@cache
def melds_led_by(tile, jokers):
    """Each meld whose lowest real tile is this one: its other tiles, and its points."""
    colour, number = tile
    groups = [[(c, number) for c in cs] for size in (3, 4) for cs in combinations(range(4), size)]
    runs = [
        [(colour, n) for n in range(low, low + size)]
        for size in (3, 4, 5)
        for low in range(1, 15 - size)
    ]
    return [
        ([*real, *[JOKER] * stand_ins], sum(n for _, n in meld))
        for meld in groups + runs
        if tile in meld
        for stand_ins in range(jokers + 1)
        for real in combinations([t for t in meld if t > tile], len(meld) - 1 - stand_ins)
    ]


@lru_cache(maxsize=1 << 16)
def layouts(tiles):
    """The (tiles, points) of every set of disjoint melds in a sorted tuple of tiles."""
    if not tiles or tiles[0] == JOKER:
        return {(0, 0)}
    found = set(layouts(tiles[1:]))
    held = set(tiles)
    for others, points in melds_led_by(tiles[0], tiles.count(JOKER)):
        if held.issuperset(others):
            rest = layouts(tuple(less(tiles[1:], others)))
            found |= {(size + len(others) + 1, worth + points) for size, worth in rest}
    return found


def cover(tiles, hand_size):
    return max(size for size, _ in layouts(tuple(sorted(tiles))) if size <= hand_size)


def points(tiles):
    return max(worth for _, worth in layouts(tuple(sorted(tiles))))


def outs(hand, jokers):
    now, supply = cover(hand, len(hand)), Counter(KINDS * 2 + [JOKER] * jokers) - Counter(hand)
    return sum(n for kind, n in supply.items() if cover([*hand, kind], len(hand)) > now)


def discards(tiles, policy, jokers):
    """The tiles among which a policy chooses, from a hand with one too many."""
    size = len(tiles) - 1
    safe = [tile for tile in tiles if cover(less(tiles, [tile]), size) == cover(tiles, size)]
    if policy == "random":
        return safe
    left = {tile: outs(less(tiles, [tile]), jokers) for tile in set(safe)}
    return [tile for tile in safe if left[tile] == max(left.values())]


class Described:
    def __init__(self, hand, policy, jokers):
        self.hand, self.size, self.policy, self.jokers = hand, len(hand), policy, jokers

    def tiles(self):
        return self.hand

    def has_won(self):
        return cover(self.hand, self.size) == self.size

    def turn(self, rng, pool, offer):
        helps = cover([*self.hand, offer], self.size) > cover(self.hand, self.size)
        if helps or (self.policy == "random" and rng.random() < 0.5):
            self.hand.append(offer)
        else:
            self.hand.append(take(rng, pool))
            pool.append(offer)
        offer = rng.choice(discards(self.hand, self.policy, self.jokers))
        self.hand.remove(offer)
        return offer


class Published:
    def __init__(self, hand, off):
        self.loose, self.off, self.laid = hand, off, {"group": [], "run": []}
        self.harvest("group")
        self.harvest("run")

    def tiles(self):
        return self.loose + [tile for melds in self.laid.values() for m in melds for tile in m]

    def has_won(self):
        return not self.loose

    def harvest(self, sort, needed=None):
        found = groups_in(self.loose) if sort == "group" else runs_in(self.loose, self.off)
        found = [meld for meld in found if needed is None or needed in meld]
        for meld in found:
            self.loose = less(self.loose, meld)
            self.laid[sort].append(meld)
        return bool(found)

    def extend(self, sort, tile):
        colour, number = tile
        for meld in self.laid[sort]:
            (meld_colour, low), (_, high) = min(meld), max(meld)
            if sort == "group":
                fits = number == low and tile not in meld
            else:
                below = number == low - 1 and (number > 1 or "ones_never_in_runs" in self.off)
                inside = low <= number < high and "run_absorbs_duplicates" not in self.off
                fits = colour == meld_colour and (number == high + 1 or below or inside)
            if fits:
                meld.append(tile)
                return True
        return False

    def use(self, rng, tile):
        order = ["group", "run"] if rng.random() < 0.5 else ["run", "group"]
        if any(self.extend(sort, tile) for sort in order):
            return True
        self.loose.append(tile)
        needed = tile if "unrelated_meld_counts" in self.off else None
        if any(self.harvest(sort, needed) for sort in order):
            return True
        self.loose.remove(tile)
        return False

    def turn(self, rng, pool, tile):
        used = self.use(rng, tile)
        if not used and rng.random() < 0.5:
            if "redraw_may_repeat" in self.off:
                refused, tile = tile, take(rng, pool)
                pool.append(refused)
            else:
                pool.append(tile)
                tile = take(rng, pool)
            used = self.use(rng, tile)
        if not used:
            self.loose.append(tile)
        if self.loose:
            return take(rng, self.loose)
        if "win_with_fifteen" not in self.off:
            return take(rng, pool)
        for meld in self.laid["group"] + self.laid["run"]:
            if len(meld) > 3:
                meld.sort()
                return meld.pop()
        self.loose = (self.laid["group"] or self.laid["run"]).pop()
        return take(rng, self.loose)


def groups_in(tiles):
    by_number = {}
    for tile in set(tiles):
        by_number.setdefault(tile[1], []).append(tile)
    return [same for _, same in sorted(by_number.items()) if len(same) >= 3]


def runs_in(tiles, off):
    found = []
    for colour in range(4):
        row = [tile for tile in tiles if tile[0] == colour]
        stretches, last = [], None
        for tile in sorted(set(row) if "duplicate_splits_run" in off else row):
            if last != tile[1] - 1 or (last == 1 and "ones_never_in_runs" not in off):
                stretches.append([])
            stretches[-1].append(tile)
            last = tile[1]
        seen = stretches if "top_stretch_ignored" in off else stretches[:-1]
        found += [stretch for stretch in seen if len(stretch) >= 3]
    return found
