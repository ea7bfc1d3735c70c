rule simulate_seed:
    """Play one independent replicate."""
    input:
        rules=lambda wildcards: PLAN.batch(wildcards).rules,
        chains=lambda wildcards: PLAN.batch(wildcards).chains,
    output:
        r"results/variants/{experiment}/{batch}/seed-{seed,\d+}-{digest}.npz",
    log:
        "results/logs/{experiment}/{batch}/seed-{seed}-{digest}.log",
    conda:
        "../../environment.yml"
    threads: NEEDS.threads_to_play
    resources:
        mem_mb=NEEDS.memory,
        runtime=NEEDS.minutes_to_play,
    params:
        job=JOB,
        options=PLAN.options,
    shell:
        "{params.job:q} {log:q} play {input.rules:q} {input.chains:q} {params.options:q} "
        "{wildcards.seed} {threads} {output:q}"
