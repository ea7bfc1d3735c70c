"""How often each option is offered and taken, and what is lost without it."""

from itertools import product

import numpy as np
import pytest

import ludochain
from choosing import written
from drawing import draw, experiment_of, points, prose
from ludochain.report.comparison import findings
from naive.teams import RULES, TeamGame

# One bet a turn, until one is won. Only the odds of "bold" can be set.
BETS = """
def start(players=2):
    return 0

def step(state, bold=5):
    yield 1, offer(bold)
    yield 1, only()

def offer(bold):
    yield Choice("bold"), bet(bold)
    yield Choice("timid"), bet(2)

def only():
    yield Choice("pass"), 0

def bet(tenths):
    yield tenths, Win()
    yield 10 - tenths, 0
"""


def first_wins(mine, theirs):
    """With these chances of winning in a turn."""
    return mine / (mine + theirs - mine * theirs)


def table(results):
    return results.by_option.pivot(index="choice", columns="quantity", values="exact")


def test_options_are_counted_and_valued_as_by_hand():
    found = table(ludochain.analyse(written(BETS)))  # A turn wins 1 time in 4, so there are 4.
    loss = first_wins(0.25, 0.25) - first_wins(0.1, 0.25)
    assert found.T.to_dict() == {
        "bold": pytest.approx({"offers": 2, "plays": 2, "forced": 0, "loss_without": loss}),
        "timid": pytest.approx({"offers": 2, "plays": 0, "forced": 0, "loss_without": 0}),
        "pass": pytest.approx({"offers": 2, "plays": 2, "forced": 2, "loss_without": 0}),
    }


def test_seats_that_play_differently_are_both_counted():
    found = table(ludochain.analyse(written(BETS, policy=["optimal", "random"])))
    first = 1 / (1 - 0.75 * 0.825)  # its turns, of which the second seat has three quarters
    assert found["plays"]["timid"] == pytest.approx(0.75 * first / 4)
    assert found["plays"]["bold"] == pytest.approx(first / 2 + 0.75 * first / 4)


def restricted(game, event, sign, banned):
    """The first team's value without one of the two actions, by trying every reply."""
    ours = game.teams[[seat for seat, _ in game.nodes]] == 0
    actions, values = np.full(len(ours), 1 - banned), []
    for reply in product(range(2), repeat=(~ours).sum()) if game.count == 2 else [0]:
        actions[~ours] = reply
        values.append(sign * game.value(event, actions))
    return sign * min(values)


@pytest.mark.parametrize("fewest", [0, 10**9], ids=["intervals", "policy iteration"])
@pytest.mark.parametrize(
    ("teams", "event", "sign"),
    [
        ([0], "points", -1),
        ([0, 0], "points", 1),
        ([0, 1], "win", 1),
        ([0, 1], "points", 1),
        ([0, 1, 0, 1], "win", 1),
        ([0, 0, 1], "win", 1),
        ([0, 1, 2], "win", 1),
    ],
    ids=str,
)
def test_a_loss_is_that_of_trying_every_strategy(monkeypatch, teams, event, sign, fewest):
    monkeypatch.setattr("ludochain.policies.restricted.MANY_TRANSITIONS", fewest)
    naive, many = TeamGame(teams, salt=11), max(teams) > 1
    seats = [[s + 1 for s, own in enumerate(teams) if own == team] for team in sorted(set(teams))]
    keys = {"objective": {"maximise" if sign > 0 else "minimise": event}, "salt": 11}
    keys |= {"players": len(teams), "teams": seats, "policy": "first" if many else "optimal"}
    best = naive.best(event, sign, [0] if many else None)
    losses = [sign * (best - restricted(naive, event, sign, banned)) for banned in (0, 1)]
    assert max(losses) > 1e-3
    found = ludochain.analyse(written(RULES, **keys))["loss_without"]
    assert [found["0"], found["1"]] == pytest.approx(losses, abs=1e-9)


def test_too_many_labels_give_no_options_and_a_note():
    results = ludochain.analyse(written(RULES, actions=21, size=1, players=1))
    assert results.by_option.empty
    assert "21 different labels" in " ".join(results.notes["note"])


def test_the_report_and_the_figure_name_the_flaws(tmp_path):
    experiment = experiment_of(tmp_path, written(BETS))
    said = prose(experiment)
    assert "“bold” crowds out the rest: best play takes it at 100% of decisions." in said
    assert "costs 26.4 percentage points" in said  # 4/7 - 4/13
    assert "“timid” is never worth taking, though offered 2 times a game." in said
    assert "“pass”" not in said
    title = draw("options", experiment).title
    assert title == "“bold” crowds out the rest, and “timid” is never worth taking"


def test_a_sweep_says_where_each_flaw_is(tmp_path):
    experiment = experiment_of(tmp_path, written(BETS), points(bold=[1, 3, 5]), swept=True)
    said = dict(findings(experiment, seats=True).pairs)["Is every option worth taking?"]
    assert "“bold” is never worth taking with bold 1." in said
    assert "“bold” crowds out the rest with bold 3 and bold 5." in said
    data = draw("sweep-options", experiment).data.query("choice == 'bold'")
    assert list(data["share"]) == pytest.approx([0, 1, 1])


# A few games in a hundred offer a sure win, and the others offer a bet.
GIFTS = """
def start():
    return 0

def step(state, rare=2):
    yield 100 - rare, offer("bet", 7)
    yield rare, offer("gift", 10)

def offer(label, tenths):
    yield Choice(label), bet(tenths)
    yield Choice("fold"), Lose()

def bet(tenths):
    yield tenths, Win()
    yield 10 - tenths, Lose()
"""


@pytest.mark.parametrize(("rare", "crowds"), [(2, True), (10, False)])
def test_an_option_whose_loss_is_large_is_not_crowded_out(tmp_path, rare, crowds):
    # Doing without the gift costs `rare` points, which is under a fifth of what the bet is worth.
    said = prose(experiment_of(tmp_path, written(GIFTS, rare=rare)))
    assert ("“bet” crowds out the rest" in said) == crowds
