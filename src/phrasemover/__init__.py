"""Text similarity by optimal transport."""
