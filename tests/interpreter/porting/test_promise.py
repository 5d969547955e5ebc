"""Every cell with something in it is in the rules or in the report, and unlike cells stay so."""

import csv
import io
import json
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from importing import things_of, workbook
from openpyxl.utils import get_column_letter

from chitlang.dsl.things import Thing
from chitlang.interpreter import load
from chitlang.interpreter.testing.examples import run_examples

NAMES = ["Foot", "1st Corps", "Guard", "GUARD", "Müller", "stack", "a-b", "no", "Old Guard (2)"]
RESULTS = [
    "E/-",
    "-/E",
    "1/-",
    "-/1",
    "DR",
    "DR*",
    "(DR)",
    "D+1",
    "D-1",
    "2/2",
    "x",
    "y",
    "†",
    "Ex",
]
WORDS = [
    'say "so"',
    "a, b",
    "a; b",
    "Liège",
    "{x}",
    "# no",
    "\\",
    "|",
    "=1+1",
    "@home",
    "007",
    "yes",
]
COLUMNS = {
    "Men": lambda random: random.randint(-3, 999),
    "Cost": lambda random: Fraction(random.randint(1, 9), random.choice([1, 2, 4])),
    "Guns": lambda random: random.choice([None, 0, 1, 2]),
    "Move": lambda random: random.choice(WORDS),
    "Elite": lambda random: random.choice([None, "x"]),
    "Code": lambda random: random.choice(RESULTS),
}


def saved(rows, random):
    """A file's name, as one of the ways that people save a sheet."""
    form = random.choice(["xlsx", "utf-8", "utf-8-sig", "utf-16", "cp1252"])
    delimiter = random.choice(",;\t")

    def typed(value):
        if isinstance(value, Fraction):
            decimal = str(float(value)).replace(".", "," if delimiter == ";" else ".")
            return float(value) if form == "xlsx" else decimal
        return value

    rows = [[*map(typed, row)] for row in rows]
    if form == "xlsx":

        def keep_text(book):
            for cell in (cell for row in book.active.iter_rows() for cell in row):
                cell.data_type = "s" if cell.data_type == "f" else cell.data_type

        workbook(rows, keep_text)
        return "book.xlsx"
    width = max(map(len, rows)) * random.choice([0, 1])
    lines = csv.writer(
        text := io.StringIO(),
        delimiter=delimiter,
        lineterminator=random.choice(["\n", "\r\n"]),
        quoting=random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    lines.writerows([*row, *[None] * (width - len(row))] for row in rows)
    Path("sheet.csv").write_bytes(text.getvalue().encode(form))
    return "sheet.csv"


def cluttered(header, body, random):
    """The rows of a sheet, and the cells in it that are no part of its table."""
    margin = [None] * random.randint(0, 2)
    rows = [[("Order of battle",)], []] * random.randint(0, 1) + [header]
    for number, row in enumerate(body):
        rows.append([*row, *[None, ("check this",)] * (number == 1 and random.random() < 0.5)])
    rows += [[], [("Figures are from the second edition",)]] * random.randint(0, 1)
    rows = [[*margin, *row] for row in rows]
    asides = {
        f"{get_column_letter(column)}{number}"
        for number, row in enumerate(rows, start=1)
        for column, cell in enumerate(row, start=1)
        if isinstance(cell, tuple)
    }
    return [[cell[0] if isinstance(cell, tuple) else cell for cell in row] for row in rows], asides


def run(chit, header, body, random, *options):
    rows, asides = cluttered(header, body, random)
    result = chit("import", saved(rows, random), "--out", "out.chit", "--json", *options)
    assert result.exit_code == 0, result.output
    [account] = json.loads(result.stdout)["read"]
    assert {each["where"] for each in account["left_out"]} == asides
    assert account["rows"] == len(body)
    return Path("out.chit").read_text(encoding="utf-8")


def as_typed(value):
    return (
        value.title if isinstance(value, Thing) else {True: "x"}[value] if value is True else value
    )


@pytest.mark.parametrize("seed", range(40))
def test_counters(chit, seed):
    random = Random(seed)
    headings = random.sample(sorted(COLUMNS), random.randint(2, 6))
    body = [
        [random.choice(NAMES), *(COLUMNS[heading](random) for heading in headings)]
        for _ in range(random.randint(4, 9))
    ]
    options = ["--named", "Code"] * ("Code" in headings) + ["--text", "Move"] * ("Move" in headings)
    text = run(chit, ["Name", *headings], body, random, "--as", "Unit", *options)
    units = [thing for thing in things_of(text).values() if "Unit" in thing.kinds]
    fields = [heading.lower().replace("move", "printed_move") for heading in headings]
    found = [[unit.title, *(as_typed(unit.printed[field]) for field in fields)] for unit in units]

    def plain(rows):
        return sorted(
            ["" if cell is None or cell is False else str(cell) for cell in row] for row in rows
        )

    assert plain(found) == plain(body)


@pytest.mark.parametrize("seed", range(20))
def test_tables(chit, seed):
    random = Random(seed)
    odds = range(1, random.randint(3, 6))
    body = [[die, *(random.choice(RESULTS) for _ in odds)] for die in range(1, 7)]
    header = ["die \\ odds", *(f"{n} to 1" for n in odds)]
    text = run(chit, header, body, random, "--as", "crt", *["--named", "result"] * (seed % 2))
    checks = (f'    expect "{{crt({row[0]}, {n})}}" is "{row[n]}"\n' for row in body for n in odds)
    things_of(f'{text}example "as in the sheet":\n{"".join(checks)}')
    assert [each.failure for each in run_examples(load("game.chit", examples=True))] == [None]
