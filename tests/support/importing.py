"""For the tests of `chit import`."""

from pathlib import Path

import openpyxl

from chitlang.interpreter import load

SCENARIO = "scenario basic:\n    players 2\n    play: end drawn\n"


def workbook(rows, change=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if change:
        change(book)
    book.save("book.xlsx")
    return Path("book.xlsx").read_bytes()


def things_of(text):
    Path("game.chit").write_text(text + SCENARIO, encoding="utf-8")
    return load("game.chit").program.things
