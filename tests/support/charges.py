"""Time for each step charged, at 1x and 10x the input: python tests/support/charges.py [WORD ...]

Each case is a statement, run in an endless loop until the limit on steps stops it. The last column
is how long the real limit would take to do that.
"""

import re
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent
from time import process_time
from typing import NamedTuple

from chitlang.dsl import limits
from chitlang.interpreter import FaultError, load

SIZE = 1000

# A case gets those of these that it mentions. N is the size.
INPUTS = {
    "wholes": "remainder(i * 7919, 99991) for each i in 1 to N",
    "thirds": "remainder(i * 7919, 99991) / 3 + 1/7 for each i in 1 to N",
    "twins": "remainder(i * 7919, 99991) / 3 + 1/7 for each i in 1 to N",
    "texts": f'"{"x" * 2000}{{i}}" for each i in 1 to N',
    "word": f'"{"x" * 2000}{{N}}"',
    "rows": "(1 to N) + [i] for each i in 1 to 8",
    "row": "(1 to N) + [8]",
    "pairs": "[0, i] for each i in 1 to N",
    "loose": "vague(i) for each i in 1 to N",
    "few": "1 to round_down(N / 10)",
    "third": "N / 7 + 1/3",
    "pawn": "new Pawn",
}
SHARED = """
use hexes
kind Pawn:
    var home: maybe Player listed in pawns
    var awake = yes
    in play when awake
value vague(n: Whole): Anything = [n, n / 3]
var n = 0
var kept: list of Whole = []
"""


class Case(NamedTuple):
    builtins: str
    statement: str
    declarations: str = ""
    """A line with # in it is repeated, with # counting up to a tenth of the size."""
    before: str = ""


def of(builtins, expression, *rest):
    return Case(builtins, f"let result = {expression}", *rest)


ASK = 'seat(1) chooses _ from [yes, no] "Go on?"'
BOARD = "board field of Hex:\n    3 by SIDE hexes"
CORNERS = "let start = the first(all Hex)\nlet goal = the last(all Hex)"
PAWNS = "for each i in 1 to N: new Pawn"
FEW_PAWNS = "for each i in 1 to round_down(N / 10): new Pawn"
OWN_RULE = 'value might: Whole = 1\nextend Pawn:\n    rule strong "R":\n        might += 1'
EVENT = "event raid\n"
STAGES = "value might: Fraction = 1\n    stages first (best), second (worst)\n"

