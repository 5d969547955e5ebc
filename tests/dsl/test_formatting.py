import json
import re
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from programs import programs, seeded
from samples import CLEAN, SAVED

from chitlang.dsl.formatting import formatted
from chitlang.dsl.loading.files import RULESETS, STDLIB, read_text
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.parsing.parser import tokens
from chitlang.dsl.source import Source

TESTS = Path(__file__).parents[1]
UNTIDY = """

# About
rule   steep[ 3.1,4 ]ruling"Up  hill" :   # why

  # costs
  cost( unit,_ )+= - 1 / 3*unit . size-2 when unit  is  not  Flyer
       and ( a or
   b
     )
  # the end



value cf(unit):Whole=1 stages bonus(add),ground(multiply)
table of Clan :
\t|name|cf|is|
\t# the best
\t|bison_a|-1|Heavy,Slow|
\t|b|-||
board map of Hex:
 layer:
  9 "ab"
  10 "cd"
"""
TIDY = """\
# About
rule steep [3.1, 4] ruling "Up  hill":  # why
    # costs
    cost(unit, _) += -1/3 * unit.size - 2 when unit is not Flyer
        and (a or
            b
        )
    # the end

value cf(unit): Whole = 1 stages bonus (add), ground (multiply)
table of Clan:
    | name    | cf | is          |
    # the best
    | bison_a | -1 | Heavy, Slow |
    | b       | -  |             |
board map of Hex:
    layer:
        9  "ab"
        10 "cd"
"""


def draft(text):
    return Source("draft.chit", text, is_draft=True)


def test_the_style():
    assert formatted(draft(UNTIDY)) == TIDY


@pytest.mark.slow
def test_what_is_shipped_is_in_the_style(chit):
    folders = [RULESETS, STDLIB, *(TESTS / name for name in ("stdlib", "rulesets", "interpreter"))]
    result = chit("fmt", "--check", *folders)
    assert (result.exit_code, result.output) == (0, "Nothing to change.\n")


def test_what_chitlang_writes_is_in_the_style(chit, tmp_path):
    chit("new", "game", tmp_path / "ours")
    chit("new", "mod", "five-gods", tmp_path / "mod.chit")
    ported = TESTS.parent / "docs" / "porting"
    chit("import", ported / "counters.csv", "--as", "Unit", "--out", tmp_path / "counters.chit")
    chit("import", ported / "map.tmx", "--out", tmp_path / "map.chit")
    assert len(list(tmp_path.rglob("*.chit"))) >= 4
    assert chit("fmt", "--check", tmp_path).output == "Nothing to change.\n"


GAPS = [" ", "  ", "\t", "\xa0", "\n" + " " * 70, "\n" + " " * 75, " # note\n\n" + " " * 72]
LINE_ENDS = ["  ", " # note", "\n", "\n\n\n", "\n# note", "\n      # note  "]
SMALL_FILES = [f for f in sorted(RULESETS.rglob("*.chit")) if f.stat().st_size < 3000]


@st.composite
def untidy(draw):
    """Sound text, with spaces, line breaks and comments thrown in."""
    text = draw(programs() | st.sampled_from(SMALL_FILES).map(read_text))
    ends = [span.end for kind, span in tokens(draft(text)) if not kind.startswith("_")]
    for end in sorted(draw(st.sets(st.sampled_from(ends), max_size=25)), reverse=True):
        is_last = text[end] == "\n"
        text = text[:end] + draw(st.sampled_from(LINE_ENDS if is_last else GAPS)) + text[end:]
    step = draw(st.sampled_from(["    ", "\t", "  ", "   "]))
    return re.sub(r"(?m)^(    ){1,12}(?! )", lambda found: step * (len(found.group()) // 4), text)


@seeded(80)
@given(untidy())
def test_it_is_idempotent_and_keeps_the_tree_and_the_comments(text):
    before, mistakes = parse(draft(text))
    assume(not mistakes)
    once = formatted(draft(text))
    after, mistakes = parse(draft(once))
    assert (after.declarations, mistakes) == (before.declarations, ())
    assert [each.text for each in after.comments] == [c.text.rstrip() for c in before.comments]
    assert formatted(draft(once)) == once


def test_check_changes_nothing_and_fails(chit, write):
    file = write("var  x=1\n")
    result = chit("fmt", "--check", file, "--json")
    assert (result.exit_code, json.loads(result.stdout)["changed"]) == (1, [str(file)])
    assert file.read_text() == "var  x=1\n"


def test_a_file_with_a_syntax_error_is_left_alone_and_the_rest_are_done(chit, write, tmp_path):
    broken, sound = write("var  x=1\nvar y = (\n"), write("var  x=1")
    result = chit("fmt", tmp_path)
    assert result.exit_code == 1 and f"{broken}:2" in result.stderr
    assert (broken.read_text(), sound.read_text()) == ("var  x=1\nvar y = (\n", "var x = 1\n")


@pytest.mark.parametrize("way", SAVED)
def test_a_file_comes_out_in_one_style_and_its_own_encoding(chit, tmp_path, way):
    file = tmp_path / "game.chit"
    file.write_bytes(SAVED[way](CLEAN.replace(" = ", "=")))
    file.chmod(0o640)
    assert chit("fmt", file).exit_code == 0
    is_kept = way.startswith(("CR", "BOM", "UTF-16", "Windows-1252"))
    assert file.read_bytes() == SAVED[way if is_kept else "clean"](CLEAN)
    assert file.stat().st_mode & 0o777 == 0o640


def test_other_files_are_refused(chit, tmp_path):
    (tmp_path / "notes.txt").write_text("var  x=1")
    assert "is not a .chit file" in chit("fmt", tmp_path / "notes.txt").stderr
    assert "There is no file or folder" in chit("fmt", tmp_path / "lost.chit").stderr
