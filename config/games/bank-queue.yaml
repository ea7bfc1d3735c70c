# The line at a bank, second by second, as in Jason Sachs's "Monopoly Miscalculations" (2026).
kind: queue
title: The bank queue
arrival: 0.005
service: 0.01
capacity: 7
start: 3
