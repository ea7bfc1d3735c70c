"""Runs compiled rules: one move at a time, or to list all their states."""
