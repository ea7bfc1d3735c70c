# The old Dutch rules. The Python file is the worked example of docs/writing-a-game.md.
kind: python
title: The Game of the Goose
file: goose.py
players: 2
