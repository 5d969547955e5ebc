"""Saves in each format. They open whole, and play on, for good."""

import gzip
import json
from hashlib import sha256
from pathlib import Path
from random import Random

import pytest

from chitlang.interpreter import resume

SAVES = sorted(Path(__file__).with_name("released").glob("*/*.json.gz"))


def name_of(save):
    return save.name.removesuffix(".json.gz")


def shown(game):
    """In the form of expected.json, which the version that wrote the saves also wrote."""
    logs = [[line.text for line in game.log(seat)] for seat in range(game.players)]
    decision = game.decision
    return {
        "over": game.over,
        "winners": game.winners,
        "to_move": decision and decision.player,
        "options": sorted(option.label for option in decision.options) if decision else [],
        "lines": list(map(len, logs)),
        "logs": sha256(json.dumps(logs).encode()).hexdigest(),
    }


@pytest.mark.parametrize("save", SAVES, ids=lambda save: f"{save.parent.name}/{name_of(save)}")
def test_a_released_save_opens_whole_and_plays_on(save, tmp_path):
    (file := tmp_path / "game.json").write_bytes(original := gzip.decompress(save.read_bytes()))
    game = resume(file)
    assert shown(game) == json.loads(save.with_name("expected.json").read_text())[name_of(save)]
    assert file.read_bytes() == original

    random = Random(1)
    for _ in range(30):
        if not game.over:
            game.choose(
                random.choice(game.chance.outcomes if game.chance else game.decision.options)
            )
    game.save(file)
    again = resume(file)
    assert (again.digest(), shown(again)) == (game.digest(), shown(game))
