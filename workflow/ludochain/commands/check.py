"""`ludochain check`: validate a game or a study, and say how it was understood."""

import sys

from ludochain.games.python.spec import PythonGame
from ludochain.pipeline.study import PlannedExperiment, read_study

MOST_VARIANTS = 20


def check(file: str) -> None:
    study = read_study(file)
    for experiment in study.experiments:
        print(*_described(experiment), sep="\n")
    for article in study.claims:
        print(f"{article['article']}: {len(article['claims'])} claims")
    for warning in study.warnings:
        print(f"warning: {warning}", file=sys.stderr)


def _described(experiment: PlannedExperiment) -> list[str]:
    first, *others = experiment.variants
    rules = first.game.explain()
    lines = [f"{experiment.name}/{first.name}" if others else experiment.name]
    lines += [f"  {rule}" for rule in rules]
    if isinstance(first.game, PythonGame):
        # It needs numpy, which checking any other kind does without.
        from ludochain.games.python.computation import PythonComputation

        lines.append(f"  {PythonComputation(first.game).foreseen_engine()}")
    if first.game.may_learn and not first.game.learns:
        lines.append("  If best play turns out to be out of reach, the policy is learned instead.")
    if experiment.seeds:
        effort = ", ".join(f"{key} {value:,}" for key, value in first.effort.items() if value)
        lines.append(f"  Simulated with seeds {experiment.seeds}, {effort}.")
    for variant in others[:MOST_VARIANTS]:
        own = variant.game.explain()
        verdict = "the same" if own == rules else "the same, except"
        lines.append(f"{experiment.name}/{variant.name}: {verdict}")
        lines += [f"  - {rule}" for rule in rules if rule not in own]
        lines += [f"  + {rule}" for rule in own if rule not in rules]
    if others[MOST_VARIANTS:]:
        lines.append(f"... and {len(others) - MOST_VARIANTS:,} more variants, all valid.")
    return lines
