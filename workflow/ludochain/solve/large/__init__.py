"""Values of games whose transitions are too many to keep, from their compiled rules."""
