import json

import pytest
from playouts import play_on, toward_the_paps

from chitlang.interpreter import ChitError, load

GAME = """
    use dice
    use stacks

    Place camp, ford, wall
    extend Unit:
        strength: Whole = 4
        var hurt = no
    Unit scout, spy: place = camp
    Unit guard:
        place = camp
        rule sure_footed [3] "The guard is not slowed":
            exempt self from mud

    extend Player:
        var is_traitor = no secret unless viewer is self

    value attack(unit): Fraction [1] "What a unit attacks with" = unit.strength
        stages ground (multiply), help (best)
    permission may_enter(unit, place)

    rule mud [2.1] "Mud halves a unit":
        attack(_) /= 2
    rule banner [2.2] "A banner adds 1":
        attack(_) += 1
    rule drums [2.3] "Drums add 2":
        attack(_) += 2
    rule too_high [4.1] "The wall is too high":
        forbid may_enter(_, wall)
    rule guarded [4.2] "The wall is guarded":
        forbid may_enter(_, wall)
    rule sabotage "A traitor saps every attack":
        attack(_) at most 3 when seat(2).is_traitor

    event wound(unit) [5] "A unit is wounded":
        unit.hurt = yes
    event flee(unit):
        log "{unit} flees"
    rule panic [6] "A wounded unit flees":
        whenever unit.hurt for any unit:
            flee(unit)

    scenario basic:
        players 2
        play:
            seat(2).is_traitor = seat(2) secretly agrees "Betray?"
            while yes:
                let open = each it in [camp, ford, wall] where may_enter(scout, it)
                seat(1) chooses goal from open "Where?"
                log "The scout attacks with {attack(scout)}"
                wound(scout)
"""


@pytest.fixture
def started(rules):
    def start(betray="no", *mods):
        game = rules(GAME, *mods).start()
        game.choose(betray)
        return game

    return start


def outline(answer):
    return [(part.text, part.source and part.source.name) for part in answer.walk()][1:]


def test_why_not_gives_every_rule_that_forbids(started):
    answer = started().why("not wall", 0)
    assert [(p.source.name, p.source.citation, p.source.summary) for p in answer.parts] == [
        ("guarded", "4.2", "The wall is guarded"),
        ("too_high", "4.1", "The wall is too high"),
    ]
    assert answer.parts[1].source.file.endswith("game.chit")
    assert answer.parts[1].source.line == GAME.split("\n").index(
        "        forbid may_enter(_, wall)"
    )
    assert started().why("not ford", 0).text == "ford is on offer."


def test_a_number_is_its_base_and_then_each_modifier_in_order(started):
    answer = started().why("attack(scout)", None)
    assert answer.text == "Attack (scout) is 4"
    assert outline(answer) == [
        ("It starts as 4", None),
        ("Divided by 2, making 2", "mud"),
        ("Plus 1, which does not count", "banner"),
        ("Plus 2, making 4", "drums"),
    ]


def test_a_rule_that_was_set_aside_is_shown_with_its_exemption(started):
    assert outline(started().why("guard.attack", None))[1:3] == [
        ("Set aside", "mud"),
        ("By", "sure_footed"),
    ]


def test_an_answer_names_the_mod(started):
    mod = 'mod "Giants" for game\nchange scout: strength = 8\nrule rage "More":\n    attack(_) *= 3'
    sources = [part.source for part in started("no", mod).why("attack scout", None).walk()]
    assert [(s.name, s.line) for s in sources if s and s.mod == "Giants"] == [
        ("strength", 2),
        ("rage", 4),
    ]


def test_what_happened_is_a_chain_of_events(started):
    game = started()
    game.choose("ford")
    assert outline(game.why("flees", None)) == [
        ("A rule is set off after Wound (scout)", "panic"),
        ("Flee (scout)", "flee"),
    ]
    assert outline(game.why("scout.hurt", None))[0] == ("Wound (scout)", "wound")
    assert ("Divided by 2, making 2", "mud") in outline(game.why("attacks with", None))


