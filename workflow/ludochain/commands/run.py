"""`ludochain run`: the workflow, from any folder, into `./results`."""

import logging
import os
import re
import threading
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ludochain.fingerprint import code_is_as_planned
from ludochain.home import DEFAULT_STUDY, SNAKEFILE
from ludochain.pipeline import server_start
from ludochain.pipeline.launch import STUDY_VARIABLE, announce, planned
from ludochain.pipeline.terminal import ProgressBar

TARGETS = ("all", "tables", "figures", "report")
CORES = re.compile(r"(-c|-j|--cores=?|--jobs=?)(\d*|all)")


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
    code_is_as_planned()  # The first call notes the code, for the server to inherit.
    import_now = server_start.offer_by_forking()
    plan = planned(study, ())  # Bad input is refused before Snakemake writes anything.
    os.environ[STUDY_VARIABLE] = study
    is_plain = all(map(CORES.fullmatch, options))
    # If there are sure to be figures, the server imports its libraries while Snakemake starts.
    if import_now and is_plain and _ends_in_figures(words) and plan.outdated_stamps(report=True):
        import_now()

    from snakemake.cli import main as snakemake

    # With any option other than the number of cores, Snakemake's own log is shown instead.
    if is_plain:
        logging.getLogger("snakemake.logging").addFilter(ProgressBar(partial(announce, plan)))
    try:
        snakemake([*words, "--snakefile", str(SNAKEFILE)])
    finally:
        _cancel_timers()


def _ends_in_figures(words: Sequence[str]) -> bool:
    return not any(word == "tables" or word.startswith("results/") for word in words)


def _cancel_timers() -> None:
    """Snakemake leaves those of its limit on jobs a second, and Python would wait for them."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()
