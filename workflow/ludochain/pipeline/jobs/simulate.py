"""The jobs that play a batch's games."""

from collections.abc import Iterator
from pathlib import Path

from ludochain.games.kinds import computation_of
from ludochain.pipeline.pieces import Joined, Piece
from ludochain.pipeline.store import StoredArrays, seeds_in, simulations, write_arrays
from ludochain.sampling.replicate import Replicate
from ludochain.sampling.tallies import Tally


def simulate_seed(
    rules: Path,
    models: list[Path],
    study_seed: int,
    seed: str,
    efforts: str,
    pieces: list[Path],
    threads: int,
    tallies: Path,
) -> None:
    def played() -> Iterator[Tally]:
        stored = [StoredArrays(path) for path in pieces]
        batch = simulations(rules, models, study_seed, seeds_in(seed), efforts)
        for number, (variant, model, options) in enumerate(batch):
            replicate = Replicate(threads=threads, **options)
            if stored:
                replicate = Joined(pieces=[piece[number] for piece in stored], **options)
            with variant.blamed():
                yield computation_of(variant.game).play(model, replicate)

    write_arrays(tallies, played())


def simulate_piece(
    rules: Path,
    models: list[Path],
    study_seed: int,
    seed: int,
    efforts: str,
    piece: int,
    pieces: int,
    threads: int,
    sums: Path,
) -> None:
    def played() -> Iterator[Tally]:
        for variant, model, options in simulations(rules, models, study_seed, [seed], efforts):
            replicate = Piece(piece=piece, pieces=pieces, threads=threads, **options)
            with variant.blamed():
                computation_of(variant.game).play(model, replicate)
            yield replicate.sums

    write_arrays(sums, played())
