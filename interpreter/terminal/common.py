"""What the commands share: their options, their output and their way of failing."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

import click
from rich.console import Console
from rich.text import Text

from chitlang.dsl.diagnostics import ChitError, Diagnostic, RulesError, printable
from chitlang.interpreter.faults import FaultError

game_argument = click.argument("game")
mod_option = click.option(
    "--mod", "mods", multiple=True, metavar="MOD", help="A house rule: a file or a shipped name."
)


def console(errors: bool = False) -> Console:
    return Console(stderr=errors, highlight=False, markup=False, emoji=False)


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2))


def show_error(words: object, to: Console) -> None:
    text = Text(printable(str(words)))
    text.highlight_regex(r"(?m)^error:.*|\^+(?= |$)", "bold red")
    text.highlight_regex(r"(?m)^ *\d* (│|┌─.*)", "dim")
    to.print(text, soft_wrap=True)


def as_data(diagnostic: Diagnostic) -> dict[str, Any]:
    span = diagnostic.labels[0].span if diagnostic.labels else None
    return {
        "file": span and span.source.name,
        "line": span and span.line,
        "column": span and span.column,
        "severity": "error",
        "message": diagnostic.message,
    }


def diagnostics_of(error: ChitError) -> tuple[Diagnostic, ...]:
    if isinstance(error, RulesError):
        return error.diagnostics
    return (error.diagnostic if isinstance(error, FaultError) else Diagnostic(str(error)),)


def reporting(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--json`, and turns a fault of the rules or the input into a message and status 1."""

    @click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
    @wraps(command)
    def run(*, as_json: bool, **given: Any) -> None:
        try:
            command(as_json=as_json, **given)
        except ChitError as error:
            diagnostics = diagnostics_of(error)
            if as_json:
                print_json({"diagnostics": [as_data(each) for each in diagnostics]})
            else:
                tally = f"\n\n{len(diagnostics)} errors." * (len(diagnostics) > 1)
                show_error("\n\n".join(map(str, diagnostics)) + tally, console(errors=True))
            raise SystemExit(1) from None

    return run
