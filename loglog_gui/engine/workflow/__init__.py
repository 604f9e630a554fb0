"""Opening a source or a project for any front, and saving what comes of it."""
