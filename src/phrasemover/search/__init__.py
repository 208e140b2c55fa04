"""Work on whole corpora: the index, all pairs and duplicates."""
