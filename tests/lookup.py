"""Short ways to read one value out of the tables."""


def rows(results, table, quantity, **keys):
    frame = getattr(results, table)
    frame = frame[frame.quantity == quantity]
    for key, value in keys.items():
        frame = frame[frame[key] == value]
    return frame


def exact(results, quantity, table="summary", **keys):
    return rows(results, table, quantity, **keys).exact.item()


def estimate(results, quantity, table="summary", **keys):
    found = rows(results, table, quantity, **keys)
    return found.estimate.item(), found.stderr.item()


def notes(results):
    return " ".join(results.notes.note)