def test_an_answer_is_in_the_games_own_words(rules):
    game = rules("""
        value melee_cf(player) "What the CF comes to" = 5
        rule tired "Tired":
            melee_cf(_) += -2
        sequence day:
            step first_light: patrol()
        sequence patrol:
            step look_round: log "Ready with {melee_cf(seat(1))}"
        scenario basic:
            players 1
            play:
                day()
                end drawn
    """).start()
    assert outline(game.why("ready", None)) == [
        ("During First light > Look round", "patrol.look_round"),
        ("Melee CF (Player 1) is 3", "melee_cf"),
        ("It starts as 5", None),
        ("Minus 2, making 3", "tired"),
    ]


def test_a_players_question_never_reveals_a_secret(started):
    loyal, betrayed = started("no"), started("yes")
    for question in ("attack scout", "not wall", "is_traitor player_2"):
        assert loyal.why(question, 0) == betrayed.why(question, 0)
    assert "cannot see" in str(betrayed.why("attack scout", 0))
    assert "sabotage" in str(betrayed.why("attack scout", 1))


def test_a_players_answers_are_the_same_whatever_is_screened():
    game = play_on(load("nomad-gods").start(seed=4), 4, toward_the_paps, decisions=80)
    player = game.decision.player
    deals = (game.imagine(player, seed) for seed in range(20))
    imagined = next(each for each in deals if each.digest() != game.digest())
    for hex_ in (name for name in game.view(player)["things"] if name.isdigit()):
        for question in ("exerts_zone", "top", "ready_in"):
            assert game.why(f"{question} {hex_}", player) == imagined.why(
                f"{question} {hex_}", player
            )
    hidden = next(
        name for name in game.view(1 - player)["things"] if name not in game.view(player)["things"]
    )
    with pytest.raises(ChitError, match="that you can see"):
        game.why(f"cf {hidden}", player)


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("atack scout", "Did you mean `attack`"),
        ("attack", r"asked like this: attack\(unit\)"),
        ("attack wall", "not a Unit"),
        ("not moon", "`moon` is nothing that you can see"),
    ],
)
def test_a_question_that_makes_no_sense_says_so(started, question, message):
    with pytest.raises(ChitError, match=message):
        started().why(question, 0)


def test_the_command_and_the_prompt_answer_too(started, chit, tmp_path):
    started("yes").save(save := tmp_path / "game.json", ["human", "human"])
    assert "sabotage" not in chit("why", save, "attack", "scout").stdout
    assert json.loads(chit("why", save, "attack(scout)", "--referee", "--json").stdout)[
        "text"
    ].endswith("3")
    assert "The wall is guarded" in chit("resume", save, typed=["", "why not wall"]).stdout


ROADS = """
    use areas
    use dice
    use movement

    board vale of Area:
        table:
            | name | title     |
            | ash  | "Ash"     |
            | bay  | "Bay"     |
            | cove | "St Cove" |
            | dale | "Dale"    |
        line neighbours: ash bay cove dale
    Unit foot: place = ash
    kind Result
    Result rout "A rout"
    var edge = 3 secret

    rule marching "One step a turn":
        allowance(_) = 1
    rule haunted [2] "Nobody enters Dale":
        forbid may_step(_, _, dale)
    value might(unit) = 7
    value doubled(number: Whole) = 2 * number
    table results(die: Whole): Result:
        | 1 to 6 | rout |

    event assault(unit):
        let force = might(unit)
        let result = results(roll(d6, "Assault"))
        log "{force} and {doubled(edge)}: {result}"

    scenario basic:
        players 2
        play:
            seat(1) chooses area from destinations([foot]) "Where?" or pass "Stay"
            if area is not nothing: march([foot], route_to([foot], area))
            assault(foot)
            seat(1) chooses n from [1, 2] "And then?"
"""


def test_a_far_place_is_out_of_reach_unless_a_rule_bars_every_way_in(rules):
    game = rules(ROADS).start(seed=1)
    far, barred = game.why("not cove", 0), game.why("not dale", 0)
    assert far.text == "St Cove is out of reach"
    assert outline(far) == [("No open way from Ash costs 1 or less", None)]
    assert (barred.text, [each.source.name for each in barred.parts]) == (
        "Dale is not allowed",
        ["haunted"],
    )
    assert game.why("entry_cost foot St Cove", 0).text.endswith("St Cove) is 1")


