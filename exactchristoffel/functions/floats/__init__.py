"""Floats that are certified by ball arithmetic."""
