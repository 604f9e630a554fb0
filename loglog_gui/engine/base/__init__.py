"""Errors, progress, settings, arrays and tables: what every stage uses."""
