"""The parts of an `Analysis`: a chain's structure, a game's ending, and the long run."""
