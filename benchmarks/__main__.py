"""`python -m benchmarks [NAME…]` prints the table of docs/performance.md, or some of its rows."""

import os
import sys

from benchmarks import choosing, pipeline, sampling, solving, twins, waiting

BENCHMARKS = [
    sampling.races,
    sampling.cores,
    sampling.monopoly,
    sampling.rummikub,
    sampling.quality,
    solving.bump,
    solving.distribution,
    solving.growth,
    choosing.best_play,
    waiting.side_quantities,
    twins.twins,
    pipeline.default_study,
    pipeline.beside_the_release,
    pipeline.small_games,
    pipeline.sweeps,
    pipeline.large_sweep,
    pipeline.boards,
]

if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = "1"  # for the peers too, as in a job of the pipeline
    by_name = {benchmark.__name__: benchmark for benchmark in BENCHMARKS}
    if unknown := set(sys.argv[1:]) - set(by_name):
        raise SystemExit(f"No benchmark {', '.join(unknown)}. Choose from: {', '.join(by_name)}.")
    print("| Work | Beside | Target | Measured | Met |\n|---|---|---|---|---|")
    for name in sys.argv[1:] or by_name:
        for *cells, met in by_name[name]():
            print("|", " | ".join([*cells, "yes" if met else "**no**"]), "|", flush=True)
