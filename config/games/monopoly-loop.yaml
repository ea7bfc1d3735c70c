# Monopoly stripped to its loop, as in Jason Sachs's "Monopoly Miscalculations" (2026):
# no cards and no jail, only square 30 sending the token back to 10.
kind: monopoly
title: The bare Monopoly loop
doubles_to_jail: null
cards: {}
board: [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
  10, 11, 12, 13, 14, 15, 16, 17, 18, 19,
  20, 21, 22, 23, 24, 25, 26, 27, 28, 29,
  {name: 30, to: 10}, 31, 32, 33, 34, 35, 36, 37, 38, 39
]
