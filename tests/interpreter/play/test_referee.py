"""A referee's edits, and going back."""

import pytest

from chitlang.interpreter import ChitError, RefusedError, RulesError, load, resume
from chitlang.interpreter.analysis.odds import Query, of_game

MARCH = """
    use squares
    use stacks
    use choices
    board ground of Square:
        4 by 1 squares
    Unit anna, bert, carl: place = a1
    var turn = 1
    value victory = seat(2).plan > 0
    extend Player:
        var gold = 5
        var plan = 0 secret unless viewer is self
    invariant solvent(player) "Nobody owes" = player.gold >= 0
    procedure pay(player):
        player.gold -= player.plan
    procedure gamble(player):
        player chooses stake from [1, 2] "Stake?"
        player.gold += stake * roll(6, "Luck")
    sequence player_turn(player):
        step march:
            let purse = player.gold
            let pool = each unit in all Unit where unit.place is a1
            log "{player} to move"
            if pool is not empty:
                let group = pick_group(player, "Who?", pool, given units: yes)
                let ahead = (the (the first(group)).place as Square).neighbours
                player chooses square from ahead "Where?" or pass "Stay"
                for each unit in group where square is not nothing: unit.place = square
            player.gold = purse - 1
    scenario basic:
        players 2
        play:
            while turn <= 3:
                for each player in players: player_turn(player)
                turn += 1
"""


@pytest.fixture
def game(rules):
    return rules(MARCH).start(seed=1)


def ids(game):
    return [option.id for option in game.decision.options]


def gold(game, seat=1):
    return game.view(0)["things"][f"player_{seat}"]["fields"]["gold"]


def test_the_options_fit_the_new_position_though_a_caller_worked_them_out(game):
    game.referee("carl.place = d1")
    assert ids(game) == ["everyone", "only:anna", "only:bert"]
    game.referee("carl.place = a1")
    assert "only:carl" in ids(game)
    assert {game.log(seat)[-1].text for seat in (0, 1, None)} == {"Referee: carl.place = a1"}


def test_a_piece_that_has_been_picked_goes_on_from_its_new_place(game):
    game.choose("only:anna")
    game.referee("anna.place = c1")
    assert set(ids(game)) == {"b1", "d1", "pass"}


def test_a_figure_that_the_rules_had_noted_does_not_undo_the_edit(game):
    game.referee("player_1.gold = 9")
    game.choose("only:anna")
    game.choose("b1")
    assert gold(game) == 8


def test_a_procedure_may_ask_and_roll_and_then_the_decision_is_back(game, tmp_path):
    asked = ids(game)
    game.referee("gamble(seat(2))")
    assert (game.decision.player, game.decision.prompt) == (1, "Stake?")
    game.save(file := tmp_path / "game.json")
    (game := resume(file)).choose(2)
    assert gold(game, 2) == 5 + 2 * int(game.log()[-1].text[-1])
    assert ids(game) == asked


@pytest.mark.parametrize(
    ("moves", "edit", "error", "cause"),
    [
        ([], "anna.place = 3", RulesError, "a Place is needed"),
        ([], "ana.place = b1", RulesError, "Did you mean `anna`"),
        ([], "anna.place =", RulesError, "the edit:1"),
        ([], "", RulesError, "error"),
        ([], "turn = 1\n" * 500, RulesError, "too long"),
        ([], "while yes: turn = 1", RefusedError, "without end"),
        ([], "player_1.gold = -1", RefusedError, "`solvent` is broken"),
        ([], "for each unit in [anna, bert, carl]: unit.place = b1", RefusedError, "under way"),
        (["everyone"], "bert.place = d1", RefusedError, "splits a group"),
        (["only:anna"], "anna.place = off_board", RefusedError, "under way"),
        ([], "turn = player_2.plan", RefusedError, "may be hidden"),
        ([], 'log "{seat(2).plan}"', RefusedError, "may be hidden"),
    ],
)
def test_what_is_refused_changes_nothing(game, moves, edit, error, cause):
    for move in moves:
        game.choose(move)
    before = game.as_text()
    with pytest.raises(error, match=cause):
        game.referee(edit)
    assert game.as_text() == before


