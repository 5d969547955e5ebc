"""One game from its set-up to its end: decisions, dice, history and saves."""
