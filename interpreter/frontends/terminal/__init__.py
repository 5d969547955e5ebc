"""The `chit` command, and play in a terminal."""
