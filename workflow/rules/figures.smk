from functools import partial

from ludochain.pipeline.launch import tables_to_draw

VECTOR_FORMATS = plan.study.style.formats[1:]


rule draw_figure:
    """Draw one figure from an experiment's tables, and save its data and caption beside it."""
    input:
        batch_tables=partial(tables_to_draw, plan),
        stamp="results/stamps/figures-{experiment}.json",
    output:
        png=report("results/figures/{experiment}/{figure}.png", category="{experiment}"),
        vector=[f"results/figures/{{experiment}}/{{figure}}.{each}" for each in VECTOR_FORMATS],
        data="results/figures/{experiment}/{figure}.csv",
        caption="results/figures/{experiment}/{figure}.json",
    log:
        "results/logs/{experiment}/{figure}.log",
    wildcard_constraints:
        figure=r"[a-z0-9-]+(?<!-animation)",
    resources:
        mem_mb=needs.memory_to_draw,
        runtime=needs.minutes_to_draw,
    params:
        job=JOB,
    shell:
        "{params.job:q} draw_figure --stamp {input.stamp:q} --figure {wildcards.figure} "
        "--files {output:q} --log {log:q}"


use rule draw_figure as draw_animation with:
    output:
        gif=report("results/figures/{experiment}/{figure}.gif", category="{experiment}"),
        png="results/figures/{experiment}/{figure}.png",
        vector=[f"results/figures/{{experiment}}/{{figure}}.{each}" for each in VECTOR_FORMATS],
        data="results/figures/{experiment}/{figure}.csv",
        caption="results/figures/{experiment}/{figure}.json",
    wildcard_constraints:
        figure=r"[a-z0-9-]+-animation",


rule write_macros:
    """Write the tables' values as LaTeX macros."""
    input:
        tables=MERGED,
        stamp="results/stamps/macros.json",
    output:
        macros="results/numbers.tex",
    log:
        "results/logs/macros.log",
    localrule: True
    params:
        job=JOB,
    shell:
        "{params.job:q} write_macros --tables {input.tables:q} --macros {output.macros:q} --log {log:q}"
