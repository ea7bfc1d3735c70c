"""What is said of a learned policy, given how its matches went."""

from dataclasses import replace

import numpy as np
import pytest

from choosing import PIG, written
from drawing import draw
from ludochain.games.kinds import stored_presentation
from ludochain.games.loading import load
from ludochain.model.unlisted import Unlisted
from ludochain.pipeline.evaluate import record_rules
from ludochain.policies.learning_record import LearningRecord
from ludochain.report.sections import Chapter, section_of
from ludochain.tables.findings import Findings
from ludochain.tables.frames import frames_of
from ludochain.tables.storage import write_frames
from ludochain.tables.views import Experiment


def experiment_with(folder, values, baselines, stderr=0.001, sign=1, **keys):
    """`values` has a row for each checkpoint: against random, `hold_at` and the final self."""

    def scores(values):
        return np.stack(np.broadcast_arrays(values, stderr, 1_000), axis=-1)

    against, none = np.array(["random", "hold_at", "final self"]), np.empty(0, int)
    challenger = scores(baselines[-1] + 0.03 * sign)
    parts = np.array([500, 1_000]), against, scores(values), scores(baselines), challenger, sign
    chain = replace(Unlisted(""), learning=LearningRecord(*parts, none, none, np.empty((0, 2))))
    record_rules(load(written(PIG, **keys)), {}, 1, {}, findings := Findings(), chain=chain)
    write_frames(folder, frames_of([("test", "base", findings)]))
    return Experiment("test", [folder], stored_presentation)


def overview(experiment, folder):
    about = {"folder": "test", "title": None, "figures": {}}
    return Chapter([section_of(experiment, about, folder, [])]).answers


@pytest.mark.parametrize(
    ("values", "stderr", "warning"),
    [
        ([[0.9, 0.55, 0.499], [0.9, 0.55, 0.5]], 0.001, ""),
        (
            [[0.8, 0.51, 0.45], [0.9, 0.55, 0.5]],
            0.001,
            "still improving when it stopped, after 1,000",
        ),
        ([[0.8, 0.51, 0.45], [0.9, 0.48, 0.5]], 0.03, ""),
        ([[0.9, 0.45, 0.5], [0.9, 0.45, 0.5]], 0.001, "does worse than “hold_at”"),
    ],
)
def test_a_weak_policy_is_the_first_thing_that_the_report_says(tmp_path, values, stderr, warning):
    (question, answer), *_ = overview(
        experiment_with(tmp_path, values, [0.5] * 3, stderr), tmp_path
    )
    assert (question == "Can the learned play be trusted?") == bool(warning)
    assert warning in answer


def test_a_lone_player_who_wants_few_turns_is_judged_the_other_way_up(tmp_path):
    keys = {"players": 1, "objective": {"minimise": "length"}}
    experiment = experiment_with(tmp_path, [[9.0] * 3, [8.0] * 3], [30, 8.5, 8], sign=-1, **keys)
    [note] = experiment.first.notes("weak_learning")
    assert "still improving" in note
    assert experiment.first.value("challenger_gain").estimate == pytest.approx(0.03)
    title = draw("learning-curve", experiment).title
    assert title.startswith("The mean length is 8 ± 0.001 turns with learned play, and 30 ± ")
