# ludochain: game file → chain → exact analysis and Monte Carlo → tables → figures → report.

import sys

from snakemake.utils import min_version

from ludochain.pipeline.launch import announce, plan_for
from ludochain.pipeline.plan import CLAIMS, HEADLINES, MACROS, MERGED, REPORT
from ludochain.pipeline.resources import Needs, fixed

min_version("9.27")

PLAN = plan_for(config, workflow.configfiles, workflow.config_settings.config)
NEEDS = Needs(PLAN)

# Jobs run in the environment that planned them, whose library versions are in their digests.
JOB = [sys.executable, "-P", "-m", "ludochain.jobs"]


wildcard_constraints:
    experiment=r"[\w.-]+",
    batch=r"[\w.-]+",
    digest=r"[0-9a-f]{16}",


rule all:
    default_target: True
    input:
        REPORT,
        MACROS,


rule tables:
    input:
        MERGED,
        CLAIMS,


rule figures:
    input:
        PLAN.figures,
        MACROS,
        # Placing this order removes the figures that the study no longer has.
        PLAN.orders["report"].path,


rule report:
    input:
        REPORT,


include: "workflow/rules/orders.smk"
include: "workflow/rules/resolve.smk"
include: "workflow/rules/chains.smk"
include: "workflow/rules/exact.smk"
include: "workflow/rules/simulate.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"


onsuccess:
    announce(PLAN)
