"""Who wrote some texts."""
