"""Classical weights, whose moments have closed forms."""
