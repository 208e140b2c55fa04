"""Phrases and their meanings: entries, matching, WordNet, and terms learned from texts."""
