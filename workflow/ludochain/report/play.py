"""How a game goes, for the report: its length, its endings, its seats and its events."""

import math
from collections.abc import Iterator

import pandas as pd

from ludochain.figures import catalogue
from ludochain.figures.measures import CLEAR, ROUNDING
from ludochain.report.blocks import Block, Table, paragraph, values_table
from ludochain.tables.outcomes import (
    by_players,
    constant_length,
    endings,
    event_counts,
    favourite_halfway,
    first_and_last,
    seats_in_words,
)
from ludochain.tables.views import Value, Variant, value_in
from ludochain.tables.wording import (
    PERCENT,
    amount,
    capitalised,
    counted,
    difference,
    number,
    percent,
    share_in_words,
    stated,
)

MOST_NAMED = 4
A_ROUND = "A round is one turn for each player."


def finite(variant: Variant, *quantities: str) -> list[str]:
    """These quantities as text, or none unless all are finite."""
    values = [variant.value(quantity) for quantity in quantities]
    return [stated(v) for v in values] if all(math.isfinite(v.best) for v in values) else []


def has_no_end(variant: Variant) -> bool:
    """Whether the game has no finish at all, as opposed to one that cannot be reached."""
    return variant.value("finish_probability").exact == 0 and not variant.notes("traps")


def length_answer(variant: Variant) -> Iterator[str]:
    if has_no_end(variant):
        return
    unit, finishes = variant.unit, variant.value("finish_probability")
    mean, if_finished = variant.value("mean_length"), variant.value("mean_length_if_finished")
    if finishes.exact == 0:
        yield f"For ever: no {variant.trial} can finish."
    elif constant := constant_length(variant):
        yield f"{constant}."
    elif math.isfinite(mean.best):
        yield f"{capitalised(amount(mean, unit))} on average{variant.for_players}."
    elif math.isfinite(if_finished.best):
        yield f"The {share_in_words(finishes)} of {variant.trials} that finish take"
        yield f"{amount(if_finished, unit)} on average{variant.for_players}."
    elif mean.exact == math.inf:
        yield "It may never end."
    median = variant.value("median_length")
    if math.isfinite(median.best) and not constant_length(variant):
        yield f"Half of all {variant.trials} are over within {amount(median, unit)}."
    tables = variant.known("by_players", "mean_length")
    if variant.players == 1 and len(tables) and math.isfinite(tables["best"][0]):
        yield f"With {tables['players'][0]} players the mean is"
        yield f"{amount(value_in(tables, 0), 'rounds')}. {A_ROUND}"
    elif unit == "rounds" and finishes.best > 0:
        yield A_ROUND


def dragging_answer(variant: Variant) -> Iterator[str]:
    if constant_length(variant):
        return
    unit = variant.unit
    tenth, hundredth = (variant.value(quantity) for quantity in ("length_q90", "length_q99"))
    if math.isfinite(tenth.best) and tenth.best == hundredth.best:
        yield f"Of 100 {variant.trials}, at least 99 end within {amount(hundredth, unit)}."
    elif math.isfinite(tenth.best):
        longer = f", and 99 in 100 within {stated(hundredth)}" * math.isfinite(hundredth.best)
        yield f"Nine {variant.trials} in ten end within {amount(tenth, unit)}{longer}."
    twice = 2 * variant.value("median_length").best
    ended = variant.known("by_turn", "length_cdf")
    for row in ended[ended["turn"] == twice].to_dict("records"):
        still = Value(1 - row["exact"], 1 - row["estimate"], row["stderr"])
        if still.best > 1e-6:
            yield f"After {counted(twice, unit)}, twice the median,"
            yield f"{share_in_words(still, 2)} are still going."
    if 0 < (finishes := variant.value("finish_probability").exact) < 1:
        yield f"{percent(1 - finishes)} of {variant.trials} never end."
    yield from variant.notes("cut_off")


def fairness_answer(variant: Variant) -> Iterator[str]:
    wins = variant.wins()
    for players in [variant.players] if variant.players > 1 else [2, 4]:
        if len(table := wins[wins["players"] == players]) > 1 and table["best"].any():
            yield f"{seats_in_words(table)}."
    if variant.players > 1:
        yield from _gap_sentences(variant)


def _gap_sentences(variant: Variant) -> Iterator[str]:
    gap, chances = variant.value("seat_gap"), variant.own_wins()["best"]
    if not (chances.any() and math.isfinite(gap.best)):
        return
    if gap.exact < ROUNDING:
        yield f"No {variant.side} is better off than another."
    elif math.isnan(gap.exact) and gap.estimate < CLEAR * gap.stderr:
        yield f"The seat gap, {difference(gap, PERCENT)}, is too small to tell from none."
    elif len(chances) == 2:
        yield f"The seat gap is {difference(gap, PERCENT)}."
    else:
        best, worst = (variant.teams.in_words(int(n)) for n in (chances.argmax(), chances.argmin()))
        yield f"The seat gap is {difference(gap, PERCENT)},"
        yield f"between {best}, the best, and {worst}, the worst."


