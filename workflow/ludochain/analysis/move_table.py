"""The table `moves`: a game's moves and the values of its choices, packed small for a web page.

`report/templates/playable.js` reads it. Its `data` is base64 of a zlib stream, which holds the
length of a JSON header in four bytes, that header, and then columns of whole numbers. The nodes are
the positions in the order of their parts, and then the calls within their moves. In that order
neighbours differ in the same way again and again, so the differences compress well.
"""

import base64
import json
import math
import zlib
from typing import Any

import numpy as np

from ludochain.analysis.choice_table import ChoiceTable
from ludochain.arrays import Floats, Ints
from ludochain.model.descriptions import Descriptions, first_lines_suffice, parts_of_playing
from ludochain.model.model import Model
from ludochain.model.moves import copied
from ludochain.model.parts import Part
from ludochain.policies.played import Played
from ludochain.policies.words import call_in_words, ending_in_words, spaced
from ludochain.solve.best.play import BestPlay
from ludochain.tables.findings import Block

#: What one game may add to a page.
MOST_BYTES = 7_000_000
#: What a browser on a phone can be asked to unpack.
MOST_TRANSITIONS, MOST_CHARACTERS = 10_000_000, 50_000_000
PLACES = 4
MANY_VALUES = 1_000
#: The target of a transition whose position is left out.
OUTSIDE = -1


def move_table(chain: Model, choices: ChoiceTable) -> list[Block]:
    """One row with as many of the most visited positions as fit. No row if choices lack values."""
    if not choices.best:
        return []
    moves = _Moves(chain, choices, choices.best)
    count = moves.most_to_unpack()
    while len(data := moves.packed(count) if count else "") > MOST_BYTES:
        count = int(0.9 * count * MOST_BYTES / len(data))
    return [{"positions": count, "all_positions": len(moves.ranked), "data": data}]


class _Moves:
    def __init__(self, chain: Model, choices: ChoiceTable, best: BestPlay) -> None:
        self.played, self.rows, self.best = choices.solution.played, choices.all, best
        model = self.model = self.played.model
        playing = ~model.terminal[: len(model.states)]
        self.described = chain.describe() if chain.describe else _by_names(self.played)
        self.parts = [part for part in self.described.parts if not part.is_derived]
        if contest := self.played.contest:
            seats = [str(seat + 1) for seat in range(model.seats)]
            codes = np.where(playing, contest.seat[: len(playing)], -1)
            self.parts.insert(0, Part(("seat to move",), seats, codes))
        visits = self.rows.state_visits
        order = np.lexsort((-visits, np.arange(len(visits)) != model.start))
        #: The states in which the game goes on: the start, and then the most visited.
        self.ranked = order[playing[order]]

    def most_to_unpack(self) -> int:
        transitions = np.bincount(self.rows.began, np.diff(self.model.indptr))[self.ranked]
        characters = np.array([*map(len, self.described.texts)])[self.ranked]
        fits = (transitions.cumsum() <= MOST_TRANSITIONS) & (characters.cumsum() <= MOST_CHARACTERS)
        return int(fits.sum())

    def _nodes(self, count: int) -> tuple[Ints, Ints]:
        """So many positions with the finishes that they lead to, and the calls in their moves."""
        model, began = self.model, self.rows.began
        held = np.zeros(model.size, np.bool_)
        held[self.ranked[:count]] = True
        held = held[began]
        held[model.target[held[model.origin] & model.terminal[model.target]]] = True
        states, calls = np.split(np.flatnonzero(held), [held[: len(model.states)].sum()])
        states = states[np.lexsort([states, *(part.codes[states] for part in self.parts[::-1])])]
        place = np.zeros(len(model.states), np.int64)
        place[states] = np.arange(len(states))
        return states, calls[np.argsort(place[began[calls]], kind="stable")]

    def packed(self, count: int) -> str:
        whole, (states, calls) = self.model, self._nodes(count)
        model, source = copied(whole, nodes := np.append(states, calls))
        number = np.full(whole.size, OUTSIDE, np.int32)
        number[nodes] = np.arange(len(nodes))
        offered = np.flatnonzero(model.choice[model.origin])
        choice = self.played.choices.searchsorted(source[offered])
        values = self.played.of_choices(self.best.value, choice)
        places = _places(values)
        chances = model.probability.astype(np.float32)
        chances[offered] = self.rows.chances[choice]
        offers = model.offers
        assert offers
        labels, label = np.unique(offers.label, return_inverse=True)
        called, call = np.unique(offers.call, return_inverse=True)

        def of_choices(given: Any) -> Ints:
            column = np.zeros(len(source), np.int32)
            column[offered] = given
            return column

        columns = _Columns(np.diff(model.indptr))
        call_of_node = np.full(model.size, -1)
        call_of_node[model.origin[offered]] = call
        columns.add("call", call_of_node)
        columns.add("ending", model.ending[: len(states)])
        columns.add("target", number[model.target], by_difference=True)
        columns.add("endsTurn", model.ends_turn)
        columns.add("chance", columns.levelled("chance", chances))
        columns.add("label", of_choices(label))
        value = columns.levelled("value", values.round(places))
        columns.add("value", of_choices(value), by_difference=True)
        columns.add("isBest", of_choices(self.played.of_choices(self.best.regret, choice) == 0))
        for index, marks in enumerate(model.events.values()):
            columns.add(f"gap{index}", np.diff(marks.transition, prepend=0))
            columns.add(f"amount{index}", columns.levelled(f"amount{index}", marks.value))
        parts = [_among(part, states) for part in self.parts]
        for index, part in enumerate(parts):
            columns.add(f"part{index}", part.codes)
        texts, teams = [self.described.texts[state] for state in states.tolist()], model.teams
        return columns.packed(
            start=int(number[whole.start]),
            seats=model.seats,
            bySeat=bool(self.played.contest),
            isWhole=count == len(self.ranked),
            places=places,
            texts=texts,
            firstLinesSuffice=first_lines_suffice(texts),
            parts=[{"path": [*map(spaced, p.path)], "values": p.values} for p in parts],
            labels=offers.texts[labels].tolist(),
            calls=[*map(call_in_words, offers.texts[called].tolist())],
            events=list(model.events),
            endings=[
                [ending_in_words(ending, teams, mover) for mover in range(teams.seats)]
                for ending in (*model.endings, None)
            ],
        )


