"""What running code works with: the state, pauses, events and the built-ins."""
