"""Works out when a clause applies: whose rule it is, what it is about, and its condition."""

from collections.abc import Sequence
from itertools import takewhile

from chitlang.dsl import code, types
from chitlang.dsl.checking.names import refuse_miscount
from chitlang.dsl.checking.scope import Effects, Scope, Typed
from chitlang.dsl.checking.signatures import Signature
from chitlang.dsl.checking.statements import StatementChecker
from chitlang.dsl.diagnostics import mistake, suggestion
from chitlang.dsl.program import Guard, Parameter, Rule, as_typed
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x


class Matcher:
    """Gathers one clause's tests, and the scope in which they are known to have passed."""

    def __init__(self, checker: StatementChecker, rule: Rule, span: Span, own: code.Local) -> None:
        self._checker = checker
        self._rule = rule
        self._span = span
        self._tests: list[code.Expression] = []
        self._selves: types.Kind | None = None
        self.scope = Scope(Effects.PURE, citation=", ".join(rule.about.citations))
        owner = checker.linked.owners.get(rule.name)
        if owner and owner.is_scenario:
            scenario = code.Constant(as_typed(owner.name.text))
            self._tests.append(code.Call(span, "@scenario_is", (scenario,)))
        elif owner and owner.name.text[0].isupper():
            self._selves = checker.kinds.kind(owner.name)
            self.scope = self.scope.naming("self", Typed(own, self._selves.type))
        elif owner:
            thing = checker.census.find(owner.name)
            self.scope = self.scope.naming("self", Typed(code.Constant(thing), thing.type))

    @property
    def subject(self) -> code.Expression:
        return self.scope.names["self"].code if "self" in self.scope.names else code.NOTHING

    def match(self, patterns: Sequence[d.Pattern], signature: Signature, span: Span) -> None:
        """With no patterns, the parameters go by their declared names."""
        if not patterns:
            self.name_parameters(signature.parameters)
            return
        refuse_miscount(span, signature, len(patterns))
        for position, pattern in enumerate(patterns):
            self.match_one(pattern, position, signature.parameters[position])

    def name_parameters(self, parameters: tuple[Parameter, ...]) -> None:
        self.scope = self.scope.with_parameters(parameters)

    def match_one(self, pattern: d.Pattern, position: int, parameter: Parameter) -> None:
        checker, span = self._checker, pattern.span
        given = Typed(code.parameter(position), parameter.type)
        name = pattern.value.name if isinstance(pattern.value, x.Reference) else None
        kind = checker.kinds.kind(pattern.kind) if pattern.kind else None
        if name and name.text == "self" and self._selves:
            kind, self._selves = self._selves, None
        elif name and not kind and name.text not in ("_", parameter.name, *self.scope.names):
            kind = checker.kinds.named_like(name.text)
            if kind and checker.linked.is_news_to(name, checker.linked.kinds[kind.name].name):
                kind = None
            if kind and name.text in checker.census.by_name and not self._is_news(name):
                cause = f"this is both one thing, and any {kind.name}"
                hint = f"Rename the thing, or write `it: {kind.name}` for the kind."
                raise mistake("Which is meant?", span, cause, hint=hint)
        if name and kind:
            test = checker.is_kind(given, span, kind, span)
            self._pass(test)
            given = Typed(given.code, test.if_true[given.code])
        elif not name or self._has_meaning(name, parameter):
            self._pass(
                checker.equals(given, span, checker.expression(pattern.value, self.scope), span)
            )
            return
        elif name.text not in ("_", parameter.name):
            self._refuse_unused(name)
        self.scope = self.scope.naming(name.text, given)

    def _is_news(self, name: x.Name) -> bool:
        """A game's `origin` or `target` must not change what a system's clause matches."""
        linked = self._checker.linked
        term = linked.terms.get(name.text)
        declared = term.name if term else self._checker.census.names.get(name.text)
        return bool(declared and linked.is_news_to(name, declared))

    def _has_meaning(self, written: x.Name, parameter: Parameter) -> bool:
        if (name := written.text) in ("_", parameter.name):
            return False
        signature = self._checker.signatures.get(name)
        is_plain_global = self._checker.is_global(name) and not (signature and signature.parameters)
        is_plain_global = is_plain_global and not self._is_news(written)
        return name == "self" or name[0] == "@" or name in self.scope.names or is_plain_global

    def require(self, condition: x.Expression | None) -> None:
        if condition:
            self._pass(self._checker.condition(condition, self.scope))

    def _pass(self, test: Typed) -> None:
        self._tests.append(test.code)
        self.scope = self.scope.knowing(test.if_true)

    def guard(self, key: str) -> Guard:
        tests = list(self._tests)
        if "self" in self.scope.names:
            # A piece that is out of play may not be fit to have its conditions tested.
            in_play = code.Call(self._span, "@in_play", (self.subject,))
            cheap = sum(1 for _ in takewhile(_is_cheap, tests))
            tests.insert(cheap, in_play)
        selves = self._selves.name if self._selves else None
        return Guard(key, self._rule, self._span, selves, code.all_of(tests))

    def _refuse_unused(self, name: x.Name) -> None:
        """A misspelt thing would otherwise pass for a new name, and match everything."""
        if self._span.words.count(name.text) > 1:
            return
        hint = suggestion(name.text, self._checker.census.by_name) or "Write `_` to match anything."
        cause = f"nothing is named `{name.text}`, and the rule does not use it"
        raise mistake("Unknown name", name.span, cause, hint=hint)


def _is_cheap(test: code.Expression) -> bool:
    simple = code.IsKind | code.Compare | code.Local | code.Constant
    return all(isinstance(node, simple) for node in code.walk(test))
