"""A pytest plug-in: each `example` in a .chit file is collected as a test."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.files import source_name
from chitlang.dsl.loading.library import game_of
from chitlang.dsl.program import Example
from chitlang.interpreter.rules import Rules, load
from chitlang.interpreter.testing.examples import run_example


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return RuleFile.from_parent(parent, path=file_path) if file_path.suffix == ".chit" else None


class RuleFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            rules = load(*game_of(self.path), examples=True)
        except ChitError as error:
            raise self.CollectError(str(error)) from None
        for example in rules.program.examples:
            if example.span.source.name == source_name(self.path):
                yield ExampleTest.from_parent(self, name=example.name, rules=rules, example=example)


class ExampleTest(pytest.Item):
    def __init__(self, *, rules: Rules, example: Example, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._rules, self._example = rules, example
        self.funcargs: dict[str, object] = {}  # Other plug-ins assume that every test has these.

    def runtest(self) -> None:
        try:
            run_example(self._rules, self._example)
        except ChitError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._example.span.line - 1, self.name
