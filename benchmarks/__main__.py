"""`python -m benchmarks [--long] [NAME…]` prints a row for each benchmark, or for those named."""

import os
import sys

from benchmarks import (
    choosing,
    compiled,
    drafts,
    large,
    learning,
    pipeline,
    sampling,
    solving,
    twins,
    typed,
    waiting,
)

BENCHMARKS = [
    typed.typed,
    sampling.races,
    sampling.cores,
    sampling.monopoly,
    sampling.rummikub,
    sampling.quality,
    solving.bump,
    solving.distribution,
    solving.growth,
    solving.wide_jumps,
    solving.extra_rolls,
    choosing.best_play,
    compiled.listing,
    compiled.direct_play,
    drafts.drafts,
    drafts.cold_draft,
    large.pig,
    large.solitaire,
    learning.learning,
    waiting.side_quantities,
    twins.twins,
    pipeline.default_study,
    pipeline.small_games,
    pipeline.sweeps,
    pipeline.large_sweep,
    pipeline.boards,
]
#: Run only when they are named, or with --long.
LONG = [compiled.listing_ur, large.yatzy, large.yahtzee, large.four_bumping, large.ur]

if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = "1"  # for the peers too, as in a job of the pipeline
    by_name = {benchmark.__name__: benchmark for benchmark in BENCHMARKS + LONG}
    usual = list(by_name)[: None if "--long" in sys.argv else len(BENCHMARKS)]
    names = [name for name in sys.argv[1:] if name != "--long"] or usual
    if unknown := set(names) - set(by_name):
        raise SystemExit(f"No benchmark {', '.join(unknown)}. Choose from: {', '.join(by_name)}.")
    print("| Work | Beside | Target | Measured | Met |\n|---|---|---|---|---|")
    for name in names:
        for *cells, met in by_name[name]():
            print("|", " | ".join([*cells, "yes" if met else "**no**"]), "|", flush=True)
