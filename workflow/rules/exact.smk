rule solve_exactly:
    """Classify the chain, then solve it."""
    input:
        rules=lambda wildcards: PLAN.batch(wildcards).rules,
        chains=lambda wildcards: PLAN.batch(wildcards).chains,
    output:
        directory("results/variants/{experiment}/{batch}/exact-{digest}"),
    log:
        "results/logs/{experiment}/{batch}/exact-{digest}.log",
    conda:
        "../../environment.yml"
    resources:
        mem_mb=NEEDS.memory,
        runtime=NEEDS.minutes_to_solve,
    params:
        job=JOB,
    shell:
        "{params.job:q} {log:q} solve {input.rules:q} {input.chains:q} {output:q}"
