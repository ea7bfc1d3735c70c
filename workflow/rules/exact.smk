rule solve_exactly:
    """Solve each model for the exact answers."""
    input:
        rules=rules.resolve_rules.output.rules,
        models=plan.chains,
    output:
        exact=directory("results/variants/{experiment}/{batch}/exact-{rules}-{code}"),
    log:
        "results/logs/{experiment}/{batch}/exact-{rules}-{code}.log",
    # It usually takes longer than a seed does, so it starts first and the seeds run beside it.
    priority: 1
    threads: needs.threads_to_solve
    resources:
        mem_mb=needs.memory,
        runtime=needs.minutes_to_solve,
    params:
        job=JOB,
    shell:
        "{params.job:q} solve_exactly --rules {input.rules:q} --models {input.models:q} "
        "--exact {output.exact:q} --threads {threads} --log {log:q}"
