"""Any mix of moves, amendments, edits and undos, in the shipped games."""

from functools import cache
from random import Random

import pytest
from marks import slow_if

from chitlang.interpreter import FaultError, RefusedError, load, resume
from chitlang.interpreter.frontends.web.mending import edits

HOUSE_RULE = """
mod "Tally" for {game}
var tally = 0
extend Player:
    var luck = 1
Thing mascot
"""
# The mods that it starts with, and those that may come and go.
GAMES = {
    "tic-tac-toe": ([], ["edges-only"]),
    "connect-four": ([], []),
    "kralorela": ([], []),
    "five-gods": (["secret-orders"], ["omens", "secret-orders"]),
    "nomad-gods": ([], ["deep-rivers"]),
}
loaded = cache(load)


@pytest.fixture(scope="module")
def tallies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mods")
    for game in GAMES:
        (folder / f"{game}.chit").write_text(HOUSE_RULE.format(game=game))
    return folder


def seen(game):
    seats = [None, *range(game.players)]
    return (
        game.digest(),
        game.decisions,
        [game.log(s) for s in seats],
        [game.view(s) for s in seats],
    )


def move(game, random):
    decision = random.choice(game.open_decisions)
    usual = decision.default if random.random() < 0.3 else None
    game.choose(usual or random.choice(decision.options))


def any_edit(game, random):
    """Gives one thing what another has in the same field, or moves it to another's place."""
    names = list(game.view(None)["things"]) or [None]
    one, other = (edits(game, None, random.choice(names), None)["edits"] for _ in range(2))
    pairs = [
        (a["text"].partition(" = ")[0], b["text"].partition(" = ")[2])
        for a in one
        for b in other
        if a["text"].partition(" = ")[0].split(".")[-1]
        == b["text"].partition(" = ")[0].split(".")[-1]
    ]
    return " = ".join(random.choice(pairs)) if pairs else 'log "Noted"'


def mixed(name, seed, steps, tallies, folder):
    random, (first, optional) = Random(seed), GAMES[name]
    game, earlier = loaded(name, (*first,)).start(seed=seed), []
    for _ in range(steps):
        before, sort = game.clone(), random.choices("maeu", [80, 3, 10, 7])[0]
        try:
            if earlier and (sort == "u" or game.over):
                game.undo()
                assert game.digest() == (last := earlier.pop()).digest()
                assert game.log() == last.log()
                continue
            if sort == "a":
                mods = [
                    mod for mod in [*optional, tallies / f"{name}.chit"] if random.random() < 0.6
                ]
                game.amend(loaded(name, (*mods,)))
            elif sort == "e":
                game.referee(any_edit(game, random))
            else:
                move(game, random)
        except (
            RefusedError,
            FaultError,
        ):  # An edit can make a position that the rules never would.
            assert game.moment is before.moment
        else:
            earlier.append(before)
    game.save(file := folder / "mixed.json")
    again = resume(file)
    assert seen(again) == seen(game)
    assert again.as_text() == game.as_text()
    for last in earlier[:-6:-1]:
        again.undo()
        assert again.digest() == last.digest()
    return game


each_game = pytest.mark.parametrize("name", [slow_if(n == "nomad-gods", n, n) for n in GAMES])


@each_game
def test_any_mix_resumes_to_the_same_position_and_logs(name, tallies, tmp_path):
    for seed in range(2):
        mixed(name, seed, 150, tallies, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_so_do_longer_mixes(name, tallies, tmp_path):
    for seed in range(2, 6):
        game = mixed(name, seed, 500, tallies, tmp_path)
        assert game.imagine(0, seed).view(0) == game.view(0)


@each_game
@pytest.mark.slow
def test_an_amendment_that_changes_nothing_leaves_the_rest_of_the_game_the_same(name, write):
    """The empty mod makes other rules of them, in which every thing and field is new."""
    mods = GAMES[name][0]
    both = [loaded(name, (*mods,)), load(name, [*mods, write(f'mod "Empty" for {name}\n')])]
    plain, amended, random = both[0].start(seed=5), both[0].start(seed=5), Random(1)
    while not plain.over and plain.decisions < 300:
        if random.random() < 0.1 or plain.decisions < 3:
            amended.amend(random.choice(both))
        assert amended.digest() == plain.digest()
        assert amended.view(0) == plain.view(0)
        option = random.choice(plain.decision.options)
        plain.choose(option)
        amended.choose(option.id)
    for seat in range(plain.players):
        told = [line for line in amended.log(seat) if not line.text.startswith("The rules change")]
        assert told == plain.log(seat)
