"""Comparing the filings of many companies, and ranking the companies by how much changed."""

from phrasemover.screening.build import screen

__all__ = ["screen"]
