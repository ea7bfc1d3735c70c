# ludochain: game file → model → exact analysis and Monte Carlo → tables → figures → report.
#
# A study has experiments, and an experiment has batches: one named variant, several quick ones,
# or up to 250 points of a sweep. Each batch goes through these rules, and keeps its files in
# results/variants/{experiment}/{batch}/:
#
#   resolve_rules → build_chain → learn_policy ┬→ solve_exactly ─┬→ tabulate
#                                              └→ simulate_seed ─┘
#
# learn_policy is only for games with choices that may need it. If all of the work is quick,
# run_batch stands in for the last five. The batches' tables then go through these:
#
#   merge_tables → check_claims, write_macros ┬→ write_report
#   draw_figure, draw_animation ──────────────┘
#
# A job that reads every batch's tables finds their paths in its stamp file, since they can be too
# many for a command line. The rule names them as inputs too.

from snakemake.utils import min_version

from ludochain.pipeline.launch import announce, begin
from ludochain.pipeline.plan import MERGED
from ludochain.pipeline.resources import Needs
from ludochain.pipeline.server import JOB

min_version("9.27")

plan = begin(workflow, config, is_module=workflow.main_snakefile != workflow.snakefile)
needs = Needs(plan, workflow)


# {rules}, {code}, {play} and {estimate} are cache keys: see `CacheKeys` in pipeline/batches.py.
# Snakemake's own triggers miss an edit to an imported module, but not a new name.
wildcard_constraints:
    experiment=r"[\w.-]+",
    batch=r"[\w.-]+",
    seed=r"\d+(?:-to-\d+)?",
    piece=r"\d+",
    pieces=r"\d+",
    rules="[0-9a-f]{12}",
    code="[0-9a-f]{12}",
    play="[0-9a-f]{12}",
    estimate="[0-9a-f]{12}",


include: "workflow/rules/models.smk"
include: "workflow/rules/exact.smk"
include: "workflow/rules/simulate.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/stamps.smk"


rule tables:
    input:
        tables=MERGED,
        claims="results/tables/claims.parquet",


rule figures:
    input:
        figures=plan.figures,
        macros="results/numbers.tex",
        # Rewriting this stamp file also deletes figures that are no longer in the study.
        stamp="results/stamps/report.json",


rule report:
    input:
        page="results/report.html",


rule all:
    default_target: True
    input:
        plan.outputs,


onsuccess:
    announce(plan)
