"""A game's Markov chain, for the report: its states, its long run, its structure, its summary."""

import math
from collections.abc import Iterator
from itertools import repeat

from ludochain.figures import catalogue
from ludochain.figures.figure import FEW_STATES
from ludochain.report.blocks import (
    MOST_ROWS,
    Block,
    Paragraph,
    Table,
    largest_rows,
    paragraph,
    value_columns,
)
from ludochain.report.play import differing_quantiles, has_no_end, largest
from ludochain.tables import outcomes
from ludochain.tables.schema import QUANTILES
from ludochain.tables.views import Variant, values_in
from ludochain.tables.wording import (
    MISSING,
    PERCENT,
    capitalised,
    counted,
    number,
    percent,
    share_in_words,
    stated,
    titled,
)

LONGEST_FRACTION = 24
MOST_IN_A_CLASS = 12
METHODS = {
    "stationary": "Elimination",
    "stationary_by_power_iteration": "Power iteration",
    "stationary_by_eigenvector": "Eigenvector",
    "stationary_by_null_space": "Null space",
}


def long_run_answer(variant: Variant) -> Iterator[str]:
    """Nothing for a game that is sure to end, whose long run would only repeat its endings."""
    if variant.value("finish_probability").best == 1:
        return
    shares = outcomes.long_run(variant)
    if len(shares := shares[shares["best"] > 0]):
        named = shares.assign(label=f"{variant.presentation.state_words().noun} " + shares["label"])
        if has_no_end(variant):
            yield "It has no end."
        yield f"In the long run, {largest(named, 'states')}"
        if (classes := variant.value("closed_classes").exact) > 1:
            yield f"It has {number(classes)} closed classes, and never leaves the one it enters."


def settling_answer(variant: Variant) -> Iterator[str]:
    """Nothing for a game that is sure to end, where it would only restate the length."""
    if variant.value("finish_probability").best == 1:
        return
    limit, unit = "the long run", variant.step_unit
    if (period := variant.value("period").exact) > 1:
        limit = "that cycle"
        yield f"It cycles with a period of {counted(period, unit)}."
    if math.isfinite(settled := variant.value("settling_time").exact):
        yield f"After {counted(settled, unit)}, the chances are within 1% of {limit}."


def states(variant: Variant) -> Iterator[Block]:
    visits = variant.known("by_transient_state", "visits")
    if visits.empty:
        return
    yield from (catalogue.visits, catalogue.turns_to_finish)
    owner, noun = variant.presentation.state_words(transient=True)
    visits, cut = largest_rows(visits, "{} most visited")
    left, wins = (
        variant.rows("by_transient_state", quantity).set_index("state").reindex(visits["state"])
        for quantity in ("turns_to_finish", "win_probability")
    )
    columns = {
        noun.capitalize(): variant.labels(visits["name"]),
        f"Mean visits a {variant.trial}": [stated(value) for value in values_in(visits)],
        f"Mean {variant.turn_unit} to finish": [stated(value) for value in values_in(left)],
        "The mover wins": [share_in_words(value, 4) for value in values_in(wins)],
    }
    yield Table.of(
        f"Each {noun} that {owner} visits before the end{cut}", columns, for_look_up=True
    )


def turns(variant: Variant) -> Iterator[Block]:
    entropy = variant.known("by_turn", "entropy")
    if len(entropy) and (peak := entropy.iloc[entropy["best"].argmax()])["best"] > 1e-12:
        owner, noun = variant.presentation.state_words()
        yield Paragraph(
            f"{capitalised(owner)}'s {noun} is hardest to guess after "
            f"{counted(peak['turn'], variant.unit)}. Its entropy is then "
            f"{number(peak['best'])} nats, that of {number(math.exp(peak['best']), 3)} equally "
            f"likely {noun}s."
        )
        yield catalogue.entropy
    if len(variant.table("by_turn_and_state")) or variant.notes("course"):
        yield catalogue.distribution_over_time


def long_run(variant: Variant) -> Iterator[Block]:
    shares = variant.known("by_state", "long_run")
    if shares.empty:
        return
    yield catalogue.long_run
    noun = variant.presentation.state_words().noun
    shares, cut = largest_rows(shares, "largest {}")
    columns = {noun.capitalize(): variant.labels(shares["name"])}
    columns |= value_columns(values_in(shares), repeat(PERCENT))
    if not cut:
        columns["As a fraction"] = [_short(fraction) for fraction in shares["fraction"]]
    yield Table.of(f"The share of time, by {noun}{cut}", columns)
    if variant.value("closed_classes").exact > 1:
        yield _classes(variant)
    yield from _methods(variant)


