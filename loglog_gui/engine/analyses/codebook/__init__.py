"""Codebooks as people write them, and as tables."""
