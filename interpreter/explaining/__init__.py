"""Answers "why?" by running the same rules again under watch."""
