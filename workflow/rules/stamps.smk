from ludochain.pipeline.stamps import CLOCK


rule write_stamps:
    """List what each output with a fixed name depends on, if that has changed since the last run."""
    input:
        # The clock is newer than every output, so it forces this rule.
        clock=CLOCK,
    output:
        stamps=plan.outdated_stamps(report=False),
    log:
        "results/logs/stamps.log",
    localrule: True
    run:
        plan.write_stamps(output.stamps)


# This one also deletes the figures that have left the study, so it waits until figures are wanted.
use rule write_stamps as write_report_stamp with:
    output:
        stamps=plan.outdated_stamps(report=True),
    log:
        "results/logs/report-stamp.log",
    localrule: True
