# It is far too large to solve, so play is learned, which takes a few minutes.
# "policy: keep_reserve" plays by a rule of thumb instead.
kind: python
title: Monopoly with money
file: monopoly_with_money.py
data_files: [monopoly.yaml]
