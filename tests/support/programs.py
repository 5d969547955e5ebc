"""Hypothesis strategies for rule text: whole programs, and shipped files with one token damaged."""

import os
import re
from textwrap import indent

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from chitlang.dsl.parsing.parser import keywords

# CHIT_EFFORT=50 searches fifty times as long, and from a fresh seed.
EFFORT = int(os.environ.get("CHIT_EFFORT", 1))


def seeded(examples):
    return settings(
        max_examples=examples * EFFORT,
        derandomize=EFFORT == 1,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


GAME = """\
use hexes
use spaces
use dice

board field of Hex:
    3 by 2 hexes

extend Unit:
    might: Whole = 2
    var hurt = no

trait Swift for Unit

Swift Unit scout: place = @0101
Unit guard: place = @0201
var score = 0
var chosen: maybe Unit = nothing secret unless viewer.seat is 1
tag rough "Rough"

value power(unit): Fraction = unit.might stages boost (add), scale (multiply)
permission may_act(unit) = not unit.hurt

event wound(unit):
    unit.hurt = yes

sequence turn(unit):
    step first:
        score += round_down(power(unit))
    step second:
        if may_act(unit): wound(unit)
"""

# What can stand for each placeholder. The simplest come first, and need no placeholder themselves.
FORMS = {
    "WHOLE": "1|0|score|unit.might|7|-WHOLE|WHOLE + WHOLE|WHOLE * WHOLE|(WHOLE - WHOLE)"
    "|count(UNITS)|round_up(NUMBER)|remainder(WHOLE, WHOLE)|distance(HEX, HEX)"
    "|(if TEST then WHOLE else WHOLE)"
    "|total(it.might for each it in UNITS)|(position(UNITS, UNIT) otherwise WHOLE)"
    "|count(WHOLE to WHOLE)|max(WHOLE, WHOLE)|hits(WHOLE, NUMBER, WHOLE)",
    "NUMBER": "2/3|40%|1.5|WHOLE|power(UNIT)|NUMBER / NUMBER|NUMBER + NUMBER",
    "TEST": "yes|no|unit.hurt|during turn|not TEST|(TEST and TEST)|(TEST or TEST)|NUMBER < NUMBER"
    "|UNIT is Swift|UNIT is not UNIT|UNIT in UNITS|UNITS is empty|may_act(UNIT)|in_play(UNIT)"
    "|(some it in UNITS has TEST)|(every it in UNITS is Swift)|chosen is nothing|exists(UNIT)",
    "UNIT": "unit|scout|guard|(the chosen)|(the first(UNITS))|(nth(UNITS, WHOLE) otherwise UNIT)",
    "UNITS": "all Unit|[]|[UNIT, UNIT]|(UNITS - UNITS)|(UNITS + UNITS)|HEX.stack|take(UNITS, WHOLE)"
    "|(each it in UNITS where TEST)|sorted(UNITS, given it: NUMBER)|drop(UNITS, WHOLE)"
    "|connected(UNITS, given it: UNITS)",
    "HEX": "@0101|@0302|UNIT.space|(the first(HEX.neighbours))",
    "TEXT": '"Words"|""|"{unit} has {score}"|"{{#}}"|"{chosen}"|title(UNIT)',
    "STATEMENT": 'score += 1|log "{unit}"|score = WHOLE|UNIT.hurt = TEST|UNIT.place = HEX'
    "|wound(UNIT)|turn(UNIT)|chosen = UNIT|unmake(UNIT)|chosen = new Unit(might = WHOLE)"
    '|helper(UNIT)|score += roll(WHOLE, TEXT)|chosen = draw(UNITS, "")|if chance(NUMBER, ""): stop'
    '|seat(WHOLE) chooses it from UNITS "Who?"'
    '|seat(2) secretly chooses it from UNITS "?" or pass ""'
    '|if seat(1) agrees "Sure?":BLOCK|if TEST:BLOCK|if TEST:BLOCK\nelse:BLOCK|return|end drawn'
    "|for each unit_2 in UNITS where TEST:BLOCK|while TEST and score < 9:\n    score += 1BLOCK"
    '|seat(1) chooses "What?":\n    option go "Go" when TEST: score = WHOLE|HEX.stack = UNITS'
    "|end won by seat(WHOLE)|let value = NUMBER",
    "CLAUSE": "power(unit) += 1|power(unit) *= NUMBER when TEST|power(unit) = NUMBER when TEST"
    "|power(unit) at most NUMBER|forbid may_act(unit) when TEST|allow may_act(unit) unless TEST"
    "|forbid may_see(_, unit) when TEST|title(unit) = TEXT|before wound(unit) when TEST:BLOCK"
    "|after turn.first(unit):BLOCK|instead of wound(unit):BLOCK\n    proceed"
    "|skip turn.second(unit) when TEST|move turn.second(unit) before first when TEST"
    "|whenever TEST for any unit:BLOCK|exempt from rough|tagged rough|overrides one|precedes one",
}
FORMS = {name: forms.split("|") for name, forms in FORMS.items()}
PLACEHOLDER = re.compile("BLOCK|" + "|".join(sorted(FORMS, key=len, reverse=True)))
PROGRAM = """
procedure helper(unit):BLOCK

rule one [1.2, Notes] "One":
RULE

rule two ruling "Two":
RULE

table hits(die: Whole, odds: Fraction, shift: Whole): Whole:
    |           | 1:2 or less | 3:2 |
    | 3 or less | -1          | 0   |
    | 4 or more | 10          | 5   |

scenario basic:
    players 2
    play:
        for each unit in all Unit:
            turn(unit)
            helper(unit)
        end drawn
"""


@st.composite
def programs(draw):
    """They all parse. Most are well typed, and some have a part of the wrong sort."""
    slip_at = draw(st.integers(0, 150))
    parts = iter(range(1, 10**6))

    def filled(text, depth):
        return PLACEHOLDER.sub(lambda found: part(found.group(), depth), text)

    def part(name, depth):
        if name == "BLOCK":
            lines = [part("STATEMENT", depth + 1) for _ in range(draw(st.integers(1, 2)))]
            return indent("".join(f"\n{line}" for line in lines), "    ")
        if next(parts) == slip_at and name not in ("STATEMENT", "CLAUSE"):
            return f"({part(draw(st.sampled_from(list(FORMS)[:7])), depth)})"
        forms = [form for form in FORMS[name] if depth < 4 or not PLACEHOLDER.search(form)]
        return filled(draw(st.sampled_from(forms)), depth + 1)

    rules = re.sub("RULE", lambda _: indent(part("CLAUSE", 0), "    "), filled(PROGRAM, 0))
    return GAME + rules


TOKEN = re.compile(r'"[^"\n]*"|\w+|\n *|\S')
STRAYS = [
    *sorted(keywords()),
    *'()[]{}:,.|-=/0_x\\#é"\n\t\x00\x0c\u2028',
    *["+=", "@9999", "9" * 20, "self", "Unit", "Whole", '""', '"{"', '"{x y}"', "\n    ", "\n  "],
]


@st.composite
def damaged(draw, text):
    """With one token lost, doubled, swapped for another of the text's, or for anything."""
    tokens = list(TOKEN.finditer(text))
    token = tokens[draw(st.integers(0, len(tokens) - 1))]
    other = st.integers(0, len(tokens) - 1).map(lambda n: tokens[n].group())
    own = st.sampled_from(["", f"{token.group()} {token.group()}"])
    return (
        text[: token.start()]
        + draw(own | other | other | st.sampled_from(STRAYS))
        + text[token.end() :]
    )
