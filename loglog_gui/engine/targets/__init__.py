"""Labels, classes, groups and splits."""
