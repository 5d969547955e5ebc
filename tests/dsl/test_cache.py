"""Whatever is damaged in the cache folder is made again."""

from random import Random

import pytest
from samples import CLEAN

from chitlang.dsl import cache
from chitlang.dsl.loading import parse_cache
from chitlang.dsl.parsing import parser
from chitlang.dsl.source import Source

SOURCE = Source("game.chit", CLEAN + "# A long enough file to keep.\n" * 40)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    parser.keywords()  # The grammar is made before the folder moves, so that it is not kept there.
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path)
    return tmp_path / "parsed"


def flip(file, place):
    data = bytearray(file.read_bytes())
    data[place // 8] ^= 1 << place % 8
    file.write_bytes(data)


def test_every_flipped_bit_and_every_cut_is_noticed(folder):
    cache.keep(b"a\ntree", "key")
    [file] = folder.iterdir()
    whole = file.read_bytes()
    for place in range(8 * len(whole)):
        flip(file, place)
        assert cache.fetch("key") is None
        file.write_bytes(whole[: place // 8])
        assert cache.fetch("key") is None
        file.write_bytes(whole)
    assert cache.fetch("key") == b"a\ntree"


def test_a_damaged_tree_is_parsed_again_and_mended(folder):
    afresh, random = parse_cache._parse_saved.__wrapped__, Random(1)
    parsed = afresh(SOURCE)
    [file] = folder.iterdir()
    for _ in range(20):
        flip(file, random.randrange(8 * file.stat().st_size))
        assert afresh(SOURCE) == parsed
        assert cache.fetch(SOURCE.name, SOURCE.text)


def test_a_kept_grammar_parses_as_a_new_one_does_and_a_damaged_one_is_made_again(folder):
    def parsed():
        parser._lark.cache_clear()
        file, errors = parser.parse_file(Source("game.chit", CLEAN + "value v = a order\n"))
        return file, [error.message for error in errors]

    new = parsed()
    [file] = folder.iterdir()
    assert parsed() == new
    flip(file, 4 * file.stat().st_size)
    assert parsed() == new
    assert cache.fetch("grammar")


def test_a_change_to_the_parsers_code_leaves_the_kept_grammar_behind(folder, monkeypatch):
    cache.keep(b"tables", "grammar")
    read = cache.Path.read_bytes
    for name in ("parser.py", "indentation.py", "grammar.lark"):
        with monkeypatch.context() as changed:
            changed.setattr(cache, "version_of", cache.version_of.__wrapped__)
            assert cache.fetch("grammar")
            changed.setattr(
                cache.Path, "read_bytes", lambda f, n=name: read(f) + b"#" * (f.name == n)
            )
            assert cache.fetch("grammar") is None
