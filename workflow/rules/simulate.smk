rule simulate_piece:
    """Play a share of a seed's games, if they would take longer than the study's max_job_minutes."""
    input:
        rules=rules.resolve_rules.output.rules,
        models=plan.chains,
    output:
        sums=temp(
            "results/variants/{experiment}/{batch}/piece-{piece}-of-{pieces}-seed-{seed}-{rules}-{code}-{play}.npz"
        ),
    log:
        "results/logs/{experiment}/{batch}/piece-{piece}-of-{pieces}-seed-{seed}-{rules}-{code}-{play}.log",
    threads: needs.threads_to_play
    resources:
        mem_mb=needs.memory,
        runtime=needs.minutes_to_play,
    params:
        job=JOB,
        study_seed=plan.study.seed,
        efforts=plan.efforts,
    shell:
        "{params.job:q} simulate_piece --rules {input.rules:q} --models {input.models:q} "
        "--study-seed {params.study_seed} --seed {wildcards.seed} --efforts {params.efforts:q} "
        "--piece {wildcards.piece} --pieces {wildcards.pieces} "
        "--threads {threads} --sums {output.sums:q} --log {log:q}"


rule simulate_seed:
    """Play one seed of each model, or several quick ones, or join a seed's pieces."""
    input:
        rules=rules.resolve_rules.output.rules,
        models=plan.chains,
        pieces=collect(
            rules.simulate_piece.output.sums,
            piece=plan.piece_numbers,
            pieces=plan.pieces,
            allow_missing=True,
        ),
    output:
        tallies="results/variants/{experiment}/{batch}/seed-{seed}-{rules}-{code}-{play}.npz",
    log:
        "results/logs/{experiment}/{batch}/seed-{seed}-{rules}-{code}-{play}.log",
    threads: needs.threads_to_play
    resources:
        mem_mb=needs.memory,
        runtime=needs.minutes_to_play,
    params:
        job=JOB,
        study_seed=plan.study.seed,
        efforts=plan.efforts,
    shell:
        "{params.job:q} simulate_seed --rules {input.rules:q} --models {input.models:q} "
        "--study-seed {params.study_seed} --seed {wildcards.seed} --efforts {params.efforts:q} "
        "--pieces {input.pieces:q} --threads {threads} --tallies {output.tallies:q} --log {log:q}"
