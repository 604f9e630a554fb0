"""From labelled rows to a model: folds, fits, out-of-fold scores, tuning, search and thresholds."""