def tension_answer(variant: Variant) -> Iterator[str]:
    yield from variant.notes("learned_chances")
    changes, comeback = variant.value("lead_changes"), variant.value("comeback_probability")
    if changes.exact == 0:
        yield "From round to round, the favourite to win never changes."
    elif math.isfinite(changes.best):
        yield "From round to round, the favourite to win changes"
        yield f"{amount(changes, 'times', 3)} in an average game."
    if halfway := favourite_halfway(variant):
        played, chance = halfway
        yield f"After {counted(played, 'rounds')}, half a typical game, the favourite has a chance"
        yield f"of {share_in_words(chance)}."
    if comeback.best > 0:
        behind = percent(1 / (2 * variant.teams.count))
        winner = "team" if variant.side == "team" else "player"
        yield f"{share_in_words(comeback)} of games are won by a {winner} whose chance was"
        yield f"once under {behind}."
    undecided, turns = variant.value("undecided_turns"), variant.value("mean_turns")
    if undecided.best == 0:
        yield "The result is 90% sure from the start."
    elif turns.best - undecided.best < 0.1:
        # Then under a tenth of games are decided a turn or more before they end.
        yield "The result is seldom 90% sure before the last turn."
    elif math.isfinite(undecided.best + turns.best):
        yield f"On average, the result is first 90% sure after {stated(undecided, 3)} of the"
        yield f"{amount(turns, 'turns', 3)} that the players take in all."


def ending_answer(variant: Variant) -> Iterator[str]:
    """Says nothing if there is one ending, or if the seats' chances say it all."""
    ways = endings(variant)
    if len(ways) > max(1, len(variant.own_wins())):
        yield largest(ways, "endings")
    yield from variant.notes("traps")


def largest(shares: pd.DataFrame, things: str) -> str:
    """As in "Win: 60%; Draw: 30%; and 5 other endings."""
    top = shares.nlargest(MOST_NAMED + (len(shares) == MOST_NAMED + 1), "best")
    named = [f"{name}: {share_in_words(value_in(top, i))}" for i, name in enumerate(top["label"])]
    named += [f"and {len(shares) - len(top):,} other {things}"] * (len(shares) > len(top))
    return f"{'; '.join(named)}."


def length(variant: Variant) -> Iterator[Block]:
    if constant_length(variant):
        return
    yield from paragraph(_length_sentences(variant))
    if variant.value("finish_probability").best > 0:
        yield from (catalogue.length, catalogue.length_cumulative)


def _length_sentences(variant: Variant) -> Iterator[str]:
    unit, mean = variant.unit, variant.value("mean_length")
    if found := finite(variant, "mean_length", "sd_length"):
        yield f"The mean is {amount(mean, unit)}{variant.for_players},"
        yield f"with a standard deviation of {found[1]}."
    if found := finite(variant, "mode_length"):
        yield f"The likeliest length is {found[0]}."
    if math.isfinite(shortest := variant.value("min_length").exact):
        yield f"The shortest {variant.trial} takes {counted(shortest, unit)}."
    if found := finite(variant, "length_q25", "length_q75", "length_q025", "length_q975"):
        lower, upper, low, high = found
        if low != high:
            yield f"The middle half of {variant.trials} take from {lower} to {upper} {unit},"
            yield f"and the middle 95% from {low} to {high}."
    if name := variant.experiment.other_length:
        other = variant.value(name)
        if math.isfinite(other.best) and not math.isclose(other.best, mean.best):
            total = amount(other, variant.unit_of(name))
            yield f"All told, a {variant.trial} has {total} on average."


def ways_to_end(variant: Variant) -> Iterator[Block]:
    if len(ways := endings(variant)) > 1:
        yield catalogue.outcomes
        yield values_table("The chance of each ending", "Ending", ways, PERCENT)


def seats(variant: Variant) -> Iterator[Block]:
    wins = variant.wins()
    if not (wins := wins[wins.duplicated("players", keep=False)])["best"].any():
        return
    tables = by_players(wins)
    firsts, lasts = zip(*(first_and_last(table, 4) for table in tables.values()), strict=True)
    unit = variant.unit if variant.players > 1 else "rounds"
    columns = {
        "Players": [str(players) for players in tables],
        f"Mean length ({unit})": [stated(_mean_length(variant, players)) for players in tables],
        f"First {variant.side} wins": firsts,
        f"Last {variant.side} wins": lasts,
        "Equal share": [percent(table["best"].mean(), 4) for table in tables.values()],
    }
    yield from (catalogue.seats, catalogue.win_chances, catalogue.favourite)
    yield Table.of("Length and fairness by the number of players", columns)


def _mean_length(variant: Variant, players: int) -> Value:
    mean = variant.value_at("by_players", "mean_length", players=players)
    return variant.value("mean_length") if math.isnan(mean.best) else mean


def events(variant: Variant) -> Iterator[Block]:
    counts, per = event_counts(variant)
    if len(counts):
        yield catalogue.events
        caption = f"Each event's mean total in a {per}{variant.over_players}"
        yield values_table(caption, "Event", counts, "")
    if len(discounted := variant.known("by_event", "discounted_total")):
        labelled = discounted.assign(label=discounted["event"])
        yield values_table("Each event's mean discounted total", "Event", labelled, "")


def differing_quantiles(variant: Variant, levels: dict[str, float]) -> Iterator[str]:
    """Explains how a simulated quantile came to be one turn from the exact one."""
    ended = variant.known("by_turn", "length_cdf").set_index("turn")["exact"]
    for quantity, level in levels.items():
        exact, estimate, _ = variant.value(quantity)
        if abs(exact - estimate) == 1 and (edge := min(exact, estimate)) in ended.index:
            yield (
                f"The {variant.experiment.subject(quantity)} is exactly {number(exact)} but "
                f"simulates as {number(estimate)}: {percent(ended[edge], 5)} of {variant.trials} "
                f"end within {counted(edge, variant.unit)}, and a sample can fall on the other "
                f"side of {percent(level)}."
            )