def test_a_secret_that_is_set_is_told_to_nobody_else_and_not_guessed(game):
    game.referee("player_2.plan = 77")
    assert "77" in game.log(1)[-1].text
    assert "77" not in str([game.log(0), game.log(), game.view(0), game.why("Referee", 0)])
    assert "77" not in str(game.imagine(0, 1).view(1))
    assert of_game(game, 0, Query(of="victory", through="player_turn", samples=8)).samples


def test_a_piece_is_not_taken_from_among_those_picked_so_far(rules):
    game = rules(MARCH.replace("bert, carl:", "bert, carl, dora:")).start(seed=1)
    game.choose("several")
    game.choose("add:anna")
    with pytest.raises(RefusedError, match="takes from it"):
        game.referee("anna.place = d1")


def test_a_procedure_may_not_show_a_secret(game):
    game.referee("player_2.plan = 2")
    with pytest.raises(RefusedError, match="rests on a secret"):
        game.referee("pay(player_2)")


BATTLE = """
    use stacks
    Place field, home
    Unit anna, bert, carl: place = field
    kind Battle
    extend Unit:
        var fights: maybe Battle listed in fighters
    sequence resolve(battle):
        step retreats:
            let left = all Unit
            while left is not empty:
                seat(1) chooses unit from left "Who next?"
                left -= [unit]
    scenario basic:
        players 2
        play:
            let battle = new Battle
            anna.fights = battle
            resolve(battle)
"""


def test_a_piece_that_leaves_play_leaves_a_list_that_is_being_worked_through(rules):
    game = rules(BATTLE).start()
    game.referee("carl.place = off_board")
    assert ids(game) == ["anna", "bert"]


def test_a_piece_is_not_moved_away_from_a_battle_that_it_is_listed_in(rules):
    game = rules(BATTLE).start()
    with pytest.raises(RefusedError, match="taking part"):
        game.referee("anna.place = home")
    game.referee("anna.place = home\nanna.fights = nothing")


def test_a_screened_unit_is_moved_without_being_named():
    game = load("nomad-gods").start(seed=1)
    while not game.decision.prompt.startswith("Which stack do you move"):
        game.choose(game.decision.default or game.decision.options[0])
    mover = game.decision.player
    unit = next(each for each in game.sight(1 - mover).hidden() if game.sight(mover).sees(each))
    with pytest.raises(RefusedError, match="cannot see"):
        game.referee(f"{unit.name}.disrupted = yes", by=[1 - mover])
    game.referee(f"{unit.name}.disrupted = yes", by=[mover])
    assert unit.name in game.log(mover)[-1].text
    assert game.log(1 - mover)[-1].text == "Referee: a change to something that is hidden"
    game.referee(f"{unit.name}.place = @2918")
    assert "move:2918" in ids(game)


def test_undo_turn_and_going_back_to_a_line(game):
    marks = []
    for _ in range(3):
        marks.append(game.digest())
        game.choose("only:anna")
        game.choose("pass")
    assert game.before_turn([1]).digest() == marks[1]
    assert game.before_turn([0]).digest() == marks[2]
    assert game.before_turn([0]).before_turn([0]).digest() == marks[0]
    earlier = game.before_line(1, 0)
    assert (len(earlier.log()), earlier.decision.prompt) == (1, "Where?")
    with pytest.raises(ChitError, match="before anyone had a choice"):
        game.before_line(0, 0)


def test_at_the_prompt_the_other_person_has_to_agree(game, chit, tmp_path):
    game.save(file := tmp_path / "game.json", ["human", "human"])
    typed = ["referee player_1.gold = 7", "no", "referee player_1.gold = 8", "yes"]
    assert "Does Player 2 agree?" in chit("resume", file, typed=["", *typed]).output
    assert [line.text for line in resume(file).log()][1:] == ["Referee: player_1.gold = 8"]


@pytest.mark.parametrize("wish", ["undo turn", "undo to player 2 to move", "undo to 2"])
def test_going_back_at_the_prompt_keeps_a_copy(game, chit, tmp_path, wish):
    game.save(file := tmp_path / "game.json", ["human", "greedy"])
    chit("resume", file, typed=["only anna", "stay", wish])
    assert [line.text for line in resume(file).log()] == ["Player 1 to move"]
    assert len(resume(tmp_path / "game-before-1.json").log()) == 3
