"""Chances that are too small for a float."""

import pytest

import ludochain
from choosing import written
from ludochain import LudochainError

COINS = """
from math import comb
def start(): return "start"
def flips():
    for heads in range(1_101):
        yield comb(1_100, heads), {after}
def rarely(call):
    yield 10**200, "start"
    yield 1, call
def step(state):
    if state == "start":
        {step}
"""


def test_an_outcome_too_rare_for_a_float_still_happens():
    results = ludochain.analyse(written(COINS.format(after="heads", step="yield from flips()")))
    assert (results["finish_probability"], results["mean_length"]) == (1, pytest.approx(1))
    assert results["states"] == 1_102
    assert "stuck" not in " ".join(results.notes.note)


@pytest.mark.parametrize(
    ("after", "step"),
    [
        ("'won' if heads == 1_100 else 'start'", "yield from flips()"),
        ("0", "yield 1, rarely(rarely((1, 'won') for _ in 'x'))"),
    ],
    ids=["alone", "nested"],
)
def test_a_game_that_can_end_only_by_one_is_refused(after, step):
    with pytest.raises(LudochainError, match="the weight of the move from start to won is under"):
        ludochain.analyse(written(COINS.format(after=after, step=step)))
