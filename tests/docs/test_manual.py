"""Runs the manual. On each page, in order:

- `chit` blocks add up to one game, skirmish.chit; `chit NAME` is written to the file NAME;
- `text NAME` blocks must be part of the file NAME;
- `python` blocks are run;
- in `console` blocks each `$ chit` line is run, and must print the lines below it.

A page starts with the files of any folder that has its name.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from marks import slow_if

from chitlang.dsl import limits
from chitlang.interpreter import load
from chitlang.interpreter.testing.examples import run_example

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(chit|python|console|text) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def run_session(chit, session):
    for command, shown in re.findall(r"^\$ chit (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        result = chit(*shlex.split(command))
        expects_failure = re.search(r"error:|[1-9]\d* (failed|faults?)", shown)
        assert result.exit_code == bool(expects_failure), result.output
        printed = " ".join(result.output.split())
        for piece in re.split(r"\n|\.\.\.", shown):
            assert " ".join(piece.split()) in printed


@pytest.mark.parametrize(
    "page",
    [
        slow_if(page.name not in ("README.md", "language.md", "python.md"), page, page.name)
        for page in PAGES
        if BLOCK.search(text_of(page))
    ],
)
def test_the_examples_on_a_page_run(page, chit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if page.with_suffix("").is_dir():
        shutil.copytree(page.with_suffix(""), tmp_path, dirs_exist_ok=True)
    game, names = Path("skirmish.chit"), {}
    for language, file, text in BLOCK.findall(text_of(page)):
        if language == "python":
            exec(text, names)
        elif language == "console":
            run_session(chit, text)
        elif language == "text":
            assert not file or text in text_of(Path(file))
        elif file:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_text(text, encoding="utf-8")
        else:
            with game.open("a", encoding="utf-8") as stream:
                stream.write(text)
    if game.exists():
        rules = load(game, examples=True)
        assert rules.program.examples
        for example in rules.program.examples:
            run_example(rules, example)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", text_of(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_limit_is_stated():
    stated = re.findall(r"\| ([\d,]+) \|", text_of(ROOT / "docs/limits.md"))
    actual = [n for name, n in vars(limits).items() if name.isupper() and name != "NUMBER"]
    assert sorted(stated) == sorted(f"{number:,}" for number in actual)
