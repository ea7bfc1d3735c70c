rule resolve_rules:
    """Save a batch's validated rules, the same however they were written."""
    output:
        "results/variants/{experiment}/{batch}/rules-{digest}.json",
    log:
        "results/logs/{experiment}/{batch}/rules-{digest}.log",
    localrule: True
    run:
        PLAN.write_rules(wildcards)


rule place_order:
    """Save what a job with stable output names is to make, in place of its last order."""
    output:
        "results/orders/{slot}/{digest}.json",
    log:
        "results/logs/orders/{slot}-{digest}.log",
    localrule: True
    run:
        PLAN.orders[wildcards.slot].place()
