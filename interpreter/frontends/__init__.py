"""All that people use: the terminal, the browser, the editor and the book."""
