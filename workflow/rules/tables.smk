import json


rule tabulate:
    """Pool a batch's seeds, and set the estimates beside the exact answers."""
    input:
        rules=lambda wildcards: PLAN.batch(wildcards).rules,
        exact=lambda wildcards: PLAN.batch(wildcards).exact,
        tallies=lambda wildcards: PLAN.batch(wildcards).tallies,
    output:
        directory("results/variants/{experiment}/{batch}/tables-{digest}"),
    log:
        "results/logs/{experiment}/{batch}/tables-{digest}.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=JOB,
        options=PLAN.options,
        compare=lambda wildcards: json.dumps(PLAN.batch(wildcards).experiment.compare),
    shell:
        "{params.job:q} {log:q} tabulate {input.rules:q} {input.exact:q} {params.options:q} "
        "{params.compare:q} {output:q} {input.tallies:q}"


rule merge_tables:
    """Test the simulation against the exact answers, then join all batches' tables."""
    input:
        PLAN.parts,
        **ordered("tables"),
    output:
        tables=MERGED,
        provenance="results/provenance.json",
        headlines=HEADLINES,
    log:
        "results/logs/tables.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=JOB,
    shell:
        "{params.job:q} {log:q} merge {input.order:q} {output.provenance:q} "
        "{output.headlines:q} {output.tables:q}"


rule check_claims:
    """Recompute each published value, and derive its verdict."""
    input:
        MERGED,
        **ordered("claims"),
    output:
        CLAIMS,
    log:
        "results/logs/claims.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=JOB,
    shell:
        "{params.job:q} {log:q} claims {input.order:q} {output:q}"
