"""Equal outcomes of a wide node are listed as one transition, by either engine."""

from fractions import Fraction

import numpy as np
import pytest

import ludochain
from choosing import written
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.games.python.rulebook import Rulebook
from ludochain.model import budget
from ludochain.pipeline.model_arrays import as_arrays

ENGINES = "python", "compiled"

# Battles of Risk, three dice against two, until one side has lost so many armies.
RISK = """
from itertools import product
def start():
    return 0, 0
def step(lost, armies=2):
    for dice in product(range(1, 7), repeat=5):
        pairs = zip(sorted(dice[:3], reverse=True), sorted(dice[3:], reverse=True))
        won = sum(mine > theirs for mine, theirs in pairs)
        after = lost[0] + 2 - won, lost[1] + won
        yield 1, Win() if after[1] >= armies else End() if after[0] >= armies else after
"""

# The outcomes differ, or not, in each thing that an outcome has.
MIXED = """
def start():
    return 0
def step(square, tenth=0.1):
    for roll in range(120):
        after = Win() if square + roll % 3 >= 4 else square + roll % 3
        weight = (1 + roll % 2) * tenth
        if roll < 20:
            yield weight, bonus(square, roll % 3), "bonus"
        elif roll < 40 and square == 0:
            yield weight, Again(1)
        elif roll < 60:
            yield weight, after, {"coins": (roll % 5 - 2) * 0.0, "gems": roll % 4}
        elif roll < 80:
            yield weight, after, ["gems", "coins"][: roll % 7]
        else:
            yield weight, after
def bonus(square, size):
    for roll in range(50):
        yield 1, min(3, square + roll % 2), {"coins": size * (roll % 3)}
"""


def built(game, **keys):
    return computation_of(load(game, keys)).build()


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("weight", [1, 1 / 7776])
def test_a_battle_of_risk_has_three_transitions_with_the_published_chances(engine, weight):
    model = built(written(RISK.replace("yield 1", f"yield {weight}")), engine=engine)
    first = model.probability[model.transitions_from(model.start)]
    # Osborne (2003), Markov chains for the RISK board game revisited, Mathematics Magazine 76.
    assert sorted(first) == [float(Fraction(ways, 7776)) for ways in (2275, 2611, 2890)]


@pytest.mark.parametrize("tenth", [0.1, 0.5, 3, 2**50])
def test_both_engines_merge_alike_and_no_answer_changes(tenth, monkeypatch):
    game = written(MIXED.replace("tenth=0.1", f"tenth={tenth}"))
    pythons, compiled = (as_arrays(built(game, engine=engine)) for engine in ENGINES)
    np.testing.assert_equal(compiled | {"engine": ""}, pythons | {"engine": ""})

    def answers():
        results = ludochain.analyse(game, engine="python")
        return [*results.by_turn.exact, *results.by_event.exact, *results.by_total.exact]

    ours = answers()
    monkeypatch.setattr(Rulebook, "merges", False)
    assert ours == pytest.approx(answers(), rel=1e-9, abs=1e-12, nan_ok=True)


@pytest.mark.parametrize("engine", ENGINES)
def test_an_outcome_that_is_merged_counts_a_tenth_against_the_limit(engine, monkeypatch):
    # After 0, 1, 2 and 3 battles there are 1, 3, 3 and 1 states, each with 7,776 outcomes.
    game = written(RISK, armies=4, engine=engine, max_states=20)
    monkeypatch.setattr(budget, "TRANSITIONS_ALWAYS_ALLOWED", 8 * 778 + 30)
    assert len(built(game).target) <= 8 * 3
    monkeypatch.setattr(budget, "TRANSITIONS_ALWAYS_ALLOWED", 7 * 778)
    assert "5,446 transitions" in built(game).reason
