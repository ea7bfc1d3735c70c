"""Monopoly: one token going round a board for ever."""
