"""`chit new`: a starting point that checks, plays and tests at once."""

import re
from collections import defaultdict
from functools import partial
from importlib import resources
from pathlib import Path
from shlex import quote
from string import Template
from textwrap import dedent

import click

from chitlang.dsl.diagnostics import ChitError, suggestion
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.program import Example, Program
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.writing import quoted
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.play import files
from chitlang.interpreter.porting.samples import sample_on
from chitlang.interpreter.rules import Rules, load
from chitlang.interpreter.testing import examples


@click.group()
def new() -> None:
    """Start a house rule, or a game of your own."""


@new.command("mod")
@common.game_argument
@click.argument("file", type=common.PATH, default="house-rules.chit")
@click.option("--rule", help="The rule to start from. The default is one of the shortest.")
@common.reporting
def new_mod(game: str, file: Path, rule: str | None, as_json: bool) -> None:
    """Write a mod that restates one of a game's rules, with an example, ready to be changed."""
    rules = load(game, examples=True)
    texts = _rule_texts(rules.program)
    if rule is not None and rule not in texts:
        raise ChitError(
            f"There is no rule `{rule}` to start from. {suggestion(rule, texts)}".strip()
        )
    shown = _best_examples(rules)
    rule = rule or min(
        texts,
        key=lambda name: (name not in shown, not re.search(r"= \d", texts[name]), len(texts[name])),
        default=None,
    )
    start = f"replace {texts[rule]}\n" if rule else ""
    if example := shown.get(rule or ""):
        start += f"\nreplace {example.whole.text.strip()}\n"
    file = file.with_name(file.name.removesuffix(".chit") + ".chit")
    commands = f"{quote(game)} --mod {quote(str(file))}"
    _write(
        file,
        "mod",
        commands,
        as_json,
        title=title_for(file),
        game=rules.program.rulebook.game,
        start=start,
    )


@new.command("game")
@click.argument("folder", type=common.PATH, default="my-game")
@click.option("--system", help="Rules to build it on: a shipped system, or the folder of one.")
@common.reporting
def new_game(folder: Path, system: str | None, as_json: bool) -> None:
    """Write a small game into a new folder, ready to be made your own."""
    if any(folder.glob("*.chit")):
        raise ChitError(f"`{folder}` already holds rule files. Name a new folder.")
    title, commands = title_for(folder.resolve()), quote(str(folder))
    if not system:
        return _write(folder / "game.chit", "game", commands, as_json, title=title)
    write_folder(folder, sample_on(system, title))
    return _announce(folder, commands, as_json)


def write_folder(folder: Path, texts: dict[Path, str]) -> None:
    if any(folder.glob("*.chit")):
        raise ChitError(f"`{folder}` already holds rule files. Name a new folder.")
    if taken := next((folder / name for name in texts if (folder / name).exists()), None):
        raise ChitError(f"`{taken}` already exists. Name a new folder.")
    for name, text in texts.items():
        files.write_new(folder / name, text.encode())


def _best_examples(rules: Rules) -> dict[str, Example]:
    """For each rule, the simplest example that fires it; one that cites it too, if there is any."""
    rivals: dict[str, list[examples.Result]] = defaultdict(list)
    for result in (each for each in examples.run_examples(rules) if not each.failure):
        for name in set(map(examples.rule_of, result.fired)) & rules.program.rules.keys():
            rivals[name].append(result)

    def unfitness(name: str, result: examples.Result) -> tuple[bool, int]:
        cited = set(rules.program.rules[name].about.citations)
        example = result.example
        return cited.isdisjoint(example.about.citations), len(result.fired) * len(
            example.whole.text
        )

    return {name: min(each, key=partial(unfitness, name)).example for name, each in rivals.items()}


def _rule_texts(program: Program) -> dict[str, str]:
    texts = {}
    for module in (each for each in program.rulebook.modules if each.role == "game"):
        waiting = list(parse(module.source)[0].declarations)
        for each in waiting:
            if isinstance(each, d.WrittenRule | d.Lookup):
                texts[each.name.text] = dedent(" " * (each.span.column - 1) + each.span.text)
            waiting += each.things if isinstance(each, d.Things) else getattr(each, "members", ())
    return texts


def title_for(path: Path) -> str:
    words = re.sub(r"[\W_]+", " ", path.name.removesuffix(".chit")).strip().capitalize()
    return quoted(words)


def _write(file: Path, template: str, commands: str, as_json: bool, **parts: str) -> None:
    text = resources.files(__package__).joinpath(f"new-{template}.txt").read_text(encoding="utf-8")
    files.write_new(file, Template(text).substitute(parts).encode())
    _announce(file, commands, as_json)


def _announce(file: Path, commands: str, as_json: bool) -> None:
    common.announce(file, f"Now try:\n  chit test {commands}\n  chit play {commands}", as_json)
