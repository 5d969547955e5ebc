"""Games with secrets and no goals, in which the first player has to say 1 or 2."""

_GAME = """
kind Pile
Pile table_top
Pile box
Pile sleeve
kind Card:
    worth: Whole
    var pile: Pile = box listed in cards
trait High
Card one: worth = 1
High Card two: worth = 2
var tip = 0 secret unless viewer.seat is 2
var spot: maybe Pile = nothing secret unless viewer.seat is 2
var is_shown = no
rule face_down "Nobody sees the cards":
    forbid may_see(_, card) when not is_shown
value top_worth: Whole = (the first(table_top.cards)).worth
procedure deal:
    (the draw(box.cards, "")).pile = table_top
procedure silent_die: Whole:
    return roll(2, "")
procedure settle(answer: Whole):
    ASK answer
scenario basic:
    players 2
    play:
        {}
"""
_ASK = 'seat(1) chooses way from [1, 2] "Which?"; end won by seat(if way is {} then 1 else 2)'

GUESSING = {
    "a hidden card": "deal(); ASK top_worth",
    "a card in a local": "deal(); let card = the first(table_top.cards); ASK card.worth",
    "its figure in a local": "deal(); let n = top_worth; ASK n",
    "its trait": "deal(); let is_high = first(table_top.cards) is High;"
    " ASK (if is_high then 2 else 1)",
    "where a named card lies": "deal(); let n = if one.pile is box then 2 else 1; ASK n",
    "where the first card lies": "deal(); let pile = (the first(all Card)).pile;"
    " ASK (if pile is box then 2 else 1)",
    "a secret number": 'tip = roll(2, ""); ASK tip',
    "a secret place": 'spot = draw([box, sleeve], ""); ASK (if spot is box then 1 else 2)',
    "a silent roll": 'let n = roll(2, ""); ASK n',
    "a procedure's silent roll": "let n = silent_die(); ASK n",
    "a secret passed on": 'settle(roll(2, ""))',
    "a secret choice": 'seat(2) secretly chooses n from [1, 2] "Hide"; ASK n',
    "a choice for a secret field": 'seat(2) chooses n from [1, 2] "Hide"; tip = n; ASK n',
    "a local set in a branch": 'let n = 1; if chance(1/2, ""): n = 2; ASK n',
    "the branch taken": 'if chance(1/2, ""): settle(1); settle(2)',
}
IN_PLAIN_SIGHT = {
    "an open roll": 'deal(); tip = 1; let n = roll(2, "Luck"); ASK n',
    "an open choice": 'deal(); seat(2) chooses n from [1, 2] "Say"; ASK n',
    "a card turned up": "deal(); is_shown = yes; ASK top_worth",
    "a question that only one branch asks": "deal(); if top_worth < 5:;"
    '     seat(1) chooses n from [1, 2] "Win?";     end won by seat(n); end drawn',
    "a count of hidden cards": "deal(); let n = count(table_top.cards); settle(n)",
}


def guessing_game(name):
    def lines(text, indent):
        before, _, wanted = text.partition("ASK ")
        return (before + (wanted and _ASK.format(wanted))).replace("; ", f"\n{indent}")

    game = _GAME.replace("ASK answer", lines("ASK answer", "    "))
    return game.format(lines((GUESSING | IN_PLAIN_SIGHT)[name], "        "))
