"""A density in factors goes in, and its moments come out."""
