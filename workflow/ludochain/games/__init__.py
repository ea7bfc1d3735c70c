"""The kinds of game: for each, its keys, its rules, and what is asked of its chain."""
