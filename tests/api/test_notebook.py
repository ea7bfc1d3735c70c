"""What a notebook calls, on gambler's ruin and other games whose answers have closed forms."""

import types

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from matplotlib.figure import Figure

import ludochain
from choosing import UR, written
from ludochain import InputError
from ludochain.solve.linear import Solver
from ruin import start, step


@pytest.fixture(scope="module")
def ruin():
    return ludochain.analyse(step, start=start, goal=12)


def test_rules_may_be_functions_or_a_module(ruin):
    module = types.ModuleType("ruin")
    module.start, module.step = start, step
    assert ruin["mean_length"] == pytest.approx(27)
    assert ludochain.analyse(module, stake=5)["mean_length"] == pytest.approx(25)
    assert ludochain.simulate(step, 1, start=start, stake=1, goal=2)["mean_length"] == 1


def test_a_function_that_is_changed_gives_the_new_answer():
    last = [2]

    def onwards(square):
        if square < last[0]:
            yield 1, square + 1

    for last[0] in 2, 5:
        assert ludochain.analyse(onwards, start=lambda: 0)["mean_length"] == last[0]


@pytest.mark.parametrize("form", [np.array, scipy.sparse.csr_array, pd.DataFrame])
def test_a_bare_matrix_is_a_chain(form):
    assert ludochain.analyse(form([[0.75, 0.25], [0, 1]]))["mean_length"] == pytest.approx(4)


def test_a_quantity_of_another_table_is_a_series_with_numbers_in_order(ruin):
    left = ruin["by_transient_state", "turns_to_finish"]
    assert list(left) == pytest.approx([k * (12 - k) for k in range(1, 12)])
    assert ruin["length_pmf"][3] == pytest.approx(1 / 8)
    with pytest.raises(KeyError, match='Did you mean "mean_length"'):
        ruin["mean_lenght"]


def test_results_show_plain_numbers_and_the_package_lists_its_names(ruin):
    for shown in repr(ruin), ruin._repr_html_():
        assert "27" in shown
        assert "e+0" not in shown
    assert all(getattr(ludochain, name) for name in dir(ludochain))
    assert {"analyse", "play", "sweep", "tune", "Choice"} <= set(dir(ludochain))


def test_a_figure_is_drawn_on_the_axes_given(ruin):
    axes = Figure().subplots()
    assert "length" in ruin.figures
    assert ruin.plot("turns-to-finish", axes).figure is axes.figure
    assert "Mean turns to finish" in axes.get_ylabel()
    with pytest.raises(InputError, match='Did you mean "length"'):
        ruin.plot("lenght")


def test_a_sweep_is_indexed_by_its_keys():
    means = ludochain.sweep(step, start=start, goal=range(6, 11, 2), stake=[1, 2])["mean_length"]
    assert means.to_dict() == pytest.approx(
        {(n, k): k * (n - k) for n in (6, 8, 10) for k in (1, 2)}
    )


def test_advice_picks_a_nested_call_by_its_arguments():
    results = ludochain.analyse("shut-the-box", tiles=3)
    advice = results.advise((1, 2, 3), throw=3)
    # Shutting 3 leaves 1 and 2, which fall to a throw of 3. Shutting those leaves 3, as does that.
    assert dict(zip(advice.choice, advice.value, strict=True)) == pytest.approx(
        {"(3,)": 2 / 36, "(1, 2)": 2 / 36}
    )
    assert list(advice.regret) == [0, 0]
    with pytest.raises(InputError, match="no call has these arguments"):
        results.advise((1, 2, 3), throw=40)
    with pytest.raises(InputError, match="no choice is listed at the state"):
        results.advise((7,))
    with pytest.raises(InputError, match="no advice"):
        ludochain.analyse(step, start=start).advise(3)


def test_a_played_game_follows_the_rules_and_its_seed():
    moves = ludochain.play(step, seed=4, start=start)
    states, targets = moves["state"].astype(int), moves["to"].astype(int)
    assert list(states) == [3, *targets[:-1]]
    assert set(abs(targets - states)) == {1}
    assert targets.iloc[-1] in (0, 10)
    assert moves.equals(ludochain.play(step, seed=4, start=start))
    assert len(ludochain.play(step, cap=2, start=start)) == 2


def test_a_played_game_makes_the_best_choices():
    results = ludochain.analyse("pig", goal=12)
    moves = pd.concat(ludochain.play("pig", seed, goal=12) for seed in (1, 2, 3))
    for state, choice in zip(moves.state, moves.choice, strict=True):
        advice = results.advise(state).set_index("choice")
        assert advice.regret[choice] == 0


def test_a_game_too_large_to_list_is_played_all_the_same():
    moves = ludochain.play(written(UR), pieces=7, policy="random", cap=5)
    assert set(moves.seat) == {1, 2}
    with pytest.raises(InputError, match="not shown move by move"):
        ludochain.play("rummikub")


def test_a_solve_waits_until_its_answer_or_the_error_bound_is_read(monkeypatch):
    solves, totals = [], Solver.totals
    monkeypatch.setattr(Solver, "totals", lambda *given: solves.append(1) or totals(*given))
    results = ludochain.analyse(step, start=start, goal=12)
    assert results["mean_length"] == pytest.approx(27)
    assert not solves
    assert results["error_bound"] < 1e-10
    assert (covered := len(solves))
    # A fair walk from k to 0 or n has the variance k(n − k)(k² + (n − k)² − 2)/3.
    assert results["sd_length"] ** 2 == pytest.approx(27 * 88 / 3)
    assert results["turns_to_finish"].max() == pytest.approx(36)
    assert results["visits"].sum() == pytest.approx(27)
    assert len(solves) == covered