def _short(fraction: object) -> str:
    fits = isinstance(fraction, str) and len(fraction) <= LONGEST_FRACTION
    return str(fraction).removesuffix("/1") if fits else MISSING


def _classes(variant: Variant) -> Table:
    by_state, classes = (
        variant.table(table).pivot(index=keys, columns="quantity", values="exact")
        for table, keys in (("by_state", ["state", "name"]), ("by_class", ["closed_class"]))
    )
    rows = []
    for closed, found in classes.head(MOST_ROWS).iterrows():
        vector = by_state["stationary"][by_state["closed_class"] == closed].droplevel("state")
        first = vector[:MOST_IN_A_CLASS]
        pairs = zip(variant.labels(first.index), first, strict=True)
        shares = ", ".join(f"{label}: {percent(share, 4)}" for label, share in pairs)
        if len(first) < len(vector):
            shares += ", …"
        rows.append([str(closed), percent(found["absorption"], 6), number(found["period"]), shares])
    header = ["Class", "Chance of entering it", "Period", "Stationary distribution"]
    return Table("Closed classes, each with its own stationary distribution", header, rows)


def _methods(variant: Variant) -> Iterator[Block]:
    if math.isnan(gap := variant.value("method_gap").exact):
        return
    verdict = "agree with it" if gap < 1e-9 else "lose accuracy on this chain, and differ from it"
    yield Paragraph(
        "The stationary distribution comes from an elimination that never subtracts. Power "
        f"iteration, the eigenvector and the null space {verdict}: the largest gap is "
        f"{number(gap, 2)}."
    )
    found = {name: variant.rows("by_state", q).head(MOST_ROWS) for q, name in METHODS.items()}
    columns = {
        name: [percent(share, 10) for share in rows["exact"]] for name, rows in found.items()
    }
    noun = variant.presentation.state_words().noun
    names = {noun.capitalize(): variant.labels(found["Elimination"]["name"])}
    yield Table.of("The stationary distribution, four ways", names | columns, for_look_up=True)


def structure(variant: Variant) -> Iterator[Block]:
    if math.isfinite(variant.value("states").exact) or len(variant.table("by_transition")):
        yield from paragraph(_structure_sentences(variant))
        if 0 < len(variant.rows("by_class_member", "class")) <= FEW_STATES:
            yield catalogue.transition_graph
        yield from (catalogue.transition_matrix, catalogue.eigenvalues)


def _structure_sentences(variant: Variant) -> Iterator[str]:
    if math.isfinite(count := variant.value("states").exact):
        yield f"The chain has {counted(count, 'states')} that can be reached."
    traps, ends = variant.value("traps").exact, variant.value("finish_probability").exact > 0
    if ends and traps > 0:
        yield f"It has {counted(traps, 'traps')}: a trap is a set of states that no move leaves,"
        yield f"and in which a {variant.trial} never ends."
    elif ends and variant.value("closed_classes").exact == 1:
        yield "The finish is the only state that is never left."
    if (second := variant.value("second_eigenvalue").exact) < 1 - 1e-6:
        owner = variant.presentation.state_words().owner
        yield f"The second eigenvalue of {owner}'s matrix has modulus"
        yield f"{number(second, 6)}; the nearer that is to 1, the longer the start matters."


def summary(variant: Variant) -> Iterator[Block]:
    """Every quantity of the summary, exact beside simulated."""
    declared = variant.experiment.declared
    held = dict.fromkeys([*variant.headline, *declared])
    shown = [quantity for quantity in held if _worth_a_row(variant, quantity)]
    units = [variant.unit_of(quantity) for quantity in shown]
    names = [declared[quantity].label.replace("game", variant.trial) for quantity in shown]
    labels = [titled(name, unit) for name, unit in zip(names, units, strict=True)]
    whose = f" of {variant.mention}" * (len(variant.experiment.variants) > 1)
    values = value_columns(map(variant.value, shown), units, digits=9)
    yield Table.of(f"The summary{whose}", {"Quantity": labels} | values)
    yield from paragraph(differing_quantiles(variant, QUANTILES))


def _worth_a_row(variant: Variant, quantity: str) -> bool:
    value, finishes = variant.value(quantity).best, variant.value("finish_probability").best
    restates = quantity in ("mean_length_if_finished", "mean_turns")
    if restates and math.isclose(value, variant.value("mean_length").best, rel_tol=1e-12):
        return False
    if quantity == "sd_length" and outcomes.constant_length(variant):
        return False
    # In a game that is not meant to end, a closed class is not a trap.
    if quantity == "traps" and not finishes > 0:
        return False
    return not math.isnan(value) and (value != 0 or not variant.experiment.omits_zero(quantity))
