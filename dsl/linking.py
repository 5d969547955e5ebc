"""Joins the files into one table of declarations, with replacements and repeals applied."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from attrs import evolve, frozen

from chitlang.dsl.diagnostics import Label, Report, RulesError, mistake, suggestion
from chitlang.dsl.graphs import reachable
from chitlang.dsl.loading.catalogue import library_homes
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.removing import Removal
from chitlang.dsl.rulebook import Module, Rulebook
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax.expressions import Name, Node

Declared = TypeVar("Declared", bound=d.Named)
Described = TypeVar("Described", d.Thing, d.Extend)
Amendment = TypeVar("Amendment", bound=Node)

PRELUDE = "stdlib/prelude.chit"
_MOST_HINTS = 50  # Each means reading every name.
_HABITS = {
    **dict.fromkeys(["true", "True"], "yes"),
    **dict.fromkeys(["false", "False"], "no"),
    **dict.fromkeys(["none", "None", "null"], "nothing"),
    **dict.fromkeys(["Int", "Integer"], "Whole"),
    **dict.fromkeys(["Bool", "Boolean"], "YesNo"),
    "Number": "Whole` or `Fraction",
    "String": "Text",
    "sum": "total",
    **dict.fromkeys(["len", "length", "size"], "count"),
    "floor": "round_down",
    "ceil": "round_up",
    **{word.title(): word for word in ("event", "kind", "procedure", "rule", "scenario", "value")},
}

# Words that mean something at the start of a value, so that nothing can be named for them.
RESERVED_WORDS = frozenset(
    {"all", "during", "each", "every", "given", "if", "new"}
    | {"no", "not", "nothing", "self", "some", "the", "yes"}
)


@frozen
class Owner:
    """The kind, trait, thing or scenario inside which a rule is written."""

    name: Name
    is_scenario: bool


class Linked:
    """Things, variables and definitions share the table `terms`; rules and tags share `rules`."""

    def __init__(self, rulebook: Rulebook, report: Report) -> None:
        self.report = report
        self.title = self._game = rulebook.game
        self.terms: dict[str, d.Named] = {}
        self.kinds: dict[str, d.Kind] = {}
        self.rules: dict[str, d.WrittenRule | d.Invariant | d.Tag] = {}
        self.scenarios: dict[str, d.Scenario] = {}
        self.examples: dict[str, d.Example] = {}
        self.boards: dict[str, d.Board] = {}
        self.goals: dict[str, d.Goal] = {}
        self.owners: dict[str, Owner] = {}
        self.extensions: list[d.Extend] = []
        self.changes: list[d.Change] = []
        self.mods: dict[str, str] = {}
        """Each mod's title, by the name of its file."""
        self.orders_by_citation = False
        self.game_line: d.GameTitle | None = None
        """The game's own, and not that of what it is built on."""
        self.needs: list[d.NeededDefinition | d.NeededThing] = []
        self.hexsides: list[d.Hexsides] = []
        self.tables: list[d.ThingTable] = []
        self.precedences: list[d.Precedence] = []
        self.repealed: set[str] = set()
        self.replaced: dict[str, d.Definition] = {}
        """The prelude's own definitions, where a file has replaced them."""
        self.displaced: dict[str, tuple[d.Builtin, Name]] = {}
        """The built-ins of examples whose names a thing or a variable has taken."""
        self._unreadable: set[str] = set()
        self._system_depths: set[int] = set()
        self._modules = {module.source.name: module for module in rulebook.modules}
        self._with_examples = rulebook.with_examples
        self._amendments: dict[str, list[d.Replace | d.Repeal]] = defaultdict(list)

        declarations = list(self._read(rulebook))
        self._removal = Removal(declarations, self._may_rewrite)
        self.removed = self._removal.removed
        holders: list[d.Holder] = []
        for declaration in declarations:
            with report.collecting():
                holders += self._enter(self._removal.rewritten(declaration))
        for holder in holders:
            with report.collecting():
                self._hoist_rules(holder)
        self._first_names = {name: term.name for name, term in self.terms.items()}
        self._remove()
        for name, amendments in self._amendments.items():
            with report.collecting():
                self._amend(name, amendments)

    def _read(self, rulebook: Rulebook) -> Iterator[Node]:
        """Of two things with one name, the library's stands and the modder's is the mistake."""
        for module in sorted(rulebook.modules, key=lambda m: (m.source.name != PRELUDE, m.rank)):
            file, diagnostics = parse(module.source)
            self.report.add(RulesError(diagnostics))
            self.report.lints += file.lints
            self._unreadable |= file.unreadable_words
            if module.role == "mod":
                self.mods[module.source.name] = module.source.name
            yield from file.declarations

    def _enter(self, declaration: Node) -> Iterable[d.Holder]:
        if is_for_testing(declaration):
            # A game may use the scripts of what it is built on, but is not held to its examples.
            is_inherited = self.module_of(declaration).depth > 0
            is_script = isinstance(getattr(declaration, "replacement", declaration), d.Routine)
            if not self._with_examples or (is_inherited and not is_script):
                return []
            self._make_way_for(declaration)
        elif self.role_of(declaration) == "examples" and not isinstance(
            declaration, d.Value | d.Use
        ):
            cause = "examples/ holds only examples, and the scripts and values that they share"
            raise mistake("Out of place", declaration.span, cause)
        match declaration:
            case d.GameTitle(title=title):
                self.title = title
                self.game_line = None if declaration.is_system else declaration
                if declaration.is_system:
                    self._system_depths.add(self.module_of(declaration).depth)
            case d.NeededDefinition() | d.NeededThing():
                self.needs.append(declaration)
            case d.Hexsides():
                self.hexsides.append(declaration)
            case d.ModTitle(title=title):
                self.mods[declaration.span.source.name] = title
            case d.Kind():
                _declare(self.kinds, declaration)
            case d.Things(things=things):
                for thing in things:
                    self.free_name(thing.name)
                    _declare(self.terms, self._with_own_trait(thing))
                return things
            case d.Builtin() if self.role_of(declaration) != "library":
                cause = "only the standard library declares these"
                raise mistake("Not a built-in", declaration.name.span, cause)
            case d.Field() | d.OptionalRule() | d.Definition():
                self.free_name(declaration.name, not isinstance(declaration, d.Definition))
                _declare(self.terms, declaration)
            case d.WrittenRule() | d.Invariant() | d.Tag():
                _declare(self.rules, declaration)
            case d.Scenario():
                _declare(self.scenarios, declaration)
            case d.Example():
                _declare(self.examples, declaration)
            case d.Board():
                _declare(self.boards, declaration)
            case d.Goal():
                _declare(self.goals, declaration)
            case d.Extend(name=name):
                is_thing = not name.text[0].isupper()
                self.extensions.append(
                    self._with_own_trait(declaration) if is_thing else declaration
                )
            case d.CitationOrder():
                self.orders_by_citation = True
            case d.Change():
                self.changes.append(declaration)
            case d.ThingTable():
                self.tables.append(declaration)
            case d.Precedence():
                self.precedences.append(declaration)
            case d.Replace(replacement=replacement):
                self._amendments[replacement.name.text].append(declaration)
            case d.Repeal(names=names):
                for name in names:
                    self._amendments[name.text].append(d.Repeal(name.span, (name,)))
        return [declaration] if isinstance(declaration, d.Holder) else []

    def _make_way_for(self, test: Node) -> None:
        """A game may have adopted a mod's example or script. The mod's own then stands."""
        if isinstance(test, d.Example | d.Routine):
            table: dict[str, Any] = self.examples if isinstance(test, d.Example) else self.terms
            earlier = table.get(test.name.text)
            if earlier and is_for_testing(earlier) and self._is_beneath(earlier, test):
                del table[test.name.text]

    def free_name(self, name: Name, is_stored: bool = True) -> None:
        """What examples share must not take a name from a game's rules."""
        if earlier := self.terms.get(name.text):
            module = self.module_of(earlier)
            if is_stored and isinstance(earlier, d.Builtin) and earlier.word == "script":
                self.displaced[name.text] = earlier, name
                del self.terms[name.text]
            if module.role == "examples" and module.depth > self.module_of(name).depth:
                del self.terms[name.text]

    def _with_own_trait(self, thing: Described) -> Described:
        """Fields declared on a single thing make a trait that it alone has."""
        own = tuple(member for member in thing.members if isinstance(member, d.Field | d.InPlay))
        if not own:
            return thing
        name = Name(
            thing.name.span, f"{thing.kinds[-1].text if thing.kinds else 'Own'} {thing.name.text}"
        )
        earlier = self.kinds[name.text].members if name.text in self.kinds else ()
        self.kinds[name.text] = d.Kind(
            thing.span, name, thing.about, thing.kinds, earlier + own, True
        )
        rest = tuple(member for member in thing.members if member not in own)
        return evolve(thing, kinds=(name,), members=rest)

    def _hoist_rules(self, holder: d.Holder) -> None:
        """Clauses written straight into a body make one rule, named for that body."""
        is_scenario = isinstance(holder, d.Scenario) or (
            isinstance(holder, d.Extend) and holder.name.text in self.scenarios
        )
        rules = [member for member in holder.members if isinstance(member, d.WrittenRule)]
        if clauses := tuple(member for member in holder.members if isinstance(member, d.Clause)):
            is_named = isinstance(holder, d.Extend) and holder.about.summary
            if isinstance(holder, d.Extend | d.Change) and not is_named:
                hint = 'Put it under a line such as: rule its_name "What it does":'
                raise mistake("This needs a name", clauses[0].span, "an added clause", hint=hint)
            about = evolve(holder.about, summary=holder.about.summary or holder.name.text)
            rules.append(d.WrittenRule(holder.span, holder.name, about, clauses))
        for rule in rules:
            _declare(self.rules, rule)
            self.owners[rule.name.text] = Owner(holder.name, is_scenario)
        for member in holder.members:
            if isinstance(member, d.OptionalRule):
                _declare(self.terms, member)

    def _remove(self) -> None:
        """A thing or a scenario takes its own rules with it. The census drops rows of tables."""
        self.removals_left = dict(self.removed)
        for rule, owner in list(self.owners.items()):
            if mention := self.removed.get(owner.name.text):
                self.removed.setdefault(rule, mention)
                self.repealed.add(rule)
                del self.rules[rule], self.owners[rule]
        is_gone = self._removal.is_gone
        self.extensions = [each for each in self.extensions if not is_gone(each.name)]
        self.changes = [each for each in self.changes if not is_gone(each.name)]
        for name in list(self.removals_left):
            if self.scenarios.pop(name, None) or (
                isinstance(self.terms.get(name), d.Thing) and self.terms.pop(name)
            ):
                del self.removals_left[name]

    def _amend(self, name: str, amendments: Sequence[d.Replace | d.Repeal]) -> None:
        replacements = [each for each in amendments if isinstance(each, d.Replace)]
        table: dict[str, Any]
        terms = d.Definition | d.Field | d.OptionalRule
        others = (self.examples, d.Example), (self.boards, d.Board), (self.goals, d.Goal)
        for table, sort in ((self.terms, terms), *others):
            if mine := [each for each in replacements if isinstance(each.replacement, sort)]:
                repeals = [each for each in amendments if isinstance(each, d.Repeal)]
                rivals: list[d.Replace | d.Repeal] = [*mine]
                if sort in (d.Example, d.Goal):
                    rivals += repeals
                self._apply(table, name, rivals)
                amendments = [each for each in amendments if each not in rivals]
        if amendments:
            table = self.examples if name.startswith('"') else self.rules
            table = self.goals if name in self.goals.keys() - table.keys() else table
            self._apply(table, name, amendments)

    def _apply(
        self, table: dict[str, Any], name: str, rivals: Sequence[d.Replace | d.Repeal]
    ) -> None:
        if all(isinstance(rival, d.Repeal) for rival in rivals):
            winner = rivals[0]
        else:
            winner = self.prevailing(rivals, f"Two changes to `{name}`")
        mention = winner.names[0] if isinstance(winner, d.Repeal) else winner.replacement.name
        if isinstance(winner, d.Repeal) and name in self.repealed:
            return
        if table is self.examples and name not in table and self._is_for_siblings_too(winner):
            return
        if table is self.rules and name in self.terms.keys() - table.keys():
            hint = "To change a value, write `replace value`, or modify it in a rule."
            if isinstance(self.terms[name], d.Thing):
                hint = f"Write `change {name}:` to alter it, or `remove {name}` to take it out."
            raise mistake("Not a rule", mention.span, f"`{name}` is something else", hint=hint)
        what = "rule" if table is self.rules else "example" if table is self.examples else "name"
        original = self.find(table, mention, what)
        if isinstance(winner, d.Repeal):
            del table[name]
            self.repealed.add(name)
            return
        swappable = (d.Value, d.Lookup)
        if type(original) is not type(winner.replacement) and not (
            isinstance(original, swappable) and isinstance(winner.replacement, swappable)
        ):
            other = Label(original.name.span, "this is a different sort of declaration")
            raise mistake("Replace like with like", mention.span, "the replacement", other)
        if isinstance(original, d.Definition) and original.span.source.name == PRELUDE:
            self.replaced[name] = original
        beaten = [each for each in rivals if isinstance(each, d.Replace) and each is not winner]
        beaten.sort(key=lambda each: sum(self._builds_on(each, other) for other in rivals))
        for replacement in (*(each.replacement for each in beaten), winner.replacement):
            table[name] = _inheriting(replacement, table[name])

    def _is_for_siblings_too(self, change: Node) -> bool:
        """A mod for a system may change examples that only some of its games have."""
        lines = parse(change.span.source)[0].declarations
        games = (each.game.text for each in lines if isinstance(each, d.ModTitle))
        is_shared = next(games, self._game) != self._game or 0 in self._system_depths
        return isinstance(change, d.Repeal) and self.role_of(change) == "mod" and is_shared

    def prevailing(self, rivals: Sequence[Amendment], title: str) -> Amendment:
        """Of changes to one thing, a mod's beats the game's, and those of any mod it uses."""
        for rival in rivals:
            if all(other is rival or self._builds_on(rival, other) for other in rivals):
                return rival
        first, *others = rivals
        hint = "Remove one, or settle it in a mod that uses both files and makes its own change."
        if all(other.span.source == first.span.source for other in others):
            hint = "Remove one."
        labels = (Label(other.span, "and this says another") for other in others)
        raise mistake(title, first.span, "this says one thing", *labels, hint=hint)

    def _builds_on(self, later: Node, earlier: Node) -> bool:
        def used_by(node: Node) -> set[str]:
            return reachable([node.span.source.name], self._uses)

        return self.module_of(later).rank > self.module_of(earlier).rank or (
            self.role_of(later) == "mod" and used_by(later) > used_by(earlier)
        )

    def _may_rewrite(self, removal: Node, written: Node) -> bool:
        is_rival = self.role_of(written) == "mod" and removal.span.source != written.span.source
        return self._builds_on(removal, written) or not (
            is_rival or self._is_beneath(removal, written)
        )

    def _is_beneath(self, node: Node, other: Node) -> bool:
        """In what the other's game is built on, or in the game of the other's mod."""
        if "mod" in (roles := (self.role_of(node), self.role_of(other))):
            return roles[0] != "mod"
        return self.module_of(node).depth > self.module_of(other).depth

    def means_the_builtin(self, name: Name) -> bool:
        """It does, in the examples of whatever the one who took the name builds on."""
        return name.text in self.displaced and self._is_beneath(name, self.displaced[name.text][1])

    def is_news_to(self, reader: Node, name: Name) -> bool:
        """A system or the library knows no name that is declared above it, unless it needs it."""
        module, home = (
            self.module_of(reader),
            self.module_of(self._first_names.get(name.text, name)),
        )
        is_general = module.role == "library" or module.depth in self._system_depths
        is_above = home.rank[:2] > module.rank[:2]
        return is_general and module.role != "mod" and is_above and name.text not in self._needed

    def is_built_on(self, node: Node) -> bool:
        """Whether rules that its writer never saw may have changed what it relies on."""
        module = self.module_of(node)
        return module.role != "mod" and bool(self.mods or module.depth > 0)

    def _uses(self, name: str) -> tuple[str, ...]:
        return self._modules[name].uses if name in self._modules else ()

    def role_of(self, node: Node) -> str:
        return self.module_of(node).role

    def module_of(self, node: Node) -> Module:
        return self._modules[node.span.source.name]

    def find(self, table: Mapping[str, Declared], name: Name, what: str) -> Declared:
        if name.text not in table:
            raise self.unknown(name, what, table)
        return table[name.text]

    @property
    def has_syntax_errors(self) -> bool:
        return bool(self._unreadable)

    def failed_to_parse(self, word: str) -> bool:
        return word in self._unreadable

    def is_unreadable(self, word: str) -> bool:
        """Any trouble with it is reported where it is written, or as something that is needed."""
        return word in self._unreadable or word in self._needed

    @cached_property
    def _needed(self) -> set[str]:
        names = (n.wanted.name if isinstance(n, d.NeededDefinition) else n.name for n in self.needs)
        return {name.text for name in names if name}

    def unknown(self, name: Name, what: str, known: Iterable[str], cause: str = "") -> RulesError:
        """Silent when the name may belong to a declaration whose error is already reported."""
        if self.is_unreadable("board" if name.text[0] == "@" else name.text):
            return RulesError([])
        if removal := self.removed.get(name.text):
            other = Label(removal.span, "but this removes it")
            return mistake(f"`{name.text}` is gone", name.span, "this needs it", other)
        cause = cause or f"there is no {what} `{name.text}`"
        hint, known = "", list(known) if len(self.report) < _MOST_HINTS else []
        if name.text in _HABITS:
            hint = f"Write `{_HABITS[name.text]}`."
        elif f"printed_{name.text}" in known:
            hint = f"Did you mean `printed_{name.text}`?"
        elif home := self._unused_home_of(name.text):
            hint = (
                f"To have the library's, add `use {home}`. {suggestion(name.text, known)}".strip()
            )
        elif name.text[0] != "@":
            # One hex's number is much like another's.
            hint = suggestion(name.text, (each for each in known if each[0] != "@"))
        return mistake(f"Unknown {what}", name.span, cause, hint=hint)

    def _unused_home_of(self, word: str) -> str | None:
        home = library_homes().get(word) or library_homes().get(word.title())
        return None if f"stdlib/{home}.chit" in self._modules else home


