"""The labels that the user gives: their store, its log, snapshots, and who gave each."""
