"""Where a board's movable jumps lie, and the small changes that keep the board playable."""

from collections import Counter
from itertools import count
from random import Random

import numpy as np

from ludochain.arrays import Ints
from ludochain.errors import InputError
from ludochain.games.race.spec import Race

#: Each movable jump's head, then its end.
Layout = tuple[int, ...]

FRESH_STARTS = 200


class Layouts:
    """Playable: no square has two jumps' heads or ends, and no head covers a missed turn."""

    def __init__(self, race: Race, random: Random) -> None:
        self.race, self.random = race, random
        self.fixed = {head: race.jumps[head] for head in race.fixed_jumps}
        self.movable = [jump for jump in race.jumps.items() if jump[0] not in self.fixed]
        self.up = [end > head for head, end in self.movable]
        used = Counter([*self.fixed, *self.fixed.values()])
        if shared := [square for square, jumps in used.items() if jumps > 1]:
            raise InputError(
                f"fixed_jumps: two fixed jumps meet on square {shared[0]}, and on a tuned board no "
                "two may. Let one of them move."
            )
        self.ends = set(range(max(1, race.start), race.squares + 1)) - set(used)
        self.heads = self.ends - {race.start, race.squares, *race.miss_turns}
        self._rest = np.arange(race.squares + 1)
        self._rest[list(self.fixed)] = list(self.fixed.values())

    def jumps(self, layout: Layout) -> dict[int, int]:
        moved = dict(zip(layout[::2], layout[1::2], strict=True))
        return dict(sorted((self.fixed | moved).items()))

    def resting(self, layout: Layout) -> Ints:
        rest = self._rest.copy()
        rest[list(layout[::2])] = layout[1::2]
        return rest

    def fits(self, jump: int, head: int, end: int) -> bool:
        return (
            head in self.heads
            and end in self.ends
            and head != end
            and (end > head) == self.up[jump]
        )

    def first(self) -> Layout:
        """The board as it is, but for jumps that must move for it to be playable."""
        roomy = 2 * len(self.movable) <= len(self.ends)
        for attempt in range(FRESH_STARTS * roomy):
            if layout := self._placed(keep=attempt < FRESH_STARTS // 10):
                return layout
        if self.movable:
            raise InputError(
                f"{self.race.squares:,} squares leave no room for {len(self.race.jumps):,} jumps "
                "that share no square. Remove some."
            )
        return ()

    def _placed(self, keep: bool) -> Layout | None:
        free, placed = set(self.ends), {}
        for jump, (head, end) in enumerate(self.movable if keep else ()):
            if self.fits(jump, head, end) and {head, end} <= free:
                placed[jump] = head, end
                free -= {head, end}
        for jump, up in enumerate(self.up):
            if jump not in placed:
                last = max(free) if up else min(free)
                if not (heads := sorted((free & self.heads) - {last})):
                    return None
                head = self.random.choice(heads)
                end = self.random.choice(self.free_ends(jump, head, free))
                placed[jump] = head, end
                free -= {head, end}
        return tuple(square for jump in sorted(placed) for square in placed[jump])

    def free_ends(self, jump: int, head: int, free: set[int]) -> list[int]:
        return sorted(end for end in free if self.fits(jump, head, end))

    def neighbour(self, layout: Layout) -> Layout | None:
        """One small change. Whatever is in its way trades places with it, or steps aside."""
        squares, touched = list(layout), set()
        trades = self.random.random() < 0.5
        for slot, to in self._change(layout):
            if to in squares:
                other = squares.index(to)
                aside = (to + step * way for step in count(1) for way in (-1, 1))
                free = (
                    square
                    for square in aside
                    if square not in squares and square < self.race.squares
                )
                squares[other] = squares[slot] if trades else next(free)
                touched.add(other // 2)
            squares[slot] = to
            touched.add(slot // 2)
        fit = all(self.fits(jump, squares[2 * jump], squares[2 * jump + 1]) for jump in touched)
        return tuple(squares) if fit else None

    def _change(self, layout: Layout) -> list[tuple[int, int]]:
        """New squares for a jump's head, its end or both, by their places in the layout."""
        random, finish = self.random, self.race.squares
        slot, kind = random.randrange(len(layout)), random.random()
        slots = (slot, slot ^ 1) if random.random() < 0.3 else (slot,)
        if kind < 0.5:
            step = random.choice((-1, 1)) * random.randint(1, 6)
            return [(moved, layout[moved] + step) for moved in slots]
        if kind < 0.95:
            return [(moved, random.randint(1, finish)) for moved in slots]
        # A ladder to the finish spares a token the wait for an exact roll, which is most of a tail.
        return [(slot | 1, finish), (slot & ~1, finish - random.randint(1, 2))][: len(slots)]
