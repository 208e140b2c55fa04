"""One reader for each document format, and what the readers share."""
