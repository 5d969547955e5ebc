"""The heading that a look-up comes to."""

import pytest
from samples import IDLE_SCENARIO

from chitlang.interpreter import RulesError

TABLES = """
table across(die: Whole, odds: Fraction, shift: Whole): Whole:
    |        | 1:2 | 1:1 | 3:2 |
    | 1 to 6 | 0   | 1   | 2   |
table down(odds: Fraction, die: Whole): Whole:
    |     | 1 to 6 |
    | 1:1 | 0      |
    | 3:1 | 1      |
table alone(men: Whole): Whole:
    | 1 to 3    | 0 |
    | 4 or more | 1 |
value plain(men: Whole) = men
"""


@pytest.mark.parametrize(
    ("asked", "heading"),
    [
        ("column_heading(across(1, 7/5, 0))", '"1:1"'),
        ("column_heading(across(9, 7/5, -4))", '"1:2"'),
        ("column_heading(across(1, 9, 1))", '"3:2"'),
        ("column_heading(down(7/2, 2))", '"3:1"'),
        ("alone(5).column_heading", '"4 or more"'),
        ("column_heading(alone(0))", "nothing"),
        ("column_heading(plain(1))", "nothing"),
    ],
)
def test_headings(write, chit, asked, heading):
    example = f'example "it":\n    expect {asked} is {heading}\n'
    assert "1 passed, 0 failed" in chit("test", write(TABLES + example + IDLE_SCENARIO)).output


@pytest.mark.parametrize("given", ["3", "alone(1) + 1", "count([1])"])
def test_it_takes_only_a_look_up(rules, given):
    with pytest.raises(RulesError, match="Not a table"):
        rules(f"{TABLES}value it = column_heading({given})\n{IDLE_SCENARIO}")