def test_a_result_is_explained_with_figures_from_before_its_die_but_no_secret_one(rules):
    game = rules(ROADS).start(seed=1)
    game.choose("bay")
    assert game.log(0)[0].text == "From Ash to Bay: foot"

    def explained(seat):
        return [name for _, name in outline(game.why("a rout", seat)) if name]

    assert explained(None) == ["assault", "might", "results", "doubled"]
    assert explained(0) == ["assault", "might", "results"]


def test_a_table_tells_where_it_was_read_unless_a_secret_went_in(chit, rules, tmp_path):
    game = rules("""
        var edge = 3 secret
        table losses(die: Whole, odds: Fraction, shift: Whole): Whole:
            |        | 1:1 | 3:2 |
            | 1 to 6 | 7   | 8   |
        Place liège "Liège"
        scenario basic:
            players 2
            play:
                log "Lost: {losses(edge, 2, 0)}"
                seat(1) chooses place from [liège] "Where?" or pass "Nowhere"
    """).start()
    game.save(save := tmp_path / "game.json")
    answer = str(game.why("lost", 0))
    assert "Losses" not in answer and "cannot see" in answer
    assert "Read from row 1 to 6, column 1:1" in chit("why", save, "losses", 3, "3:2", -1).stdout
    assert game.why("not liege", 0).text == "Liège is on offer."


@pytest.mark.parametrize("source", ["edge", "trump.worth", 'roll(6, "")'])
def test_no_secret_figure_shows_by_matching_one_that_was_logged(rules, source):
    def told(secret):
        game = rules(f"""
            var edge = {secret} secret
            kind Card:
                worth: Whole
            Card trump: worth = {secret}
            rule face_down "Unseen":
                forbid may_see(_, card)
            value same(number: Whole) = number
            event peek:
                let unused = same({source})
                log "1, 2 or 3"
            scenario basic:
                players 2
                play:
                    peek()
                    seat(1) chooses n from [1, 2] "And then?"
        """)
        return str(game.start(seed=secret).why("1, 2", 0))

    assert len({told(secret) for secret in range(1, 7)}) == 1


RACE = """
    var paces = 0
    event stride:
        paces += 1
    rule first_home [9.1] "Two paces win":
        after stride when paces is 2: end won by seat(2)
    scenario basic:
        players 2
        play:
            while yes:
                seat(1) chooses n from [1, 2] "Which?"
                stride()
"""


@pytest.mark.parametrize("question", ["ended", "The game is won by", "why is the game over?"])
def test_why_the_game_ended(rules, question):
    game = rules(RACE).start()
    with pytest.raises(ChitError, match="Nothing in the log"):
        game.why(question, None)
    while not game.over:
        game.choose(game.decision.options[0])
    told = str(game.why(question, 0))
    assert "won by Player 2" in told and "first_home" in told and "9.1" in told


def test_a_game_that_its_scenario_ends_is_explained_by_its_last_words(rules):
    game = rules(
        RACE.replace("while yes:", "while paces < 1:")
        + """            log "Dusk falls"
            end drawn
"""
    ).start()
    game.choose(game.decision.options[0])
    told = str(game.why("ended", 0))
    assert "The game is a draw" in told and "Dusk falls" in told


FLIGHT = """
    use hexes
    board field of Hex:
        5 by 1 hexes
    permission may_cross(origin: Hex, target: Hex)
    permission may_camp(hex)
    rule toll "There is a toll":
        forbid may_cross(_, @0201)
    rule cliff "Nobody climbs the cliff":
        forbid may_cross(_, @0501)
    rule damp "It is too damp to camp":
        forbid may_camp(hex) when hex in [@0301, @0401]
    value escapes: list of Hex = the last(way) for each way in cheapest_routes(
        @0101, 2, given hex: each next in hex.neighbours where may_cross(hex, next) apart from toll,
        given _, _: 1
    )
    event pitch_camp:
        let dry = each hex in all Hex where may_camp(hex)
        if dry is empty: log "No camp"
    scenario basic:
        players 1
        play:
            pitch_camp()
            seat(1) chooses hex from escapes "Flee where?"
"""


def test_why_not_gives_only_the_rules_that_bear_on_this_choice(rules):
    """The toll is set aside for a flight, and the camp was settled before it."""
    game = rules(FLIGHT).start()
    assert [part.source.name for part in game.why("not 0501", 0).parts] == ["cliff"]
    assert "damp" not in {
        part.source and part.source.name for part in game.why("not 0401", 0).parts
    }
