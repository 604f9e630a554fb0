"""From the documents as read to classes, groups and splits."""
