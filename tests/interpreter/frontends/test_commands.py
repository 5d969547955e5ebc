import json
from textwrap import dedent

import pytest
from samples import IDLE_SCENARIO

TWO_PEOPLE = ("play", "tic-tac-toe", "--seats", "human,human")


def test_list_gives_scenarios_and_player_counts(chit):
    games = {game["name"]: game for game in json.loads(chit("list", "--json").stdout)}
    assert games["nomad-gods"]["scenarios"][0] == {"name": "basic", "players": [2, 3, 4, 5]}
    said = chit("list").stdout
    assert "five-gods: Five Gods" in said and "in eight turns, 2 players, last_turn=8" in said


def test_check_reports_every_mistake_with_its_place(chit, write):
    path = write("value one = tow\nvalue two = 1 + yes\n" + IDLE_SCENARIO)
    result = chit("check", path, "--json")
    found = [(d["line"], d["column"]) for d in json.loads(result.stdout)["diagnostics"]]
    assert (result.exit_code, found) == (1, [(1, 13), (2, 17)])


def test_a_failing_example_shows_both_sides(chit, write):
    result = chit("test", write('example "sums":\n    expect 1 + 1 is 3\n' + IDLE_SCENARIO))
    assert result.exit_code == 1
    assert "the left is 2, and the right is 3" in result.stdout


def test_a_failing_example_names_the_rules_behind_what_it_expected(chit, write):
    rules = """
        permission may_rest = no
        value might = 1
        rule weary [2] "Tired":
            allow may_rest
            might += 1
        rule siege [3] "No rest":
            forbid may_rest
        example "rest":
            expect may_rest
        example "might":
            expect might is 1
    """
    said = chit("test", write(dedent(rules) + IDLE_SCENARIO)).stdout
    assert "It is forbidden by siege [3]. No `allow` beats that, but `exempt` does." in said
    assert "The rules that bear on it: weary [2]." in said


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["play", "nomad-god"], 1, "Did you mean `nomad-gods`?"),
        (["play", "nomad-gods", "--players", "9"], 1, "for 2 to 5 players"),
        (["play", "nomad-gods", "--set", "screening"], 2, "OPTION=VALUE"),
        (["play", "nomad-gods", "--seats", "robot"], 2, "`robot` is not one of"),
        (["resume"], 1, "There is no saved game"),
        (["replay", "nowhere.json"], 1, "Cannot read `nowhere.json`"),
    ],
)
def test_bad_arguments_name_their_cause(chit, arguments, status, message):
    result = chit(*arguments)
    assert result.exit_code == status
    assert message in result.stderr


@pytest.mark.slow
def test_with_no_terminal_the_computer_takes_every_seat(chit, tmp_path):
    played = chit("play", "nomad-gods", "--seed", 1, "--json", "--save", tmp_path / "a.json")
    outcome = json.loads(played.stdout)
    assert outcome["over"]
    assert json.loads(chit("replay", tmp_path / "a.json", "--json").stdout) == outcome


def test_people_can_undo_quit_and_come_back(chit):
    chit(*TWO_PEOPLE, typed=["a1", "b1", "c3", "undo", "nonsense", "a2", "quit"])
    assert "The game is won by X." in chit("resume", typed=["b2", "a3"]).stdout


def test_several_numbers_answer_several_decisions(chit):
    assert "The game is won by X." in chit(*TWO_PEOPLE, typed=["1 4 2 5 3"]).stdout


def test_real_dice_can_be_typed_in(chit):
    shown = chit("play", "nomad-gods", "--seats", "human", "--dice", "manual", typed=[7, 6, 1])
    assert "Player 1: rolled 6" in shown.stdout
    assert "Player 1: Which tribe?" in shown.stdout


def test_people_with_secrets_take_turns_at_the_screen(chit):
    def shown(screening):
        arguments = ["--seats", "human,human", "--seed", 5, "--set", f"screening={screening}"]
        return chit("play", "nomad-gods", *arguments, typed=[1, 1, "", "", ""]).stdout

    assert "clear the screen for Player 2" in shown("yes")
    assert "clear the screen" not in shown("no")


def test_play_never_overwrites_a_file(chit, tmp_path):
    (path := tmp_path / "precious.json").write_text("mine")
    result = chit("play", "tic-tac-toe", "--save", path)
    assert (result.exit_code, path.read_text()) == (1, "mine")


def test_resuming_under_other_rules_stops_where_they_differ(chit, write, tmp_path):
    old, new = tmp_path / "old.json", tmp_path / "new.json"
    chit(*TWO_PEOPLE, "--save", old, typed=["a1", "b2", "c3"])
    before = old.read_bytes()
    mod = write("""
        mod "No centre" for tic-tac-toe
        rule no_centre "Nobody takes the centre":
            free_squares -= [b2]
    """)
    result = chit("resume", old, "--rules", "current", "--mod", mod, "--save", new)
    assert "parts from the rules at moves[1]" in result.stdout
    assert [move["id"] for move in json.loads(new.read_text())["moves"]] == ["a1"]
    assert old.read_bytes() == before


def test_a_piece_is_picked_by_its_place_and_a_hand_is_shown(chit, write):
    game = write(
        """
        use hands
        use squares
        use stacks
        board field of Square:
            3 by 3 squares
        Pile spent
        Deck pack: discards = spent
        Card ace: pile = pack
        scenario basic:
            players 2
            play:
                deal_to(seat(1), pack)
                let pawns = [new Unit(place = a1), new Unit(place = c2)]
                seat(1) chooses pawn from pawns "Which?"
                log "It stands on {pawn.place}"
                end drawn
        """
    )
    shown = chit("play", game, "--seats", "human,random", typed=["c2"]).stdout
    assert "Your hand: ace" in shown and "unit 1 at a1" in shown and "It stands on c2" in shown
