"""Rummikub, as an article programmed it and as the same article described it."""
