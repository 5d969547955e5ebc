"""Nomad Gods is complete: its rules and its examples cite every section with mechanical content."""

from pathlib import Path

import pytest

from chitlang.interpreter import load
from chitlang.interpreter.testing.examples import citations

SECTIONS = " ".join(Path(__file__).with_name("nomad-gods-sections.txt").read_text().split()).split(
    ", "
)


@pytest.fixture(scope="module")
def program():
    return load("nomad-gods", examples=True).program


def test_rules_cite_every_section(program):
    assert len(SECTIONS) == 327
    assert [section for section in SECTIONS if section not in citations(program)] == []


def test_examples_cite_every_section(program):
    cited = {section for example in program.examples for section in example.about.citations}
    assert [section for section in SECTIONS if section not in cited] == []


def test_a_stacking_limit_holds_however_a_hex_is_entered(chit):
    mod = Path(__file__).with_name("four-to-a-hex.chit")
    assert "7 passed, 0 failed" in chit("test", str(mod), "--only", mod.name).output