GROWING = {
    "+ lists": of("@joined", "wholes + wholes"),
    "- wholes": of("@without", "wholes - wholes"),
    "- fractions": of("@without", "thirds - twins"),
    "- rows": of("@without", "rows - [row]"),
    "range": of("@range", "1 to N"),
    "for each": of("@collected", "i for each i in wholes"),
    "list of lists": of("@nested", "[wholes, wholes]"),
    "list of pairs": of("@nested", "[pairs]"),
    "is, rows": of(
        "@weighed", "rows is others", "", "let others = r + [] + [1] - [] for each r in rows"
    ),
    "is, fractions": of("@weighed", "thirds is twins"),
    "is, anything": of("@same", "loose is loose"),
    "in wholes": of("", "-1 in wholes"),
    "in fractions": of("", "third in thirds"),
    "whole in fractions": of("", "1 in thirds"),
    "in texts": of("", "word in texts"),
    "in rows": of("", "row in rows"),
    "in pairs": of("", "pair in pairs", "", "let pair = [0, 0]"),
    "in anything": of("@among", "the last(loose) in loose"),
    "total": of("total", "total(wholes)"),
    "total of fractions": of("total", "total(thirds)"),
    "greatest": of("greatest", "greatest(thirds)"),
    "least": of("least", "least(wholes)"),
    "position": of("position", "position(thirds, third)"),
    "position in rows": of("position", "position(rows, row)"),
    "take": of("take", "take(wholes, N)"),
    "drop": of("drop", "drop(wholes, 1)"),
    "reversed": of("reversed", "reversed(wholes)"),
    "distinct": of("distinct", "distinct(both)", "", "let both = wholes + wholes"),
    "distinct fractions": of("distinct", "distinct(both)", "", "let both = thirds + twins"),
    "distinct rows": of(
        "distinct", "distinct(both)", "", "let both = take(rows, 3) + take(rows, 3)"
    ),
    "sorted": of("sorted", "sorted(wholes, given x: x)"),
    "sorted fractions": of("sorted", "sorted(thirds, given x: x)"),
    "highest": of("highest", "highest(thirds, given x: x)"),
    "table": of(
        "@look_up", "hits(round_down(N / 10))", "table hits(die: Whole): Whole:\n    | # | 1 |"
    ),
    "table of odds": of(
        "@look_up", "hits(N / 7)", "table hits(odds: Fraction): Whole:\n    | #:1 | 1 |"
    ),
    "heading": of(
        "column_heading",
        "column_heading(hits(N / 7))",
        "table hits(odds: Fraction): Whole:\n    | #:1 | 1 |",
    ),
    "memo key": of("", "sum_of(wholes)", "value sum_of(a: list of Whole) = count(all Player)"),
    "memo key, rows": of(
        "", "sum_of(rows)", "value sum_of(a: list of list of Whole) = count(all Player)"
    ),
    "memo key, fractions": of(
        "", "sum_of(thirds)", "value sum_of(a: list of Fraction) = count(all Player)"
    ),
    "store": Case("", "kept = wholes\nkept = others", "", "let others = drop(wholes, 1) + [0]"),
    "text of a list": of("@text", '"{few}"'),
    "text of fractions": of("@text", '"{part}"', "", "let part = take(thirds, round_down(N / 20))"),
    "long text": of("@text", '"{long}{n}"', "", 'let long = "XS"'),
    "log": Case("@log", 'log "{long}"', "", 'let long = "XS"'),
    "log with secrets": Case(
        "@log",
        'log "{told}"',
        'rule hide "Hidden":\n    forbid may_see(_, _: Pawn)',
        FEW_PAWNS + '\nlet told = "{all Pawn}"',
    ),
    "lines_through": of("lines_through", "lines_through(start, SIDE)", BOARD, CORNERS),
    "connected": of("connected", "connected([1], given x: if x < N then [x + 1] else [])"),
    "connected, rows": of("connected", "connected(rows, given x: rows)"),
    "routes": of(
        "cheapest_routes",
        "cheapest_routes(0, 1, given x: if x is 0 then wholes else [], given a, b: 1)",
    ),
    "routes, fractions": of(
        "cheapest_routes",
        "cheapest_routes(0, N * N, given x: if x is 0 then wholes else [], given a, b: b / 7)",
    ),
    "routes, with a floor": of(
        "cheapest_routes_above",
        "cheapest_routes_above(0, N, given x: if x is 0 then wholes else [],"
        " given a, b: b, given a, b: 0)",
    ),
    "routes, rows": of(
        "cheapest_routes", "cheapest_routes(row, 0, given x: rows, given a, b: nothing)"
    ),
    "shortest_way": of(
        "shortest_way", "shortest_way(start, goal, N, given x: yes)", BOARD, CORNERS
    ),
    "served": of("served", "served(1 to 20, given x: wholes, given s: 99)"),
    "served, crowded": of("served", "served(few, given x: [1, 2], given s: round_down(N / 40))"),
    "all": Case("@all", "unmake(new Pawn)\nn = count(all Pawn)", "", PAWNS),
    "own rules": Case("@playing", "pawn.awake = not pawn.awake\nn = might", OWN_RULE, PAWNS),
    "gated rules": Case(
        "@any_playing",
        "pawn.awake = not pawn.awake\nn = might",
        "value might: Whole = 1\nPawn p#:\\n    awake = no\\n    might += 1",
    ),
    "listing": Case(
        "",
        "pawn.home = seat(1)\npawn.home = seat(2)",
        "",
        "for each i in 1 to round_down(N / 5): (new Pawn).home = seat(1)",
    ),
    "many fields": Case("@new unmake", "unmake(new Wide)", "kind Wide:\n    f#: Whole = 1"),
    "reactions": Case("@agenda", "raid", EVENT + 'rule r# "R":\\n    after raid: n = 1'),
    "insteads": Case(
        "@proceed",
        "raid",
        EVENT + 'extend Pawn:\n    rule bars "R":\n        instead of raid: n = 1',
        FEW_PAWNS,
    ),
    "conditions": Case(
        "", "raid", EVENT + 'rule r "R":\n    whenever p.awake for any p: Pawn: n = 1', FEW_PAWNS
    ),
    "settings": of("@set", "might", 'value might: Whole = 1\nrule r# "R":\\n    might = 2'),
    "best and worst": of(
        "@best @worst",
        "might",
        STAGES + 'rule r# "R":\\n    might += 1/3 at first\\n    might -= 1/3 at second',
    ),
    "pick": Case(
        "@pick", 'seat(1) chooses x from same "Which?"', "", "let same = third for each i in 1 to N"
    ),
    "menu": Case(
        "@menu",
        'seat(1) chooses "Which?":\n    option go "Go" for each x in same:\n        n = 1',
        "",
        "let same = 1 for each i in 1 to N",
    ),
    "at once": Case(
        "@gather @take_part @end_part",
        "for each player in same at once:\n    n = 1",
        "",
        "let same = seat(1) for each i in 1 to N",
    ),
    "forced choice": Case(
        "",
        'pawn.home = nothing\npawn.awake = not pawn.awake\nseat(1) chooses x from [1] "Which?"',
        "",
        "for each i in 1 to N: (new Pawn).awake = no",
    ),
    "roll": Case("roll", 'roll(N, "")'),
    "draw": Case("draw", 'draw(wholes, "")'),
    "draw fractions": Case("draw", 'draw(thirds, "")'),
    "draw rows": Case("draw", 'draw(rows, "")'),
}

