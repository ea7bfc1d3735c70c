"""Games that users write as a step function."""

import json
import math
import re
import textwrap

import pytest

import ludochain
from agreeing import assert_simulation_agrees
from drawing import draw, experiment_of, prose
from lookup import estimate, exact, notes, rows
from ludochain import InputError, LudochainError
from ludochain.games.kinds import restore
from ludochain.games.loading import load


def written(source, **keys):
    preamble = "from fractions import Fraction; from ludochain import Again, Draw, Win"
    return {"kind": "python", "source": preamble + textwrap.dedent(source)} | keys


RUIN = """
def start(money=3):
    return money

def step(money_left, goal=10, odds=Fraction(1, 2)):
    if 0 < money_left < goal:
        yield odds, money_left + 1, "up"
        yield 1 - odds, money_left - 1
"""

# The one who rolls a one loses to the next seat; a two rolls again; a three is a draw.
DUEL = """
def start(players=3):
    return "ready"

def step(state):
    yield 1, Win(after=1)
    yield 1, Again(state), ["two", "two"]
    yield 1, Draw()
    yield 3, state
"""

WEATHER = """
def start():
    return "sun"

def step(sky):
    yield (1 if sky == "sun" else 2), "rain", "wet"
    yield (3 if sky == "sun" else 2), "sun"
"""

LEAKY = """
def start(players=2):
    return 0

def step(state):
    if state == "pit":
        yield 1, state, "cry"
    else:
        yield from [(1, Win()), (1, "pit"), (2, 0)]
"""


def test_gamblers_ruin_ends_where_the_closed_form_says():
    results = ludochain.analyse(written(RUIN), odds="2/5", money="4")
    reached = (1 - 1.5**4) / (1 - 1.5**10)
    assert exact(results, "absorption", "by_state", name="10") == pytest.approx(reached)
    assert exact(results, "mean_length") == pytest.approx((4 - 10 * reached) / 0.2)
    assert exact(results, "mean_count", "by_event") == pytest.approx(2 * (4 - 10 * reached))
    assert (
        rows(ludochain.analyse(written(RUIN)), "summary", "mean_length").fraction.item() == "21/1"
    )


def test_float_weights_claim_no_fraction():
    results = ludochain.analyse(written(RUIN.replace("Fraction(1, 2)", "1 / 2")))
    assert exact(results, "mean_length") == pytest.approx(21)
    assert rows(results, "summary", "mean_length").fraction.isna().all()


@pytest.mark.parametrize("players", [1, 2, 3, 7])
def test_turns_go_round_the_table(players):
    results, on = ludochain.analyse(written(DUEL), players=players), 3 / 5
    last_mover = [on**seat * (1 - on) / (1 - on**players) for seat in range(players)]
    wins = [last_mover[seat - 1] / 2 for seat in range(players)]
    assert list(rows(results, "by_seat", "win_probability").exact) == pytest.approx(wins)
    assert exact(results, "draw_probability") == pytest.approx(1 / 2)
    assert exact(results, "mean_turns") == pytest.approx(5 / 2)
    assert exact(results, "mean_length") == pytest.approx(1 / (1 - on**players))
    assert exact(results, "sd_length") == pytest.approx(on ** (players / 2) / (1 - on**players))
    assert exact(results, "length_pmf", "by_turn", turn=1) == pytest.approx(1 - on**players)
    assert exact(results, "mean_count", "by_event", event="two") == pytest.approx(1)


def test_a_game_of_a_trillion_rounds_is_shared_out_exactly():
    rules = "\ndef start(players=2): return 0\ndef step(s): yield 1, Win(); yield 2 * 10**12, s"
    results = ludochain.analyse(written(rules))
    assert exact(results, "mean_length") == pytest.approx(1e12 + 0.75, abs=0.01)
    first, second = rows(results, "by_seat", "win_probability").exact
    assert first - second == pytest.approx(2.5e-13, rel=0.01)


