"""Cells, piecewise polynomials on them, and their integrals. Nothing here knows of a measure."""
