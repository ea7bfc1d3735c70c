"""`ludochain play`: a game in the terminal, against the game's policies and with advice."""

import random
import re
import sys
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from shutil import get_terminal_size
from textwrap import fill, indent
from typing import Any

from ludochain.commands.adviser import Adviser
from ludochain.errors import InputError
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.model.capacity import explaining_memory_errors
from ludochain.model.endings import Ending, Win
from ludochain.model.rules import Call, Mark, Offer, Outcome, Rules
from ludochain.policies.protocol import Decision
from ludochain.policies.solution import Solution
from ludochain.policies.words import call_in_words, ending_in_words
from ludochain.tables.wording import number

#: Play pauses after so many moves without a question, since it may never end.
MOST_MOVES = 200
QUIT = "q", "quit"
HELP = (
    'Type a choice or its key. "?" gives advice, "? POSITION" looks up any position, and "quit" or '
    "Ctrl-D leaves."
)


def play(game: str, seat: int, seed: int | None) -> None:
    resolved = load(game)
    if not resolved.has_rules:
        raise InputError(
            f"this {resolved.kind} game can be simulated, but not played move by move."
        )
    computation = computation_of(resolved)
    with computation.running():
        written = computation.as_rules()
    if not 1 <= seat <= written.players:
        seats = f"{written.players} seats" if written.players > 1 else "only one seat"
        raise InputError(f"--seat: the game has {seats}, so there is no seat {seat}.")
    solution = None
    if resolved.chooses:
        print("Working out the choices first…", file=sys.stderr, flush=True)
        with explaining_memory_errors():
            chain, _ = computation.chain_in_stages()
        resolved, solution = computation.as_played(chain), chain.solution
    for line in filter(None, [resolved.title, *resolved.explain()]):
        print(fill(line, min(100, get_terminal_size().columns)), flush=True)
    with computation.running():
        rules = solution.rules if solution else written
        adviser = Adviser(rules, written, solution, seat - 1)
        if resolved.chooses:
            print(HELP)
        try:
            Match(rules, solution, adviser, seat - 1, random.Random(seed)).play()
        except (EOFError, KeyboardInterrupt):
            print()
        for line in adviser.summary():
            print(line)


