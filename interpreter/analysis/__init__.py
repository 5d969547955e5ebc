"""Odds and balance, worked out by the same rules that play the game."""
