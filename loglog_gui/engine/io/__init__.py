"""Archives, projects and exports."""
