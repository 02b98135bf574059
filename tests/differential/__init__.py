"""Random questions to the public API, with each answer compared with the plain oracle."""
