"""Finds rule files, reads them, and keeps what it has parsed."""
