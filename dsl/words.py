"""Small matters of wording that the interpreter and its front ends share."""

from unicodedata import combining, normalize


def folded(words: str) -> str:
    """For matching what someone types, who may leave out capitals and accents."""
    return "".join(each for each in normalize("NFD", words.lower()) if not combining(each))


def counted(words: str, count: int) -> str:
    return f"{words} (x{count})" if count > 1 else words
