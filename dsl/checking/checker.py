"""Runs every check on a rulebook, and assembles the program."""

from attrs import evolve

from chitlang.dsl import code
from chitlang.dsl.checking.boards import Board
from chitlang.dsl.checking.census import Census, amends
from chitlang.dsl.checking.definitions import Definitions, entry
from chitlang.dsl.checking.hexsides import add_hexsides
from chitlang.dsl.checking.kinds import Kinds
from chitlang.dsl.checking.maps import check_maps
from chitlang.dsl.checking.needs import check_needs
from chitlang.dsl.checking.precedence import Precedence
from chitlang.dsl.checking.refining import refuse_going_round
from chitlang.dsl.checking.rules import RuleChecker
from chitlang.dsl.checking.scenarios import check_examples, check_scenarios
from chitlang.dsl.checking.statements import StatementChecker
from chitlang.dsl.checking.vocabulary import CheckedNames
from chitlang.dsl.diagnostics import Diagnostic, Report, RulesError, with_lints
from chitlang.dsl.linking import Linked
from chitlang.dsl.program import Entry, Outline, Program
from chitlang.dsl.rulebook import Rulebook
from chitlang.dsl.source import Source
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax.expressions import Node
from chitlang.dsl.things import Thing

_ASKING = ("@pick", "@menu", "@agree")


def check(rulebook: Rulebook, examples_in: Source | None = None) -> Program:
    """Raises RulesError with every mistake that can be found. Lints alone go in the program.

    Given a file, it leaves out the examples of all others.
    """
    report = Report()
    linked = Linked(rulebook, report)
    census, outlines = _take_census(Kinds(linked))
    checker = StatementChecker(census)
    definitions = Definitions(checker)
    precedence = Precedence(linked)
    rules = RuleChecker(checker, precedence)
    scenarios = check_scenarios(census, definitions)
    examples = check_examples(census, definitions, scenarios, examples_in)
    check_needs(checker)
    checker.goals.refuse_idle()
    refuse_going_round(census.kinds)
    routines = definitions.routines | {routine.name: routine for routine in rules.routines}
    routines, questions = checker.periods.close(routines, definitions.questions)
    for name, (whole, rule) in checker.asked_apart.items():
        if whole in questions:
            questions[name] = evolve(questions[whole], apart_from=rule)
    player = Thing("player", "Player", census.kinds.player).settle()
    with report.collecting():
        seat = census.kinds.fields_of(player.type)["seat"]
        census.stamp(player, {seat: 0}, linked.kinds["Player"].name.span)
    if report:
        # What a game is built on is sound, so a mistake there only echoes one in the game.
        own = [each for each in report.diagnostics if not _is_inherited(each, linked)]
        raise RulesError(with_lints(own or report.diagnostics, report.lints))

    return Program(
        rulebook=rulebook,
        vocabulary=CheckedNames(checker),
        title=linked.title,
        things={thing.name: thing for thing in sorted(census.mentions, key=lambda t: t.order)},
        aliases=census.by_name,
        fields=census.kinds.changing,
        player=player,
        presence=definitions.presence,
        routines=routines,
        questions=questions,
        occasions=definitions.occasions,
        rules=precedence.rules,
        clauses=rules.clauses,
        overrides=precedence.overrides,
        precedes=precedence.precedes,
        ranks=precedence.ranks,
        has_private_parts=any(field.secrecy for field in census.kinds.changing)
        or any(_is_private(node) for each in routines.values() for node in code.walk(*each.body)),
        scenarios=scenarios,
        examples=examples,
        mods=linked.mods,
        owners={rule: owner.name.text for rule, owner in linked.owners.items()},
        origins=census.origins,
        outlines=outlines,
        has_goals=bool(linked.goals),
        declarations=_declarations(census.kinds),
        lints=with_lints((), report.lints),
        has_stale_tests=checker.stale_tests.are_found,
    )


def _is_inherited(mistake: Diagnostic, linked: Linked) -> bool:
    modules = [linked.module_of(Node(label.span)) for label in mistake.labels]
    return bool(modules) and all(each.role == "library" or each.depth > 0 for each in modules)


def census_of(rulebook: Rulebook) -> Census:
    """The kinds and things of rules that check, for tools that read their figures."""
    return _take_census(Kinds(Linked(rulebook, Report())))[0]


def _take_census(kinds: Kinds) -> tuple[Census, tuple[Outline, ...]]:
    linked = kinds.linked
    census, boards = Census(kinds), []
    for _, board in sorted(linked.boards.items()):
        with linked.report.collecting():
            boards.append(Board(board, census))
    for table in sorted(linked.tables, key=amends):
        assert table.kind
        with linked.report.collecting():
            census.add_table(table, table.kind)
    hexsides = add_hexsides(census)
    census.fill_in()
    outlines, sound = [], []
    for each in boards:
        with linked.report.collecting():
            outlines.append(each.trace_outline())
            sound.append(each)
    check_maps(sound, hexsides, census)
    return census, tuple(filter(None, outlines))


def _declarations(kinds: Kinds) -> tuple[Entry, ...]:
    linked = kinds.linked
    things = (term for term in linked.terms.values() if isinstance(term, d.Thing))
    named = (*linked.kinds.values(), *things, *linked.boards.values(), *kinds.declarations.values())
    tables = (Entry(t.kind.text, t.about, t.span) for t in linked.tables if t.kind)
    return (*map(entry, named), *tables)


def _is_private(node: code.Code) -> bool:
    match node:
        case code.Call(name="@gather"):
            return True
        case code.Call(name="@log", arguments=(*_, reader)):
            return reader != code.NOTHING
        case code.Call(name=name, arguments=(_, secretly, *_)) if name in _ASKING:
            return secretly == code.YES
    return False
