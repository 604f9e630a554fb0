"""One folder for each question that a user asks, with its use case, its tables and its sentences."""
