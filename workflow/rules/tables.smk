from functools import partial

from ludochain.pipeline.launch import in_one_job


rule tabulate:
    """Pool the batch's seeds, and set the estimates beside the exact answers."""
    input:
        rules=rules.resolve_rules.output.rules,
        models=plan.chains,
        exact=rules.solve_exactly.output.exact,
        tallies=collect(rules.simulate_seed.output.tallies, seed=plan.seeds, allow_missing=True),
    output:
        tables=directory(
            "results/variants/{experiment}/{batch}/tables-{rules}-{code}-{play}-{estimate}"
        ),
    log:
        "results/logs/{experiment}/{batch}/tables-{rules}-{code}-{play}-{estimate}.log",
    localrule: True
    params:
        job=JOB,
        study_seed=plan.study.seed,
        seeds=plan.seeds,
        efforts=plan.efforts,
        compare=plan.compare,
    shell:
        "{params.job:q} tabulate --rules {input.rules:q} --models {input.models:q} "
        "--exact {input.exact:q} --tallies {input.tallies:q} --study-seed {params.study_seed} "
        "--seeds {params.seeds} --efforts {params.efforts:q} --compare={params.compare:q} "
        "--tables {output.tables:q} --log {log:q}"


rule run_batch:
    """Build, solve, simulate and tabulate in one job, if all of that is quick."""
    input:
        # Given an input that no rule makes, Snakemake turns to tabulate instead.
        rules=branch(
            partial(in_one_job, workflow, plan),
            then=rules.resolve_rules.output.rules,
            otherwise="results/not-quick",
        ),
    output:
        tables=directory(
            "results/variants/{experiment}/{batch}/tables-{rules}-{code}-{play}-{estimate}"
        ),
    log:
        "results/logs/{experiment}/{batch}/tables-{rules}-{code}-{play}-{estimate}.log",
    localrule: True
    params:
        job=JOB,
        study_seed=plan.study.seed,
        seeds=plan.seeds,
        efforts=plan.efforts,
        compare=plan.compare,
    shell:
        "{params.job:q} run_batch --rules {input.rules:q} --study-seed {params.study_seed} "
        "--seeds {params.seeds} --efforts {params.efforts:q} --compare={params.compare:q} "
        "--tables {output.tables:q} --log {log:q}"


ruleorder: run_batch > tabulate


rule merge_tables:
    """Test the simulation against the exact answers, then join all the batches' tables."""
    input:
        batch_tables=plan.parts,
        stamp="results/stamps/tables.json",
    output:
        tables=MERGED,
        provenance="results/provenance.json",
        headlines="results/headlines.txt",
    log:
        "results/logs/tables.log",
    localrule: True
    params:
        job=JOB,
    shell:
        "{params.job:q} merge_tables --stamp {input.stamp:q} --tables {output.tables:q} "
        "--provenance {output.provenance:q} --headlines {output.headlines:q} --log {log:q}"


rule check_claims:
    """Recompute each published value, and give its verdict."""
    input:
        tables=MERGED,
        stamp="results/stamps/claims.json",
    output:
        claims="results/tables/claims.parquet",
    log:
        "results/logs/claims.log",
    localrule: True
    params:
        job=JOB,
    shell:
        "{params.job:q} check_claims --stamp {input.stamp:q} --tables {input.tables:q} "
        "--claims {output.claims:q} --log {log:q}"
