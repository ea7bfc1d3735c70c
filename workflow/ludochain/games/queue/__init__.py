"""A queue with one server and limited room."""
