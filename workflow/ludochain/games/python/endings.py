"""How many different finishes of a user's game get a row in `by_state`."""

MOST_ENDINGS = 1_000
NOT_LISTED = f"The game can end in more than {MOST_ENDINGS:,} states, so they are not listed."
