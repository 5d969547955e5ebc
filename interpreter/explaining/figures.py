"""Why a number is what it is, or something is allowed or not: a working, put into words."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import Any

from chitlang.dsl import types
from chitlang.dsl.program import Entry
from chitlang.interpreter.explaining.answers import Explanation, reference
from chitlang.interpreter.explaining.workings import UNKNOWN, Inquiry, Step, Working
from chitlang.interpreter.runtime.walking import things_in

HIDDEN = Explanation("Something that you cannot see may also bear on this.")

_MOST_PARTS = 12
_DEEPEST = 3
_VERBS = {
    "=": "set to",
    "+=": "plus",
    "-=": "minus",
    "*=": "times",
    "/=": "divided by",
    "allow": "allowed",
    "forbid": "forbidden",
}


def told(inquiry: Inquiry, working: Working, depth: int = 0) -> Explanation:
    voice, question = inquiry.voice, working.question
    parts = [*_base(inquiry, working, depth), *(step(inquiry, working, s) for s in working.steps)]
    parts += () if depth else left_out(inquiry, working)
    if working.is_partial and not depth:
        parts.append(HIDDEN)
    if working.result is UNKNOWN:
        text = f"{voice.call(question.name, working.arguments)} cannot be known"
    else:
        text = voice.answer(question.name, working.arguments, working.result)
    return Explanation(text, reference(inquiry.program, question), tuple(parts))


def left_out(inquiry: Inquiry, working: Working) -> Iterator[Explanation]:
    """The rules of the pieces asked about that would bear on it, if those were in play."""
    program, name = inquiry.program, working.question.name
    clauses = (clause for clause in program.clauses if clause.target == name)
    rules = dict.fromkeys(guard.rule for c in clauses for guard in (c.guard, *c.exemptions))
    for thing in things_in(working.arguments):
        own = [
            rule
            for rule in rules
            if (owner := program.owners.get(rule.name)) == thing.name
            or (owner in thing.kinds and program.is_homemade(rule.span))
        ]
        if own and not inquiry.voice.hides(thing) and inquiry.is_out_of_play(thing):
            text = f"{inquiry.voice(thing)} is not in play, so its own rules are left out"
            yield from (Explanation(text, reference(program, rule)) for rule in own)


def _base(inquiry: Inquiry, working: Working, depth: int) -> Iterator[Explanation]:
    shown = islice(_worth_showing(inquiry, working, depth), _MOST_PARTS if depth < _DEEPEST else 0)
    parts = [told(inquiry, each, depth + 1) for each in shown]
    if (table := working.question.table) and working.base is not UNKNOWN:
        places = zip(table.headings, table.cell_for(working.arguments), strict=True)
        keys = [headings[place or 0] for headings, place in places]
        cell = "row " + ", column ".join(keys)
        parts.append(Explanation(f"Read from {cell}"))
    for (thing, field), span in working.figures.items():
        text = inquiry.voice.answer(field.name, (thing,), thing.printed[field.name])
        parts.append(
            Explanation(text, reference(inquiry.program, Entry(field.name, field.about, span)))
        )
    goes_without_saying = working.base is True and not parts
    if working.base is not UNKNOWN and working.steps and not goes_without_saying:
        yield Explanation(f"It starts as {inquiry.voice(working.base)}", None, tuple(parts))
    else:
        yield from parts


def _worth_showing(inquiry: Inquiry, working: Working, depth: int) -> Iterator[Working]:
    """The numbers that it rests on, and further down only what some rule has touched."""
    waiting, seen = list(working.inner), set(working.inner)
    for each in waiting:
        if inquiry.voice.hides(each.arguments):
            continue
        is_term = types.fits(each.question.result, types.FRACTION) and each in working.inner
        is_modded = each.question.span.source.name in inquiry.program.mods
        if each.steps or each.figures or is_modded or (is_term and not depth):
            yield each
        else:
            waiting += [inner for inner in each.inner if inner not in seen]
            seen.update(each.inner)


def step(inquiry: Inquiry, working: Working, taken: Step) -> Explanation:
    clause, program = taken.clause, inquiry.program
    source = reference(program, clause.rule, clause.guard.span)
    if exemption := taken.exemption:
        by = Explanation("By", reference(program, exemption.rule, exemption.span))
        return Explanation("Set aside", source, (by,))
    action, amount = clause.action, taken.amount
    if action == "+=" and isinstance(amount, int | Fraction) and amount < 0:
        action, amount = "-=", -amount
    text = _VERBS.get(action, action).capitalize()
    if working.question.stages:
        text += f" {inquiry.voice(amount)}"
        if _is_outdone(working, taken):
            text += ", which does not count"
        elif clause.action != "=":
            text += f", making {inquiry.voice(taken.result)}"
    return Explanation(text, source)


def _is_outdone(working: Working, taken: Step) -> bool:
    def signed(each: Step) -> Any:
        return -each.amount if each.clause.action == "-=" else each.amount

    stage = next(each for each in working.question.stages if each.name == taken.clause.stage)
    rivals = [s for s in working.steps if s.clause.stage == stage.name and not s.exemption]
    if stage.manner in ("best", "worst"):
        return (max if stage.manner == "best" else min)(rivals, key=signed) is not taken
    return taken.result is UNKNOWN or (stage.manner == "set" and taken.amount != taken.result)
