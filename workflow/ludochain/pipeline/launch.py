"""The two ends of a run: choosing and checking its study, and the last words on the terminal."""

import json
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from ludochain.config.documents import read_document
from ludochain.config.values import word
from ludochain.errors import InputError
from ludochain.fingerprint import code_is_as_planned
from ludochain.games.kinds import KINDS
from ludochain.home import DEFAULT_STUDY
from ludochain.model.allowance import pass_on_slurm_limit
from ludochain.pipeline import client, server_start
from ludochain.pipeline.ownership import added_to, foreign, refuse_to_lose
from ludochain.pipeline.plan import HEADLINES, REPORT, Plan, Wildcards
from ludochain.pipeline.recovery import claim_folder, remove_damaged, restore_receipts
from ludochain.pipeline.stamps import set_clock
from ludochain.pipeline.study import SETTINGS, is_study, read_study
from ludochain.pipeline.terminal import tolerate_any_locale

#: How `ludochain run` names its study to the workflow, and to the workflow's jobs on a cluster.
STUDY_VARIABLE = "LUDOCHAIN_STUDY"
#: The study and the settings of the last run in this folder, for `ludochain clean`.
LAST_RUN = Path(".snakemake/ludochain/last-run.json")
STAGES = "build_chain", "learn_policy", "solve_exactly", "simulate_seed", "tabulate"

Settings = tuple[tuple[str, str], ...]


def begin(workflow: Any, config: Mapping[str, Any], is_module: bool) -> Plan:
    """The plan for the study that Snakemake was pointed to, or an exit that says what is wrong."""
    tolerate_any_locale()
    with _exiting_on_refusal():
        name, settings = _chosen(workflow, config, is_module)
        plan = planned(name, settings)
        if workflow.is_main_process:
            _use_all_cores_by_default(workflow)
            _prepare(name, settings, workflow.output_settings.dryrun)
    if not workflow.is_main_process:
        # Snakemake reads the Snakefile again for each job on a cluster, which must run there.
        os.environ.pop(client.ADDRESS, None)
        pass_on_slurm_limit()
    return plan


@contextmanager
def _exiting_on_refusal() -> Iterator[None]:
    """Snakemake would bury the message in a traceback."""
    try:
        yield
    except InputError as error:
        print(error, file=sys.stderr)
        raise SystemExit(2) from None


def _chosen(workflow: Any, config: Mapping[str, Any], is_module: bool) -> tuple[str, Settings]:
    """The study's name, and the settings that override its own.

    Snakemake has read its configuration files into `config`, but by rules that turn `3:22` into
    202. So the study is read again, and only the settings given with `--config` are taken from it.
    """
    given = {key: str(value) for key, value in workflow.config_settings.config.items()}
    study = os.environ.get(STUDY_VARIABLE) or given.get("study")
    given.pop("study", None)
    files, declared = list(workflow.config_settings.configfiles), workflow.configfiles
    if is_module:
        # The parent workflow has files and settings of its own, which are left to it.
        files, given = list(filter(_is_ours, files)), _our_settings(given)
    if len(files) + bool(study) > 1:
        raise InputError("Name one study: several are not merged.")
    named = study or (files[0] if files else config.get("study"))
    return str(named or next(filter(_is_ours, declared), DEFAULT_STUDY)), tuple(given.items())


def _is_ours(file: str | Path) -> bool:
    """Whether it is a study, or a game: one that names its kind, or has the default kind's keys."""
    with suppress(ValueError):
        if isinstance(written := read_document(Path(file)), Mapping):
            keys = {word(key): value for key, value in written.items()}
            required = next(iter(KINDS.values())).keys.required_keys()
            return is_study(written) or word(keys.get("kind")) in KINDS or required <= keys.keys()
    return False


def _our_settings(given: Mapping[str, str]) -> dict[str, str]:
    for key in given:
        if word(key) not in SETTINGS and (close := get_close_matches(key, SETTINGS, 1, 0.8)):
            print(
                f'warning: --config: ludochain leaves "{key}" to the parent workflow. '
                f'Did you mean "{close[0]}"?',
                file=sys.stderr,
            )
    return {key: value for key, value in given.items() if word(key) in SETTINGS}


@cache
def planned(name: str, settings: Settings = ()) -> Plan:
    if re.search(r"\{.*\}", str(Path.cwd())):
        raise InputError(f"Snakemake cannot work under a name with braces: {Path.cwd()}.")
    code_is_as_planned()
    study = read_study(name, dict(settings))
    for warning in study.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    return Plan(study)


def _use_all_cores_by_default(workflow: Any) -> None:
    """`cores: all` in a profile would also override `-j`, and cap the threads of cluster jobs."""
    from snakemake.utils import available_cpu_count

    limits = workflow.resource_settings
    if limits.cores is None and limits.nodes is None:
        limits.cores = available_cpu_count()
        workflow.register_resource("_cores", limits.cores)


@cache
def _prepare(name: str, settings: Settings, dry_run: bool) -> None:
    """Check and claim the folder once, though a parent workflow rereads us for each `use rule`."""
    plan = planned(name, settings)
    refuse_to_lose([*foreign(plan.receipted + plan.logs), *added_to(plan.cached_files)])
    set_clock(plan.stamps.values())
    if not dry_run:
        restore_receipts(plan)
    remove_damaged(plan, dry_run)
    if dry_run:
        return
    claim_folder()
    LAST_RUN.write_text(json.dumps({"study": name, "settings": dict(settings)}))
    server_start.offer()


def in_one_job(workflow: Any, plan: Plan, wildcards: Wildcards) -> bool:
    """Whether the batch is quick, and no option such as `--until` names the job of one stage."""
    asked = workflow.dag_settings
    options = asked.forcerun, asked.until, asked.omit_from, asked.allowed_rules
    # A parent workflow may have put a prefix on the rules' names.
    staged = any(str(name).endswith(STAGES) for names in options for name in names or ())
    return plan.batch(wildcards).is_quick and not staged


def tables_to_draw(plan: Plan, wildcards: Wildcards) -> list[str]:
    """A figure's inputs. A target may name one that is not in the study, and so is unchecked."""
    folder, name = wildcards.experiment, wildcards.figure
    if name not in plan.experiments[folder].figures:
        with _exiting_on_refusal():
            refuse_to_lose(
                foreign([*plan.figure_files(folder, name), plan.figure_log(folder, name)])
            )
    return plan.tables_of(folder)


def announce(plan: Plan) -> None:
    """The headline numbers and the report's path, as far as they are current."""
    if plan.stamps["tables"].is_met_by(HEADLINES):
        print("\n" + Path(HEADLINES).read_text(encoding="utf-8"))
    if plan.stamps["report"].is_met_by(REPORT):
        print(f"Report: {Path(REPORT).resolve()}")