def test_a_finish_reached_with_again_still_ends_its_turn():
    rules = "\ndef start(): return 0\ndef step(s):\n    if s < 3: yield 1, Again(s + 1)"
    assert exact(ludochain.analyse(written(rules)), "mean_length") == 1
    for limit in 1, 100:
        simulated = ludochain.simulate(written(rules), 10, max_states=limit)
        assert estimate(simulated, "mean_length") == (1, 0)


def test_a_game_that_is_over_at_the_start():
    assert exact(ludochain.analyse(written(RUIN), money=0), "mean_length") == 0
    assert estimate(ludochain.simulate(written(RUIN), 10, money=0), "mean_length") == (0, 0)


def test_a_trap_is_named_and_is_not_a_draw():
    results = ludochain.analyse(written(LEAKY))
    assert exact(results, "finish_probability") == pytest.approx(1 / 2)
    assert exact(results, "draw_probability") == 0
    assert exact(results, "mean_length_if_finished") == pytest.approx(4 / 3)
    assert exact(results, "mean_length") == exact(results, "mean_count", "by_event") == math.inf
    assert "stuck on pit" in notes(results)


def test_a_game_without_an_end_gets_its_long_run():
    results = ludochain.analyse(written(WEATHER))
    assert exact(results, "long_run", "by_state", name="rain") == pytest.approx(1 / 3)
    assert exact(results, "count_per_turn", "by_event", event="wet") == pytest.approx(1 / 3)


@pytest.mark.parametrize("rules", [RUIN, DUEL, WEATHER, LEAKY])
def test_simulation_agrees(rules):
    assert_simulation_agrees(written(rules), least=3, games=100_000)


@pytest.mark.parametrize(("rules", "limit"), [(RUIN, 99), (WEATHER, 99), (LEAKY, 99), (DUEL, 1)])
def test_any_game_gets_a_figure_and_a_report(rules, limit, tmp_path):
    experiment = experiment_of(tmp_path, written(rules, max_states=limit), seeds=1, games=500)
    assert draw("outcomes", experiment).data.estimate.sum() == pytest.approx(1)
    assert ("simulated only" in prose(experiment)) == (limit == 1)


@pytest.mark.parametrize("rules", [RUIN, DUEL, LEAKY])
def test_past_the_limit_the_rules_are_played_directly(rules):
    truth, game = ludochain.analyse(written(rules)), written(rules, max_states=1)
    assert "simulated_only" in set(ludochain.analyse(game).notes.topic)
    simulated = ludochain.simulate(game, 4_000)
    for table, keys in ("summary", []), ("by_seat", ["seat"]), ("by_state", ["name"]):
        both = getattr(truth, table).merge(getattr(simulated, table), on=["quantity", *keys])
        both = both[both.quantity.str.contains("mean|probability|absorption")]
        gaps = ((both.exact_x - both.estimate_y).abs() - 4.5 * both.stderr_y).dropna()
        assert (gaps < 1e-9).all(), both
        assert len(gaps) or (table, rules) == ("by_seat", RUIN)


def test_endless_states_without_an_end_are_given_up_quickly():
    game = written("\ndef start(): return 0\ndef step(n): yield 1, n + 1", max_states=100)
    simulated = ludochain.simulate(game, 10**9, cap=100)
    assert estimate(simulated, "games")[0] == 20
    assert "raise the cap" in notes(simulated)


def test_states_that_grow_without_end_stop_before_memory_runs_out(monkeypatch):
    monkeypatch.setattr("ludochain.games.python.listing.BYTES_ALWAYS_ALLOWED", 10**6)
    game = written("\ndef start(): return ()\ndef step(s): yield 1, s + (0,) * 50", max_states=2000)
    assert "take more than 10 MB" in notes(ludochain.analyse(game))


