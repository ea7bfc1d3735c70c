"""Learning to play a game from its rules alone, and measuring how well that went."""
