"""Exact and sampled odds."""

import json
from fractions import Fraction
from math import comb
from random import Random
from textwrap import dedent, indent
from unittest.mock import Mock, create_autospec

import pytest
from samples import IDLE_SCENARIO

from chitlang.dsl import limits
from chitlang.interpreter.analysis import repeats, sampling
from chitlang.interpreter.analysis.odds import NoContestError, Query, of_example, of_game
from chitlang.interpreter.analysis.trials import Trials
from chitlang.interpreter.bulk import machines
from chitlang.interpreter.play.chances import by_goals, played_one
from chitlang.interpreter.play.effort import TooMuchWorkError
from chitlang.interpreter.runtime.faults import FaultError, RunawayError
from chitlang.interpreter.secrecy import worlds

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
    low, high = found.intervals["Player 1"]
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


def test_part_of_a_battle_is_told_by_its_outcome(chit):
    said = chit("odds", "nomad-gods", "--example", "DSM can hurt only the spirits").stdout
    assert "Player 1 loses 1 unit; the defence no unit: 5/12" in said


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


def game_of(rules, declarations, play, seed=1):
    scenario = f"scenario basic:\n    players 2\n    play:\n{indent(dedent(play), ' ' * 8)}"
    return rules(f"{dedent(declarations)}\n{scenario}").start(seed=seed)


def after_first(game, policy="random", **asked):
    found = of_game(game, 0, Query(policy, **asked), game.decision.options[0])
    assert not found.samples
    return found.outcomes


# Between an option and its contest

BATTLE = """
    var bonus = 0
    var won = no
    value victory = won
    event battle:
        won = roll(6, "Battle") + bonus > 6
"""
ATTACK = 'seat(1) chooses plan from ["attack", "wait"] "What?"\n'
HALVES = {"yes": Fraction(1, 2), "no": Fraction(1, 2)}


@pytest.mark.parametrize(
    ("between", "odds"),
    [
        ('seat(1) chooses b from [0, 6] "Spend?"\nbonus = b', Fraction(1, 2)),
        ('seat(2) chooses b from [0, 3, 6] "Concede?"\nbonus = b', Fraction(1, 2)),
        ('for each p in players:\n  p secretly chooses b from [0, 1] "Bid?"\n  bonus += b', "1/6"),
        ('bonus = roll(2, "Weather")', Fraction(1, 4)),
        ('while bonus in [0, 3]: bonus = roll(3, "Again on a 3")', Fraction(1, 4)),
    ],
)
def test_all_that_comes_before_the_battle_is_branched_over(rules, between, odds):
    game = game_of(rules, BATTLE, f"{ATTACK}{between}\nbattle()")
    assert after_first(game, of="victory") == {"yes": Fraction(odds), "no": 1 - Fraction(odds)}


def test_a_path_that_leads_to_no_battle_is_an_outcome(rules):
    game = game_of(rules, BATTLE, f'{ATTACK}bonus = 3\nif seat(2) agrees "Stand?": battle()')
    quarter = Fraction(1, 4)
    assert after_first(game, of="victory") == {"No battle": 1 / 2, "yes": quarter, "no": quarter}


def test_a_battle_that_needs_no_die_is_still_the_battle(rules):
    overrun = BATTLE.replace("won = roll", "won = bonus is 6 or roll")
    play = f'{ATTACK}seat(1) chooses b from [0, 6] "Spend?"\nbonus = b\nbattle()\nwon = no'
    assert after_first(game_of(rules, overrun, play), of="victory") == HALVES


def test_an_option_that_ends_the_battle_under_way(rules):
    chosen = BATTLE.replace('roll(6, "Battle") + bonus > 6', 'seat(1) agrees "Win?"')
    game = game_of(rules, chosen, "battle()\nwon = no")
    assert after_first(game, of="victory") == {"yes": 1}


def test_the_next_players_battle_is_not_this_options(rules):
    game = game_of(rules, BATTLE, 'for each p in players:\n  if p agrees "Attack?": battle()')
    with pytest.raises(NoContestError):
        of_game(game, 0, Query("random"), game.decision.options[1])


