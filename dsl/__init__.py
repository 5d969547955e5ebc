"""The language: text is parsed, linked and checked here, and never run."""
