"""A worker goes on to other jobs, but never from one game's to the computing of another."""

import pytest

from ludochain import read_results
from studies import ludochain, write_study

# Each game's rules leave a mark on the process, and end early if they find the other's.
RULES = """
import decimal
from ludochain import Win

def start():
    return 0

def step(square):
    if square == 1 and decimal.getcontext().prec != {other}:
        decimal.getcontext().prec = {own}
    is_last = square == 2 or (square == 1 and decimal.getcontext().prec == {other})
    yield 1, Win() if is_last else square + 1
"""


def test_what_rules_do_to_a_process_does_not_reach_another_game(tmp_path):
    experiments = [
        {
            "name": f"game{own}",
            "game": {"kind": "python", "source": RULES.format(own=own, other=other)},
            "simulate": False,
        }
        for own, other in [(11, 12), (12, 11)]
    ]
    write_study(tmp_path, {"experiments": experiments})
    ludochain(tmp_path, "run", "study.yaml", "tables", "-c1")
    summary = read_results(tmp_path / "results").summary
    assert list(summary.query("quantity == 'mean_length'")["exact"]) == pytest.approx([3, 3])
