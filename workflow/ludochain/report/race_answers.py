"""The plain answers with which a race's section opens."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ludochain.report.blocks import Answers
from ludochain.tables.jumps import jumps_of
from ludochain.tables.phrases import amount, counted, share_in_words, stated
from ludochain.tables.views import Value, Variant
from ludochain.tables.wording import number, percent


def answers(variant: Variant) -> Answers:
    asked = {
        "How long does a game take?": _length,
        "How often does it drag?": _dragging,
        "How fair are the seats?": _fairness,
        "Where do tokens get stuck?": _sticking,
    }
    pairs = [(question, " ".join(answer(variant))) for question, answer in asked.items()]
    return Answers([pair for pair in pairs if pair[1]])


def _length(variant: Variant) -> Iterator[str]:
    unit, finishes = variant.unit, variant.value("finish_probability")
    mean, if_finished = variant.value("mean_length"), variant.value("mean_length_if_finished")
    if finishes.exact == 0:
        yield "For ever: no game can finish."
    elif math.isfinite(mean.best):
        yield f"{amount(mean, unit)} on average."
    elif math.isfinite(if_finished.best):
        yield f"The {share_in_words(finishes)} of games that finish take"
        yield f"{amount(if_finished, unit)} on average."
    elif mean.exact == math.inf:
        yield "It may never end."
    if math.isfinite((median := variant.value("median_length")).best):
        yield f"Half of all games are over within {amount(median, unit)}."
    if math.isfinite(shortest := variant.value("min_length").best):
        yield f"The shortest takes {number(shortest)}."


def _dragging(variant: Variant) -> Iterator[str]:
    unit = variant.unit
    tenth, hundredth = (variant.value(quantity) for quantity in ("length_q90", "length_q99"))
    if math.isfinite(tenth.best):
        longer = f", and 99 in 100 within {stated(hundredth)}" * math.isfinite(hundredth.best)
        yield f"Nine games in ten end within {amount(tenth, unit)}{longer}."
    twice = 2 * variant.value("median_length").best
    ended = variant.rows("by_turn", "length_cdf")
    for row in ended[ended["turn"] == twice].dropna(subset="best").to_dict("records"):
        still = Value(1 - row["exact"], 1 - row["estimate"], row["stderr"])
        if still.best > 1e-6:
            yield f"After {counted(twice, unit)}, twice the median,"
            yield f"{share_in_words(still, 2)} are still going."
    if (finishes := variant.value("finish_probability").exact) < 1:
        yield f"{percent(1 - finishes)} of games never end."
    yield from variant.notes("cut_off")


def _fairness(variant: Variant) -> Iterator[str]:
    wins = variant.rows("by_seat", "win_probability").dropna(subset="best")
    wins, own = wins[wins["players"] > 1], variant.rules["players"]
    for players in [own] if own > 1 else [2, 4]:
        if (table := wins[wins["players"] == players])["best"].any():
            first, last = (share_in_words(value_at(table, row)) for row in (0, -1))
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
        times = amount(value_at(landings, top), "times", 3)
        square = landings["square"].iloc[top]
        yield f"A lone token's rolls leave it most often on square {square:,},"
        yield f"{times} a game."
    uses = variant.rows("by_square", "jump_uses")
    uses = uses.assign(to=uses["square"].map(jumps_of(variant)))
    chutes = uses[(uses["to"] < uses["square"]) & (uses["best"] > 0) & np.isfinite(uses["best"])]
    if len(chutes):
        top = int(chutes["best"].argmax())
        yield f"The busiest chute, {chutes['square'].iloc[top]:,} to {chutes['to'].iloc[top]:,},"
        yield f"is taken {amount(value_at(chutes, top), 'times', 3)} a game."


def value_at(rows: pd.DataFrame, row: int) -> Value:
    return Value(*rows[list(Value._fields)].iloc[row])
