"""Compiled rules give the models, the games and the errors that Python gives."""

import numpy as np
import pandas as pd
import pytest

import ludochain
from choosing import GAMBLER, PIG, written
from ludochain import LudochainError
from ludochain.compiler import machine_code
from ludochain.compiler.dynamic import questions
from ludochain.engine import choice
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.model import capacity
from ludochain.pipeline.model_arrays import as_arrays

# Text, floats and negative numbers in a state, and every way of writing events and policies.
MARKET = """
from typing import NamedTuple

class Stall(NamedTuple):
    phase: str
    purse: int
    price: float = 0.5
    stock: tuple = (0, 0)

NEWS = [(), ("rain",), ("rain", "rush")]

def start(players=3):
    return Stall("buy", 0)

def step(stall, luck=0.3, costs=(1, 3)):
    if stall.purse < -4:
        yield 1, Draw()
        yield 2, Win(after=-1)
    elif stall.phase == "buy":
        for day, news in enumerate(NEWS):
            yield day * luck, buy(costs, stall, day), news
    elif sum(stall.stock) < 3:
        yield from sell(stall._replace(phase="buy"))

def buy(costs, stall, day):
    for good, cost in enumerate(costs):
        stock = list(stall.stock)
        stock[good] += 1
        after = Stall("sell", stall.purse - cost, stock=tuple(stock))
        yield Choice((good, "crate")), Again(after), {"spent": cost * stall.price, "days": day}

def sell(stall):
    yield 0.001, Win(), ["rush", "rush"]
    yield 0.999, stall._replace(price=-stall.price)

def thrifty(stall, choices, day, care=2):
    if day == 1:
        return min(choices, key=lambda label: label[0])
    return {label: care + label[0] for label in choices}
"""

GAMES = {
    "pig": written(PIG, goal=12, policy=[{"name": "hold_at", "total": 5}, "random"]),
    "gambler": written(GAMBLER, goal=30, policy="timid"),
    "market": written(MARKET, policy=["thrifty", {"name": "thrifty", "care": 7}, "random"]),
    "ur": load("ur", {"pieces": 1, "policy": "greedy"}).canonical(),
}


def arrays(game, engine):
    found = as_arrays(computation_of(load(game, {"engine": engine})).build())
    note = found.pop("engine")
    assert ("compiled," in str(note)) == (engine == "compiled")
    return found


@pytest.mark.parametrize("name", GAMES)
def test_both_engines_list_the_same_model(name):
    np.testing.assert_equal(arrays(GAMES[name], "compiled"), arrays(GAMES[name], "python"))


@pytest.mark.parametrize("name", GAMES)
def test_a_seed_plays_the_same_games_in_both_engines_on_any_threads(name):
    ours, pythons = (
        ludochain.simulate(GAMES[name], games=2_500, cap=20, max_states=1, engine=engine, threads=2)
        for engine in ("compiled", "python")
    )
    assert "played in machine code" in " ".join(ours.notes.note)
    for table in "summary", "by_turn", "by_seat", "by_state", "by_event":
        pd.testing.assert_frame_equal(getattr(ours, table), getattr(pythons, table))


#: Its last state does what `fault` says. So many lie before it that no sample has it.
COUNT = """
TABLE, PRICES = (1, 2, 3), {1: 2}

def start():
    return 0

def step(n, fault=0, last=999):
    if n == last - 1:
        if fault == 1:
            yield TABLE[n], Win()
        elif fault == 2:
            yield 1 // (n + 1 - last), Win()
        elif fault == 3:
            yield PRICES[n], Win()
        elif fault == 4:
            yield 1 - n, Win()
        elif fault == 5:
            yield 0, Win()
        elif fault == 6:
            yield Choice(1), Win()
            yield 1, Win()
        elif fault == 7:
            raise ValueError("too far")
        elif fault == 8:
            yield 1, Win(), {"digits": n**9 % 1000}
        elif fault == 9:
            yield Choice(1), Win()
            yield Choice(1), Draw()
        else:
            yield 1, Win()
    else:
        yield 1, n + 1
"""


