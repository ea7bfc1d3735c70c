"""A quantity that is read as a number is the one in the summary's table."""

import numpy as np
import pytest

import ludochain
from ludochain.games.python import computation

RACE = {"squares": 20, "jumps": {3: 11, 17: 4}, "players": 2}


def assert_numbers_are_the_summarys(results, numbers):
    summary = results.summary.set_index("quantity")
    for quantity, number in numbers.items():
        row = summary.loc[quantity]
        assert type(number) is float
        np.testing.assert_equal(number, row["estimate"] if np.isnan(row["exact"]) else row["exact"])


@pytest.mark.parametrize("call", [ludochain.analyse, ludochain.simulate])
@pytest.mark.parametrize(
    ("game", "keys"), [(RACE, {}), ("pig", {"goal": 8}), ("hiv-cohort", {}), ("bank-queue", {})]
)
def test_each_number_is_exact_if_that_is_known_and_else_the_estimate(call, game, keys):
    results = call(game, **keys)
    numbers = {quantity: results[quantity] for quantity in results.summary["quantity"]}
    assert numbers
    assert_numbers_are_the_summarys(results, numbers)


def test_a_value_that_was_read_before_the_model_was_listed_keeps_its_digits(monkeypatch):
    monkeypatch.setattr(computation, "WORTH_SKIPPING_THE_MODEL", 10)
    results = ludochain.analyse("pig", goal=12)
    early = {quantity: results[quantity] for quantity in ("value", "states")}
    assert_numbers_are_the_summarys(results, early)
    assert_numbers_are_the_summarys(results, {"error_bound": results["error_bound"]})
