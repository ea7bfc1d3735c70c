"""The result tables: their columns, how they are filled, stored and read."""
