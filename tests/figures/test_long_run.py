"""The figures and report sections of games without an end, on usual and unusual games."""

import pytest

from drawing import draw, experiment_of
from ludochain.figures.figure import NothingToDraw
from ludochain.games.kinds import presentation_of
from ludochain.games.loading import load
from ludochain.report.blocks import Table
from ludochain.report.chain import summary
from ludochain.report.sections import section_of

STUCK = {"a": {"end": 0.25, "b": 0.75}, "b": {"c": 1}, "c": {"b": 1}, "end": {"end": 1}}
AT_REST = {"kind": "queue", "arrival": 0, "service": 0, "capacity": 1}
RING = [[n, (n + step) % 50, 0.5] for n in range(50) for step in (0, 1)]
TINY = {
    "kind": "monopoly",
    "dice": "2d2",
    "board": [
        {"name": "$Jail$", "jail": True},
        {"name": "Street", "group": "x", "price": 9, "house_cost": 5, "rents": [1, 1, 7]},
        {"name": "Luck", "draws": "luck"},
    ],
    "cards": {"luck": ["Nothing"]},
}

CASES = {
    "monopoly": ("monopoly", {"base": {}, "real": {"decks": "physical"}}, 1, "Jail takes 9.39%"),
    "real decks alone": ({"kind": "monopoly", "decks": "physical"}, None, 0, "simulated only"),
    "a tiny board": (TINY, None, 0, "$Jail$"),
    "the loop": ("monopoly-loop", None, 2, "Square 10 gets the most rolls: 5%"),
    "the queue": ("bank-queue", None, 2, "50.2% of the time"),
    "a queue at rest": (AT_REST, None, 1, "100%"),
    "a chain that may stick": ({"kind": "chain", "matrix": STUCK}, None, 1, "25% of runs finish"),
    "one state": ({"kind": "chain", "matrix": [[1]]}, None, 1, "100% of the time"),
    "many states": ({"kind": "chain", "matrix": RING}, None, 0, "2% of the time"),
}


@pytest.mark.parametrize("case", CASES)
def test_every_figure_is_drawn_or_says_why_not(tmp_path, case):
    rules, variants, seeds, words = CASES[case]
    experiment = experiment_of(tmp_path, rules, variants, seeds=seeds, games=300, steps=100_000)
    game, *others = (load(rules, changes) for changes in (variants or {"": {}}).values())
    said = []
    for name in dict.fromkeys(presentation_of(game).figures(others)):
        try:
            said.append(draw(name, experiment).title)
        except NothingToDraw as reason:
            said.append(str(reason))
    assert words in " ".join(said)
    assert "nan" not in " ".join(said).split()
    for block in presentation_of(game).describe(experiment):
        if isinstance(block, Table):
            assert {len(row) for row in block.rows} == {len(block.header)}


def test_the_curves_over_time_show_jail_and_are_not_flattened_by_the_start(tmp_path):
    drawing = draw("distribution-over-time", experiment_of(tmp_path, "monopoly"))
    assert "In Jail" in set(drawing.data["name"])
    # No roll from Go is likelier than a seven.
    assert drawing.figure.axes[0].get_ylim()[1] < 1.1 / 6


def test_the_summary_of_a_loop_leaves_out_the_jail_that_it_lacks(tmp_path):
    rows = next(summary(experiment_of(tmp_path, "monopoly-loop").first)).rows
    assert ("Number of rolls in a turn", "1.2") in rows  # One roll in six is a double.
    assert not [
        label for label, _ in rows if "jail" in label or label.startswith(("Fines", "Traps"))
    ]


@pytest.mark.parametrize(
    ("matrix", "effort"),
    [([[0.5, 0.5], [0.5, 0.5]], "100,000 steps on"), ([[0.5, 0.5], [0, 1]], "300 runs on")],
)
def test_a_chains_section_names_only_the_simulation_that_was_done(tmp_path, matrix, effort):
    game = {"kind": "chain", "matrix": matrix}
    experiment = experiment_of(tmp_path, game, seeds=1, games=300, steps=100_000)
    section = section_of(experiment, {"title": None, "folder": "", "figures": {}}, tmp_path, [])
    assert section.rules[-1].startswith(f"Simulated: {effort}")
