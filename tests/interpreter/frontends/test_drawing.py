import json
import re
from importlib.resources import files

from chitlang.interpreter.frontends.drawing import looks, names

GAME = """
    use hexes
    use stacks
    kind Ground:
        art: list of Text
    Ground wood: art = ["tree"]
    extend Hex:
        ground: Ground = wood
    board b of Hex:
        3 by 2 hexes
    Unit one: place = @0101
    rule look "Seat 1 is green":
        colour(player) = "green" when player.seat is 1
        pictures(hex) = hex.ground.art + (if "{hex}" is "0101" then ["tank"] else ["flag"])
        lines_to(_, _) = ["road", "canal"]
    scenario basic:
        players 2
        play:
            one.owner = seat(1)
            seat(1) chooses n from [1, 2] "Which?"
"""


def test_a_counter_has_its_players_colour(rules):
    game = rules(GAME).start()
    assert looks.counter(game.sight(0), game.program.things["one"])["colour"] == "green"


def test_check_names_what_cannot_be_drawn(write, chit):
    warnings = json.dumps(json.loads(chit("check", write(GAME), "--json").stdout)["warnings"])
    assert re.findall(r"there is no (\w+ `\w+`)", warnings) == [
        "picture `tree`",
        "picture `tank`",
        "line `canal`",
    ]


def test_the_names_are_those_that_the_page_draws():
    static = files("chitlang.interpreter.frontends.drawing") / "static"
    pictures = re.findall(r"^  (\w+): \[", (static / "art.js").read_text(), re.MULTILINE)
    pens = "".join(re.findall(r"_PENS = (.*)", (static / "ground.js").read_text()))
    assert (pictures, set(re.findall(r"\w+", pens))) == ([*names.PICTURES], {*names.LINES})
