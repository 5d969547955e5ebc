"""Checks rules clause by clause, and attaches each exemption to the clauses it sets aside."""

from collections import defaultdict

from attrs import evolve

from chitlang.dsl import code, types
from chitlang.dsl.checking.names import article
from chitlang.dsl.checking.patterns import Matcher
from chitlang.dsl.checking.precedence import Precedence
from chitlang.dsl.checking.scope import Effects
from chitlang.dsl.checking.signatures import MANNERS, Signature
from chitlang.dsl.checking.statements import StatementChecker
from chitlang.dsl.diagnostics import Diagnostic, Label, RulesError, mistake
from chitlang.dsl.program import (
    EXEMPTING_SELF,
    PROCEED,
    SELF,
    Clause,
    Guard,
    Parameter,
    Routine,
    Rule,
    Stage,
)
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.syntax.statements import Block

_OCCASIONS = ("event", "sequence", "step")
_NOT_ABOUT = "The rule is not about this"
_HOW_TO_BEND = {
    "value": "A value takes modifiers, such as `+= 1`.",
    "permission": "A permission takes `allow` and `forbid`.",
    "procedure": "Declare it as an `event`, so that rules can act before, after or instead of it.",
}


class RuleChecker:
    def __init__(self, checker: StatementChecker, precedence: Precedence) -> None:
        self._checker = checker
        self._precedence = precedence
        self.routines: list[Routine] = []
        by_rule: dict[str, list[Clause]] = defaultdict(list)
        exempts: list[tuple[Rule, str, d.Exempt]] = []
        for name, rule in precedence.rules.items():
            written = checker.linked.rules[name]
            clauses = written.clauses if isinstance(written, d.WrittenRule) else (written,)
            for index, clause in enumerate(clauses):
                key = f"{name}/{index + 1}"
                with checker.report.collecting():
                    if isinstance(clause, d.Exempt):
                        exempts.append((rule, key, clause))
                    elif not isinstance(clause, d.Ordering | d.Tagged):
                        by_rule[name].append(self._clause(clause, rule, key))
        exemptions: dict[Clause, list[Guard]] = defaultdict(list)
        for rule, key, exempt in exempts:
            for mention in exempt.rules:
                with checker.report.collecting():
                    aimed_at = [c for name in precedence.named(mention) for c in by_rule[name]]
                    for each, guard in self._exemptions(exempt, rule, key, mention, aimed_at):
                        exemptions[each].append(guard)
        self.clauses = tuple(
            evolve(clause, exemptions=tuple(exemptions[clause]))
            for name in precedence.rules
            for clause in by_rule[name]
        )

    def _clause(self, written: x.Node, rule: Rule, key: str) -> Clause:
        matcher = Matcher(self._checker, rule, written.span, SELF)
        if isinstance(written, d.Invariant) and written.occasion:
            occasion = written.occasion
            if written.parameters:
                cause = "a law is about what its event is given"
                raise mistake("Out of place", written.parameters[0].span, cause)
            signature = self._target(occasion.target, _OCCASIONS)
            matcher.match(occasion.patterns, signature, occasion.target.span)
            matcher.require(x.Not(written.claim.span, written.claim))
            action = f"law {occasion.timing}"
            return Clause(signature.name, signature.parameters, matcher.guard(key), action)
        if isinstance(written, d.Invariant):
            parameters = self._subjects(written.parameters, matcher)
            matcher.require(x.Not(written.claim.span, written.claim))
            return Clause(key, parameters, matcher.guard(key), "invariant")
        if isinstance(written, d.Whenever):
            parameters = self._subjects(written.subjects, matcher)
            matcher.require(written.condition)
            checkpoints = tuple(self._target(each, _OCCASIONS).name for each in written.checkpoints)
            clause = Clause(key, parameters, matcher.guard(key), "whenever", matcher.subject)
            return self._with_body(evolve(clause, steps=checkpoints), written.body, matcher)

        assert isinstance(written, d.Aimed)
        sorts = {d.Modifier: ("value",), d.Verdict: ("permission",)}.get(type(written), _OCCASIONS)
        signature = self._target(written.target, sorts)
        matcher.match(written.patterns, signature, written.target.span)
        matcher.require(written.condition)
        clause = Clause(
            signature.name, signature.parameters, matcher.guard(key), "", matcher.subject
        )
        match written:
            case d.Modifier(sign=sign):
                amount = self._amount(written, signature, matcher)
                stage = self._stage(written, signature).name
                return self._without_loop(evolve(clause, action=sign, amount=amount, stage=stage))
            case d.Verdict(word=word):
                return self._without_loop(evolve(clause, action=word))
            case d.Reaction(timing=timing, body=body):
                return self._with_body(evolve(clause, action=timing), body, matcher)
            case d.Move(side=side, anchor=anchor):
                sequence = signature.name.partition(".")[0]
                beside = self._target(x.Name(anchor.span, f"{sequence}.{anchor.text}"), ("step",))
                if beside is signature:
                    raise mistake("Going nowhere", anchor.span, "this is the step being moved")
                steps = (signature.name, beside.name)
                return evolve(clause, action=f"move {side}", target=sequence, steps=steps)
        return self._with_body(evolve(clause, action="instead of"), (), matcher)

    def _without_loop(self, clause: Clause) -> Clause:
        """To ask the very question that is being answered never ends."""
        same = tuple(map(code.parameter, range(len(clause.parameters))))
        for node in code.walk(clause.guard.condition, clause.amount):
            if isinstance(node, code.Call) and (node.name, node.arguments) == (clause.target, same):
                label = Label(node.span, f"this asks for `{clause.target}` to work it out")
                hint = f"Add to it with `+=`, or ask for it `apart from {clause.rule.name}`."
                self._checker.report.lints.append(Diagnostic("This goes round", (label,), hint))
        return clause

    def _subjects(
        self, written: tuple[d.Parameter, ...], matcher: Matcher
    ) -> tuple[Parameter, ...]:
        parameters = self._checker.kinds.parameters(written)
        for parameter, where in zip(parameters, written, strict=True):
            if not isinstance(parameter.type, types.ThingType) and parameter.type != types.BROKEN:
                raise mistake("Not a thing", where.span, "this stands for each thing of some kind")
        matcher.name_parameters(parameters)
        return parameters

    def _target(self, name: x.Name, sorts: tuple[str, ...]) -> Signature:
        wanted = " or ".join(filter(None, [", ".join(sorts[:-1]), sorts[-1]]))
        if name.text in self._checker.kinds.variables:
            hint = "Change it in a reaction, or declare it as a `value` for rules to modify."
            cause = "this is stored, not worked out"
            raise mistake(f"Not {article(wanted)}", name.span, cause, hint=hint)
        signature = self._checker.signature(name, wanted)
        if signature.is_builtin:
            raise mistake("Built in", name.span, "no rule can change this")
        if signature.sort not in sorts:
            declared = Label(signature.span, f"this is declared with `{signature.sort}`")
            hint = _HOW_TO_BEND.get(signature.sort, "Use `before`, `after` or `instead of`.")
            raise mistake("Wrong sort of clause", name.span, "aimed here", declared, hint=hint)
        return signature

    def _with_body(self, clause: Clause, written: Block, matcher: Matcher) -> Clause:
        scope = evolve(
            matcher.scope, effects=Effects.ACTING, may_proceed=clause.action == "instead of"
        )
        scope = evolve(scope, home=clause.rule.name)
        if clause.action == "whenever":
            scope = scope.after_change()  # Others that fired with it may have run first.
        body = self._checker.body(written, scope, clause.guard.span)
        names = (code.parameter(position).name for position in range(len(clause.parameters)))
        parameters = (SELF.name, PROCEED.name, *names)
        self.routines.append(Routine(clause.key, clause.rule, parameters, body, can_pause=True))
        return evolve(clause, routine=clause.key)

    def _amount(
        self, written: d.Modifier, signature: Signature, matcher: Matcher
    ) -> code.Expression:
        wanted = signature.result or types.BROKEN
        joins = written.sign in ("+=", "-=") and isinstance(wanted, types.ListOf)
        joins |= written.sign == "+=" and wanted == types.TEXT
        if written.sign != "=" and not joins and not types.fits(wanted, types.FRACTION):
            cause = f"`{signature.name}` is {types.a(wanted)}, so `{written.sign}` cannot change it"
            raise mistake("Wrong sort of modifier", written.target.span, cause)
        if written.sign == "/=" and wanted == types.WHOLE:
            declared = Label(signature.span, "declare this as a Fraction, and round it where used")
            raise mistake("This may leave a fraction", written.span, "dividing here", declared)
        return self._checker.expect(written.amount, wanted, matcher.scope).code

    def _stage(self, written: d.Modifier, signature: Signature) -> Stage:
        stages = signature.stages
        if isinstance(signature.result, types.ListOf) or signature.result == types.TEXT:
            stages = tuple(stage for stage in stages if stage.manner in ("set", "add"))
        fitting = [stage for stage in stages if written.sign in MANNERS[stage.manner]]
        if written.stage:
            by_name = {stage.name: stage for stage in signature.stages}
            if written.stage.text not in by_name:
                cause = f"the stages of `{signature.name}` are: {', '.join(by_name)}"
                raise self._checker.linked.unknown(written.stage, "stage", by_name, cause)
            if by_name[written.stage.text] in fitting:
                return by_name[written.stage.text]
        elif len(fitting) == 1 or (fitting and written.sign == "="):
            return fitting[0]
        choices = " or ".join(f"`at {stage.name}`" for stage in fitting)
        cause = f"write {choices}" if choices else f"`{signature.name}` has no stage that takes it"
        where = written.stage or written.target
        raise mistake(f"Which stage is `{written.sign}` for?", where.span, cause)

    def _exemptions(
        self, written: d.Exempt, rule: Rule, key: str, mention: x.Name, clauses: list[Clause]
    ) -> list[tuple[Clause, Guard]]:
        """An exemption reaches each clause for which its subject and condition make sense."""
        found, errors = [], []
        for clause in clauses:
            guard = None
            with self._checker.report.trial() as trouble:
                guard = self._exemption(written, rule, key, clause)
            errors += trouble
            if guard and not trouble:
                found.append((clause, guard))
        is_tag = isinstance(self._checker.linked.rules.get(mention.text), d.Tag)
        if not found and not (is_tag and all(e.title == _NOT_ABOUT for e in errors)):
            raise RulesError(errors)
        return found

    def _exemption(self, written: d.Exempt, rule: Rule, key: str, clause: Clause) -> Guard:
        matcher = Matcher(self._checker, rule, written.span, EXEMPTING_SELF)
        subject = written.subject
        others = (
            evolve(p, name="_") if subject and p.name == subject.text else p
            for p in clause.parameters
        )
        matcher.name_parameters(tuple(others))
        if subject:
            position = self._position(subject, clause, matcher)
            pattern = d.Pattern(subject.span, x.Reference(subject.span, subject), None)
            matcher.match_one(pattern, position, clause.parameters[position])
        matcher.require(written.condition)
        return matcher.guard(key)

    def _position(self, subject: x.Name, clause: Clause, matcher: Matcher) -> int:
        """The parameter that the subject names, or else the first that it could be."""
        names = [parameter.name for parameter in clause.parameters]
        if subject.text in names:
            return names.index(subject.text)
        kind = self._checker.kinds.named_like(subject.text)
        type_ = kind.type if kind else self._checker.reference(subject, matcher.scope).type
        for position, parameter in enumerate(clause.parameters):
            if types.can_be_equal(parameter.type, type_):
                return position
        other = Label(clause.guard.span, f"this is about: {', '.join(names) or 'the whole game'}")
        raise mistake(_NOT_ABOUT, subject.span, f"this is {types.a(type_)}", other)