def _inheriting(new: d.Named, old: d.Named) -> d.Named:
    """A replacement that states no citation, or no tag, keeps those of what it replaces."""
    new = evolve(new, about=evolve(new.about, citations=new.about.citations or old.about.citations))
    if isinstance(new, d.WrittenRule) and isinstance(old, d.WrittenRule) and not tags_of(new):
        return evolve(new, clauses=(*new.clauses, *tags_of(old)))
    return new


def tags_of(rule: d.WrittenRule) -> list[d.Tagged]:
    return [clause for clause in rule.clauses if isinstance(clause, d.Tagged)]


def is_for_testing(declaration: Node) -> bool:
    match declaration:
        case d.Replace(replacement=replacement):
            return is_for_testing(replacement)
        case d.Repeal(names=names):
            return names[0].text.startswith('"')
        case d.Routine(word=word):
            return word == "script"
    return isinstance(declaration, d.Example)


def _declare(table: dict[str, Declared], declaration: Declared) -> None:
    name = declaration.name
    refuse_reserved(name)
    if name.text in table:
        raise duplicate(name, table[name.text].name)
    table[name.text] = declaration


def refuse_reserved(name: Name) -> None:
    if name.text in RESERVED_WORDS:
        raise mistake("Reserved word", name.span, f"`{name.text}` cannot be used as a name")


def duplicate(name: Name, earlier: Name, hint: str = "") -> RulesError:
    hint = hint or "Rename one. To change a rule or a value from a mod, write `replace` before it."
    if name.text[0].isupper():
        hint = f"Rename one. To add to a kind, write `extend {name.text}`."
    return mistake(
        f"Two things are named `{name.text}`",
        name.span,
        "this one",
        Label(earlier.span, "and this one"),
        hint=hint,
    )
