"""Turns checked code into Python functions, by way of `ast` nodes and never source text."""