def test_through_goes_past_an_earlier_contest(rules):
    scouting = dedent(BATTLE) + 'event scouting:\n  bonus = 6 * roll(2, "Scouts") - 6'
    game = game_of(rules, scouting, f"{ATTACK}scouting()\nbattle()")
    assert after_first(game, of="victory", through="battle") == HALVES


def test_a_lot_is_branched_over_and_is_no_battle(rules):
    cards = """
        kind Card:
            worth: Whole
        Card low:
            worth = 0
        Card high:
            worth = 6
        rule face_down "Nobody sees a card":
            forbid may_see(_, thing) when thing is Card
        procedure pick:
            seat(1) chooses card from all Card "Which?"
            bonus = card.worth
    """
    game = game_of(rules, BATTLE + indent(dedent(cards), " " * 4), "pick()\nbattle()")
    assert after_first(game, of="victory") == HALVES


# Secrets

AMBUSH = """
    var card = 0 secret
    var result = "undecided"
    value ending = result
    event battle:
        seat(1) chooses way from [1, 2] "Fight how?"
        result = if card is 2 then "ambushed" else "won"
"""


@pytest.fixture(params=["listed", "guessed"])
def either_way(request, monkeypatch):
    if request.param == "guessed":
        monkeypatch.setattr(worlds, "possible_worlds", lambda moment, seat: None)


def test_exact_is_over_every_value_of_a_secret(rules):
    board = "use hexes\nboard b of Hex:\n    50 by 50 hexes\n"
    game = game_of(rules, board + dedent(AMBUSH), 'card = roll(6, "")\nbattle()')
    found = of_game(game, 0, Query(of="ending"))
    assert found.outcomes == {"won": Fraction(5, 6), "ambushed": Fraction(1, 6)}
    assert found.method.startswith("Exact, over the 6 ways")
    assert "secret choice is taken to be any option" in found.method


@pytest.mark.parametrize(
    "play",
    [
        'card = roll(3, "")\nbattle()',
        'card = roll(3, "")\nseat(1) chooses n from [1, 2] "Go?"\nif card > 1: battle()',
        'seat(2) secretly chooses n from [1, 2, 3] "Plan?"\ncard = n\nbattle()',
    ],
)
def test_games_that_differ_only_in_a_secret_have_equal_odds(rules, either_way, play):
    answers, cards = [], set()
    for seed in range(12):
        game = game_of(rules, AMBUSH, play, seed)
        if game.decision.secret:
            game.choose(1 + seed % 3)
        answers.append(of_game(game, 0, Query(samples=20), game.decision.options[0]))
        cards.add(game.why("card", None).text)
    assert len(cards) == 3
    assert all(each == answers[0] for each in answers)


def test_a_battle_may_be_under_way_in_only_some_worlds(rules):
    play = 'card = roll(3, "")\nif card > 1: battle()\n'
    play += 'else: seat(1) chooses way from [1, 2] "Fight how?"'
    for seed in range(12):
        found = of_game(game_of(rules, AMBUSH, play, seed), 0, Query(of="ending"))
        assert found.outcomes == dict.fromkeys(["No battle", "ambushed", "won"], Fraction(1, 3))


def test_goals_are_not_shown_a_secret(rules):
    guessing = AMBUSH.replace('"ambushed" else "won"', '"won" else "lost"').replace(
        "is 2", "is way"
    )
    goal = 'goal peek "Cheat":\n    prefer way in battle by 1 when way is card'
    game = game_of(rules, dedent(guessing) + goal, 'card = roll(2, "")\nbattle()')
    assert of_game(game, 0, Query("goals", of="ending")).outcomes == {"won": 1 / 2, "lost": 1 / 2}


# What a claim can read


def example_odds(rules, text, **asked):
    loaded = rules(text)
    return of_example(loaded, loaded.program.examples[0], Query(**asked))


