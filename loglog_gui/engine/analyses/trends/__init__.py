"""A word's rate across time, a number or any column."""
