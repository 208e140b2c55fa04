"""Spans to vectors and attention: static tables and transformers."""
