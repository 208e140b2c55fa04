"""Texts to batches of measures."""
