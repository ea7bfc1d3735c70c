"""The plain answers with which a race's section opens."""

from collections.abc import Iterator

import numpy as np

from ludochain.report.blocks import Answers
from ludochain.report.lengths import length_answers
from ludochain.tables.jumps import jumps_of
from ludochain.tables.phrases import amount, share_in_words
from ludochain.tables.views import Variant, value_in


def answers(variant: Variant) -> Answers:
    own = {
        "How fair are the seats?": _fairness(variant),
        "Where do tokens get stuck?": _sticking(variant),
    }
    return Answers.of(length_answers(variant) | own)


def _fairness(variant: Variant) -> Iterator[str]:
    wins = variant.rows("by_seat", "win_probability").dropna(subset="best")
    wins, own = wins[wins["players"] > 1], variant.rules["players"]
    for players in [own] if own > 1 else [2, 4]:
        if (table := wins[wins["players"] == players])["best"].any():
            first, last = (share_in_words(value_in(table, row)) for row in (0, -1))
            yield f"With {players} players, the first wins {first} of games and the last {last}."


def _sticking(variant: Variant) -> Iterator[str]:
    yield from variant.notes("traps")
    if variant.value("finish_probability").exact == 1:
        yield "Nowhere for good: every game finishes."
    landings = variant.rows("by_square", "landings")
    landings = landings[
        np.isfinite(landings["best"]) & (landings["square"] < variant.rules["squares"])
    ]
    if landings["best"].any():
        top = int(landings["best"].argmax())
        times = amount(value_in(landings, top), "times", 3)
        square = landings["square"].iloc[top]
        yield f"A lone token lands or stays most often on square {square:,},"
        yield f"{times} a game."
    uses = variant.rows("by_square", "jump_uses")
    uses = uses.assign(to=uses["square"].map(jumps_of(variant)))
    chutes = uses[(uses["to"] < uses["square"]) & (uses["best"] > 0) & np.isfinite(uses["best"])]
    if len(chutes):
        top = int(chutes["best"].argmax())
        yield f"The busiest chute, {chutes['square'].iloc[top]:,} to {chutes['to'].iloc[top]:,},"
        yield f"is taken {amount(value_in(chutes, top), 'times', 3)} a game."
