"""A rule file loads the same however an editor saved it."""

import pytest
from samples import CLEAN, SAVED

from chitlang.interpreter import RulesError, load, resume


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
