"""The report, written from the tables and the figures alone."""
