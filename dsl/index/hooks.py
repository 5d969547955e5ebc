"""What a modder needs to know of a name: how it is asked, what bends it, and a line to copy."""

from collections import defaultdict
from functools import cached_property

from attrs import frozen

from chitlang.dsl import code, types
from chitlang.dsl.checking.signatures import MANNERS
from chitlang.dsl.index.glossary import KINDS, OCCASIONS, RULES, Glossary
from chitlang.dsl.index.relations import Link
from chitlang.dsl.index.searching import HOOKS
from chitlang.dsl.index.terms import Term
from chitlang.dsl.program import Program, Question, Stage
from chitlang.dsl.things import GRID_FIELDS
from chitlang.dsl.writing import literal


@frozen
class Hook:
    term: Term
    parameters: list[str]
    result: str
    stages: list[str]
    steps: list[str]
    fields: list[str]
    """Of a kind, with the values that read like them."""
    asked_by: list[str]
    bent_by: list[Link]
    clause: str
    """To go in a rule. Empty if there is none."""
    declaration: str
    """To go in a mod, where no clause will do."""

    @property
    def to_copy(self) -> str:
        lines = "".join(f"\n    {line}" for line in self.clause.splitlines())
        name = self.term.key.replace(".", "_").lower()
        return f'rule my_{name} "What it does":{lines}' if lines else self.declaration


class Hooks:
    def __init__(self, glossary: Glossary, program: Program) -> None:
        self._glossary, self._program = glossary, program

    @cached_property
    def _askers(self) -> dict[str, dict[str, None]]:
        program, askers = self._program, defaultdict[str, dict[str, None]](dict)
        examples = {each.routine for each in program.examples}
        parts = [
            *((r.entry.name, r.body) for n, r in program.routines.items() if n not in examples),
            *((each.name, (each.base,)) for each in program.questions.values()),
            *((c.rule.name, (c.guard.condition, c.amount)) for c in program.clauses),
        ]
        for name, nodes in parts:
            if not ((rule := program.rules.get(name)) and rule.is_invariant):
                for asked in code.called_names(*nodes) - {name}:
                    askers[asked][name] = None
        return askers

    def describe(self, term: Term) -> Hook:
        program, relations = self._program, self._glossary.relations
        is_hook = term.sort in HOOKS
        question = program.questions.get(term.key) if is_hook else None
        occasion = program.occasions.get(term.key) if term.sort in OCCASIONS else None
        given = getattr(question or occasion, "parameters", ())
        links = relations.touching if is_hook else relations.exceptions_to
        call = term.key + f"({', '.join(each.name for each in given)})" * bool(given)
        clause = self._modifier(question, call) if question else ""
        if occasion:
            clause = f'after {call}:\n    log "{program.in_words(term.key)} has happened"'
        return Hook(
            term,
            [f"{each.name}: {each.type}" for each in given],
            str(question.result) if question and question.stages else "",
            [f"{each.name} ({each.manner})" for each in self._stages(question)],
            [step.partition(".")[2] for step in occasion.steps] if occasion else [],
            self._fields(term) if term.sort in KINDS else [],
            sorted(self._askers.get(term.key, ())) if is_hook or term.sort == "procedure" else [],
            links.get(term.key, []) if is_hook or term.sort in RULES else [],
            clause,
            self._declaration(term),
        )

    def _fields(self, kind: Term) -> list[str]:
        program = self._program
        type_ = program.vocabulary.type_of([kind.name], kind.span)
        derived = (q for q in program.questions.values() if len(q.parameters) == 1)
        own = (q.name for q in derived if q.parameters[0].type == type_ and not q.apart_from)
        return sorted({*program.vocabulary.fields_of(type_), *own})

    def _stages(self, question: Question | None) -> tuple[Stage, ...]:
        """Only a number can use them all."""
        return question.stages if question and types.fits(question.result, types.FRACTION) else ()

    def _modifier(self, question: Question, call: str) -> str:
        result = question.result
        if not question.stages:
            return f"{'forbid' if question.base != code.Constant(False) else 'allow'} {call}"
        adding = [each.name for each in question.stages if "+=" in MANNERS[each.manner]]
        plain = [each.name for each in question.stages if each.manner == "add"]
        if types.fits(result, types.FRACTION) and adding:
            return f"{call} += 1" + f" at {(plain or adding)[0]}" * bool(adding[1:])
        if (isinstance(result, types.ListOf) or result == types.TEXT) and plain:
            amount = '" and more"' if result == types.TEXT else "[]"
            return f"{call} += {amount}" + f" at {plain[0]}" * bool(plain[1:])
        return f"{call} = {sample}" if (sample := self._sample(result)) else ""

    def _sample(self, wanted: types.Type) -> str:
        if isinstance(wanted, types.Maybe | types.ListOf):
            return "nothing" if isinstance(wanted, types.Maybe) else "[]"
        plain = {types.WHOLE: "1", types.FRACTION: "1", types.YES_NO: "yes", types.TEXT: '"Words"'}
        if wanted in plain:
            return plain[wanted]
        if types.fits(self._program.player.type, wanted):
            return "seat(1)"
        things = (t for t in self._program.things.values() if types.fits(t.type, wanted))
        return next(map(literal, things), "")

    def _declaration(self, term: Term) -> str:
        if term.sort in ("rule", "invariant", "goal"):
            return f"repeal {term.name}"
        thing = self._program.aliases.get(term.name) if term.sort == "thing" else None
        figures = thing.printed.items() if thing else ()
        numbers = ((n, v) for n, v in figures if type(v) is int and n not in GRID_FIELDS)
        return next((f"change {term.name}: {name} = {value + 1}" for name, value in numbers), "")