SHOTS = """
    kind Unit
    var shots = 0
    value newest = last(all Unit)
    procedure shoot:
        log "Ready"
        if chance(1/2, "Aim"): log "A hit"
        if chance(1/3, "Flash"): log "Seen" to [seat(2)]
        let wind = roll(6, "Wind")
    procedure volley:
        for each n in 1 to 40:
            if chance(1/2, "Aim {n}"): log "Hit by {n}."
        shots = roll(2, "Shots")
    procedure raise:
        if chance(1/4, "False start"): unmake(new Unit)
        let wind = roll(2, "Wind")
        let unit = new Unit
    procedure raise_in_the_end:
        while chance(1/2, "False start"): unmake(new Unit)
        let unit = new Unit
"""


@pytest.mark.parametrize(
    ("played", "claim", "odds"),
    [
        ("shoot", 'logged(seat(1), "A hit")', "1/2"),
        ("shoot", 'logged(seat(1), "Ready")', "1"),
        ("shoot", 'logged(seat(1), "Seen")', "0"),
        ("shoot", 'logged(seat(2), "A hit") and logged(seat(2), "Seen")', "1/6"),
        ("shoot", 'logged(seat(1), "Wind: rolled 6")', "1/6"),
        ("volley", "shots is 1", "1/2"),
        ("volley", 'logged(seat(1), "Hit by {shots}.")', "1/2"),
        ("raise", '"{newest}" is "unit 2"', "1/4"),
        ("raise_in_the_end", "count(all Unit) is 1", "1"),
    ],
)
def test_a_claim_sees_all_that_it_could_in_play(chit, write, played, claim, odds):
    example = f'example "it":\n    play {played}()\n    expect {claim} with odds {odds}\n'
    result = chit("test", write(dedent(SHOTS) + example + IDLE_SCENARIO))
    assert result.exit_code == 0, result.output
    assert "1 passed" in result.output


def test_made_things_are_told_by_their_own_numbers(rules):
    found = example_odds(rules, dedent(SHOTS) + 'example "it":\n    play raise()', of="newest")
    assert found.outcomes == {"unit 1": Fraction(3, 4), "unit 2": Fraction(1, 4)}


# Large cases

LARGE = """
    var a = 0
    var b = 0
    value is_west = a is 0
    value hits = a
    procedure walk(size: Whole):
        a = round_down(size / 2)
        b = a
        while a > 0 and a < size and b > 0 and b < size:
            let way = roll(4, "Way")
            if way < 3: a += 2 * way - 3
            else: b += 2 * way - 7
    procedure pool(dice: Whole):
        for each n in 1 to dice:
            if roll(6, "Shot") > 4: a += 1
    procedure gauntlet(length: Whole):
        while b < length and chance(999999/1000000, "Unhurt"): b += 1
        a = length - b
    procedure dither:
        while b < 1000000:
            seat(1) chooses n from [1, 2] "Again?"
            b += 1
    procedure spin:
        while roll(6, "Spin") > 0: b += 1
    procedure stall:
        if roll(1000, "Spin") > 1:
            while b >= 0: b += 1
"""


def large(call, claim=""):
    return f'{dedent(LARGE)}example "it":\n    play {call}\n    {claim}\n'


@pytest.fixture
def few_steps(monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 50_000)
    monkeypatch.setattr(limits, "ODDS_STEPS", 200_000)


def test_a_walk_with_many_loops_is_solved(rules):
    found = example_odds(rules, large("walk(20)"), of="is_west")
    assert found.outcomes == {"no": Fraction(3, 4), "yes": Fraction(1, 4)}


def test_a_pool_of_dice_is_solved(rules):
    found = example_odds(rules, large("pool(60)"), of="hits")
    assert found.outcomes["20"] == Fraction(comb(60, 20) * 2**40, 3**60)


@pytest.mark.slow
@pytest.mark.parametrize(("call", "odds"), [("walk(40)", 75), ("pool(10001)", 100)])
def test_what_is_too_large_is_sampled(rules, call, odds):
    found = example_odds(rules, large(call), of="is_west")
    assert list(found.outcomes)[:1] == ["no"]
    assert found.intervals["no"][0] < odds <= found.intervals["no"][1]


