"""What the labels mean. Each task parses, reduces, decides, measures and names its own."""
