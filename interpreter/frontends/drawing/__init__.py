"""How a board and its counters are drawn, at the table and in the book."""
