"""The text of a rule file, and places in it."""

import re
from bisect import bisect_right
from codecs import BOM_UTF16_BE
from functools import cached_property
from itertools import accumulate
from unicodedata import normalize

import chardet
from attrs import field, frozen

# Each other that was tried makes a word in Windows-1252 misread: `Liège`, `Týr`, `René Müller`.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "cp1251", "cp932", "big5"),
)
_TEXT_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*"?)|#.*')


def decode(data: bytes, encoding: str = "") -> str:
    """Turn a file's bytes into text with plain newlines, however an editor saved it."""
    return data.decode(encoding or encoding_of(data)).replace("\r\n", "\n").replace("\r", "\n")


def encode_like(text: str, original: bytes) -> bytes:
    """With the original's encoding, mark and line ends, so that even a wrong guess harms no byte.

    Raises UnicodeError where that cannot be done.
    """
    encoding, mark = encoding_of(original), ""
    old = original.decode(encoding)
    if original.startswith(BOM_UTF16_BE) and encoding == "utf-16":
        encoding, mark = "utf-16-be", "\ufeff"
    data = (mark + text.replace("\n", line_end(old))).encode(encoding)
    is_faithful = encoding.startswith("utf") or normalize("NFC", old).encode(encoding) == original
    if not is_faithful or decode(data) != text:
        raise UnicodeError(encoding)
    return data


def line_end(typed: str) -> str:
    found = re.search(r"\r\n?|\n", typed)
    return found[0] if found else "\n"


def encoding_of(data: bytes) -> str:
    found = chardet.detect(
        data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, compat_names=False
    )
    return found["encoding"] or "utf-8"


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
