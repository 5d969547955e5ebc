"""Whatever the text, it works or gets a diagnostic with a place. Python never raises."""

import json
from contextlib import suppress
from random import Random

import pytest
from attrs import evolve
from hypothesis import event, given
from hypothesis import strategies as st
from playouts import play_on
from programs import damaged, programs, seeded

from chitlang.dsl.diagnostics import ChitError, RulesError
from chitlang.dsl.formatting import formatted
from chitlang.dsl.index.glossary import Glossary
from chitlang.dsl.loading.files import STDLIB
from chitlang.dsl.loading.library import gather
from chitlang.dsl.source import Source
from chitlang.interpreter import FaultError, SaveError, load, resume
from chitlang.interpreter.rules import rules_from


def rewritten(rulebook, source, text):
    draft = Source(source.name, text, is_draft=True)
    modules = (evolve(m, source=draft) if m.source == source else m for m in rulebook.modules)
    return evolve(rulebook, modules=tuple(modules)), draft


def assert_works_or_is_diagnosed(rulebook, source):
    glossary = Glossary(rulebook)
    assert all(source.text[each.span.start : each.span.end] for each in glossary.lexemes(source))
    assert glossary.relations
    with suppress(RulesError):
        formatted(source)
    try:
        game, random = rules_from(rulebook).start(seed=1), Random(1)
        while not game.over and game.decisions < 12:
            game.view(0)
            game.choose(random.choice(game.decision.options))
        game.check_invariants()
        assert game.digest() and game.view(None)
        event("it plays")
    except RulesError as error:
        event("it is refused")
        assert error.diagnostics and str(error)
        for mistake in error.diagnostics:
            assert mistake.labels or mistake.title == "This game has no scenario", mistake
    except FaultError as fault:
        event("it faults in play")
        assert fault.diagnostic.labels, fault


@pytest.fixture(scope="module")
def empty_game(tmp_path_factory):
    file = tmp_path_factory.mktemp("game") / "game.chit"
    file.write_text("use hexes\nuse spaces\nuse dice\n")
    rulebook = gather(file)
    return rulebook, next(m.source for m in rulebook.modules if m.role == "game")


@seeded(100)
@given(programs())
def test_generated_programs(empty_game, text):
    assert_works_or_is_diagnosed(*rewritten(*empty_game, text))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "mods"),
    [("tic-tac-toe", ["edges-only"]), ("five-gods", ["omens", "sixth-god"]), ("kralorela", [])],
)
def test_shipped_files_with_one_token_damaged(game, mods):
    rulebook = gather(game, mods, with_examples=game == "tic-tac-toe")
    sources = [
        each.source for each in rulebook.modules if not (STDLIB / each.source.name[7:]).exists()
    ]

    @seeded(100 if game == "tic-tac-toe" else 25)
    @given(st.data())
    def check(data):
        source = data.draw(st.sampled_from(sources))
        assert_works_or_is_diagnosed(*rewritten(rulebook, source, data.draw(damaged(source.text))))

    check()


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    game = play_on(load("tic-tac-toe").start(seed=1), 1, decisions=4)
    game.save(path := tmp_path_factory.mktemp("saves") / "game.json")
    return path, path.read_bytes(), game.digest()


def assert_opens_whole_or_is_refused(save, data):
    path, _, digest = save
    path.write_bytes(data)
    try:
        game = resume(path)
    except ChitError as error:
        assert isinstance(error, SaveError) and str(path) in str(error)
    else:
        # A save that has only lost its last moves is a save of an earlier moment.
        assert game.digest() == digest or game.decisions < 4
    assert path.read_bytes() == data


@seeded(100)
@given(st.data())
def test_saves_with_bytes_damaged(save, data):
    whole = save[1]
    near_an_end = st.integers(0, 300) | st.integers(len(whole) - 300, len(whole))
    start = data.draw(near_an_end | st.integers(0, len(whole)))
    end = data.draw(st.integers(start, start + 3) | st.just(len(whole)))
    assert_opens_whole_or_is_refused(
        save, whole[:start] + data.draw(st.binary(max_size=2)) + whole[end:]
    )


@seeded(100)
@given(st.data())
def test_saves_with_one_entry_changed(save, data):
    holder = document = json.loads(save[1])
    while True:
        key = data.draw(
            st.sampled_from([*holder] if isinstance(holder, dict) else range(len(holder)))
        )
        if not (
            holder[key] and isinstance(holder[key], dict | list) and data.draw(st.integers(0, 3))
        ):
            break
        holder = holder[key]
    holder[key] = data.draw(JSON)
    assert_opens_whole_or_is_refused(save, json.dumps(document).encode())
