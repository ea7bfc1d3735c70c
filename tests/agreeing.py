"""Two ways to hold exact answers against played games."""

import numpy as np

from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.sampling.replicate import Replicate
from ludochain.tables.agreement import checks_of, require_agreement
from ludochain.tables.findings import Findings
from ludochain.tables.frames import frames_of, side_by_side


def assert_mean_of(samples, value, stderr=0.0):
    """Within 4.5 standard errors, which chance alone misses once in 150,000 times."""
    samples = np.asarray(samples, float)
    error = np.hypot(samples.std() / np.sqrt(len(samples)), stderr)
    assert abs(samples.mean() - value) <= 4.5 * error + 1e-12, (samples.mean(), value, error)


def solved(game, detailed=True, model=None):
    """A caller that has the game's `model` saves listing it again."""
    findings = Findings(detailed)
    computation_of(game).solve(model or computation_of(game).chain(), findings)
    return frames_of([("test", "base", findings)])


def played(game, seed=1, model=None, **effort):
    findings, model = Findings(), model or computation_of(game).chain()
    replicate = Replicate((seed, "test", "base", 1), **dict(game.default_effort()) | effort)
    computation_of(game).estimate(model, [computation_of(game).play(model, replicate)], findings)
    return frames_of([("test", "base", findings)])


def checks(exact, simulated):
    return checks_of(side_by_side(exact, simulated))


def assert_simulation_agrees(game, least=10, **effort):
    """By the pipeline's own test, which must make at least so many comparisons."""
    game = load(game)
    model = computation_of(game).chain()
    found = checks(solved(game, model=model), played(game, model=model, **effort))
    require_agreement(found)
    assert found.comparisons.sum() >= least
