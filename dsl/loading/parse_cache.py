"""Keeps parsed files, in memory and on disk, so that a large game starts quickly."""

import pickle
from contextlib import suppress
from functools import lru_cache

from chitlang.dsl import cache, limits
from chitlang.dsl.parsing.parser import Parsed, parse_file
from chitlang.dsl.source import Source

_DRAFTS_KEPT = 16
_SMALLEST_KEPT = 1_000


def parse(source: Source) -> Parsed:
    return _parse_draft(source) if source.is_draft else _parse_saved(source)


_parse_draft = lru_cache(maxsize=_DRAFTS_KEPT)(parse_file)


@lru_cache(maxsize=limits.FILES)
def _parse_saved(source: Source) -> Parsed:
    if len(source.text) < _SMALLEST_KEPT:
        return parse_file(source)
    if kept := cache.fetch(source.name, source.text):
        found: Parsed = pickle.loads(kept)
        return found
    parsed = parse_file(source)
    with suppress(RecursionError):
        cache.keep(pickle.dumps(parsed), source.name, source.text)
    return parsed
