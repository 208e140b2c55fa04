"""A diff as a Word file with tracked changes."""
