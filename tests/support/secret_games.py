"""A Hypothesis strategy for small games with hands, face-down pieces and secret bids.

None of their rules gives a secret away without `reveal`, so any leak in one is chitlang's.
"""

from textwrap import dedent, indent

from hypothesis import strategies as st

DECLARATIONS = """\
use hands
use stacks
use choices

extend Card:
    rank: Whole
Pile heap
Deck deck: discards = heap
table of Card:
    | name  | rank | pile |
    | ace   | 4    | deck |
    | jack  | 1    | deck |
    | king  | 3    | deck |
    | queen | 2    | deck |

Place east, west
Box reserve
extend Unit:
    might: Whole = 1
    var is_face_up = no
kind Bomb is Unit:
    blast: Whole = 2
Bomb bomb
Unit guard: might = 2
Unit scout

rule fog "A unit is face down to all but its owner":
    forbid may_see(player, unit) when unit.owner is not player and not unit.is_face_up
    disguise(unit) = "a block"

kind Stake:
    card: Card

extend Player:
    var bid: Whole = 0 secret unless viewer is self
    var stake: maybe Stake
    var score = 0
var omen = 0 secret
var row: list of Card = []

value power(unit): Whole = unit.might
rule boldness "A high bid adds to an owner's units":
    power(unit) += 1 when unit.owner is not nothing and (the unit.owner).bid > 1
permission may_raid(player, place) = place.stack is not empty
value rival(player): Player = seat(remainder(player.seat, count(players)) + 1)
value afield = each unit in all Unit where in_play(unit)

event assault(player, unit):
    unit.is_face_up = yes
    let result = roll(2, "Assault") + power(unit)
    reveal "{unit} holds with {result}"
    player.score += result
"""

OPENINGS = [
    "for each player in players: deal_to(player, deck)",
    "deal_to(seat(2), deck)\ndeal_to(seat(2), deck)",
    'omen = roll(3, "")',
]
FIXED_HAND = """
    for each card in [jack, king]:
        card.pile = nothing
        card.holder = seat(2)
"""
SET_UPS = [
    """
    for each place in [east, west, east]:
        let left = each unit in all Unit where unit.owner is nothing
        let unit = draw(left, "")
        unit.owner = seat(2)
        unit.place = place
    """,
    """
    for each unit in all Unit: unit.owner = seat(2)
    for each place in [west, PLACE]:
        seat(2) secretly chooses unit from off_board.stack "Which goes to {place}?"
        unit.place = place
        log "{unit} goes to {place}"
    """,
]
TURNS = [
    "deal_to(player, deck)",
    'log "{player} holds {player.hand}, and the field has {afield}"',
    "row = rival(player).hand + heap_cards",
    """
    player secretly chooses amount from 0 to 2 "Bid?"
    player.bid = amount
    log "You bid {amount}" to player
    """,
    """
    player secretly chooses amount from 1 to 2 "Hold how many?"
    rival(player) chooses guess from 1 to 2 "How many are held?"
    reveal "It was {amount}"
    if guess is amount: player.score -= 1
    """,
    """
    player secretly chooses "Feint?":
        option feint "Feint": log "{player} makes ready"
        option strike "Strike":
            player.bid = 2
            log "{player} makes ready"
    """,
    'if player secretly agrees "Raise?": player.bid += 1',
    'reveal "The bids come to {total(other.bid for each other in players)}"',
    'reveal "The omen is {omen}" to [player]',
    """
    player chooses card from player.hand "Play which?" or pass "None"
    if card is not nothing: play_card(card, heap)
    """,
    """
    player chooses card from player.hand "Stake which, face down?" or pass "None"
    if card is not nothing: player.stake = new Stake(card = card)
    """,
    """
    let stake = player.stake
    if stake is not nothing: reveal "The stake is worth {stake.card.rank}"
    """,
    """
    player chooses card from rival(player).hand "Steal which?"
        default first(rival(player).hand) or pass "None"
    if card is not nothing: card.holder = player
    """,
    """
    for each card in pick_exactly(player, "Discard which?", rival(player).hand, 1):
        play_card(card, heap)
    """,
    """
    player chooses cards from [take(rival(player).hand, 1), drop(rival(player).hand, 1)] "Take?"
    if count(rival(player).hand) is 2:
        for each card in cards: card.holder = player
    """,
    """
    player chooses unit from afield "Attack which?" shown as "{unit} in {unit.place}"
    assault(player, unit)
    """,
    """
    player chooses place from distinct(unit.place for each unit in afield) "Storm which?"
    assault(player, the place.top)
    """,
    """
    player chooses "What now?":
        default option peek "Peek at {unit}" for each unit in afield:
            reveal "Its might is {unit.might}" to [player]
        option raid "Raid {place}" for each place in [east, west] when may_raid(player, place):
            assault(player, the place.top)
        option rest "Rest": log "{player} rests"
    """,
    """
    player chooses unit from player.units "Move which?" or pass "None"
    if unit is not nothing:
        player chooses place from [east, west] "Where?"
        unit.place = place
        log "{unit} goes to {place}"
    """,
    "for each unit in all Unit: unit.is_face_up = no",
]


def _block(parts, depth):
    return indent("\n".join(dedent(part).strip("\n") for part in parts), "    " * depth).rstrip()


@st.composite
def secret_games(draw):
    opening = [
        *[FIXED_HAND] * draw(st.booleans()),
        *draw(st.lists(st.sampled_from(OPENINGS), max_size=2)),
        draw(st.sampled_from(SET_UPS)),
    ]
    place = draw(st.sampled_from(["east", "west", "reserve"]))
    turns = draw(st.lists(st.sampled_from(TURNS), min_size=2, max_size=4))
    procedures = (f"procedure part_{n}(player):\n{_block([t], 1)}\n" for n, t in enumerate(turns))
    return "\n".join(
        [
            DECLARATIONS,
            "value heap_cards = each card in all Card where card.pile is heap",
            *procedures,
            f"scenario basic:\n    players {draw(st.integers(2, 3))}\n    play:",
            _block(opening, 2).replace("PLACE", place),
            "        for each player in players:",
            *(f"            part_{n}(player)" for n in range(len(turns))),
            "        end drawn\n",
        ]
    )
