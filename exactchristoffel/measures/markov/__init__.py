"""The graph of a measure, and the tests that a graph is a graphical model of it."""
