"""Rule text that a hint offers checks, when it is put in the place of the slip."""

import re

import pytest

from chitlang.dsl.diagnostics import RulesError

GAME = """game "Marsh"
use hexes
use movement
use stacks
board marsh of Hex:
    3 by 3 hexes
value toll(unit): Whole = 1
value rent(unit) = 1
    stages early (add), late (add)
kind Frog is Unit
Frog hopper: place = @0101
Frog tree_frog: place = @0102
extend Hex:
    damp: Whole = 0
var score = 0
"""
ASK = "value weighed(unit) = "
RULE = 'rule dear "Dear":\n    '
DO = "procedure act(unit):\n    "

# «the slip|what the hint must offer|what is then written, where the offer is a pattern»
SLIPS = [
    ASK + "toll(unit) «==|is» 1",
    ASK + "toll(unit) «=|is» 1",
    ASK + "toll(unit) «!=|is not» 1",
    ASK + "yes «&&|and» no",
    ASK + "toll(unit) «≤|<=» 1",
    ASK + "toll(unit) «≥|>=» 1",
    ASK + "toll(unit) «÷|/» 2",
    ASK + "toll(unit) «x|*» 2",
    ASK + "toll(unit) «\N{EN DASH}|-» 2",
    ASK + "toll(unit) * «½|1/2»",
    ASK + "toll(unit) * «1½|3/2»",
    ASK + "toll(unit) * «2¼|9/4»",
    ASK + "toll(unit) >= «3:2|3/2»",
    ASK + "1 «//|#» always",
    ASK + "unit is «tree frog|tree_frog»",
    ASK + "«tol|toll»(unit)",
    ASK + "unit«.place|.space».damp",
    ASK + "distance(«unit.place|the ... as Cell|the unit.place as Cell», @0202)",
    "«value weighed(unit)|value weighed(unit): Whole» = if score > 0 then weighed(unit) else 0",
    "«value weighed(unit):|value cost(unit): Whole:»\n    return 1",
    DO + "if yes: score = 1\n    «elif|else if» no: score = 2",
    DO + "«for|for each» n in 1 to 3: score += n",
    DO + "«repeat 3:|for each n in 1 to 3:» score += 1",
    DO + '«print|log» "Hop"',
    DO + 'score = «2d6 + 0|roll(2d6, "What it is for")»',
    DO + "«let found = []|let found: list of Unit = []»\n    found = [unit]",
    DO + "«let score = 1|score = ...|score = 1»",
    DO + "«stop|return»",
    "event rest(unit):\n    score += 1\n"
    + DO
    + "if «score is 0 once a game|not rest(unit) happened this game»: rest(unit)",
    "«def|procedure» act(unit):\n    score = 1",
    "«repeal hopper|remove hopper»",
    "«repeal toll|replace value|replace value toll(unit): Whole = 2»",
    "Unit «1st_foot|first_foot»",
    "extend Frog:\n    «var friend = nothing|friend: maybe Unit|var friend: maybe Unit = nothing»",
    RULE + "«allow toll(_)|+= 1|toll(_) += 1»",
    RULE + "toll(unit) «= toll(unit) + 1|apart from dear|= toll(unit) apart from dear»",
    RULE + "rent(_) += 1«|at early| at early»",
]


@pytest.mark.parametrize("text", SLIPS, ids=range(len(SLIPS)))
def test_what_a_hint_offers_checks(rules, text):
    before, marked, after = re.split("[«»]", text)
    slip, offer, *written = marked.split("|")
    with pytest.raises(RulesError) as refusal:
        rules(f"{GAME}{before}{slip}{after}\n")
    assert f"`{offer}`" in " ".join(str(refusal.value).split())
    rules(f"{GAME}{before}{[offer, *written][-1]}{after}\n")
