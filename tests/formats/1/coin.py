from ludochain import Again, Draw, Win


def start():
    return 0


def step(run, heads=1):
    yield 2, Win() if run + 1 == heads else Again(run + 1), "head"
    yield 1, 0
    yield 1, Draw()
