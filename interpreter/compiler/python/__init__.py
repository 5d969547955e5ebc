"""The Python back end. It makes functions from `ast` nodes, and never from source text."""
