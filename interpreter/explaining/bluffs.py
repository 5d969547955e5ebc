"""Finds lines of the log that are worded alike in several places, as a feint and a move are."""

from collections import defaultdict
from functools import lru_cache

from chitlang.dsl import code
from chitlang.dsl.program import Program, Site


@lru_cache(maxsize=16)
def bluffs(program: Program) -> frozenset[Site]:
    """To say which of these wrote a line could tell a player what the wording hides."""
    alike: dict[object, set[Site]] = defaultdict(set)
    for node in code.walk(
        *(each for routine in program.routines.values() for each in routine.body)
    ):
        match node:
            case code.Call(name="@log", arguments=(code.Constant(Site() as site), text, _)):
                if not site.reveals and (wording := _wording(text)):
                    alike[site.citation, wording].add(site)
    return frozenset(site for sites in alike.values() if len(sites) > 1 for site in sites)


def _wording(text: code.Expression) -> tuple[object, ...]:
    parts = text.arguments if isinstance(text, code.Call) and text.name == "@text" else (text,)
    return tuple(part.value for part in parts if isinstance(part, code.Constant))
