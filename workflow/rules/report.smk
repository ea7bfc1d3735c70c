rule write_report:
    """Write one self-contained page from the tables and the figures."""
    input:
        MERGED,
        CLAIMS,
        PLAN.parts,
        PLAN.figures,
        "results/provenance.json",
        **ordered("report"),
    output:
        report(REPORT, category="Report"),
    log:
        "results/logs/report.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=JOB,
    shell:
        "{params.job:q} {log:q} report {input.order:q} {output:q}"
