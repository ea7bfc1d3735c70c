"""A variant's summary, exact beside simulated: the answers first, and the bookkeeping last."""

import math

from ludochain.report.blocks import Table
from ludochain.tables.views import Variant
from ludochain.tables.wording import number, quantity_name, with_error

FIRST = (
    *("mean_length", "mean_length_if_finished", "sd_length", "mode_length", "min_length"),
    *("min_length_probability", "length_q025", "length_q25", "median_length", "length_q75"),
    *("length_q90", "length_q975", "length_q99", "finish_probability", "draw_probability"),
)
#: These count what the simulation did, so they have no error.
COUNTS = ("games", "games_cut_off", "steps", "shuffles")
LAST = (
    *("states", "classes", "closed_classes", "traps", "period", "second_eigenvalue"),
    *("settling_time", "method_gap", "untabulated_tail", "error_bound", "cut_off", *COUNTS),
)
#: At zero, these only say that the game has no such thing.
ONLY_IF_ANY = ("share_in_jail", "fines_per_roll", "fines_per_turn", "cut_off")


def summary_table(variant: Variant) -> Table:
    held = list(variant.table("summary")["quantity"])
    own = [q for q in (*variant.headline, *held) if q not in FIRST + LAST]
    rows = []
    for quantity in dict.fromkeys((*FIRST, *own, *LAST)):
        if _worth_a_row(variant, quantity):
            exact, estimate, stderr = variant.value(quantity)
            simulated = number(estimate) if quantity in COUNTS else with_error(estimate, stderr)
            digits = 2 if 0 < abs(exact) < 1e-11 else 9
            rows.append([quantity_name(quantity).capitalize(), number(exact, digits), simulated])
    whose = f" of {variant.name}" * (len(variant.experiment.variants) > 1)
    caption = f"The summary{whose}, exact beside simulated (times in {variant.unit})"
    return Table(caption, ["Quantity", "Exact", "Simulated ± standard error"], rows)


def _worth_a_row(variant: Variant, quantity: str) -> bool:
    value, finishes = variant.value(quantity).best, variant.value("finish_probability").best
    if quantity == "mean_length_if_finished" and value == variant.value("mean_length").best:
        return False
    # Where nothing is meant to end, the one closed class is no trap.
    if quantity == "traps" and math.isnan(finishes):
        return False
    return not (math.isnan(value) or (value == 0 and quantity in ONLY_IF_ANY))
