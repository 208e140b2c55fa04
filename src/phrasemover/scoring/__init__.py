"""Texts to distances and alignments. `engine.Engine` is the interface for the layers above."""
