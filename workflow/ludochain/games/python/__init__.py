"""Games whose rules a user writes as a Python step function."""
