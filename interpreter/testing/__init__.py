"""Runs the examples written in rule files."""
