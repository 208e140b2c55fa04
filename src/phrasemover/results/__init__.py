"""What the library returns: plain data, each with `to_dict()`."""
