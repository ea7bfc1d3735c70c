# Its 536,000 states are solved in about two minutes. With "boxes: 6" it takes seconds.
kind: python
title: Yahtzee
file: yahtzee.py
objective: {maximise: points}
value_only: true
