"""What share of the documents each class has: a model's predictions, corrected by labels drawn at random."""
