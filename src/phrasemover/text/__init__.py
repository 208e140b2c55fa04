"""Strings to spans: words, sentences, lexicons and phrases."""
