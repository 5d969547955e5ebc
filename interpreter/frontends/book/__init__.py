"""Writes the rules in force as one HTML file, for the people at the table."""
