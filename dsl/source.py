"""The text of a rule file, and places in it."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

import chardet
from attrs import field, frozen

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_TEXT_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*"?)|#.*')


def decode(data: bytes) -> str:
    """Turn a file's bytes into text with plain newlines, however an editor saved it."""
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    text = data.decode(found["encoding"] or "utf-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def without_comments(text: str) -> str:
    return _TEXT_OR_COMMENT.sub(r"\1", text)


@frozen(slots=False)
class Source:
    name: str
    text: str = field(repr=False)
    is_draft: bool = field(default=False, eq=False)
    """Text that is being edited, and so is not worth keeping for long."""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines[:-1])]


@frozen
class Span:
    """A stretch of a source, by character offsets. Lines and columns count from 1."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.line_starts[self.line - 1] + 1

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def words(self) -> list[str]:
        return re.findall(r"\w+", without_comments(self.text))

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start < self.end and self.source == other.source

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"
