"""Brings the rule text of a save up to today's language, with one function for each version."""

from collections.abc import Callable

# The first language knew `Box`, `Card` and `Pile` by name. Now the library says what they mean.
_ADDED_IN_2 = {
    "stdlib/prelude.chit": """
permission shows_stack_order(thing)
permission tray_shows(holder: Thing, thing) = holder is Place
permission is_drawn_as_counter(thing) = no
""",
    "stdlib/stacks.chit": """
rule boxes_are_heaps "Nobody can tell where in a box a hidden unit lies":
    forbid shows_stack_order(box)
rule units_are_drawn "A unit is drawn as a counter":
    allow is_drawn_as_counter(unit)
""",
    "stdlib/cups.chit": """
rule chits_are_drawn "A chit is drawn as a counter, and a pile shows those in it":
    allow is_drawn_as_counter(chit)
    allow tray_shows(pile, _)
""",
    "stdlib/decks.chit": """
rule cards_are_laid_out "Cards are shown beside the map, whoever holds them":
    allow tray_shows(_, card)
""",
}


def _to_language_2(name: str, text: str) -> str:
    return text + _ADDED_IN_2.get(name, "")


_FROM_LANGUAGE: dict[int, Callable[[str, str], str]] = {1: _to_language_2}
LANGUAGE = len(_FROM_LANGUAGE) + 1


def in_todays_language(name: str, text: str, language: int) -> str:
    for version in range(language, LANGUAGE):
        text = _FROM_LANGUAGE[version](name, text)
    return text
