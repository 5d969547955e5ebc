"""Says what a syntax error means, in terms of what the writer probably intended."""

import re
from typing import Any

from lark import Lark, UnexpectedInput, UnexpectedToken

from chitlang.dsl.diagnostics import RulesError, fraction_hint, mistake, suggestion
from chitlang.dsl.parsing.typed_numbers import hint_for
from chitlang.dsl.source import Span, without_comments

_WORD = re.compile(r"\w+|[=!<>]=|&&|\|\||//|\S")
_ROUTINE_HEADING = re.compile(r"(procedure|event|script) \w+(\(.*\))?: *")
_TWO_WORDS = re.compile(r"\b([a-z]\w{0,40}) ([a-z]\w{0,40})$")
_LINE_ENDS = {"_NL", "_INDENT", "_DEDENT", "$END"}
_MOST_LISTED = 8
ROLL_THEM = 'Write `roll(2d6, "What it is for")`.'
_DESCRIPTIONS = {
    "NAME": "a name",
    "KIND": "a kind, which starts with a capital letter",
    "SLUG": "a name",
    "HEX": "a hex such as @0101",
    "NUMBER": "a number",
    "HANDFUL": "dice such as 2d6",
    "STRING": "text in quotes",
    "CITATION": "a [citation]",
    "_OPENING": "`:`",
    "_NL": "the end of the line",
    "_INDENT": "an indented line",
}
_HABITS = {
    "==": "Write `is` to compare two things.",
    "!=": "Write `is not`.",
    "&&": "Write `and`.",
    "||": "Write `or`.",
    "//": "A comment starts with `#`.",
    "\N{EN DASH}": "Write `-`. A word processor may have lengthened it.",
    "\N{EM DASH}": "Write `-`. A word processor may have lengthened it.",
    "\N{MINUS SIGN}": "Write `-`.",
    "\N{MULTIPLICATION SIGN}": "Write `*` to multiply.",
    "÷": "Write `/` to divide.",
    "≤": "Write `<=`.",
    "≥": "Write `>=`.",
    "'": 'Text goes in double quotes: "like this".',
    "“": 'Use plain quotes: ". A word processor may have curled them.',
    "”": 'Use plain quotes: ". A word processor may have curled them.',
    ";": "Put each statement on a line of its own.",
    '"': "Text must close with a quote on the same line, and hold no control characters.",
}
_OPENING_HABITS = {
    "elif": "Write `else if`.",
    "for": "Write `for each`.",
    "def": "Write `procedure` or `value`.",
    "function": "Write `procedure` or `value`.",
    "roll": 'In an example, write `dice 6`. In a rule, write `roll(d6, "Why")`.',
    "repeat": "Write `for each n in 1 to 3:`, or `while`.",
    "print": "Write `log`.",
}


