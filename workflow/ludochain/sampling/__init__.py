"""Monte Carlo for any chain. Nothing here knows a game."""
