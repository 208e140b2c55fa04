"""What the product knows of Japanese."""
