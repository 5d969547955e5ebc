"""Searches for faults by generated play, and shrinks those that it finds."""
