"""How well a method agrees with labelled pairs, and how to make it agree better."""
