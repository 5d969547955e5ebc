"""Brings spreadsheets and Tiled maps in as rule text, and writes figures out as sheets."""
