"""Published claims, as data, and their verdicts from the tables."""
