"""A function as a formula in the paper's notation, for Jupyter and for the writers in `formats`."""
