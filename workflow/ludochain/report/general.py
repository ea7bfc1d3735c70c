"""What the report says of any game. Each answer and topic appears if the tables hold its values.

To add one, write a function of a `Variant` and list it here.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from ludochain.report import canonical, card, chain, choices, learning, options, play, scores
from ludochain.report.blocks import Answers, Block, Heading
from ludochain.report.playable import playable
from ludochain.tables.views import Experiment, Variant

#: The overview shows the first few that have an answer.
QUESTIONS: dict[str, Callable[[Variant], Iterable[str]]] = {
    "What is best play worth?": choices.value_answer,
    "How long does a game take?": play.length_answer,
    "How fair are the seats?": play.fairness_answer,
    "How tense is it?": play.tension_answer,
    "How much do choices matter?": choices.answer,
    options.QUESTION: options.answer,
    "What is the score?": scores.answer,
    "What does it add up to?": scores.rewards_answer,
    "How does it end?": play.ending_answer,
    "How often does it drag?": play.dragging_answer,
    "Where does it spend its time?": chain.long_run_answer,
    "Does it settle?": chain.settling_answer,
    "Are these answers exact?": lambda variant: variant.notes("simulated_only"),
}

LENGTH = Heading("How long a game lasts")
ENDINGS = Heading("How a game ends")
SEATS = Heading("The seats")
LEARNING = Heading("How good the learned play is")
ADVICE = Heading("How to play")
CARD = Heading("A strategy card")
PLAYABLE = Heading("Look up a position, or play")
POLICIES = Heading("Policy against policy")
OPTIONS = Heading("What each option is worth")
EVENTS = Heading("What happens on the way")
TOTALS = Heading("Scores and other totals")
STATES = Heading("State by state")
TURNS = Heading("Turn by turn")
LONG_RUN = Heading("The long run")
CHAIN = Heading("The Markov chain")
MATRICES = Heading("The canonical form and its matrices")
SUMMARY = Heading("Exact beside simulated")

#: Questions and headings for a chain or a model, which may be of patients or machines.
NOT_A_GAME = {
    "What is best play worth?": "What is the best policy worth?",
    "How long does a game take?": "How long does it run, from the start to a finish?",
    "What is the score?": "What is the objective's total?",
    "How often does it drag?": "How long are the longest runs?",
    LENGTH.text: "How long a run lasts",
    ENDINGS.text: "How a run ends",
    ADVICE.text: "What to choose",
    TOTALS.text: "How the totals vary",
    TURNS.text: "Step by step",
}

Topics = dict[Heading, Callable[[Variant], Iterable[Block]]]

#: A kind's own topics come between these two groups.
OPENING: Topics = {
    LENGTH: play.length,
    ENDINGS: play.ways_to_end,
    SEATS: play.seats,
    LEARNING: learning.quality,
    ADVICE: choices.advice,
    CARD: card.blocks,
    PLAYABLE: playable,
    POLICIES: choices.policies,
    OPTIONS: options.options,
    EVENTS: play.events,
    TOTALS: scores.totals,
}
CLOSING: Topics = {
    STATES: chain.states,
    TURNS: chain.turns,
    LONG_RUN: chain.long_run,
    CHAIN: chain.structure,
    MATRICES: canonical.matrices,
}


def answers(variant: Variant) -> Answers:
    return Answers.of({_worded(asked, variant): say(variant) for asked, say in QUESTIONS.items()})


def _worded(text: str, variant: Variant) -> str:
    return text if variant.trial == "game" else NOT_A_GAME.get(text, text)


def describe(experiment: Experiment, own: Iterable[Block] = ()) -> Iterator[Block]:
    """The first variant's section, with whatever blocks its kind adds."""
    variant, own = experiment.first, list(own)
    lead = list(takewhile(lambda block: not isinstance(block, Heading), own))
    yield from (*lead, answers(variant))
    yield from _topics(OPENING, variant)
    yield from own[len(lead) :]
    yield from _topics(CLOSING, variant)


def _topics(topics: Topics, variant: Variant) -> Iterator[Block]:
    for heading, blocks in topics.items():
        yield Heading(_worded(heading.text, variant))
        yield from blocks(variant)
