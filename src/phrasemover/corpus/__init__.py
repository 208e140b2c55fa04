"""Work on all pairs of a corpus: the distance matrix and duplicates, here or on Dask."""
