"""What the names in rule files mean, for the editor and the book. Mistakes do not stop it."""