def _by_names(played: Played) -> Descriptions:
    """The descriptions of states that have only their names."""
    model = played.contest.unseated if played.contest else played.model
    names = model.names(np.arange(len(model.states)))
    found = Descriptions(names, parts_of_playing(names, ~model.terminal[: len(names)], "state"))
    if not played.contest:
        return found
    return found.of_copies(played.contest.node[: len(played.model.states)])


def _among(part: Part, states: Ints) -> Part:
    """The part for these states. Of many values, it keeps only those that they have."""
    codes = part.codes[states]
    if len(part.values) <= MANY_VALUES:
        return part._replace(codes=codes)
    used = np.unique(codes[codes >= 0])
    values = [part.values[code] for code in used.tolist()]
    return Part(part.path, values, np.where(codes < 0, codes, used.searchsorted(codes)))


def _places(values: Floats) -> int:
    """More than usual if even the largest value would otherwise have under four digits."""
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    return min(15, max(PLACES, PLACES - math.ceil(math.log10(largest or 1))))


class _Columns:
    """Whole numbers, as all their lowest bytes, then all their next bytes, and so on."""

    def __init__(self, widths: Ints) -> None:
        """`widths` is each node's number of transitions."""
        self.listed: list[dict[str, Any]] = []
        self.levels: dict[str, list[str]] = {}
        self.bytes: list[bytes] = []
        #: How far back the same place in the node before is, for each transition.
        self.back = np.repeat(np.maximum(1, np.append(1, widths[:-1])).astype(np.int32), widths)
        self.add("width", widths)

    def levelled(self, name: str, numbers: Any) -> Ints:
        """Each number's index among the different ones, which go in the header."""
        levels = np.unique(numbers)
        self.levels[name] = [str(level).replace("inf", "Infinity") for level in levels]
        return np.asarray(levels.searchsorted(numbers))

    def add(self, name: str, numbers: Any, by_difference: bool = False) -> None:
        column = np.asarray(numbers, np.int32)
        if by_difference:
            before = np.arange(len(column), dtype=np.int32) - self.back
            column = column - np.where(before < 0, 0, column[before.clip(0)])
        # The sign goes in the lowest bit, so that small negative numbers are short too.
        column = (column << 1 ^ column >> 31).astype("<u4")
        size = (int(column.max(initial=0)).bit_length() + 7) // 8
        self.listed.append(
            {"name": name, "length": len(column), "size": size, "byDifference": by_difference}
        )
        self.bytes.append(column.view(np.uint8).reshape(-1, 4)[:, :size].T.tobytes())

    def packed(self, **header: Any) -> str:
        header |= {"columns": self.listed, "levels": self.levels}
        text = json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode()
        data = b"".join([len(text).to_bytes(4, "little"), text, *self.bytes])
        return base64.b64encode(zlib.compress(data)).decode()
