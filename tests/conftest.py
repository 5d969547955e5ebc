from itertools import count
from textwrap import dedent

import pytest
from click.testing import CliRunner
from samples import IDLE_SCENARIO

from chitlang.interpreter import load
from chitlang.interpreter.frontends.terminal.commands import main

collect_ignore = ["dsl/mistakes", "interpreter/testing/planted"]


@pytest.fixture(autouse=True)
def private_saves(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / name)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


@pytest.fixture
def write(tmp_path):
    numbers = count(1)

    def write_rules(text, name=None):
        path = tmp_path / f"{name or f'file{next(numbers)}'}.chit"
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write_rules


@pytest.fixture
def rules(write):
    """Loads a one-file game named `game`, and mods named `mod1`, `mod2` and so on."""

    def load_text(text, *mods):
        text = dedent(text)
        game = write(text if "\nscenario " in f"\n{text}" else text + IDLE_SCENARIO, "game")
        return load(
            game, [write(mod, f"mod{n}") for n, mod in enumerate(mods, start=1)], examples=True
        )

    return load_text


@pytest.fixture
def chit():
    """Runs the command, with the given lines typed at it."""

    def run(*arguments, typed=()):
        lines = "".join(f"{line}\n" for line in typed)
        return CliRunner().invoke(main, [*map(str, arguments)], lines, catch_exceptions=False)

    return run
