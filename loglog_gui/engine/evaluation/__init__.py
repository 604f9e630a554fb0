"""Comparing classifiers on held-out documents: plans, trials, significance, and the final models."""
