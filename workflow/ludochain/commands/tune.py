"""`ludochain tune`: change a game to reach a target, and write the new game file."""

import os
import shlex
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from ludochain.api.tuning import tune as tune_keys
from ludochain.commands.move_jumps import with_jumps_moved
from ludochain.config import limits
from ludochain.config.source import under
from ludochain.config.sweeps import swept_values
from ludochain.errors import InputError
from ludochain.games.game import Game
from ludochain.games.loading import load, locate
from ludochain.tables.wording import listed, number, with_error

MOST_SHOWN = 5


def tune(
    game: str,
    mean: float | None,
    seed: int,
    output: Path | None,
    vary: Sequence[str] = (),
    target: Sequence[str] | None = None,
) -> None:
    if not 0 <= seed <= limits.SEED:
        raise InputError(f"--seed: {seed} is not between 0 and {limits.SEED:,}.")
    if not vary and mean is None:
        raise InputError("--target needs keys to search, as in --vary goal=10..100.")
    original, source = load(game), locate(game, Path())
    if output is not None:
        _check_output(output, source)
    if vary:
        targets = target or [f"mean_length={mean}"]
        asked = [word for each in targets for word in ("--target", each)]
        options = shlex.join([*asked, "--vary", *vary])
        better, said = _searched(game, vary, targets, seed)
    else:
        assert mean is not None
        options = f"--mean {mean:g}"
        better, said = with_jumps_moved(game, original, mean, seed)
    heading = f"# Made by: ludochain tune {' '.join(options.split())} --seed {seed}\n"
    if output is not None:  # A file may have come there during the search.
        _check_output(output, source)
    path = _write(heading + better.as_file(), output, source.stem)
    print(f"{said}\nWrote {path}")


def _searched(
    game: str, vary: Sequence[str], targets: Sequence[str], seed: int
) -> tuple[Game, str]:
    """The game with the best values of the keys in `--vary`, and what to tell the user."""
    wanted = dict(map(_target, targets))
    if len(wanted) < len(targets):
        raise InputError("--target: a quantity is given twice.")
    keys = dict(map(_varied, vary))
    if len(keys) < len(vary):
        raise InputError("--vary: a key is given twice.")
    if "seed" in keys:
        raise InputError("--vary: seed is an option of the search, not a key. Set it with --seed.")
    found, _, _, tried = tune_keys(game, wanted, seed=seed, **keys)
    errors = [column for column in tried.columns if column.startswith("stderr")][-len(wanted) :]
    nearest = tried.head(MOST_SHOWN).drop(
        columns=[each for each in errors if not tried[each].any()]
    )
    setting = ", ".join(f"{key}={found[key]}" for key in found)
    reached = [
        f"{by} is {with_error(*tried[[by, error]].iloc[0])}"
        for by, error in zip(wanted, errors, strict=True)
    ]
    aimed_at = f"target{'s' if len(wanted) > 1 else ''} {listed(list(wanted.values()))}"
    return load(game, found), (
        f"{nearest.to_string(index=False, float_format=lambda each: number(each, 6))}\n\n"
        f"For the {aimed_at}, the best of the {len(tried):,} tried is {setting}, where "
        f"{listed(reached, most=len(reached))}."
    )


def _target(written: str) -> tuple[str, str]:
    """A quantity or a formula, and what it should be, from `mean_length=20`."""
    by, _, wanted = (part.strip() for part in written.rpartition("="))
    if not by or wanted.endswith(")"):
        raise InputError(f"--target: write QUANTITY=VALUE, as in mean_length=20, not {written}.")
    return by, wanted


def _varied(written: str) -> tuple[str, Iterable[str]]:
    """A key and its values, from `goal=10..100`, `odds=0.4..0.6..0.01` or `overshoot=stay,bounce`.

    The values are not a list, which the search could take for one value or for one lineup.
    """
    key, _, values = (part.strip() for part in written.partition("="))
    with under(f"--vary {written}", InputError):
        if not key or not values or len(ends := values.split("..")) > 3:
            raise ValueError("write KEY=FROM..TO, KEY=FROM..TO..STEP or KEY=A,B,C.")
        if len(ends) == 1:
            return key, swept_values([each.strip() for each in values.split(",")]).keys()
        # Without a step, it is one in the last decimal place that is written.
        step = f"1e-{max(len(end.strip().partition('.')[2]) for end in ends)}"
        span = dict(zip(("from", "to", "step"), [*ends, step], strict=False))
        return key, swept_values(span).keys()


def _check_output(output: Path, source: Path) -> None:
    try:
        if output.exists() and output.samefile(source):
            raise InputError(f"--output: {output} is the game itself. Name a new file.")
        if os.path.lexists(output) and not _is_a_game(output):
            raise InputError(f"--output: {output} exists, and is not a game file to replace.")
        if not output.parent.is_dir():
            raise InputError(f"--output: there is no folder {output.parent}.")
    except OSError as error:
        raise InputError(f"--output: {output} cannot be written: {error.strerror}.") from None


def _is_a_game(path: Path) -> bool:
    try:
        return path.is_file() and bool(load(path.absolute()))
    except InputError:
        return False


def _write(text: str, output: Path | None, stem: str) -> Path:
    """Write the text to the named file, or else to the first default name that is free."""
    defaults = (Path(f"{stem}-tuned{f'-{n}' if n > 1 else ''}.yaml") for n in count(1))
    while True:
        path = output or next(defaults)
        try:
            with path.open("w" if output else "x", encoding="utf-8") as file:
                file.write(text)
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}.") from None
        return path
