"""The parts of a `Solution`: a chain's structure, a game's ending, and the long run."""
