"""All that users type or pass: text, sympy objects, numbers, names, points and tables."""
