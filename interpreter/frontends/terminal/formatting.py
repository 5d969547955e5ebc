"""`chit fmt`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from chitlang.dsl.diagnostics import ChitError, Diagnostic, RulesError, printable
from chitlang.dsl.formatting import formatted
from chitlang.dsl.loading.files import SUFFIX, read_text
from chitlang.dsl.source import Source, encode_like
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.play import files


@click.command()
@click.argument("paths", nargs=-1, required=True, type=common.PATH)
@click.option("--check", is_flag=True, help="Change nothing, and fail if a file would change.")
@common.reporting
def fmt(paths: Sequence[Path], check: bool, as_json: bool) -> None:
    """Lay out rule files, or all in a folder, in one style. Comments and line breaks are kept."""
    found = list(dict.fromkeys(file for path in paths for file in _rule_files(path)))
    changed: list[str] = []
    diagnostics: list[Diagnostic] = []
    for file in found:
        try:
            changed += [file.as_posix()] * _tidy(file, check)
        except ChitError as error:
            diagnostics += common.diagnostics_of(error)
    if as_json:
        common.print_json({"changed": changed, "diagnostics": [*map(common.as_data, diagnostics)]})
    else:
        for name in changed:
            click.echo(printable(f"{'Would change' if check else 'Formatted'} {name}"))
        if diagnostics:
            common.show_error(RulesError(diagnostics), common.console(errors=True))
        elif not changed:
            click.echo("Nothing to change.")
    if diagnostics or (check and changed):
        raise SystemExit(1)


def _rule_files(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise ChitError(f"There is no file or folder `{path}`.")
    if not path.is_dir():
        if path.suffix.lower() != SUFFIX:
            raise ChitError(f"`{path}` is not a {SUFFIX} file.")
        yield path
    for file in sorted(path.rglob("*")):
        is_hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
        if (
            file.suffix.lower() == SUFFIX
            and file.is_file()
            and not (is_hidden or file.is_symlink())
        ):
            yield file


def _tidy(file: Path, check: bool) -> bool:
    """Whether the file was out of style."""
    source = Source(file.as_posix(), read_text(file))
    text = formatted(source)
    if text != source.text and not check:
        try:
            files.rewrite(file, encode_like(text, file.read_bytes()))
        except UnicodeError:
            problem = "cannot be written back in its own encoding, so it was left as it is"
            raise ChitError(f"`{file}` {problem}. Save it as UTF-8.") from None
    return text != source.text
