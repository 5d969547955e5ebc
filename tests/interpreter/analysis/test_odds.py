"""Exact and sampled odds."""

import json
from fractions import Fraction

import pytest

from chitlang.interpreter.analysis.odds import NoContestError, Query, of_game

DUEL = """
    use dice
    kind Prize:
        var holder: maybe Player
    Prize cup
    var fights = 0
    rule words "Who has it":
        outcome(prize) = "{prize.holder}"
    event contest(prize):
        seat(1) chooses bonus from [0, 1] "Which bonus?" default 0
        while prize.holder is nothing:
            let lead = roll(d6, "Ours") + bonus - roll(d6, "Theirs")
            if lead is not 0: prize.holder = if lead > 0 then seat(1) else seat(2)
    goal edge "More is better":
        prefer bonus in contest by bonus
    scenario basic:
        players 2
        play:
            if seat(1) agrees "Fight?": contest(cup)
            cup.holder = nothing
            seat(1) chooses n from [1, 2] "And then?"
"""


@pytest.fixture
def duel(rules):
    game = rules(DUEL).start(seed=1)
    game.choose("yes")
    return game


# With +1, 21 of the 36 pairs win, 5 tie and 10 lose.
@pytest.mark.parametrize(
    ("policy", "odds"),
    [
        ("default", Fraction(1, 2)),
        ("goals", Fraction(21, 31)),
        ("random", (Fraction(1, 2) + Fraction(21, 31)) / 2),
    ],
)
def test_rerolled_ties_are_solved_exactly_under_each_policy(duel, policy, odds):
    found = of_game(duel, 0, Query(policy))
    assert (found.outcomes, found.samples) == ({"Player 1": odds, "Player 2": 1 - odds}, 0)


def test_the_odds_of_an_option_not_yet_taken(rules):
    game = rules(DUEL).start(seed=1)
    before, (fight, refuse) = game.digest(), game.decision.options
    assert of_game(game, 0, Query("goals"), fight).outcomes["Player 1"] == Fraction(21, 31)
    with pytest.raises(NoContestError):
        of_game(game, 0, Query(), refuse)
    assert game.digest() == before


def test_past_the_limit_it_samples_and_says_so(duel):
    found = of_game(duel, 0, Query("goals", most_positions=3))
    low, high = found.interval(found.outcomes["Player 1"])
    assert low < 100 * 21 / 31 < high < low + 5
    assert found.method.startswith("Sampled 2,000 times")


def test_a_loop_with_no_way_out_is_an_outcome(rules):
    endless = DUEL.replace("if lead is not 0", "if bonus > 0")
    game = rules(endless).start(seed=1)
    game.choose("yes")
    assert of_game(game, 0, Query()).outcomes == {"It never ends": 1}


def test_odds_give_away_no_secret(rules):
    secret = DUEL.replace("var fights = 0", "var edge = 0 secret").replace("+ bonus", "+ edge")
    loaded = rules(secret.replace("play:", 'play:\n            edge = 9 * roll(2, "") - 9'))
    answers, edges = [], set()
    for seed in range(6):
        game = loaded.start(seed=seed)
        game.choose("yes")
        answers.append(of_game(game, 0, Query(samples=100)).outcomes)
        edges.add(game.why("edge", None).text)
    assert len(edges) > 1
    assert all(each == answers[0] for each in answers)


@pytest.mark.parametrize(
    ("game", "example", "options", "expected"),
    [
        ("kralorela", "two against one", [], {"83/95", "8/95", "4/95"}),
        ("kralorela", "both can die", [], {"2/5", "1/5"}),
        ("kralorela", "one spare counter", ["--of", "spare_counters deer"], {"91/216", "125/216"}),
        ("five-gods", "a tsunami is", ["--of", "room p1"], {"9/25", "12/25", "4/25"}),
    ],
)
def test_the_worked_cases(chit, game, example, options, expected):
    report = json.loads(chit("odds", game, "--example", example, *options, "--json").stdout)
    assert report["exact"]
    assert {each["odds"] for each in report["outcomes"]} == expected


def test_with_no_outcome_the_changes_are_told(chit):
    said = chit("odds", "kralorela", "--example", "one spare counter").stdout
    assert "Nothing changes: 125/216" in said
    assert "Deer people infantry appears: 91/216" in said


def test_from_a_save_and_at_the_prompt(chit, rules, tmp_path):
    rules(DUEL).start(seed=1).save(save := tmp_path / "duel.json")
    assert "Player 1: 21/31" in chit("odds", save, "--after", "yes", "--policy", "goals").stdout
    assert "No battle is under way" in chit("odds", save).stderr
    played = chit("resume", save, "--seats", "human,human", typed=["odds 1", "odds 2"]).stdout
    assert "Player 1: 1/2" in played
    assert "No battle is under way" in played


@pytest.mark.parametrize("word", ["event", "procedure"])
def test_a_game_that_names_no_outcome_still_has_odds(chit, rules, tmp_path, word):
    game = rules(f"""
        use dice
        var is_won = no
        {word} assault:
            is_won = roll_dice(2, d6, "Assault") is 12
        scenario basic:
            players 2
            play:
                while seat(1) agrees "Attack?": assault()
    """)
    game.start(seed=1).save(save := tmp_path / "game.json")
    assert "is_won is yes: 1/36" in chit("odds", save, "--after", 1).stdout


def test_an_interval_allows_for_the_guessing_of_secrets(rules):
    """Each of four secrets is as likely, and with one of them half the dice win."""
    loaded = rules("""
        use dice
        var edge = 0 secret
        var is_won = no
        event assault:
            is_won = roll(d6, "Assault") > 3 and edge is 1
        scenario basic:
            players 2
            play:
                edge = roll(4, "")
                if seat(1) agrees "Attack?": assault()
    """)
    game = loaded.start(seed=1)
    found = of_game(game, 0, Query(), game.decision.options[0])
    low, high = found.interval(found.outcomes["is_won is yes"])
    assert low < 12.5 < high < low + 10
    assert found.weight < found.samples / 2
