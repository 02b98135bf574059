"""Polynomials and expressions as plain text and as LaTeX."""
