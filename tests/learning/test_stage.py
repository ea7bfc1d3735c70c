"""Learning as a stage of the real workflow."""

import pytest

from choosing import PIG, written
from ludochain import read_results
from studies import dry_run, ludochain, write_study

pytestmark = pytest.mark.xdist_group("learning")


def test_more_games_or_a_new_figure_never_learn_again_but_a_new_seed_does(tmp_path):
    experiment = {
        "name": "pig",
        "game": written(PIG, goal=20, max_states=50, learning={"moves": 20_000}),
        "simulate": {"seeds": 1, "games": 200},
        "figures": ["learning-curve"],
    }
    write_study(tmp_path, {"experiments": [experiment]})
    assert "Play is learned" in ludochain(tmp_path, "run", "study.yaml").stdout
    results = read_results(tmp_path / "results")
    assert {"challenger_gain", "lead_changes", "seat_gap"} <= set(results.summary["quantity"])
    assert "How good the learned play is" in (tmp_path / "results/report.html").read_text()

    experiment |= {"simulate": {"seeds": 2, "games": 300}, "figures": ["win-chances"]}
    write_study(tmp_path, {"seed": 5, "experiments": [experiment]})
    planned = dry_run(tmp_path)
    assert "rule simulate_seed" in planned
    assert "rule learn_policy" not in planned

    experiment["game"]["learning"]["seed"] = 2
    write_study(tmp_path, {"experiments": [experiment]})
    assert "rule learn_policy" in dry_run(tmp_path)
