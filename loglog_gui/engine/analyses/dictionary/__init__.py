"""Named categories of words, each counted as one."""
