"""A Markov chain given by its matrix."""
