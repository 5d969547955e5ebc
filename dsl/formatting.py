"""Lays a rule file out in the one style. Where a line breaks is left to its writer."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import define, field

from chitlang.dsl.diagnostics import RulesError, with_lints
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.parsing.indentation import width_of
from chitlang.dsl.parsing.parser import tokens
from chitlang.dsl.source import Source, Span
from chitlang.dsl.writing import INDENT, aligned

_OPENERS, _CLOSERS = {"LPAR", "LSQB"}, {"RPAR", "RSQB"}
_NO_SPACE_BEFORE = {"COMMA", "COLON", "_OPENING", "DOT", *_CLOSERS}
_NO_SPACE_AFTER = {"DOT", "SIGN", "TIGHT", *_OPENERS}
_ENDS_A_VALUE = {"NAME", "KIND", "NUMBER", "STRING", "HEX", "YES", "NO", "NOTHING", *_CLOSERS}


@define
class _Word:
    kind: str
    text: str


@define
class _Line:
    """One line of the file. It is blank if it has neither words nor a comment."""

    indentation: int
    words: list[_Word] = field(factory=list)
    comment: str = ""
    depth: int = 0
    continues: bool = False
    code: str = ""

    @property
    def kinds(self) -> list[str]:
        return [word.kind for word in self.words]


def formatted(source: Source) -> str:
    """Raises RulesError if the file does not parse, or has a slip that spacing would hide."""
    file, errors = parse(source)
    if diagnostics := with_lints(errors, file.lints):
        raise RulesError(diagnostics)
    lines = _lines(source)
    statements = _statements(lines)
    for statement in statements:
        _mark_roles([word for line in statement for word in line.words])
        _indent_continuations(statement)
        for line in statement:
            line.code = _joined(line.words)
    for (_, shape), run in groupby(statements, lambda each: (each[0].depth, _shape(each))):
        if shape:
            align = _align_table if shape == "table" else _align_picture
            align([statement[0] for statement in run])
    _indent_comments(lines)
    return "".join(
        f"{INDENT * line.depth}{'  '.join(filter(None, [line.code, line.comment]))}".rstrip() + "\n"
        for line in _without_spare_blanks(lines)
    )


def _lines(source: Source) -> list[_Line]:
    lines = [_Line(width_of(text[: len(text) - len(text.lstrip())])) for text in source.lines]
    for comment in parse(source)[0].comments:
        lines[comment.span.line - 1].comment = comment.text.rstrip()
    depth, is_under_way = 0, False
    for kind, span in tokens(source):
        if kind in ("_NL", "_INDENT", "_DEDENT"):
            depth += (kind == "_INDENT") - (kind == "_DEDENT")
            is_under_way = False
            continue
        line = lines[span.line - 1]
        if not line.words:
            line.depth, line.continues = depth, is_under_way
        line.words.append(_Word(kind, _spelling(kind, span)))
        is_under_way = True
    return lines


def _spelling(kind: str, span: Span) -> str:
    if kind == "CITATION":
        return f"[{', '.join(filter(None, map(str.strip, span.text[1:-1].split(','))))}]"
    return span.text if kind == "STRING" else " ".join(span.text.split())


def _statements(lines: list[_Line]) -> list[list[_Line]]:
    statements: list[list[_Line]] = []
    for line in lines:
        if line.continues:
            statements[-1].append(line)
        elif line.words:
            statements.append([line])
    return statements


def _mark_roles(words: list[_Word]) -> None:
    """Tell the sign in `-1` from that in `a - 1`, `2/3` from `a / 3`, and `f(` from `add (`."""
    kinds = ["", *(word.kind for word in words), ""]
    tight = ("SLASH", "COLON") if kinds[1] == "VBAR" else ("SLASH",)
    among_stages = False
    # Only a hexside has a bar that is not part of a table's row.
    for word in words if kinds[1] != "VBAR" else ():
        word.kind = "TIGHT" if word.kind == "VBAR" else word.kind
    for before, word, after in zip(kinds, words, kinds[2:], strict=False):
        among_stages |= word.kind == "STAGES"
        if word.kind in ("MINUS", "PLUS"):
            if before not in _ENDS_A_VALUE and after != "VBAR":
                word.kind = "SIGN"
        elif word.kind in tight and before == after == "NUMBER":
            word.kind = "TIGHT"
        elif word.kind in ("NAME", "KIND", "RULING") and after == "LPAR" and not among_stages:
            word.kind = "CALLED"


def _joined(words: Sequence[_Word]) -> str:
    text, last = "", "DOT"
    for word in words:
        is_close = last in _NO_SPACE_AFTER or last == "CALLED"
        text += " " * (not is_close and word.kind not in {"TIGHT", *_NO_SPACE_BEFORE}) + word.text
        last = word.kind
    return text


def _indent_continuations(statement: list[_Line]) -> None:
    """Each is a step in from its start or its open bracket, and deeper where the writer had it."""
    first = statement[0]
    levels = [first.indentation]
    open_brackets: list[list[int]] = []
    for line in statement:
        floor = open_brackets[-1] if open_brackets else levels[:1]
        if line is not first:
            levels = [level for level in levels if level < line.indentation] + [line.indentation]
            if line.words[0].kind in _CLOSERS:
                levels = floor
            elif len(levels) <= len(floor):
                levels = [*floor, max(line.indentation, floor[-1] + 1)]
            line.depth = first.depth + len(levels) - 1
        for word in line.words:
            if word.kind in _OPENERS:
                open_brackets.append(levels)
            elif word.kind in _CLOSERS:
                open_brackets.pop()


def _shape(statement: list[_Line]) -> str:
    kinds = statement[0].kinds if len(statement) == 1 else []
    return "table" if kinds[:1] == ["VBAR"] else "picture" * (kinds == ["NUMBER", "STRING"])


def _align_table(rows: list[_Line]) -> None:
    for row, text in zip(rows, aligned([list(_cells(row)) for row in rows], 0), strict=True):
        row.code = text


def _cells(row: _Line) -> Iterator[str]:
    cell: list[_Word] = []
    for word in row.words[1:]:
        if word.kind == "VBAR":
            yield _joined(cell)
            cell = []
        else:
            cell.append(word)


def _align_picture(rows: list[_Line]) -> None:
    width = max(len(row.words[0].text) for row in rows)
    for row in rows:
        row.code = f"{row.words[0].text:{width}} {row.words[1].text}"


def _indent_comments(lines: list[_Line]) -> None:
    """A comment goes with the line below it, unless it was indented with the block above."""
    above, waiting = _Line(0), []
    for line in [*lines, _Line(0, [_Word("END", "")])]:
        if not line.words:
            waiting.append(line)
            continue
        for comment in waiting:
            is_trailing = comment.indentation > line.indentation and above.depth > line.depth
            comment.depth = above.depth if is_trailing else line.depth
            comment.continues = line.continues
        above, waiting = above if line.continues else line, []


def _without_spare_blanks(lines: list[_Line]) -> Iterator[_Line]:
    """One blank line may part two statements, but none opens a block or the file, or ends it."""
    last, gap = None, False
    for line in lines:
        if not (line.words or line.comment):
            gap = True
            continue
        if gap and last and not line.continues and last.kinds[-1:] != ["_OPENING"]:
            yield _Line(0)
        yield line
        last, gap = line, False
