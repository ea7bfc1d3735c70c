from ludochain.pipeline.orders import mark_the_time

NOW = mark_the_time(PLAN.orders.values())


def ordered(slot):
    """The inputs that make a job run whenever its order is a new one.

    Snakemake does not make a missing input for an output that exists, but a newer input it heeds.
    """
    order = PLAN.orders[slot]
    return {"order": order.path, "now": ancient(NOW) if order.is_placed else NOW}
