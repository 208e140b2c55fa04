"""How an index is kept: its store of numbers, its records, and its folder."""
