"""Proofs that a density is nonnegative, and the search for a point where it is not."""
