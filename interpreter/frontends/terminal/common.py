"""What the commands share: their options, their output and their way of failing."""

import json
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn
from rich.text import Text

from chitlang.dsl.diagnostics import ChitError, Diagnostic, RulesError, printable
from chitlang.interpreter import FaultError
from chitlang.interpreter.bots import DEFAULT_BOT, SEATS, is_seat
from chitlang.interpreter.frontends import bugs

BUG_STATUS = 70  # EX_SOFTWARE
_SECONDS_A_LINE = 30
_FOR_CLICK = (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError, EOFError)
_NOT_UNICODE = Diagnostic(
    "A file's name or an argument holds a character that is not Unicode",
    hint="Rename the file, or type the argument again.",
)
PATH = click.Path(path_type=Path)
game_argument = click.argument("game")
mod_option = click.option(
    "--mod", "mods", multiple=True, metavar="MOD", help="A house rule: a file or a shipped name."
)
only_option = click.option(
    "--only", multiple=True, metavar="TEXT", help="Keep to files with this in their names."
)


def _read_settings(
    context: click.Context, option: click.Parameter, given: Sequence[str]
) -> dict[str, str]:
    if any("=" not in setting for setting in given):
        raise click.BadParameter("write it as OPTION=VALUE")
    return {name.strip(): value for name, _, value in (each.partition("=") for each in given)}


def _read_seats(context: click.Context, option: click.Parameter, given: str | None) -> list[str]:
    seats = [seat.strip().lower() for seat in given.split(",")] if given else []
    for seat in seats:
        if not is_seat(seat):
            raise click.BadParameter(f"`{seat}` is not one of: {', '.join(SEATS)}")
    return seats


seats_option = click.option(
    "--seats",
    callback=_read_seats,
    metavar="WHO,WHO",
    help=f"Who plays each seat: {', '.join(SEATS)}. {DEFAULT_BOT} takes any that are left.",
)


def filled(seats: list[str], players: int) -> list[str]:
    if len(seats) > players:
        raise click.UsageError(f"--seats names {len(seats)} seats, for a game of {players}.")
    return seats + [DEFAULT_BOT] * (players - len(seats))


def setup_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--set",
            "options",
            multiple=True,
            callback=_read_settings,
            metavar="OPTION=VALUE",
            help="Set an optional rule.",
        ),
        click.option("--seed", type=int, help="Fixes the dice, so that a run can be repeated."),
        click.option("--players", type=int, help="How many play."),
        click.option("--scenario", help="Which scenario; `chit list` shows them."),
    ):
        command = option(command)
    return command


def announce(path: Path, remark: str, as_json: bool) -> None:
    if as_json:
        print_json({"file": str(path)})
    else:
        console().print(Text(printable(f"Wrote {path}. {remark}".strip())), soft_wrap=True)


class _Progress(Progress):
    """Where there is no terminal to draw on, a long run writes a line now and then."""

    _lines = 0

    def advance(self, task_id: TaskID, advance: float = 1) -> None:
        super().advance(task_id, advance)
        task = next(each for each in self.tasks if each.id == task_id)
        if self.disable and (due := int((task.elapsed or 0) // _SECONDS_A_LINE)) > self._lines:
            self._lines = due
            self.console.print(f"{task.description}: {task.percentage:.0f}%")


def progress() -> Progress:
    to = console(errors=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
    return _Progress(*columns, console=to, transient=True, disable=not to.is_terminal)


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
    """Adds `--json`, and turns a fault of the rules or the input into a message and status 1.

    Any other failure is our own, and has a status of its own.
    """

    @click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
    @wraps(command)
    def run(*, as_json: bool, **given: Any) -> None:
        try:
            command(as_json=as_json, **given)
        except ChitError as error:
            _show_all(diagnostics_of(error), as_json)
            raise SystemExit(1) from None
        except _FOR_CLICK:
            raise
        except Exception as error:
            if isinstance(error, UnicodeEncodeError) and error.reason == "surrogates not allowed":
                _show_all([_NOT_UNICODE], as_json)
                raise SystemExit(1) from None
            _show_all([Diagnostic(bugs.reported(error))], as_json)
            raise SystemExit(BUG_STATUS) from error

    return run


def _show_all(diagnostics: Sequence[Diagnostic], as_json: bool) -> None:
    if as_json:
        print_json({"diagnostics": [as_data(each) for each in diagnostics]})
    else:
        tally = f"\n\n{len(diagnostics)} errors." * (len(diagnostics) > 1)
        show_error("\n\n".join(map(str, diagnostics)) + tally, console(errors=True))
