"""A rule file loads the same however an editor saved it."""

import pytest
from samples import CLEAN, SAVED

from chitlang.dsl.source import decode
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


SHORT = 'scenario basic "B":\n    players 2\n    play:\n        log  "{}"\n        end drawn\n'
SHEET = "Name,Side,Strength,Move\nOld Guard,French,6,4\n{},French,3,4\nLine infantry,Allied,4,4\n"
WESTERN = ["Liège", "Týr", "René Müller", "Compañía", "Garde à pied", "Conceição", "½ move", "£5"]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *[(encoding, words) for encoding in ("cp1252", "utf-8") for words in WESTERN],
        ("cp1251", "Привет мир"),
        ("cp1251", "Артиллерия"),
        ("cp932", "さむらいのユニット"),
        ("big5", "赤壁之戰的步兵"),
    ],
)
def test_a_few_words_are_enough_to_tell_the_encoding(encoding, words):
    for text in (SHORT.format(words), SHEET.format(words)):
        assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark", "words"),
    [
        ("utf-8", "", "Orléans"),
        ("utf-8", "\ufeff", "Orléans"),
        ("utf-16-le", "\ufeff", "Kovač"),
        ("utf-16-be", "\ufeff", "Orléans"),
        ("utf-16-le", "", "Orléans"),
        ("cp1252", "", "Orléans"),
        ("cp1251", "", "Привет мир"),
        ("cp932", "", "さむらいのユニット"),
        # These are misread, and still keep their bytes.
        ("mac-roman", "", "René"),
        ("cp1250", "", "Łódź"),
    ],
)
def test_fmt_keeps_the_encoding(chit, tmp_path, encoding, mark, words, line_end):
    text = mark + SHORT.format(words).replace("\n", line_end)
    (file := tmp_path / "game.chit").write_bytes(text.encode(encoding))
    assert chit("fmt", file).exit_code == 0
    assert file.read_bytes() == text.replace("log  ", "log ").encode(encoding)


def test_fmt_leaves_a_file_whose_bytes_it_could_not_keep(chit, tmp_path):
    # Shift-JIS has two codes for some signs, and Python writes only one of them.
    data = (
        SHORT.format("これはさむらいのユニットです。" * 3 + "@")
        .encode("cp932")
        .replace(b"@", b"\x87\x90")
    )
    (file := tmp_path / "game.chit").write_bytes(data)
    result = chit("fmt", file)
    assert (result.exit_code, file.read_bytes()) == (1, data)
    assert "cannot be written back in its own encoding" in result.stderr


def test_a_file_that_is_not_text(tmp_path):
    (tmp_path / "game.chit").write_bytes(b"PK\x03\x04" + bytes(range(256)) * 4)
    with pytest.raises(RulesError, match="is not plain text"):
        load(tmp_path / "game.chit")
