"""Which line ends count.

A colon opens an indented block. Any other line that is indented further than its block
continues the line above, so a long rule wraps without brackets or backslashes.
"""

import re
from collections.abc import Iterator

from lark import Token
from lark.lark import PostLex

from chitlang.dsl import limits

_COMMENT = re.compile(r"#[^\n]*")
_TAB_WIDTH = 4


def width_of(indentation: str) -> int:
    return len(indentation.expandtabs(_TAB_WIDTH))


class IndentError(Exception):
    def __init__(self, title: str, offset: int, cause: str, hint: str = "") -> None:
        super().__init__(title)
        self.title, self.offset, self.cause, self.hint = title, offset, cause, hint


class Indentation(PostLex):
    always_accept = ("_NL",)

    def __init__(self) -> None:
        self.comments: list[tuple[int, str]] = []
        self.continued_at: set[int] = set()

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        self.comments, self.continued_at = [], set()
        levels = [0]
        brackets: list[int] = []
        previous = ""
        for token in stream:
            start = token.start_pos or 0
            if token.type != "_NL":
                _track_brackets(token, brackets)
                previous = token.type
                yield token
                continue
            self.comments += [(start + c.start(), c.group()) for c in _COMMENT.finditer(token)]
            if brackets:
                continue
            indent = width_of(token.rpartition("\n")[2])
            if indent > levels[-1] and previous != "_OPENING":
                self.continued_at.add(start + len(token))
                continue
            yield token
            yield from _change_level(token, indent, levels)
        if brackets:
            raise IndentError("Unclosed bracket", brackets[-1], "this bracket is never closed")


def _track_brackets(token: Token, brackets: list[int]) -> None:
    if token.type in ("LPAR", "LSQB"):
        brackets.append(token.start_pos or 0)
        if len(brackets) > limits.BRACKET_DEPTH:
            cause = f"brackets may nest {limits.BRACKET_DEPTH} deep"
            raise IndentError("Nested too deeply", brackets[-1], cause)
    elif token.type in ("RPAR", "RSQB") and brackets:
        brackets.pop()


def _change_level(newline: Token, indent: int, levels: list[int]) -> Iterator[Token]:
    line_start = newline.end_pos or 0
    if indent > levels[-1]:
        levels.append(indent)
        if len(levels) > limits.BLOCK_DEPTH + 1:
            cause = f"blocks may nest {limits.BLOCK_DEPTH} deep"
            raise IndentError("Nested too deeply", line_start, cause)
        yield Token.new_borrow_pos("_INDENT", "", newline)
    while indent < levels[-1]:
        levels.pop()
        if indent > levels[-1]:
            cause = "this line is not level with any line above it"
            raise IndentError("Uneven indentation", line_start, cause, "Indent in steps of four.")
        yield Token.new_borrow_pos("_DEDENT", "", newline)
