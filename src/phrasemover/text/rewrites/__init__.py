"""How one sentence was rewritten into another, and what rules can tell from that alone."""
