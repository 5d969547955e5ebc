"""A game's history as the entries of a save, in the order in which things were done."""

from collections.abc import Iterable, Iterator

from chitlang.interpreter.play.amendments import Amendment
from chitlang.interpreter.play.closing import GoFirst
from chitlang.interpreter.play.edits import Edit, Note
from chitlang.interpreter.play.history import Change, Given, Moment, Move
from chitlang.interpreter.play.migrations import Entry
from chitlang.interpreter.play.rounds import (
    Round,
    Standing,
    closes,
    main_line,
)

CHANCE, AMENDMENT = "chance", "amendment"
CHANGES: dict[str, type[Change]] = {"referee": Edit, "note": Note, "order": GoFirst}
_WORDS = {sort: word for word, sort in CHANGES.items()} | {Amendment: AMENDMENT}


def mover(seat: int | None) -> str:
    return CHANCE if seat is None else str(seat + 1)


def entries(standing: Standing) -> list[Entry]:
    last = main_line(standing)
    parts = [_answers(standing.given)] if isinstance(standing, Round) else []
    moment: Moment | None = last
    while moment:
        if moment.given and closes(moment):
            played = moment.recent(moment.number - moment.given.base.number)
            dice = (move for each in played for move in each.moves[1:])
            parts.append([*_answers(moment.given), *_moves(dice)])
            moment = moment.given.base
            continue
        moves = [*_moves(moment.moves)]
        if moves and (moment.is_checkpoint or moment is last):
            moves[-1] = moves[-1]._replace(position=moment.check)
        parts.append(_answers(moment.given) + moves if moment.given else moves)
        moment = moment.previous
    return [entry for part in reversed(parts) for entry in part]


def _answers(given: Given) -> list[Entry]:
    return [Entry(mover(seat), id_) for seat, id_ in given.fresh]


def _moves(moves: Iterable[Move]) -> Iterator[Entry]:
    for id_, seat, *_ in moves:
        if isinstance(id_, Change):
            rules = id_.engine.program.rulebook if isinstance(id_, Amendment) else None
            yield Entry(_WORDS[type(id_)], str(id_), rules=rules)
        else:
            yield Entry(mover(seat), id_)
