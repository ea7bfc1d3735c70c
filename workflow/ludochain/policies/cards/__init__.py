"""A strategy card: a few rules of thumb that come near to the best play."""