@pytest.mark.parametrize("fault", [1, 2, 3, 4, 5, 6, 7, 9])
def test_a_fault_far_into_the_game_gives_pythons_error(fault):
    def message(call, **keys):
        with pytest.raises(LudochainError, match="at state 998") as error:
            call(written(COUNT, fault=fault, policy="random", **keys))
        return str(error.value)

    expected = message(ludochain.analyse, engine="python")
    assert message(ludochain.analyse, engine="compiled") == expected
    assert message(ludochain.simulate, engine="compiled", max_states=1) == expected


def test_a_number_too_large_for_typed_code_gives_pythons_result():
    found = ludochain.analyse(written(COUNT, fault=8, policy="random", engine="compiled"))
    assert found["mean_count"]["digits"] == pytest.approx(998**9 % 1000, rel=1e-12)


def test_typed_code_that_differs_from_python_is_not_believed():
    source = """
def start():
    return 0
def step(n):
    label = 2 if n else True  # To numba it is always whole, so it would read "1".
    yield Choice(label), Win()
"""
    found = ludochain.analyse(written(source, engine="compiled"))
    assert found.advise(0).choice.tolist() == ["True"]


def test_dynamic_code_that_differs_from_python_is_not_believed(monkeypatch):
    monkeypatch.setattr(questions, "_ratio", lambda weight: (1, 1))
    source = (
        "\ndef start(): return 0\ndef step(n): yield from [(Fraction(1, 2), Win()), (1, End())]"
    )
    with pytest.raises(LudochainError, match="at state 0: the compiled rules differ"):
        ludochain.analyse(written(source, engine="compiled"))


def test_auto_compiles_only_what_python_is_slow_to_finish(monkeypatch):
    def note(call, **keys):
        return " ".join(call(GAMES["pig"], **keys).notes.query("topic == 'engine'").note)

    monkeypatch.setattr(choice, "WORTH_COMPILING", 10_000)
    assert "quicker than compiling" in note(ludochain.analyse)
    assert "listed in machine code" in note(ludochain.analyse, goal=20)
    assert "quicker than compiling" in note(ludochain.simulate, games=100, max_states=1)
    assert "played in machine code" in note(ludochain.simulate, games=10_000, max_states=1)


def test_a_sweep_compiles_once_and_a_later_process_not_at_all(monkeypatch, tmp_path):
    compiled, real = [], machine_code._compiled
    monkeypatch.setattr(machine_code, "_compiled", lambda *a: compiled.append(a) or real(*a))
    monkeypatch.setattr(machine_code, "_folder", lambda: tmp_path)
    for _ in range(2):
        monkeypatch.setattr(machine_code, "_loaded", {})
        found = ludochain.sweep(written(COUNT, engine="compiled", policy="random"), last=[3, 5, 8])
        assert found["mean_length"].tolist() == [3, 5, 8]
    assert len(compiled) == 1


def test_states_of_any_size_and_sign_stay_apart():
    source = """
def start():
    return 1, 1, 0
def step(state):
    a, b, turn = state
    if turn < 39:
        yield 1, (-3 * a, 2 * b + turn % 2, turn + 1)
        yield 1, (-3 * a, 2 * b + turn % 2, 39)
"""
    ours, pythons = (
        computation_of(load(written(source, engine=e))).build() for e in ("compiled", "python")
    )
    assert ours.names(np.arange(ours.size)) == pythons.names(np.arange(pythons.size))


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_a_listing_that_cannot_fit_stops_with_the_size_reached(monkeypatch, engine):
    monkeypatch.setattr(capacity, "free_memory", lambda: 0)
    monkeypatch.setattr(capacity, "_held", lambda: 1)
    with pytest.raises(LudochainError, match=r"does not fit in memory: [\d,]+ states and"):
        ludochain.analyse(GAMES["pig"], goal=100, engine=engine)


def test_long_work_tells_how_it_is_going(monkeypatch, capsys):
    monkeypatch.setattr(capacity, "QUIET_SECONDS", 0)
    computation_of(load(GAMES["pig"], {"goal": 50, "engine": "compiled"})).build()
    assert "transitions are listed so far" in capsys.readouterr().err


def test_a_move_may_have_more_outcomes_than_there_are_states_so_far():
    source = """
def start():
    return 0

def step(n):
    if n < 3:
        for face in range(9_000):
            yield 1, n + face % 2
"""
    results = ludochain.analyse(written(source, engine="compiled"))
    assert (results["states"], results["mean_length"]) == (4, pytest.approx(6))