def test_the_arithmetic_counts_as_work(rules):
    """There are under 400 positions, which take about a fifth of these steps to find."""
    assert example_odds(rules, large("walk(20)"), steps=5_000_000).samples


def test_a_fraction_too_long_to_print_is_rounded(chit, write):
    game = write(large("gauntlet(800)") + IDLE_SCENARIO)
    asked = "odds", game, "--example", "it", "--of", "is_west"
    assert "yes: about 0.999200319515" in chit(*asked).stdout
    assert json.loads(chit(*asked, "--json").stdout)["exact"]


def test_a_playout_that_is_cut_off_could_have_ended_any_way(rules, few_steps):
    found = example_odds(rules, large("dither()"), steps=100_000)
    assert found.outcomes == {"Cut off before its end": 1}
    assert found.anything_else == 100


@pytest.mark.parametrize("call", ["spin()", "stall()"])
def test_a_runaway_is_refused(rules, few_steps, call):
    with pytest.raises(FaultError, match="run on without end"):
        example_odds(rules, large(call), steps=100_000)


def test_dice_do_not_renew_the_steps_of_a_playout(rules, few_steps):
    game = game_of(rules, LARGE, f"{ATTACK}spin()")
    state, random = game.state.copy(), Random(0)
    with pytest.raises(RunawayError):
        for _ in range(1_000):
            played_one(state, by_goals, random)


def test_an_expectation_is_never_sampled(chit, write, few_steps):
    game = write(large("walk(20)", "expect is_west with odds 1/4") + IDLE_SCENARIO)
    assert "too large to work out" in chit("test", game).output


def test_a_sample_says_what_else_could_happen(rules):
    wide = 'var n = 0\nprocedure spin:\n    n = roll(9999, "A") * roll(9999, "B")\n'
    example = 'example "it":\n    play spin()\n'
    assert example_odds(rules, wide + example, samples=50, most_positions=1).anything_else > 95
    narrow = example_odds(rules, large("pool(2)"), samples=100, most_positions=1)
    assert narrow.anything_else == 3.7  # 1 - 0.025 ** (1 / 100), rounded up


@pytest.mark.parametrize(
    ("policy", "odds"), [("default", 1 / 2), ("goals", 21 / 31), ("random", (1 / 2 + 21 / 31) / 2)]
)
@pytest.mark.parametrize("is_begun", [True, False])
def test_machine_code_samples_the_same_odds(rules, monkeypatch, policy, odds, is_begun):
    game = rules(DUEL).start(seed=1)
    option = None if is_begun else game.decision.options[0]
    if is_begun:
        game.choose("yes")
    monkeypatch.setattr(sampling, "_COMPILING", -(10**9))
    monkeypatch.setattr(Trials, "solved", Mock(side_effect=TooMuchWorkError))
    monkeypatch.setattr(Trials, "played", in_python := create_autospec(Trials.played))
    in_python.return_value = "Player 1"
    found = of_game(game, 0, Query(policy), option)
    low, high = found.intervals["Player 1"]
    assert (found.samples, in_python.call_count) == (2000, 2)
    assert low < 100 * odds < high < low + 5
    monkeypatch.setattr(machines, "obstacle", lambda *_: "wasmtime has no build")
    assert of_game(game, 0, Query(policy), option) == found


def test_machine_code_tells_an_outcome_with_a_list_in_it(rules, monkeypatch):
    game = rules(DUEL.replace("{prize.holder}", "{[prize.holder, prize]}")).start(seed=1)
    game.choose("yes")
    exact = of_game(game, 0, Query())
    monkeypatch.setattr(sampling, "_COMPILING", -(10**9))
    monkeypatch.setattr(Trials, "solved", Mock(side_effect=TooMuchWorkError))
    monkeypatch.setattr(repeats, "Blaming", None)
    sampled = of_game(game, 0, Query(samples=200))
    assert sampled.samples == 200 and sampled.outcomes.keys() == exact.outcomes.keys()
