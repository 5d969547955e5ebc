"""The syntax tree: what a file says, before any name is looked up.

Spans take no part in equality, so two layouts of one text give equal trees.
"""