FLAT = {
    "sums": Case("", "n = n + 1 - 1"),
    "fractions": of("@over", "third * third / third + third - third"),
    "comparing fractions": of(
        "", " and ".join(["third <= other"] * 20), "", "let other = third + 0"
    ),
    "equal fractions": of("", " and ".join(["third is other"] * 20), "", "let other = third + 0"),
    "rounding": of(
        "round_down round_up remainder", "remainder(round_down(third), round_up(third))"
    ),
    "max and min": of("max min", "max(min(third, 1), min(third, third))"),
    "ends": of(
        "count first last nth @the @part",
        "count([the first(wholes), the last(wholes), the nth(wholes, 2)])",
    ),
    "things": of(
        "exists in_play @in_play printed_title @if_thing @scenario_is",
        'exists(pawn) and in_play(pawn) and printed_title(pawn) is ""',
    ),
    "geometry": of("distance beyond", "distance(start, the beyond(goal, 1))", BOARD, CORNERS),
    "causes": of("@during acting_thing", "during raid or acting_thing is nothing", EVENT),
    "decisive": of("decisive_things", "count(decisive_things)"),
    "short text": of("@text", '"{n}"'),
    "making": Case("@new unmake", "unmake(new Pawn)", "", PAWNS),
    "dice": Case("@throw", 'roll(20d100, "")'),
    "chance": Case("chance", 'chance(1/3, "Luck")'),
}

UNREPEATABLE = {"@agree", "@end", "@pay_off", "@fired"}
"""A real decision, the ends of the game, and a note that only tools take."""


def rules_text(case, size, loop):
    """The first decision comes once the inputs are made."""
    lines = []
    for line in case.declarations.split("\n"):
        numbers = range(1, size // 10 + 1) if "#" in line else [0]
        lines += (line.replace("#", str(n)).replace("\\n", "\n") for n in numbers)
    words = re.findall(r"\w+", case.statement + " " + case.before)
    inputs = [f"let {name} = {value}" for name, value in INPUTS.items() if name in words]
    play = [*inputs, case.before, ASK, loop, indent(case.statement, "    ")]
    body = indent("\n".join([*play, ASK]), " " * 8)
    text = "\n".join([SHARED, *lines, f"scenario basic:\n    players 2\n    play:\n{body}\n"])
    sizes = {"N": str(size), "SIDE": str(size // 100), "XS": "x" * (size * 9 // 10)}
    return re.sub(r"\b(N|SIDE|XS)\b", lambda found: sizes[found[0]], text)


def play_a_decision(game):
    game.choose("yes")
    while len(game.decision.options) == 1:
        game.choose(game.decision.options[0])


def started(case, size, loop):
    with TemporaryDirectory() as folder:
        (file := Path(folder, "game.chit")).write_text(rules_text(case, size, loop))
        return load(file).start(seed=1)


def steps_for(case, size):
    play_a_decision(game := started(case, size, "for each turn in 1 to 2:"))
    return limits.STEPS - game.state.steps


def seconds_to_refuse(case, size):
    game, began = started(case, size, "while n > -1:"), process_time()
    with suppress(FaultError):
        play_a_decision(game)
    return process_time() - began


if __name__ == "__main__":
    for name, case in (GROWING | FLAT).items():
        if all(word in name for word in sys.argv[1:]):
            small, large = (seconds_to_refuse(case, size) for size in (SIZE, 10 * SIZE))
            each = "".join(f"{1e9 * seconds / limits.STEPS:7.0f} ns" for seconds in (small, large))
            print(f"{name:22}{each}{max(small, large):7.1f} s", flush=True)
