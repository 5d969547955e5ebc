"""The back end for bulk play: it turns the Python of the other back end into WebAssembly.

Compiled rules and the runtime are both translated, so the language's meaning is written once.
What is written here is how values lie in memory, and stand-ins for what Python gives for free.
"""
