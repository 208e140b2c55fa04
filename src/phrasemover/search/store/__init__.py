"""How an index is kept: its columns of numbers, its records, and its folder."""
