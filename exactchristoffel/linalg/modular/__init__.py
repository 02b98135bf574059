"""Exact solutions of integer systems, from their residues modulo primes."""
