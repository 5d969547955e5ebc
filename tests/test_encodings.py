"""A rule file loads the same however an editor saved it."""

from unicodedata import normalize

import pytest

from chitlang.interpreter import RulesError, load, resume

CLEAN = """\
# Règles du café
game "Bataille d\N{RIGHT SINGLE QUOTATION MARK}Orléans"

kind Unit:
    coût: Whole = 2

Unit garde "Garde à pied":
    coût = 3

scenario basic:
    players 2
    play:
        for each unit in all Unit:
            log "{unit}: {unit.coût} €"
        end drawn
"""

SAVED = {
    "clean": lambda text: text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "tabs and spaces": lambda text: text.replace("\n        ", "\n\t    ").encode(),
    "no-break spaces": lambda text: text.replace("    ", "\N{NO-BREAK SPACE}" * 4).encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "separate accents": lambda text: normalize("NFD", text).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 LE, no BOM": lambda text: text.encode("utf-16-le"),
    "UTF-16 BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "Windows-1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "Windows-1252, late": lambda text: ("# plain\n" * 30_000 + text).encode("cp1252"),
}


def assert_reads_cleanly(game):
    assert game.title == "Bataille d\N{RIGHT SINGLE QUOTATION MARK}Orléans"
    assert [line.text for line in game.log()] == ["Garde à pied: 3 €"]


@pytest.mark.parametrize("form", SAVED)
def test_a_rule_file_loads_like_a_clean_one(tmp_path, form):
    (tmp_path / "game.chit").write_bytes(SAVED[form](CLEAN))
    assert_reads_cleanly(load(tmp_path / "game.chit").start(seed=1))


@pytest.mark.parametrize("form", ["CRLF", "BOM", "UTF-16", "Windows-1252"])
def test_a_mistake_keeps_its_line_and_column(tmp_path, form):
    (tmp_path / "game.chit").write_bytes(SAVED[form](CLEAN.replace("unit.coût", "unit.coûts")))
    with pytest.raises(RulesError) as caught:
        load(tmp_path / "game.chit")
    [diagnostic] = caught.value.diagnostics
    span = diagnostic.labels[0].span
    assert (span.line, span.column, diagnostic.hint) == (14, 32, "Did you mean `coût`?")


@pytest.mark.parametrize("form", ["CRLF", "BOM", "UTF-16"])
def test_a_save_survives_an_editor(rules, tmp_path, form):
    save = tmp_path / "save.json"
    rules(CLEAN).start(seed=1).save(save)
    save.write_bytes(SAVED[form](save.read_text(encoding="utf-8")))
    assert_reads_cleanly(resume(save))


def test_paths_with_spaces_and_accents(tmp_path):
    folder = tmp_path / "Mes jeux [été]" / "Orléans 1429"
    (folder / "pièces jointes").mkdir(parents=True)
    heading, scenario = CLEAN.split("scenario")
    (folder / "pièces jointes" / "les unités.chit").write_text(heading, encoding="utf-8")
    main = f'use "pièces jointes/les unités.chit"\nscenario{scenario}'
    (folder / "RÈGLES.CHIT").write_text(main, encoding="utf-8")
    load(folder).start(seed=1).save(folder / "partie n° 1.json")
    assert_reads_cleanly(resume(folder / "partie n° 1.json"))


def test_a_file_that_is_not_text(tmp_path):
    (tmp_path / "game.chit").write_bytes(b"PK\x03\x04" + bytes(range(256)) * 4)
    with pytest.raises(RulesError, match="is not plain text"):
        load(tmp_path / "game.chit")
