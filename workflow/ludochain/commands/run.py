"""`ludochain run`: the workflow, from any folder, into `./results`."""

import logging
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from ludochain.home import DEFAULT_STUDY, SNAKEFILE
from ludochain.pipeline.launch import STUDY_VARIABLE, announce, planned
from ludochain.pipeline.plan import Plan

TARGETS = ("all", "tables", "figures", "report")
CORES = re.compile(r"(-c|-j|--cores=?|--jobs=?)(\d*|all)")
BAR = 30


def run(words: Sequence[str]) -> None:
    """`words` are a file, targets and Snakemake's options, each optional, in that order."""
    words, study = list(words), str(DEFAULT_STUDY)
    if words and not (words[0].startswith(("-", "results/")) or words[0] in TARGETS):
        study = words.pop(0)
    if "--configfile" in words[:-1] and study == str(DEFAULT_STUDY):
        # Read here like any FILE, so that Snakemake's templating never sees it.
        at = words.index("--configfile")
        study, words[at : at + 2] = words[at + 1], []
    options = {word.partition("=")[0] for word in words if word.startswith("-")}
    if options & {"-d", "--directory"} and Path(study).is_file():
        study = str(Path(study).resolve())
    plan = planned(study, ())  # Bad input is refused before Snakemake writes anything.
    os.environ[STUDY_VARIABLE] = study

    from snakemake.cli import main as snakemake

    # Whoever passes options of Snakemake's gets its own account of the run.
    if all(map(CORES.fullmatch, options)):
        logging.getLogger("snakemake.logging").addFilter(_Progress(plan))
    snakemake([*words, "--snakefile", str(SNAKEFILE)])


class _Progress(logging.Filter):
    """Shows a count of the jobs done in place of a paragraph for each. Errors pass."""

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self.plan = plan

    def filter(self, record: logging.LogRecord) -> bool:
        event, fields = getattr(record, "event", None), vars(record)
        if event == "progress":
            self.show(fields["done"], fields["total"])
        elif str(record.msg).startswith("Nothing to be done"):
            print(record.msg, file=sys.stderr)
            announce(self.plan)
        # A failed job has already said why, in its own words.
        explained = event == "job_error" or "returned non-zero exit status 1." in str(record.msg)
        return record.levelno >= logging.WARNING and not explained

    @staticmethod
    def show(done: int, total: int) -> None:
        filled = BAR * done // total
        line = f"[{'#' * filled}{'.' * (BAR - filled)}] {done} of {total} jobs"
        if sys.stderr.isatty():
            print(line, end="\n" if done == total else "\r", file=sys.stderr, flush=True)
        elif 10 * done // total > 10 * (done - 1) // total:
            print(line, file=sys.stderr)
