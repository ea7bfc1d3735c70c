"""A neural network that values the states of compiled rules, and greedy play on its values."""
