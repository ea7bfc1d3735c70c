"""The `ludochain` command. Each subcommand is imported only when it is used."""

import argparse
import atexit
import gc
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from ludochain.errors import InputError, LudochainError
from ludochain.pipeline.terminal import tolerate_any_locale

FILE = "a study, a game file or a bundled game's name"


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="ludochain", description="Exact and Monte Carlo analysis of games of chance."
    )
    top.add_argument("--version", action="version", version=f"ludochain {version('ludochain')}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands.add_parser(
        "run",
        help="run the pipeline, into ./results",
        usage="ludochain run [FILE] [TARGET] [snakemake options]",
        description=f"FILE is {FILE}; without it, the default study. "
        "TARGET is tables, figures, report, or the path of one result.",
    )
    check = commands.add_parser("check", help="validate, and print the rules as understood")
    check.add_argument("file", metavar="FILE", help=FILE)
    clean = commands.add_parser("clean", help="delete cached files that the study no longer uses")
    clean.add_argument(
        "file", metavar="FILE", nargs="?", help="the study; by default, the one last run here"
    )
    clean.add_argument(
        "--config", nargs="+", default=[], metavar="KEY=VALUE", help="the settings it is run with"
    )
    clean.add_argument("-n", "--dry-run", action="store_true", help="only list the files")
    export = commands.add_parser("export", help="write a game for a model checker")
    export.add_argument("game", metavar="GAME", help="a game file or a bundled game's name")
    export.add_argument("output", metavar="OUT", type=Path, help="a .drn, .tra or .umb file")
    play = commands.add_parser("play", help="play in the terminal, with advice on request")
    play.add_argument("game", metavar="GAME", help="a game file or a bundled game's name")
    play.add_argument("--seat", type=int, default=1, metavar="N", help="yours, counted from 1")
    play.add_argument("--seed", type=int, help="the same seed and choices give the same game")
    init = commands.add_parser("init", help="write a starter study that plain snakemake runs")
    init.add_argument("folder", metavar="DIR", type=Path)
    tune = commands.add_parser("tune", help="search keys, or move a board's jumps, for a target")
    tune.add_argument("game", metavar="GAME", help="a game file or a bundled game's name")
    aim = tune.add_mutually_exclusive_group(required=True)
    aim.add_argument(
        "--target",
        action="append",
        metavar="QUANTITY=VALUE",
        help="a number, least or greatest; repeat it for several numbers",
    )
    aim.add_argument("--mean", type=float, help="the length to reach; without --vary, by jumps")
    tune.add_argument(
        "--vary",
        nargs="+",
        action="extend",
        default=[],
        metavar="KEY=VALUES",
        help="FROM..TO, FROM..TO..STEP or A,B,C",
    )
    tune.add_argument("--seed", type=int, default=1, help="another seed finds another board")
    tune.add_argument("-o", "--output", type=Path, help="the game file to write")
    return top


def command(name: str) -> Callable[..., None]:
    match name:
        case "run":
            # Nearly all of a run's objects are those of modules, and live to the end. The
            # collector's passes over them, now and at exit, would take a third of Snakemake's time.
            gc.set_threshold(200_000)
            atexit.register(gc.freeze)
            from ludochain.commands.run import run

            return run
        case "check":
            from ludochain.commands.check import check

            return check
        case "clean":
            from ludochain.commands.clean import clean

            return clean
        case "export":
            from ludochain.commands.export import export

            return export
        case "init":
            from ludochain.commands.init import init

            return init
        case "play":
            from ludochain.commands.play import play

            return play
        case "tune":
            from ludochain.commands.tune import tune

            return tune
    raise KeyError(name)


def main(argv: Sequence[str] | None = None) -> None:
    tolerate_any_locale()
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] == ["run"] and not {"-h", "--help"} & set(words):
        options = {"command": "run", "words": words[1:]}
    else:
        options = vars(parser().parse_args(words))
    try:
        command(str(options.pop("command")))(**options)
    except (LudochainError, OSError) as error:
        print(error, file=sys.stderr)
        raise SystemExit(2 if isinstance(error, InputError) else 1) from None
