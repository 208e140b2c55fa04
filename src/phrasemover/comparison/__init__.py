"""Distances and alignments between the texts of two batches."""
