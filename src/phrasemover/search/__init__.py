"""The index, and exact search of it."""
