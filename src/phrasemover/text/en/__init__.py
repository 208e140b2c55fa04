"""What the product knows of English."""
