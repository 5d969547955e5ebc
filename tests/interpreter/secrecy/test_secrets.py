import json

from chitlang.interpreter import load

GUESS = """
    use dice

    extend Player:
        var number: maybe Whole secret unless viewer is self
    var omen: Whole = 0 secret

    scenario basic:
        players 2
        play:
            omen = roll(d20, "")
            for each player in players:
                player secretly chooses picked from 1 to 9 "Which number?"
                player.number = picked
                log "You picked {picked}" to player
            (the first(players)) chooses word from ["reveal", "tell"] "Ready?"
            log "{omen}, {player.number for each player in players}"
"""


def guessed(rules, first, second, seed=1):
    game = rules(GUESS).start(seed=seed)
    game.choose(first)
    game.choose(second)
    return game


def knowledge(game, player):
    return game.view(player), game.log(player)


def test_a_secret_leaves_no_trace_for_the_other_player(rules):
    assert knowledge(guessed(rules, 1, 2), 0) == knowledge(guessed(rules, 1, 9, seed=2), 0)
    assert knowledge(guessed(rules, 1, 2), 1) != knowledge(guessed(rules, 1, 9), 1)


def test_imagining_redeals_the_secrets_of_others_and_keeps_ones_own(rules):
    revealed = set()
    for seed in range(12):
        imagined = guessed(rules, 4, 2).imagine(0, seed)
        imagined.choose("reveal")
        revealed.add(tuple(imagined.log(0)[-1].text.replace(",", "").split()))
    omens, own, _, others = (set(column) for column in zip(*revealed, strict=True))
    assert own == {"4"}
    assert len(omens) > 3
    assert len(others) > 3


def test_an_imagined_game_does_not_depend_on_the_real_secrets(rules):
    one, other = guessed(rules, 4, 2), guessed(rules, 4, 7, seed=2)
    assert one.imagine(0, 5).digest() == other.imagine(0, 5).digest()


def stacked_game(**options):
    game = load("nomad-gods").start(seed=1, players=2, options=options)
    while "Which stack" not in game.decision.prompt:
        game.choose(game.decision.default or game.decision.options[0])
    return game


def test_screening_shows_only_the_top_of_another_players_stack():
    game = stacked_game()
    other = 1 - game.decision.player
    assert "bison_b" in json.dumps(game.view(game.decision.player))
    assert "bison_a" in json.dumps(game.view(other))
    assert "bison_b" not in json.dumps(game.view(other))
    assert "bison_b" in json.dumps(stacked_game(screening=False).view(other))


def test_the_order_of_a_box_does_not_tell_which_unit_is_hidden(rules):
    game = """
        use stacks
        Unit archer, knight, scout
        var spy: maybe Unit = nothing secret
        rule cloak "The spy is unseen":
            forbid may_see(_, unit) when unit is spy
        scenario basic:
            players 2
            play:
                spy = archer
                seat(1) chooses number from [1, 2] "Ready?"
    """
    box = rules(game).start().view(0)["things"]["off_board"]["fields"]["stack"]
    assert box == ["knight", "scout", {"hidden": "something hidden"}]
