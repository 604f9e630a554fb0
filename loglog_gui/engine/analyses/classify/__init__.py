"""New documents labelled by a model, and the evidence for each label."""
