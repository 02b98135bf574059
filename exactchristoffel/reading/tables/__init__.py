"""Tables of samples: CSV files, arrays and data frames, read as columns of exact numbers."""
