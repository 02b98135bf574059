"""Symmetric matrices whose entries are polynomials in the parameters. `matrix` chooses between two methods."""