PARAMETERS = """
def start(n=1, p=0.5, fair=True, word="a", faces=(1, 2), jumps={1: 2}, Top=None, cut=Fraction(1)):
    return 0

def step(state, n):
    pass
"""


def test_parameters_take_the_types_of_their_defaults():
    texts = {"n": "1e3", "p": "1/4", "fair": "no", "word": "007", "faces": ["3", "4"]}
    game = load(written(PARAMETERS), texts | {"jumps": {"5": "9"}, "top": "7", "cut": "0.1"})
    assert repr(game.arguments()) == (
        "{'n': 1000, 'p': 0.25, 'fair': False, 'word': '007', 'faces': (3, 4), 'jumps': {5: 9}, "
        "'Top': 7, 'cut': Fraction(1, 10)}"
    )
    assert restore(json.loads(json.dumps(game.canonical()))) == game
    assert load(game.canonical()) == game


def test_writing_a_default_out_changes_nothing():
    spelt = load(written(PARAMETERS), {"faces": "1, 2", "n": "1"})
    assert json.dumps(spelt.canonical()) == json.dumps(load(written(PARAMETERS)).canonical())


def test_faulty_parameters_are_all_reported_with_the_known_ones():
    with pytest.raises(InputError) as refusal:
        ludochain.analyse(written(RUIN), **{"money": "2.5", "gaol": 3, "zzz": 1})
    said = str(refusal.value)
    assert 'money: "2.5" is not a whole number' in said
    assert 'Did you mean "goal"?' in said
    assert "Choose from: money, goal, odds" in said


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("yield -1, 0", "the weight -1 is negative"),
        ("yield float('nan'), 0", "is not finite"),
        ("yield 'one', 0", "is not a number"),
        ("yield 1, [1, 2]", "[1, 2] cannot be a state"),
        ("yield 1, (1, {2})", "cannot be a state"),
        ("yield 1, object()", "no two are ever equal"),
        ("yield 1, 2, 3", "needs brackets"),
        ("yield 1", "is not an outcome"),
        ("yield 1, Win", "write Win()"),
        ("yield 1, Again(Draw())", "Again takes a state"),
        ("yield 1, Win('me')", "number of seats"),
        ("yield 1, 0, ''", "printable"),
        ("yield 1, 0, {'points': '3'}", "the amount of 'points' is '3', which is not a number"),
        ("yield 1, 0, {'points': float('nan')}", "Its size must be 0, or from 1e-50 to 1e+50"),
        ("yield 1, 0, {'points': 10**400}", "Its size must be"),
        ("yield 1, 0, {3: 'points'}", "a dict of amounts"),
        ("yield 1 / 0, 0", "ZeroDivisionError"),
        ("raise SystemExit", "SystemExit"),
        ("yield from ((1, 0, str(n)) for n in range(999))", "limit of 100 events"),
        ("yield from iter(lambda: (0, 0), None)", "up to 1,000,000 outcomes"),
    ],
)
def test_a_mistake_is_told_with_its_state_and_its_line(line, message):
    rules = f"""
def start(): return 0
def step(state):
    yield 1, min(state + 1, 5)
    if state == 5:
        {line}
"""
    with pytest.raises(LudochainError) as refusal:
        ludochain.analyse(written(rules))
    assert str(refusal.value).startswith("source, line 6, at state 5: ")
    assert message in str(refusal.value)
    assert line in str(refusal.value)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("def start(:", "line 2: "),
        ("def start(): return 0", 'no function "step"'),
        ("def start(): return 0\ndef step(): pass", "line 3: step must take the state"),
        ("def start(n): return 0\ndef step(s): pass", "line 2: the parameter n needs a default"),
        ("def start(n=1): return 0\ndef step(s, n=2): pass", "different defaults"),
        ("def start(title=1): return 0\ndef step(s): pass", "title: this key is taken"),
        ("def start(f=len): return 0\ndef step(s): pass", "could not be written"),
        ("def start(players=0): return 0\ndef step(s): pass", "between 1 and 100"),
        ("def start(): return []\ndef step(s): pass", "line 2: [] cannot be a state"),
        ("def start(): return 0\ndef step(s): yield 0, 1", "every outcome has the weight 0"),
        ("def start(): return 0\ndef step(s): return 7", "step returned 7"),
        ("import random", "line 2: rules must not use random"),
        ("import naive", "an edit to naive would go unnoticed"),
        ("\nundefined", "line 3: NameError"),
        ("n = iter(range(99))\ndef start(): return 0\ndef step(s): yield 1, next(n)", "twice"),
    ],
)
def test_rules_that_cannot_be_used_say_why(rules, message):
    with pytest.raises(LudochainError, match=re.escape(message)):
        ludochain.analyse(written("\n" + rules))


