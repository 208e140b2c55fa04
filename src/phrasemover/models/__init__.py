"""Static tables and transformers, and the encoders that turn texts into points with them."""
