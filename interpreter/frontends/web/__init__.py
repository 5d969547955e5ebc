"""The table in the browser. It draws every game from what its rule files declare."""