def test_a_missing_file_is_the_only_fault():
    with pytest.raises(InputError, match=r"^game: file: there is no file absent.py.$"):
        ludochain.analyse({"kind": "python", "file": "absent.py", "players": 2})


@pytest.fixture
def split_rules(tmp_path):
    (tmp_path / "game.yaml").write_text("kind: python\nfile: walk.py\n")
    (tmp_path / "walk.py").write_text(
        "import board\ndef start(): return 0\n"
        "def step(n):\n    if n < board.last(): yield 1, n + 1\n"
    )
    (tmp_path / "board.py").write_text("def last():\n    from size import N\n    return N + 0\n")
    (tmp_path / "size.py").write_text("N = 3\n")
    return tmp_path


def test_the_rules_hold_the_files_that_they_import(split_rules):
    before = load(split_rules / "game.yaml").canonical()
    (split_rules / "size.py").write_text("N = 'four'\n")
    with pytest.raises(LudochainError, match=r"board.py, line 3, at state 0: TypeError"):
        ludochain.analyse(split_rules / "game.yaml")
    assert exact(ludochain.analyse(before), "mean_length") == 3


def test_a_library_is_known_by_its_version():
    import numpy

    rules = "\nimport numpy as np\ndef start(): return 0\ndef step(s): yield np.int64(2), Win()"
    assert load(written(rules)).libraries == {"numpy": numpy.__version__}
    assert exact(ludochain.analyse(written(rules)), "mean_length") == 1


def test_rules_may_not_read_a_file_whose_edits_would_go_unnoticed(tmp_path):
    (data := tmp_path / "board.txt").write_text("3")
    rules = f"\nfrom pathlib import Path\nN = Path({str(data)!r}).read_text()"
    with pytest.raises(InputError, match=r"line 3: .*an edit to board.txt would go unnoticed"):
        ludochain.analyse(written(rules))
    assert data.read_text() == "3"


def test_a_warning_may_quote_the_rules(split_rules, monkeypatch):
    monkeypatch.chdir(split_rules)
    (split_rules / "size.py").write_text("import linecache\nN = len(linecache.getlines('size.py'))")
    assert exact(ludochain.analyse("game.yaml"), "mean_length") == 2


def test_a_frozen_dataclass_can_be_a_state():
    source = """
from __future__ import annotations
from dataclasses import dataclass

@dataclass(frozen=True)
class Place:
    square: int

def start(): return Place(0)
def step(place): return [(1, Place(place.square + 1))] if place.square < 2 else []
"""
    results = ludochain.analyse({"kind": "python", "source": source})
    assert exact(results, "absorption", "by_state", name="Place(square=2)") == 1


@pytest.mark.parametrize(("players", "rounds"), [(2, 101), (3, 67), (4, 51)])
def test_a_long_game_that_must_end_within_a_round_keeps_that_round(players, rounds):
    source = "def start(players=2): return 0\ndef step(turn):\n    if turn < 201: yield 1, turn + 1"
    results = ludochain.analyse({"kind": "python", "source": source}, players=players)
    assert results["length_pmf"][rounds] == results["min_length_probability"] == 1