def explain(error: UnexpectedInput, chunk: Span, continued_at: set[int], lark: Lark) -> RulesError:
    text = chunk.text
    offset = min(error.pos_in_stream or 0, len(text))
    parser: Any = error.interactive_parser
    acceptable: set[str] = parser.accepts() if parser else set()
    wanted = _describe(acceptable, lark)
    if isinstance(error, UnexpectedToken) and error.token.type in _LINE_ENDS:
        end = chunk.start + len(text[:offset].rstrip(" \t"))
        span = Span(chunk.source, end, end + 1)
        if "_INDENT" in acceptable:
            return mistake("Empty block", span, "expected an indented line below this colon")
        if "_OPENING" in acceptable:
            return mistake("Missing colon", span, "expected `:` here")
        return mistake("Unfinished line", span, f"expected {wanted or 'more'} here")

    if text[offset - 1 : offset + 1] in ("==", "//"):
        offset -= 1
    found = _WORD.match(text, offset)
    word = found.group() if found else text[offset : offset + 1]
    span = Span(chunk.source, chunk.start + offset, chunk.start + offset + len(word))
    above, _, earlier = text[:offset].rpartition("\n")
    if offset in continued_at and "_OPENING" in acceptable:
        end = chunk.start + _end_of_code(above)
        cause = "expected `:` here, since the next line is indented"
        return mistake("Missing colon", Span(chunk.source, end, end + 1), cause)

    is_odds = re.match(r"[0-9]:[0-9]", text[offset - 1 :])
    if word == ":" and "_OPENING" in acceptable and not is_odds:
        hint = "Put what follows it on the next line, indented."
        return mistake("Crowded line", span, "this colon must end its line", hint=hint)
    if hint := fraction_hint((earlier + word)[-20:]) or hint_for(span):
        return mistake(f"Unexpected `{word[:40]}`", span, "this does not fit here", hint=hint)
    if re.fullmatch(r"[0-9]*d[0-9]+", word) and (word[0] + earlier[-1:]).strip("d ")[:1].isdigit():
        return mistake("Dice out of place", span, "dice are thrown with `roll`", hint=ROLL_THEM)
    is_split = re.search(r"(?<![\w.@])[0-9]+$", earlier) and word[0].isalpha() and len(word) > 1
    if is_split or ("NAME" in acceptable and re.match(r"[0-9]+[a-z_]{2}", word)):
        hint = "Spell the number out, or put it last: `first_foot`, `foot_1`."
        return mistake("Not a name", span, "a name cannot start with a digit", hint=hint)

    is_text = isinstance(error, UnexpectedToken) and error.token.type == "STRING"
    hint = "" if is_text else _HABITS.get(word) or _hint(word, earlier, acceptable, lark)
    if is_odds:
        hint = "Odds have a colon only in a table. Elsewhere, write `3/2` for 3:2."
    if not hint and offset in continued_at:
        hint = (
            "This line is indented further than its block, so it continues the line above. "
            "End that line with a colon, or line this one up."
        )
    every_keyword = keywords_among({terminal.name for terminal in lark.terminals}, lark)
    if not hint and (first := earlier.strip()).isidentifier():
        # A misspelt keyword reads as a name, so the parser stumbles on the word after it.
        misspelt = "" if first in every_keyword else suggestion(first, every_keyword)
        if hint := _OPENING_HABITS.get(first, misspelt):
            start = span.start - len(earlier.lstrip())
            span = Span(chunk.source, start, start + len(first))
            return mistake("Unknown word", span, "no line starts with this word", hint=hint)
    two = _TWO_WORDS.search((earlier + word)[-100:])
    if not hint and two and every_keyword.isdisjoint(two.groups()):
        hint = f"If that is one name, write `{'_'.join(two.groups())}`."
    cause = f"expected {wanted} here" if wanted else "this does not fit here"
    return mistake(f"Unexpected `{word[:40]}`", span, cause, hint=hint)


def _end_of_code(text: str) -> int:
    """The offset just past the last thing written, comments and blank lines apart."""
    lines = text.split("\n")
    while len(lines) > 1 and not without_comments(lines[-1]).strip():
        lines.pop()
    return len("\n".join([*lines[:-1], without_comments(lines[-1]).rstrip()]))


def _hint(word: str, earlier: str, acceptable: set[str], lark: Lark) -> str:
    if word == "=" and "IS" in acceptable and "PLUS" in acceptable:
        return _HABITS["=="]
    if word == "x" and "STAR" in acceptable:
        return _HABITS["\N{MULTIPLICATION SIGN}"]
    if word == "-" and re.search(r"\w$", earlier) and "PLUS" not in acceptable:
        return "In a rule file, a name has `_` where the command line has `-`."
    if word == "to" and "(" in earlier:
        return "Name it here, and test it after the clause: `when number in 3 to 4`."
    if word == "(" and earlier.startswith("change "):
        return "To change a value, or a cell of a table, write a `rule` with this as its clause."
    if word == "once":
        return "Make it an event, and test for it, as in `not rest(unit) happened this game`."
    if word == "where" and " from " in earlier:
        return "Write the list as `each item in list where ...`."
    if word[:1].isupper() and "NAME" in acceptable:
        return "A name starts with a small letter; only kinds and traits start with a capital."
    if "MAYBE" in acceptable and _ROUTINE_HEADING.fullmatch(earlier):
        return "A type goes after this colon. Statements start on the next line, indented."
    return suggestion(word, keywords_among(acceptable, lark)) if len(word) > 2 else ""


def keywords_among(terminals: set[str], lark: Lark) -> set[str]:
    spellings = (_spelling(name, lark) for name in terminals - _LINE_ENDS - set(_DESCRIPTIONS))
    return {spelling for spelling in spellings if spelling[0].isalpha()}


def _spelling(terminal: str, lark: Lark) -> str:
    pattern = lark.get_terminal(terminal).pattern
    return str(pattern.value if pattern.type == "str" else pattern.raw)


def _describe(terminals: set[str], lark: Lark) -> str:
    if {"NUMBER", "NAME", "LPAR"} <= terminals:
        return "a value"
    words = sorted(
        {
            _DESCRIPTIONS.get(name) or f"`{_spelling(name, lark)}`"
            for name in terminals - {"_DEDENT", "$END"}
        }
    )
    if not words or len(words) > _MOST_LISTED:
        return ""
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
