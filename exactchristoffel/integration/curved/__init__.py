"""Integrals over curved cells. Each file holds one rule, and solver.py tries them in turn."""
