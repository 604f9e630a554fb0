"""Fitted models that stand on their own: text in, labels and evidence out."""
