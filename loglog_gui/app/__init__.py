"""The open project. A front reads this state, listens to its signals, and calls its methods as commands."""
