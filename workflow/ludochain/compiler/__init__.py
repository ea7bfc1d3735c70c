"""Translates rules that are plain Python functions into machine code, with numba."""
