rule build_chain:
    """Explore the rules into a sparse transition matrix."""
    input:
        rules=lambda wildcards: PLAN.batch(wildcards).rules,
    output:
        "results/variants/{experiment}/{batch}/chains-{digest}.npz",
    log:
        "results/logs/{experiment}/{batch}/chains-{digest}.log",
    conda:
        "../../environment.yml"
    resources:
        mem_mb=NEEDS.memory,
        runtime=NEEDS.minutes_to_solve,
    params:
        job=JOB,
    shell:
        "{params.job:q} {log:q} build {input.rules:q} {output:q}"
