"""Makes a checked program runnable."""
