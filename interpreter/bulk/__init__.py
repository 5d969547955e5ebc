"""Plays many games quickly, in machine code where it can, and with the same results in Python."""
