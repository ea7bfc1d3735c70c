"""What the network sees of a state, and which columns it gets."""

import numpy as np
import pytest

from choosing import written
from ludochain import Bag
from ludochain.compiler.dynamic.translation import DynamicTranslation
from ludochain.compiler.translation import Translation
from ludochain.engine.dynamic_program import DynamicProgram
from ludochain.engine.typed_program import TypedProgram
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.learning.fitting import Fitting, blank_network
from ludochain.learning.random_play import Visits
from ludochain.learning.survey import ONLY_BIAS, Survey
from ludochain.model.objective import Objective
from ludochain.network.columns import NO_COLUMN
from ludochain.network.prediction import predicted
from ludochain.network.threads import Goal, ValuingThreads

pytestmark = pytest.mark.xdist_group("learning")

STILL = """
from ludochain import Bag
def start():
    return START
def step(state):
    yield Choice("wet"), state
"""


def threads_for(start, typed=False):
    computation = computation_of(load(written(STILL.replace("START", start))))
    with computation.running():
        rules = computation.as_rules()
        program = (
            TypedProgram(Translation(rules, {}))
            if typed
            else DynamicProgram(DynamicTranslation(rules, {}), 40)
        )
    return ValuingThreads(program, 1, Goal(Objective("points"), counts_turns=False))


def columns_for(threads, states, survey=None):
    survey, columns, same = survey or Survey(), ONLY_BIAS, np.zeros(len(states), np.int64)
    for _ in range(2):
        survey.add(
            threads, Visits(threads.program.state_rows(states), same, same), same - 1, columns
        )
        columns = survey.columns()
    return columns


def random_fitting(columns):
    random = np.random.default_rng(1)
    fitting = Fitting(blank_network(1, has_softmax=False), random)
    fitting.change_columns(columns)
    fitting.network.table[:] = random.normal(size=fitting.network.table.shape)
    fitting.network.output[:] = random.normal(size=fitting.network.output.shape)
    return fitting


def values(threads, network, states):
    rows = threads.program.state_rows(states)
    return predicted(threads, network, rows, np.zeros(len(rows), np.int64))[:, 0]


def test_typed_and_dynamic_code_give_a_state_one_value_whatever_came_before_it():
    random, start = np.random.default_rng(2), "((0, 0), 'dry', 0.5, False)"
    states = [
        (
            tuple(random.integers(9, size=2).tolist()),
            ["dry", "wet"][n % 2],
            float(random.random()),
            n % 3 == 0,
        )
        for n in range(300)
    ]
    typed, dynamic = threads_for(start, typed=True), threads_for(start)
    network = random_fitting(columns_for(typed, states)).network
    found = values(typed, network, states)
    assert len(set(found)) == len(states)
    assert np.array_equal(values(dynamic, network, states[::-1])[::-1], found)
    assert np.array_equal([values(typed, network, [state])[0] for state in states[:20]], found[:20])


def test_sets_bags_and_tuples_of_any_length_are_all_told_apart():
    hands = [(), ((4, 1),), ((4, 2),), ((4, 1), (7, 2)), ((4, 2), (7, 1)), None]
    held = [frozenset(), frozenset("a"), frozenset({(1, 2), (3, 4)}), frozenset({(1, 4), (3, 2)})]
    states = [(hand, own, Bag(bag)) for hand in hands for own in held for bag in ("", "xxy", "xyy")]
    threads = threads_for("None")
    network = random_fitting(columns_for(threads, states)).network
    assert len(set(values(threads, network, states))) == len(states)


def test_bits_become_a_mask_money_does_not_and_like_items_share_a_column():
    random, threads, states, bits = np.random.default_rng(3), threads_for("None"), [], 0
    for _ in range(2_000):
        bits ^= 1 << int(random.integers(20))
        states.append(
            (bits, (int(random.integers(5_000)),), tuple(random.integers(10, size=3).tolist()), 7)
        )
    columns = columns_for(threads, states)
    rows = np.diff(columns.first)
    # The bias, three tokens and the column that they share, the mask, and the money's quantiles.
    assert sorted(rows) == [1, 10, 10, 10, 10, 20, 33]
    assert rows[columns.is_mask].tolist() == [20]
    assert rows[columns.shared != NO_COLUMN].tolist() == [10, 10, 10]


def test_columns_grow_and_the_values_stay():
    threads, survey = threads_for("None"), Survey()
    early = [(score, False) for score in range(0, 20, 2)]
    fitting = random_fitting(columns_for(threads, early, survey))
    before = values(threads, fitting.network, [*early, (5, False), (18, False)])
    assert values(threads, fitting.network, [(50, True)]) == before[-1]
    fitting.change_columns(columns_for(threads, [(score, True) for score in range(60)], survey))
    assert sorted(np.diff(fitting.network.columns.first)) == [1, 2, 60]
    after = values(threads, fitting.network, [*early, (5, False), (18, False)])
    assert after == pytest.approx(before, abs=1e-3)