class Match:
    """One game. Seats count from 0, and leaving early raises `EOFError`."""

    def __init__(
        self,
        rules: Rules[Any],
        solution: Solution | None,
        adviser: Adviser,
        you: int,
        chance: random.Random,
    ) -> None:
        self.rules, self.solution, self.adviser = rules, solution, adviser
        self.you, self.chance = you, chance
        self.lineup = solution.lineup if solution else rules.lineup
        self.totals = defaultdict[str, list[float]](lambda: [0] * rules.players)
        self.moves_unasked, self.cautioned = 0, set[str]()

    def play(self) -> None:
        rules, start = self.rules, self.rules.start()
        if rules.start_weights:
            start = list(rules.start_weights)[self._drawn(rules.start_weights.values())]
        # Independent players each have a state of their own, and the first to finish wins.
        states = deque([start] * (rules.players if rules.independent else 1))
        seat = mover = 0
        while outcomes := self._outcomes(states[0]):
            mover = seat
            states[0], ends_turn = self._move(states[0], outcomes, seat)
            if ends_turn:
                seat = (seat + 1) % rules.players
                if len(states) > 1 and self._outcomes(states[0]):
                    states.rotate(-1)
        self._tell_of_the_end(states[0], mover)

    def _outcomes(self, node: Any) -> Offer | list[Outcome[Any]]:
        if isinstance(node, Ending):
            return []
        given = node.outcomes() if isinstance(node, Call) else self.rules.step(node)
        return given if isinstance(given, Offer) else list(given)

    def _move(
        self, state: Hashable, outcomes: Offer | list[Outcome[Any]], seat: int
    ) -> tuple[Hashable, bool]:
        """Make one move. Gives the state that it leads to, and whether it ends the turn."""
        print("\nYour move:" if seat == self.you else f"\nSeat {seat + 1} moves:")
        self._show(state)
        self.moves_unasked += 1
        pauses = self.moves_unasked > MOST_MOVES or (seat == self.you and not self.lineup)
        if pauses and self._answer('Press Enter to go on, or type "quit". ').lower() in QUIT:
            raise EOFError
        has_chosen = False
        while True:
            if isinstance(outcomes, Offer):
                has_chosen = True
                decision = Decision(outcomes, state, seat % self.rules.teams.views, self.solution)
                chosen = (
                    self._ask(decision) if seat == self.you else self._by_policy(decision, seat)
                )
                _, after, marks, ends_turn = outcomes.outcomes[chosen]
            else:
                _, after, marks, ends_turn = outcomes[self._drawn(each[0] for each in outcomes)]
            self._record(marks, seat)
            if not isinstance(after, Call):
                if self.lineup and not has_chosen:
                    print("There was nothing to choose.")
                return after, ends_turn
            outcomes = self._outcomes(after)

    def _show(self, state: Hashable) -> None:
        print(indent(self.rules.show(state), "  "))
        for caution in self.rules.cautions():
            if caution not in self.cautioned:
                self.cautioned.add(caution)
                print(f"warning: {caution}", file=sys.stderr)

    def _drawn(self, weights: Iterable[int]) -> int:
        """An index, in proportion to whole weights that may be too large for a float."""
        weights = list(weights)
        left = self.chance.randrange(sum(weights))
        return next(index for index, weight in enumerate(weights) if (left := left - weight) < 0)

    def _by_policy(self, decision: Decision, seat: int) -> int:
        offer, chosen = decision.offer, self._drawn(self.lineup[seat].checked_weights(decision))
        where = f" at “{call_in_words(offer.call)}”" if offer.call else ""
        print(f"Seat {seat + 1} takes “{offer.labels[chosen]}”{where}.")
        return chosen

    def _ask(self, decision: Decision) -> int:
        offer = decision.offer
        keys = _keys(offer.labels)
        if offer.call:
            print(f"At “{call_in_words(offer.call)}”:")
        for key, label in zip(keys, offer.labels, strict=True):
            print(f"  [{key}] {label}")
        while True:
            answer = self._answer("> ")
            if (chosen := _meant(answer, offer.labels, keys)) is not None:
                for line in self.adviser.verdict(decision, chosen):
                    print(line)
                return chosen
            if answer.lower() in QUIT:
                raise EOFError
            if answer == "?":
                print(*self.adviser.advice(decision), sep="\n")
            elif answer.startswith("?"):
                print(*self.adviser.looked_up(answer[1:].strip()), sep="\n")
            else:
                print(f"That is not one of the choices. {HELP}")

    def _answer(self, prompt: str) -> str:
        self.moves_unasked = 0
        return input(prompt).strip()

    def _record(self, marks: Iterable[Mark], seat: int) -> None:
        told = []
        for name, amount in marks:
            is_event = name not in self.rules.labels
            told.append(name if is_event and amount == 1 else f"{name} {number(amount, 12)}")
            if is_event:
                self.totals[name][seat] += amount
        if told:
            print(f"  → {', '.join(told)}")

    def _tell_of_the_end(self, state: Hashable, mover: int) -> None:
        rules = self.rules
        print()
        if (ending := rules.ending(state)) is None:
            self._show(state)
        print(ending_in_words(Win() if rules.independent else ending, rules.teams, mover))
        for event, by_seat in self.totals.items():
            whose = " by seat" if rules.players > 1 else ""
            print(f"Total of {event}{whose}: {' – '.join(number(each, 12) for each in by_seat)}")


def _loosely(text: str) -> str:
    """Without the case, brackets, commas and quotes that nobody wants to type."""
    return " ".join(re.sub(r"""[()\[\]{},'"]""", " ", text.casefold()).split())


def _keys(labels: Sequence[str]) -> list[str]:
    """A short key for each choice: numbers, or else letters, unless one could be a label too."""
    loose = [*map(_loosely, labels)]
    numbers = [str(place + 1) for place in range(len(labels))]
    if not any(map(str.isdigit, loose)):
        return numbers
    # There is no q, which quits.
    names = (letter * times for times in count(1) for letter in "abcdefghijklmnoprstuvwxyz")
    letters = (name for name in names if name not in loose)
    return [next(letters) for _ in labels]


def _meant(answer: str, labels: Sequence[str], keys: Sequence[str]) -> int | None:
    """The index of the choice that was typed. Where there is only one, Enter takes it."""
    if answer in labels:
        return labels.index(answer)
    if answer.lower() in keys:
        return keys.index(answer.lower())
    if not answer:
        return 0 if len(labels) == 1 else None
    loose = [*map(_loosely, labels)]
    return loose.index(_loosely(answer)) if loose.count(_loosely(answer)) == 1 else None
