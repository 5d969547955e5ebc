"""`chit new`: a starting point that checks, plays and tests at once."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from importlib import resources
from pathlib import Path
from shlex import quote
from string import Template
from textwrap import dedent

import click

from chitlang.dsl.diagnostics import ChitError, suggestion
from chitlang.dsl.index.glossary import Glossary
from chitlang.dsl.index.searching import Index
from chitlang.dsl.loading.catalogue import bases_of, shipped_home
from chitlang.dsl.loading.files import STARTS, is_file, read_text
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.program import Example, Program
from chitlang.dsl.rulebook import Rulebook
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.writing import quoted
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.play import files
from chitlang.interpreter.porting.samples import sample_on
from chitlang.interpreter.rules import Rules, load
from chitlang.interpreter.testing import examples

_STARTS = ("unit", "action", "table", "scenario")
_RESTATING = "# This restates a rule, and an example of it. Change the rule, then the example."


@click.group()
def new() -> None:
    """Start a house rule, or a game of your own."""


@new.command("mod")
@common.game_argument
@click.argument("file", type=common.PATH, default="house-rules.chit")
@click.option("--rule", help="The rule to start from, by its name or in words.")
@click.option("--start", type=click.Choice(_STARTS), help="Start from something new instead.")
@common.reporting
def new_mod(game: str, file: Path, rule: str | None, start: str | None, as_json: bool) -> None:
    """Write a mod with an example, ready to be changed. By default it restates a short rule."""
    if rule and start:
        raise click.UsageError("Give --rule or --start, and not both.")
    rules = load(game, examples=not start)
    file = file.with_name(file.name.removesuffix(".chit") + ".chit")
    commands, rulebook = f"{quote(game)} --mod {quote(str(file))}", rules.program.rulebook
    text = _starting_point(rulebook, start) if start else _restated(rules, rule)
    _write(
        file,
        "mod",
        commands,
        as_json,
        title=quoted(title_for(file)),
        game=rulebook.game,
        start=text,
    )


def _starting_point(rulebook: Rulebook, start: str) -> str:
    """The game's own, or else that of what it is built on."""
    names = (rulebook.game, *(base.name.text for base in bases_of(rulebook)))
    files = (home / STARTS / f"{start}.chit" for home in filter(None, map(shipped_home, names)))
    if not (file := next(filter(is_file, files), None)):
        raise ChitError(f"`{rulebook.game}` has no starting point for that. Try --rule.")
    return read_text(file).partition("\n")[2].lstrip()


def _restated(rules: Rules, rule: str | None) -> str:
    texts = _rule_texts(rules.program)
    if rule is not None and rule not in texts:
        found = (term.name for term in Index(Glossary(rules.program.rulebook)).search(rule))
        best = next((name for name in found if name in texts), None)
        if not best or "_" in rule:
            hint = suggestion(rule, texts) or "`chit find` looks for one."
            raise ChitError(f"There is no rule `{rule}` to start from. {hint}")
        rule = best
    shown = _best_examples(rules, _citing(rules.program, rule)) if rule else {}
    shown = shown if rule in shown else _best_examples(rules, lambda span: True)
    rule = rule or min(
        texts,
        key=lambda name: (name not in shown, not re.search(r"= \d", texts[name]), len(texts[name])),
        default=None,
    )
    start = f"replace {texts[rule]}\n" if rule else ""
    if example := shown.get(rule or ""):
        start += f"\nreplace {example.whole.text.strip()}\n"
    return f"{_RESTATING}\n\n{start}"


@new.command("game")
@click.argument("folder", type=common.PATH, default="my-game")
@click.option("--system", help="Rules to build it on: a shipped system, or the folder of one.")
@common.reporting
def new_game(folder: Path, system: str | None, as_json: bool) -> None:
    """Write a small game into a new folder, ready to be made your own."""
    if any(folder.glob("*.chit")):
        raise ChitError(f"`{folder}` already holds rule files. Name a new folder.")
    title, commands = quoted(title_for(folder.resolve())), quote(str(folder))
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


def _citing(program: Program, rule: str) -> Callable[[Span], bool]:
    """Those examples are likely to fire it, and are far fewer to run."""
    cited = set(program.rules[rule].about.citations) if rule in program.rules else set()
    return {each.span for each in program.examples if cited & {*each.about.citations}}.__contains__


def _best_examples(rules: Rules, wanted: Callable[[Span], bool]) -> dict[str, Example]:
    """For each rule, the simplest example that fires it; one that cites it too, if there is any."""
    rivals: dict[str, list[examples.Result]] = defaultdict(list)
    for result in (each for each in examples.run_examples(rules, wanted) if not each.failure):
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
    return re.sub(r"[\W_]+", " ", path.name.removesuffix(".chit")).strip().capitalize()


def _write(file: Path, template: str, commands: str, as_json: bool, **parts: str) -> None:
    text = resources.files(__package__).joinpath(f"new-{template}.txt").read_text(encoding="utf-8")
    files.write_new(file, Template(text).substitute(parts).encode())
    _announce(file, commands, as_json)


def _announce(file: Path, commands: str, as_json: bool) -> None:
    common.announce(file, f"Now try:\n  chit test {commands}\n  chit play {commands}", as_json)
