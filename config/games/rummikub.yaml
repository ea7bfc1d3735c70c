# Rummikub as "Analyzing the Dynamics of Rummikub Through Python Simulation" describes it.
# For the game that the article's program plays, set `rules: as_published`.
kind: rummikub
title: Rummikub
rules: as_described
players: 4
hand_size: 14
jokers: 0
policy: random
