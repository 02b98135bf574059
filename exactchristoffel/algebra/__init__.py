"""Exact numbers, names, polynomials, rational functions and real roots. This layer knows no text and no measure."""
