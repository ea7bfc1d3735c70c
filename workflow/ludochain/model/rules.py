"""What the rules of any game must say, so that its states can be listed or played."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from types import CodeType
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from ludochain.model.endings import Ending
from ludochain.model.teams import Teams

if TYPE_CHECKING:
    from ludochain.arrays import Array, Flags
    from ludochain.model.descriptions import Describe
    from ludochain.policies.protocol import Lineup

State = TypeVar("State", bound=Hashable)

#: An event's name and amount, or a label's name and index.
Mark = tuple[str, float]

#: One chance outcome: a positive whole weight, the next state, its marks, whether the turn ends.
#: A `Call` may stand for the next state, and then the turn goes on.
Outcome = tuple[int, State, Iterable[Mark], bool]

#: Of an event, so that a total's fourth power fits a float.
LARGEST_AMOUNT = 1e50

#: A file and a line.
Line = tuple[str, int]


@dataclass(slots=True, eq=False)
class Call:
    """More happens within the same move. It is asked once for outcomes, as a state would be."""

    outcomes: Callable[[], Iterable[Outcome[Any]]]
    #: Calls within one move that have equal keys are sure to behave alike, so only one need be
    #: asked. None if the call cannot be shown to equal any other.
    key: Hashable = None


@dataclass(slots=True)
class Offer:
    """Outcomes among which the mover chooses. Each has the weight 1, and a label."""

    outcomes: Sequence[Outcome[Any]]
    labels: Sequence[str]
    #: The nested call that offers them, as text. Empty at the start of a move.
    call: str = ""
    #: The whole weights that each written policy gives them.
    policies: Mapping[str, Sequence[int]] = field(default_factory=dict)
    #: If these rules are a model's, the choices' node in it.
    node: int | None = None

    def __iter__(self) -> Iterator[Outcome[Any]]:
        return iter(self.outcomes)


class PolicyFunction(NamedTuple):
    """A written policy, as one seat or the match-ups use it."""

    function: Callable[..., Any]
    settings: dict[str, Any]
    #: The arguments that come from the call which offers the choice.
    looks_at: list[str]
    in_use: bool


class RulesSource:
    """Rules as a plain function that yields, which is what can be compiled.

    A user's rules subclass this. Those of a bundled kind yield `Outcome`s, of four parts.
    """

    is_ours = True
    engine = "auto"
    policies: Mapping[str, PolicyFunction] = {}
    #: The number of transitions, roughly, if that is known without listing them.
    size: float = 0
    #: What `Rules.packed` gives, from a row of each state's numbers and whether it is an
    #: `Ending`.
    packed: "Callable[[Array, Array], Array] | None" = None
    #: What `Rules.roots` gives, as a row of numbers for each, where objects would be too slow.
    roots: "Callable[[], Array] | None" = None

    def __init__(self, step: Callable[..., Any], start: Hashable, **arguments: Any) -> None:
        self.step, self.start, self.arguments = step, start, arguments

    def text_of(self, code: CodeType) -> str:
        """That of the file in which one of the user's functions is written."""
        return ""

    def bare(self, state: Hashable) -> Hashable:
        """One of the `Rules`' states, as `step` here takes it."""
        return state

    def wrapped(self, state: Hashable) -> Hashable:
        """The reverse of `bare`."""
        return state

    def function_of(self, text: str, names: dict[str, Any]) -> Callable[..., Any]:
        """The function that the text of a `def` gives, among rules that have these globals."""
        raise NotImplementedError

    def state_argument(self, names: Sequence[str]) -> str:
        """Which of a nested call's arguments its name leaves out, if that is the state."""
        return names[0]

    def call_name(self, function: str, arguments: dict[str, Any], state: Hashable) -> str:
        return function

    def suspect_weights(self, weights: "Array") -> Sequence[int]:
        """The indices of the weights that look like rounding errors, and so get a caution."""
        return []

    def met(self, events: Sequence[str], decides: bool) -> None:
        """Learn what a compiled listing met, as `Rules.step` would have."""

    def blame(self, what: str, line: Line | None, state: tuple[Hashable] | None) -> str:
        return what


class Rules(Protocol[State]):
    """A subclass writes `start` and `step`. `Model` explains the attributes that it shares."""

    players: int = 1
    independent: bool = False
    whole: bool = False
    rounded: bool = False
    #: Whether a listing looks for equal outcomes, as `merging.py` says.
    merges: bool = False
    #: The marks that are labels, each with its number of indices. All others are events.
    labels: Mapping[str, int] = {}
    #: Past this many states, the game is simulated only.
    max_states: int = 50_000_000
    #: Each seat's policy, for playing rules that have choices without listing them.
    lineup: "Lineup" = ()
    team_of_seat: Sequence[int] = ()
    discount: Fraction | None = None
    #: If a game may begin in several states, a whole weight for each. They are among the `roots`.
    start_weights: Mapping[State, int] = {}

    @property
    def teams(self) -> Teams:
        return Teams.of(self.players, self.team_of_seat)

    def start(self) -> State: ...

    def step(self, state: State) -> Iterable[Outcome[State]]:
        """Chances, or an `Offer`. Nothing for a terminal state, as an `Ending` always is."""

    def source(self) -> RulesSource | None:
        """The same rules in a form that can be compiled, if they have one."""
        return None

    def name(self, state: State) -> str:
        """If the states are packed as numbers, it is given a state's row of them as a list."""
        return str(state)

    def exact_name(self, state: State) -> str:
        """For a state whose name is also another's."""
        return self.name(state)

    def show(self, state: State) -> str:
        """The state as text for a person, of one line or several."""
        return self.name(*self.packed([state]).tolist())

    def describer(self, states: Callable[[], Sequence[Any]], playing: "Flags") -> "Describe | None":
        """What gives the `Descriptions` of a model's states. None if their names will do."""
        return None

    def ending(self, state: State) -> Ending | None:
        """The ending that a state stands for, if any."""
        return state if isinstance(state, Ending) else None

    def cautions(self) -> list[str]:
        """Whatever in the states met so far is allowed, but may not be what the author meant."""
        return []

    def roots(self) -> Iterable[State]:
        """The states to number first, in this order. They include the start."""
        return [self.start()]

    def packed(self, states: Sequence[State]) -> "Array":
        """The states as a model keeps them. Rows of numbers take far less room than objects."""
        import numpy as np  # Planning a run imports the rules' outcomes, and must stay quick.

        return np.fromiter(states, object, len(states))


@dataclass(frozen=True, slots=True)
class Choice:
    """In place of a weight: the mover may pick this outcome, which goes by this label."""

    label: Hashable


@dataclass(frozen=True, slots=True)
class Again:
    """The game goes to this state, and the same player moves again within the turn."""

    state: Hashable
