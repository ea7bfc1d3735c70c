"""A user's `start` and `step` as `Rules`, with all that they give checked."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import islice
from numbers import Integral, Real
from types import GeneratorType
from typing import TYPE_CHECKING, Any

from ludochain.config import limits
from ludochain.errors import InputError
from ludochain.games.python.choices import Chooser, Place
from ludochain.games.python.holders import Snapshot
from ludochain.games.python.script import Mistake, Script, Where, first_line
from ludochain.games.python.showing import StateTexts
from ludochain.games.python.snapshots import Snapshots, restored
from ludochain.games.python.source import UserSource
from ludochain.games.python.spec import PythonGame
from ludochain.games.python.values import (
    EXACTLY,
    Typed,
    amount_of,
    bare,
    check_state,
    exactly,
    is_residue,
    is_rounded,
)
from ludochain.model.descriptions import Describe
from ludochain.model.endings import Ending, Win
from ludochain.model.names import exact_name_of, name_of, renamed, shown
from ludochain.model.parts import fields_of
from ludochain.model.rules import (
    Again,
    Call,
    Choice,
    Line,
    Mark,
    Outcome,
    Rules,
    RulesSource,
)
from ludochain.model.sets import with_ordered_sets

if TYPE_CHECKING:
    from ludochain.arrays import Array, Flags

MOST_OUTCOMES = 1_000_000  # from one state
MOST_EVENTS = 100  # different names

FORMS = 'Write "yield weight, state" or "yield weight, state, events".'
YIELD_IT = 'Yield it, as in "yield 1, Win()", and then return nothing.'
FEWER = (
    "In place of every shuffle, keep the deck in a Bag, and take each card with draws when it is "
    "needed. For dice, use rolls or totals."
)
#: The topic of the caution that is given only if the game can also be won.
UNDECIDED = "undecided"
MIXED = (
    "choices are mixed with chances. Yield one or the other here, and leave the rest to a nested "
    'call, as in "yield Choice(label), roll(state)".'
)


class Rulebook(Rules[Hashable]):
    """Use it within `PythonGame.running()`."""

    merges = True

    def __init__(self, game: PythonGame) -> None:
        script = self.script = Script(game.code)
        self.players, self.max_states, given = game.players, game.max_states, game.arguments()
        self.asks = {f: {each.name: given[each.name] for each in a} for f, a in script.asks.items()}
        #: Whether any weight was a float, so that no answer is an exact fraction.
        self.rounded = False
        self.events: dict[str, tuple[Mark]] = {}
        self.snapshots = Snapshots([*script.roots, *given.values()])
        self.chooser = None
        if game.chooses:
            self.chooser = Chooser(game, script, self.asks[script.step], self.snapshots)
        self.lineup = game.lineup if game.chooses else ()
        self.game, self.discount, self.team_of_seat = game, game.discount, game.team_of_seat
        self.unsure = game.defined is not None
        self.typed = game.loaded.has_rival_classes
        #: The first caution on each topic, and whether any outcome was a win.
        self.cautioned: dict[str, str] = {}
        self.winnable = False
        self.renamed: dict[Hashable, str] = {}
        #: Types that can be states, whose values need no check but that they can be hashed.
        self._state_types: set[type] = {tuple, int, str}

    def start(self) -> Hashable:
        script = self.script
        try:
            state: Hashable = script.start(**self.asks[script.start])
            if self.game.code.clear_stale_caches():
                state = script.start(**self.asks[script.start])
            if isinstance(state, Again | Ending):
                raise Mistake(f"start must return a state, not {state}.")
            check_state(state)
        except Mistake as mistake:
            raise script.fault(script.start, str(mistake)) from None
        except (Exception, SystemExit) as error:
            raise script.failure(error) from error
        state = with_ordered_sets(state, {})
        return Typed(state) if self.typed else state

    def step(self, state: Hashable) -> Iterable[Outcome[Hashable]]:
        """The outcomes, with whole weights above zero."""
        state = state.state if type(state) is Typed else state
        found = self._outcomes(state, (), None)
        if not found and self.players > 1:
            what = "the game ends here with no winner, as step yields nothing. If that is meant, "
            self._caution(UNDECIDED, self.script.step, state, f"{what}yield Draw() or End().")
        return found

    def source(self) -> RulesSource:
        return UserSource(self)

    def cautions(self) -> list[str]:
        return [text for key, text in self.cautioned.items() if key != UNDECIDED or self.winnable]

    def _caution(self, topic: str, place: Where, state: Hashable, what: str) -> None:
        if topic not in self.cautioned:
            self.cautioned[topic] = str(self.script.fault(place, what, state)).partition("\n")[0]

    def _outcomes(
        self, state: Hashable, path: tuple[int, ...], given: Any
    ) -> Iterable[Outcome[Hashable]]:
        """The outcomes of `step`, or of the nested call `given`, which `path` leads to from it."""
        script, call = self.script, given
        # A call forgets its arguments as it runs, so they are read first.
        arguments = dict(call.gi_frame.f_locals) if self.chooser and call and call.gi_frame else {}
        try:
            if not path:
                given = script.step(state, **self.asks[script.step])
                if type(given) is not GeneratorType and not _can_be_outcomes(given):
                    raise Mistake(f"step returned {shown(given)}. {FORMS}")
            found, choices = self._checked(given or (), state, path)
            while script.dropped:
                self._judge(*script.dropped.pop(0), state)
            if path and not found:
                raise Mistake(
                    f"this call of {call.__name__} yields nothing. A nested call must lead "
                    "somewhere, and can be yielded only once."
                )
            if not choices:
                return found
            assert self.chooser
            place = Place(state, path, call.__name__ if path else "", arguments)
            offer = self.chooser.offer(found, choices, place)
            self.rounded |= self.chooser.rounded
            return offer
        except InputError:
            raise
        except Mistake as mistake:
            raise script.fault(self._paused_at(given), str(mistake), state) from None
        except (Exception, SystemExit) as error:
            raise script.failure(error, state) from error

    def name(self, state: Hashable) -> str:
        return (self.renamed and self.renamed.get(state)) or name_of(bare(state))

    def exact_name(self, state: Hashable) -> str:
        return exact_name_of(bare(state))

    @cached_property
    def _texts(self) -> StateTexts:
        return StateTexts(self.game, self.script, lambda: bare(self.start()))

    def show(self, state: Hashable) -> str:
        [text] = self._texts.texts([bare(state)])
        if self._texts.note:
            self.cautioned.setdefault("show", self._texts.note)
        return text

    def describer(self, states: Callable[[], Sequence[Any]], playing: "Flags") -> Describe | None:
        has_show = self.script.show or self.script.has_other_show
        if not (has_show or self.chooser or fields_of(type(bare(self.start())))):
            return None
        return cache(lambda: self._texts.descriptions([*map(bare, states())], playing))

    def packed(self, states: Sequence[Hashable]) -> "Array":
        found = renamed([*map(self.name, states)], lambda place: self.exact_name(states[place]))
        self.renamed = {states[place]: name for place, name in found.items()}
        return super().packed(states)

    def _judge(self, value: Any, line: Line, state: Hashable) -> None:
        """Refuse or warn of a value that Python dropped, unless it is empty or the state itself."""
        if type(value) is GeneratorType:
            what = f'{value.__name__} is called but never run. Write "yield from" before the call.'
        elif isinstance(value, bool | None) or value is state or _is_empty(value):
            return
        elif _looks_like_an_outcome(value):
            what = f"{shown(value)} is returned, and a function that yields drops that. {YIELD_IT}"
        else:
            what = f"{shown(value)} is returned, which is ignored. If it is the next state, "
            self._caution("returned", line, state, f"{what}yield it with a weight.")
            return
        raise self.script.fault(line, what, state)

    def _to_its_return(self, given: Any) -> Iterator[Any]:
        """Record what a generator returns. This is for one with no source text to rewrite."""
        value = yield from given
        self.script.dropped.append((value, first_line(given.gi_code)))

    def _checked(
        self, given: Iterable[Any], state: Hashable, path: tuple[int, ...]
    ) -> tuple[list[Outcome[Hashable]], dict[Hashable, Any]]:
        """The outcomes, and if they are choices, what was yielded with each label."""
        found: list[Any] = []
        choices: dict[Hashable, Any] = {}
        whole, count, state_types = True, 0, self._state_types
        each = self._to_its_return(given) if self.unsure and type(given) is GeneratorType else given
        for count, outcome in enumerate(islice(each, MOST_OUTCOMES + 1), 1):
            if count > MOST_OUTCOMES:
                raise Mistake(f"a state may have up to {MOST_OUTCOMES:,} outcomes. {FEWER}")
            if not isinstance(outcome, tuple) or not 2 <= len(outcome) <= 3:
                if type(outcome) is GeneratorType:
                    raise Mistake(f'write "yield from" before {outcome.__name__}, or a weight.')
                raise Mistake(f"{shown(outcome)} is not an outcome. {FORMS}")
            weight, after, ends_turn = outcome[0], outcome[1], True
            if type(weight) is not int or weight < 0 or choices:
                if type(weight) is Choice or choices:
                    choices[self._label(weight, choices, count)], weight = after, 1
                else:
                    weight, whole = self._weight(weight, state, given), False
            if type(after) not in state_types:
                if type(after) is GeneratorType:
                    if not weight:
                        continue
                    after, ends_turn = self._call(state, (*path, count - 1), after), False
                elif type(after) is Again and type(after.state) in state_types:
                    after, ends_turn = after.state, False
                else:
                    after, ends_turn = self._unwrapped(after)
            try:
                hash(after)
            except TypeError:
                check_state(after)
            if self.typed and not isinstance(after, Call | Ending):
                after = Typed(after)
            events = self._events(outcome[2]) if len(outcome) == 3 and outcome[2] != () else ()
            if weight:
                found.append((weight, after, events, ends_turn))
        if count and not found:
            raise Mistake("every outcome has the weight 0. To end the game here, yield none.")
        if whole:
            return found, choices
        scale = math.lcm(*(each[0].denominator for each in found))
        return [(w.numerator * (scale // w.denominator), *rest) for w, *rest in found], choices

    def _call(self, state: Hashable, path: tuple[int, ...], call: Any) -> Call:
        key, snapshot = self._key_and_snapshot(call, state)
        if not snapshot:
            return Call(partial(self._outcomes, state, path, call), key)

        def outcomes() -> Iterable[Outcome[Hashable]]:
            with restored(snapshot):
                return self._outcomes(state, path, call)

        return Call(outcomes, key)

    def _key_and_snapshot(self, call: Any, state: Hashable) -> tuple[Hashable, Snapshot]:
        """A game that is played takes one way through a move, and so has no use for keys."""
        return None, self.snapshots.of(call, state)

    def _label(self, choice: Any, earlier: dict[Hashable, Any], count: int) -> Hashable:
        if type(choice) is not Choice or len(earlier) < count - 1:
            raise Mistake(MIXED)
        if not self.chooser:
            raise Mistake('rules with choices must have the line "from ludochain import Choice".')
        try:
            if choice.label in earlier:
                raise Mistake(f"the label {shown(choice.label)} is offered twice.")
        except TypeError as error:
            raise Mistake(f"{shown(choice.label)} cannot be a label ({error}).") from None
        return choice.label

    def _weight(self, given: Any, state: Hashable, source: Any) -> Fraction:
        if given is Choice:
            raise Mistake("write Choice(label), with a label in the brackets.")
        if (weight := exactly(given)) is None:
            if isinstance(given, Real):
                raise Mistake(f"the weight {given} is not finite.")
            raise Mistake(f"the weight {shown(given)} is not a number. {FORMS}")
        if type(given) is not Fraction and is_rounded(given):
            self.rounded = True
            if is_residue(given):
                what = "what rounding left of a sum of floats that should be 0"
                if weight < 0:
                    raise Mistake(f"the weight {given:.2g} is negative: it is {what}. {EXACTLY}")
                what = f"the weight {given:.2g} counts as an outcome, but may be {what}. {EXACTLY}"
                self._caution("rounding", self._paused_at(source), state, what)
        if weight < 0:
            raise Mistake(f"the weight {given} is negative.")
        return weight

    def _unwrapped(self, after: Any) -> tuple[Hashable, bool]:
        """The next state, and whether the turn ends."""
        if isinstance(after, Ending):
            return self._ending(after), True
        ends_turn = not isinstance(after, Again)
        if not ends_turn:
            after = after.state
            if isinstance(after, Again | Ending):
                raise Mistake(f"Again takes a state, not {after}.")
            if isinstance(after, GeneratorType):
                raise Mistake(f"Again takes a state. Put it on what {after.__name__} yields.")
        if isinstance(after, Choice):
            raise Mistake('a Choice goes in place of the weight: "yield Choice(label), state".')
        if _is_class_of_outcome(after):
            raise Mistake(f"write {after.__name__}(), with the brackets.")
        check_state(after)
        if not isinstance(after, type):  # The next class might be an ending without its brackets.
            self._state_types.add(type(after))
        return after, ends_turn

    def _ending(self, ending: Ending) -> Ending:
        if isinstance(ending, Win):
            ending = self._win(ending)
        if not self.winnable:
            self.winnable = ending.decides
        return ending

    def _win(self, win: Win) -> Win:
        after: Any = win.after
        if type(win) is Win and type(after) is int and 0 <= after < self.players:
            return win
        is_several = isinstance(after, Iterable) and not isinstance(after, str | dict)
        seats = list(islice(after, MOST_OUTCOMES)) if is_several else [after]
        if not all(isinstance(seat, Integral) for seat in seats):
            raise Mistake(f"Win takes a number of seats, or several, not {shown(after)}.")
        if not seats:
            raise Mistake("Win names no seat. If nobody wins, yield Draw() or End().")
        return Win.of(seats, self.players)

    def _events(self, given: Any) -> tuple[Mark, ...]:
        if isinstance(given, str):
            return self.events.get(given) or self.new_event(given)
        if given is None:
            return ()
        if type(given) is dict and given.keys() <= self.events.keys():
            return tuple([(str(name), amount_of(name, amount)) for name, amount in given.items()])
        if not isinstance(given, list | tuple | dict) or not all(isinstance(n, str) for n in given):
            raise Mistake(
                f"events are a name, a list of names or a dict of amounts, not {shown(given)}. A "
                "state of several parts needs brackets round it."
            )
        marks = [(self.events.get(name) or self.new_event(name))[0] for name in given]
        if isinstance(given, dict):
            return tuple([(name, amount_of(name, given[name])) for name, _ in marks])
        return tuple(marks)

    def new_event(self, name: str) -> tuple[Mark]:
        if not 0 < len(name) <= limits.NAME_LENGTH or not name.isprintable():
            raise Mistake(
                f"an event's name is 1 to {limits.NAME_LENGTH} printable characters, not "
                f"{shown(name)}."
            )
        if len(self.events) == MOST_EVENTS:
            raise Mistake(f"{shown(name)} is one more than the limit of {MOST_EVENTS} events.")
        return self.events.setdefault(name, ((str(name), 1),))

    def _paused_at(self, given: Any) -> Where:
        """The line of the `yield` that was last reached."""
        place: Where = self.script.step
        if (code := getattr(given, "gi_code", None)) and code.co_filename in self.script.sources:
            place = first_line(code)
        while frame := getattr(given, "gi_frame", None):
            if frame.f_code.co_filename in self.script.sources:
                place = frame.f_code.co_filename, frame.f_lineno
            given = given.gi_yieldfrom
        return place


def _can_be_outcomes(value: Any) -> bool:
    return isinstance(value, Iterable | None) and not isinstance(value, str | dict)


def _is_empty(value: Any) -> bool:
    return isinstance(value, list | tuple | dict | set | str) and not value


def _looks_like_an_outcome(value: Any) -> bool:
    if isinstance(value, tuple) and 2 <= len(value) <= 3:
        return isinstance(value[0], Real | Choice)
    return isinstance(value, Ending | Again | list) or _is_class_of_outcome(value)


def _is_class_of_outcome(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, Ending | Again)
