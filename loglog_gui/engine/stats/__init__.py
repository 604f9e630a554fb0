"""Figures from numbers alone, each with its interval; calibration; thresholds."""
