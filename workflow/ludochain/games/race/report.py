"""What a race adds to the report: its board, its jumps and its squares."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ludochain.games.race.figures import catalogue
from ludochain.games.race.figures.slider import slider
from ludochain.games.race.figures.views import (
    added_effects,
    jump_name,
    jumps_of,
    lone_mean,
    present_effects,
)
from ludochain.games.race.words import BUMP
from ludochain.report import general
from ludochain.report.blocks import MOST_ROWS, Answers, Block, Heading, Paragraph, Table, paragraph
from ludochain.report.play import finite
from ludochain.tables.views import Experiment, Variant, value_in, values_in
from ludochain.tables.wording import MISSING, amount, best, counted, listed, number, percent, signed

MOST_NAMED = 5


def describe(experiment: Experiment) -> Iterator[Block]:
    return general.describe(experiment, _own(experiment))


def _own(experiment: Experiment) -> Iterator[Block]:
    variant = experiment.first
    yield general.answers(variant)  # so that they come before the race's own
    yield Answers.of({"Where do tokens stick?": _sticking(variant)})
    yield catalogue.board
    for heading, topic in {
        general.LENGTH: _bumps,
        Heading("The shortest game"): _shortest_game,
        Heading("What each jump does"): _jumps,
        Heading("One more jump"): _added_jumps,
        general.STATES: _squares,
    }.items():
        yield heading
        yield from topic(variant)
    yield from (general.TURNS, catalogue.board_by_turn, slider(variant))


def _bumps(variant: Variant) -> Iterator[Block]:
    for bumps in finite(variant, "mean_bumps"):
        yield Paragraph(f"{BUMP} A game has {bumps} bumps on average.")


def _shortest_game(variant: Variant) -> Iterator[Block]:
    steps = variant.table("by_step").pivot(index="step", columns="quantity", values="exact")
    if steps.empty:
        return
    turns, chance = steps["turn"].max(), variant.value("min_length_probability").exact
    sentences = [f"A lone token needs at least {counted(turns, 'turns')}."]
    if chance > 0 and variant.value("min_length").exact == turns:
        odds = f", or 1 in {number(1 / chance)}" if 1e-12 < chance < 0.1 else ""
        sentences.append(f"The chance that a game is so short is {percent(chance)}{odds}.")
    if (rolls := steps["total"].dropna()).size <= MOST_ROWS // 4:
        sentences.append(f"One way is to roll {', '.join(map(number, rolls))}.")
    yield from paragraph(sentences)
    shown = steps[["turn", "total", "landing", "square"]].head(MOST_ROWS).to_numpy()
    cut = f", its first {MOST_ROWS} moves" if len(steps) > MOST_ROWS else ""
    yield Table(
        f"One shortest game{cut}",
        ["Turn", "Roll", "Lands on", "Rests on"],
        [[number(value) for value in row] for row in shown],
    )


def _jumps(variant: Variant) -> Iterator[Block]:
    uses = variant.rows("by_square", "jump_uses").set_index("square")
    if uses.empty:
        return
    effects = present_effects(variant)
    yield from paragraph(_jump_findings(effects, lone_mean(variant)))
    yield catalogue.jump_effects
    shown = uses.join(effects.set_index("square")[["mean_without_jump", "effect"]])
    caption = "Each jump, for a lone token"
    if len(shown) > MOST_ROWS:
        caption = f"The {MOST_ROWS} most used of {len(shown):,} jumps, for a lone token"
        shown = shown.nlargest(MOST_ROWS, "best").sort_index()
    ends = jumps_of(variant)
    rows = [
        [
            f"{'Ladder' if ends[head] > head else 'Chute'} {head:,} → {ends[head]:,}",
            best(value_in(shown, row), 3),
            number(shown["mean_without_jump"].iloc[row]),
            signed(effect) if math.isfinite(effect := shown["effect"].iloc[row]) else MISSING,
        ]
        for row, head in enumerate(shown.index)
    ]
    yield Table(caption, ["Jump", "Uses a game", "Mean without it", "Turns it adds"], rows)


def _jump_findings(jumps: pd.DataFrame, mean: float) -> Iterator[str]:
    if jumps.empty:
        return
    ending = jumps[np.isfinite(jumps["mean_without_jump"])]
    if math.isinf(mean):
        cure = f"Removing {_named(ending, 'or')}" if len(ending) else "No one jump's removal"
        yield f"A lone token may never finish. {cure} would cure that."
        return
    if len(ending):
        for does, effect in ("saves", -ending["effect"]), ("adds", ending["effect"]):
            if effect.max() > 0:
                name = jump_name(ending.iloc[effect.argmax()]).capitalize()
                yield f"{name} {does} the most, {counted(effect.max(), 'turns', 3)}."
    if len(needed := jumps.drop(ending.index)):
        yield f"The game might never end without {_named(needed, 'or')}."
    for ladder, does in (True, "lengthens"), (False, "shortens"):
        if len(odd := ending[ending["contrary"] & (ending["ladder"] == ladder)]):
            each = "each of " if len(odd) > 1 else ""
            yield f"Against expectation, {each}{_named(odd)} {does} the game."


def _named(jumps: pd.DataFrame, last: str = "and") -> str:
    return listed([jump_name(jump) for _, jump in jumps.iterrows()], last, MOST_NAMED)


def _added_jumps(variant: Variant) -> Iterator[Block]:
    jumps = added_effects(variant)
    ending = jumps[np.isfinite(jumps["mean_length"])].sort_values("mean_length", kind="stable")
    if ending.empty:
        return

    def outcome(rows: pd.DataFrame, at: int) -> str:
        jump = rows.iloc[at]
        return f"{jump_name(jump, 'a')} would make it {number(jump['mean_length'])}"

    if math.isinf(mean := lone_mean(variant)):
        sentences = [
            f"One new jump can give a lone token a finite mean: {outcome(ending, 0)} turns."
        ]
    else:
        extremes = dict.fromkeys(outcome(ending, at) for at in (0, -1))
        sentences = [
            f"A lone token's mean is {counted(mean, 'turns')}.",
            f"At the extremes, {', and '.join(extremes)}.",
        ]
        for ladder, at, way in (True, -1, "help"), (False, 0, "hinder"):
            if len(odd := ending[ending["contrary"] & (ending["ladder"] == ladder)]):
                sentences.append(f"Not every {'ladder' if ladder else 'chute'} would {way}:")
                sentences.append(f"{outcome(odd, at)}.")
    yield from paragraph(sentences)
    yield catalogue.added_jumps


def _squares(variant: Variant) -> Iterator[Block]:
    landings = variant.known("by_square", "landings")
    if landings.empty:
        return
    start, finish = variant.rules["start"], variant.rules["squares"]
    between = landings[landings["square"].between(start + 1, finish - 1)]
    sentences = []
    if len(seen := between[(between["best"] > 0) & np.isfinite(between["best"])]):
        least = int(seen["best"].argmin())
        sentences.append(
            f"Of the squares that a lone token can land on, {seen['square'].iloc[least]:,} is "
            f"landed on least: {amount(value_in(seen, least), 'times', 3)} a game."
        )
    if len(never := between["square"][between["exact"] == 0]):
        some = ", ".join(map(str, never.head(2 * MOST_NAMED)))
        if len(never) > 2 * MOST_NAMED:
            some += "…"
        sentences.append(f"No roll ever lands on {counted(len(never), 'squares')} ({some}).")
    yield from paragraph(sentences)
    yield from (catalogue.landings, catalogue.turns_to_finish)
    if len(landings) <= MOST_ROWS:
        yield _every_square(variant, landings["square"])
    rolls = variant.rows("by_roll", "turns_to_finish")
    if len(rolls) > 1 and np.isfinite(rolls["best"]).all():
        low, high = (rolls.iloc[at] for at in (rolls["best"].argmin(), rolls["best"].argmax()))
        yield Paragraph(
            f"The best first roll is {number(low['total'])}, which leaves "
            f"{counted(low['best'], 'turns')} to go on average. The worst is "
            f"{number(high['total'])}, which leaves {number(high['best'])}."
        )
    yield catalogue.first_roll


def _every_square(variant: Variant, squares: "pd.Series[int]") -> Table:
    quantities = {
        "fewest_turns": "Fewest turns to stand there",
        "landings": "Landings a game",
        "turns_to_finish": "Mean turns to finish",
    }
    columns = [[f"{square:,}" for square in squares]]
    for quantity in quantities:
        rows = variant.rows("by_square", quantity).set_index("square").reindex(squares)
        columns.append([best(value) for value in values_in(rows)])
    columns[1] = [turns.replace("∞", "never") for turns in columns[1]]
    cells = list(zip(*columns, strict=True))
    header = ["Square", *quantities.values()]
    return Table("Every square, for a lone token", header, cells, for_look_up=True)


def _sticking(variant: Variant) -> Iterator[str]:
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
