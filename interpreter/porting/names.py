"""Makes names that a rule file can use out of the words in a sheet."""

import re
from functools import cache, lru_cache
from unicodedata import name as unicode_name
from unicodedata import normalize

from chitlang.dsl.linking import RESERVED_WORDS
from chitlang.dsl.parsing.parser import keywords, parse_file
from chitlang.dsl.source import Source
from chitlang.interpreter.porting.cells import DASHES

_SIGNS = {"+": "plus", "*": "star", "/": "slash", "(": "open", ")": "close"}
_SIGNS |= dict.fromkeys(DASHES, "minus")
_APOSTROPHES = "['\N{RIGHT SINGLE QUOTATION MARK}]"
# All but spaces, stops, commas and a hyphen before a word.
_MARK = re.compile(rf"[^\w .,{DASHES[::-1]}]|[{DASHES}](?![^\W\d])|(?<![^\W_])[{DASHES}]")


def _plain(words: str) -> str:
    return re.sub(_APOSTROPHES, "", normalize("NFKC", words).lower())


@lru_cache(maxsize=4096)
def slug(words: str) -> str:
    return re.sub(r"[\W_]+", "_", _plain(words)).strip("_")


@lru_cache(maxsize=4096)
def spelt(words: str) -> str:
    """With its signs in words, which tell `D+1` from `D-1`, and `-/E` from `E/-`."""

    def in_words(mark: re.Match[str]) -> str:
        return f" {_SIGNS.get(mark[0]) or unicode_name(mark[0], f'u{ord(mark[0])}')} "

    return slug(_MARK.sub(in_words, _plain(words)))


def kind_name(words: str) -> str:
    name = slug(words).title().replace("_", "")
    return name if re.match("[A-ZÀ-ÖØ-Þ]", name) else f"Printed{name}"


def field_name(heading: str) -> str:
    name = slug(heading) or spelt(heading)
    is_free = is_usable(name) and name not in ("owner", "place", "mark", "stack", "is", "at")
    return name if is_free else f"printed_{name}"


def is_usable(name: str) -> bool:
    is_word = bool(re.fullmatch(r"[^\W\dA-ZÀ-ÖØ-Þ]\w*", name)) and name not in RESERVED_WORDS
    return is_word and (name not in keywords() or _parses(name))


@cache
def _parses(name: str) -> bool:
    return not parse_file(Source("probe", f"kind Probe:\n    {name}: Whole = {name}\n"))[1]
