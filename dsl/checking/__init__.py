"""Resolves names, checks types and purity, and builds the program."""
