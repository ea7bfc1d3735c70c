"""The table `moves`: a game's moves and the values of its choices, packed small for a web page.

`report/templates/playable.js` reads its `data`, which `packed_columns.py` writes. The nodes are the
positions in the order of their parts, and then the calls within their moves. In that order
neighbours differ in the same way again and again, so the differences compress well.
"""

import math

import numpy as np

from ludochain.analysis.choice_table import ChoiceTable
from ludochain.analysis.packed_columns import PackedColumns
from ludochain.arrays import Array, Floats, Ints
from ludochain.model.descriptions import Descriptions, first_lines_suffice, parts_of_playing
from ludochain.model.model import Model
from ludochain.model.moves import marks_of, spans
from ludochain.model.parts import Part
from ludochain.policies.played import Played
from ludochain.policies.words import call_in_words, ending_in_words, spaced
from ludochain.solve.best.play import BestPlay
from ludochain.tables.findings import Block

#: What one game may add to a page.
MOST_BYTES = 7_000_000
#: What a browser on a phone can be asked to unpack.
MOST_TRANSITIONS, MOST_CHARACTERS = 10_000_000, 50_000_000
#: A value's decimal places.
PLACES = 4
#: A part with more values lists only those of the positions that are held.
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
        """The data for so many positions."""
        model, (states, calls) = self.model, self._nodes(count)
        nodes = np.append(states, calls)
        number = np.full(model.size, OUTSIDE, np.int32)
        number[nodes] = np.arange(len(nodes))
        columns = PackedColumns(np.diff(model.indptr)[nodes])
        places, labels, called = self._add_moves(columns, states, nodes, number)
        self._add_events(columns, nodes)
        parts = [_among(part, states) for part in self.parts]
        for index, part in enumerate(parts):
            columns.add(f"part{index}", part.codes)
        texts, teams = [self.described.texts[state] for state in states.tolist()], model.teams
        header = {
            "start": int(number[model.start]),
            "seats": model.seats,
            "bySeat": bool(self.played.contest),
            "isWhole": count == len(self.ranked),
            "places": places,
            "texts": texts,
            "firstLinesSuffice": first_lines_suffice(texts),
            "parts": [{"path": [*map(spaced, p.path)], "values": p.values} for p in parts],
            "labels": labels,
            "calls": [*map(call_in_words, called)],
            "events": list(model.events),
            "endings": [
                [ending_in_words(ending, teams, mover) for mover in range(teams.seats)]
                for ending in (*model.endings, None)
            ],
        }
        return columns.packed(header)

    def _add_moves(
        self, columns: PackedColumns, states: Ints, nodes: Ints, number: Ints
    ) -> tuple[int, list[str], list[str]]:
        """Gives the values' decimal places, and the labels and calls that the columns number."""
        model, offers, of_choices = self.model, self.model.offers, self.played.of_choices
        assert offers
        widths, chooses = np.diff(model.indptr)[nodes], model.choice[nodes]
        # What is held, among all the model's transitions and among all its choices.
        transition = spans(model.indptr[nodes], widths)
        first_choices = model.first_choices()[nodes[chooses]]
        choice = spans(first_choices, widths[chooses])
        is_choice = np.repeat(chooses, widths)

        def by_transition(by_choice: Array) -> Ints:
            column = np.zeros(len(transition), np.int32)
            column[is_choice] = by_choice
            return column

        calls, call = np.unique(offers.call[first_choices], return_inverse=True)
        call_of_node = np.full(len(nodes), -1, np.int32)
        call_of_node[chooses] = call
        columns.add("call", call_of_node)
        columns.add("ending", model.ending[states])
        columns.add("target", number[model.target[transition]], by_difference=True)
        columns.add("endsTurn", model.ends_turn[transition])
        chances = model.probability.astype(np.float32)[transition]
        chances[is_choice] = self.rows.chances[choice]
        columns.add("chance", columns.levelled("chance", chances))
        labels = np.unique(offers.label[choice])
        columns.add("label", by_transition(labels.searchsorted(offers.label[choice])))
        places = _places(values := of_choices(self.best.value, choice))
        levels = columns.levelled("value", values.round(places))
        columns.add("value", by_transition(levels), by_difference=True)
        columns.add("isBest", by_transition(of_choices(self.best.regret, choice) == 0))
        return places, offers.texts[labels].tolist(), offers.texts[calls].tolist()

    def _add_events(self, columns: PackedColumns, nodes: Ints) -> None:
        """For each event, the gaps between the transitions that have it, and its amounts there."""
        indptr = self.model.indptr
        widths = np.diff(indptr)[nodes]
        for index, every in enumerate(self.model.events.values()):
            marks = marks_of(every, indptr, nodes, np.cumsum(widths) - widths)
            columns.add(f"gap{index}", np.diff(marks.transition, prepend=0))
            columns.add(f"amount{index}", columns.levelled(f"amount{index}", marks.value))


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
