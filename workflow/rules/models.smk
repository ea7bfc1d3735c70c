from ludochain.pipeline.atomic import write_json


rule resolve_rules:
    """Save the batch's validated rules, in a form that does not depend on how they were written."""
    output:
        rules="results/variants/{experiment}/{batch}/rules-{rules}.json",
    log:
        "results/logs/{experiment}/{batch}/rules-{rules}.log",
    localrule: True
    run:
        write_json(output.rules, plan.batch(wildcards).resolved)


rule build_chain:
    """Explore the rules into a model: the states, and the transitions between them."""
    input:
        rules="results/variants/{experiment}/{batch}/rules-{rules}.json",
    output:
        models="results/variants/{experiment}/{batch}/chains-{rules}-{code}.npz",
    log:
        "results/logs/{experiment}/{batch}/chains-{rules}-{code}.log",
    threads: needs.threads_to_build
    resources:
        mem_mb=needs.memory,
        runtime=needs.minutes_to_solve,
    params:
        job=JOB,
    shell:
        "{params.job:q} build_chain --rules {input.rules:q} --models {output.models:q} "
        "--threads {threads} --log {log:q}"


rule learn_policy:
    """Learn to play each game that asks for that, or that has turned out to be out of reach."""
    input:
        rules=rules.resolve_rules.output.rules,
        models=rules.build_chain.output.models,
    output:
        learned="results/variants/{experiment}/{batch}/learned-{rules}-{code}.npz",
    log:
        "results/logs/{experiment}/{batch}/learned-{rules}-{code}.log",
    # The Slurm profile groups the rules on either side, and a group cannot wait for an outside job.
    group:
        "exact"
    threads: needs.threads_to_learn
    resources:
        mem_mb=needs.memory_to_learn,
        runtime=needs.minutes_to_learn,
    params:
        job=JOB,
    shell:
        "{params.job:q} learn_policy --rules {input.rules:q} --models {input.models:q} "
        "--learned {output.learned:q} --threads {threads} --log {log:q}"
