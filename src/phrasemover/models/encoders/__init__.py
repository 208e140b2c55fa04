"""From texts to points: there is an encoder for each kind of model."""
