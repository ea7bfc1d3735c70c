"""A study: experiments, each a game with its variants and sweeps."""
