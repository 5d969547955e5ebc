"""Finds the things on which a home-made victory condition turns, for the goals to make for."""

from collections.abc import Iterator

from chitlang.dsl import code
from chitlang.dsl.graphs import breadth_first
from chitlang.dsl.program import Clause, Program, as_typed
from chitlang.dsl.source import Span
from chitlang.dsl.things import Thing

_ENDINGS = {"@end", "@pay_off"}
Part = tuple[Span, code.Code]


def decisive_things(program: Program, scenario: str) -> tuple[Thing, ...]:
    """Those named in a test that leads to an `end`, or in any value that such a test asks."""
    others = program.scenarios.keys() - {scenario}
    clauses = [
        c for c in program.clauses if as_typed(program.owners.get(c.rule.name, "")) not in others
    ]
    unused = {program.scenarios[name].routine for name in others}
    unused |= {c.routine for c in program.clauses} - {c.routine for c in clauses}
    unused |= {example.routine for example in program.examples}
    guards = {clause.routine: clause.guard.condition for clause in clauses}
    tests = [
        (routine.entry.span, test)
        for name, routine in program.routines.items()
        if name not in unused and _ends(*routine.body)
        for test in (guards.get(name, code.YES), *_leading_to_the_end(routine.body))
    ]
    asked = breadth_first(
        code.called_names(*(test for _, test in tests)),
        lambda name: code.called_names(*(part for _, part in _parts(program, clauses, name))),
    )
    parts = [*tests, *(part for name in sorted(asked) for part in _parts(program, clauses, name))]
    nodes = code.walk(*(part for span, part in parts if program.is_homemade(span)))
    things = (thing for node in nodes for thing in _named_by(node, program))
    return tuple(dict.fromkeys(each for each in things if _sort_of(each, program)))


def _named_by(node: code.Code, program: Program) -> list[Thing]:
    match node:
        case code.Constant(value):
            return [v for v in (value if isinstance(value, tuple) else [value]) if type(v) is Thing]
        case code.Call(name="@all", arguments=(code.Constant(kind),)) | code.IsKind(kind=kind):
            return _singled_out(str(kind), program)
    return []


def _singled_out(kind: str, program: Program) -> list[Thing]:
    """`Mine` names each mine, but `Hex` and `Unit` single out none."""
    things = program.things.values()
    members = [thing for thing in things if kind in thing.kinds]
    sorts = {_sort_of(each, program) for each in members} - {"box"}
    others = [thing for thing in things if _sort_of(thing, program) in sorts]
    return members if 2 * len(members) < len(others) else []


def _sort_of(thing: Thing, program: Program) -> str:
    """Empty for one that is nowhere, and where nothing can be."""
    if "Place" in thing.kinds:
        return "place" if thing.printed["neighbours"] else "box"
    return "piece" * any(f.listing and f.kind in thing.type.kinds for f in program.fields)


def _ends(*statements: code.Code) -> bool:
    return not _ENDINGS.isdisjoint(code.called_names(*statements))


def _leading_to_the_end(block: code.Block) -> Iterator[code.Code]:
    """A scenario also names places as it sets up, and those are not wanted."""
    for place, statement in enumerate(block):
        if not _ends(statement):
            continue
        found: list[code.Code] = [statement]
        if isinstance(statement, code.If):
            inner = (*statement.then, *statement.otherwise)
            found = [statement.condition, *_leading_to_the_end(inner)]
        elif isinstance(statement, code.While | code.ForEach):
            found = [*_leading_to_the_end(statement.body)]
        used = set[str]().union(*map(code.free_locals, found))
        yield from found
        yield from (s for s in block[:place] if isinstance(s, code.SetLocal) and s.name in used)


def _parts(program: Program, clauses: list[Clause], name: str) -> Iterator[Part]:
    if question := program.questions.get(name):
        yield question.span, question.base
        for clause in (each for each in clauses if each.target == name):
            yield from (
                (clause.guard.span, each) for each in (clause.guard.condition, clause.amount)
            )
    elif name.endswith("/base"):
        yield from ((program.routines[name].entry.span, s) for s in program.routines[name].body)
