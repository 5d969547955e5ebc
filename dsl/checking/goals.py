"""Goals: what a computer player prefers at each decision.

A preference is checked where its decision is asked, so it can use every name that is known there.
"""

from collections import defaultdict

from chitlang.dsl import code, types
from chitlang.dsl.checking.names import NameChecker
from chitlang.dsl.checking.scope import Scope
from chitlang.dsl.diagnostics import mistake, suggestion
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x


class Goals:
    def __init__(self, checker: NameChecker) -> None:
        self._checker, self._linked = checker, checker.linked
        self._aimed: dict[tuple[str, str], list[d.Preference]] = defaultdict(list)
        self._options: dict[str, set[str]] = defaultdict(set)
        for _, goal in sorted(self._linked.goals.items()):
            for each in goal.preferences:
                self._aimed[each.home.text, each.option.text].append(each)

    def appeal(self, option: str, subject: str, scope: Scope) -> code.Expression:
        """A function from an option's subject to its score, or nothing if no goal is about it."""
        self._options[scope.home].add(option)
        preferences = self._aimed.get((scope.home, option), [])
        terms = [term for each in preferences if (term := self._term(each, scope.pure))]
        if not terms:
            return code.NOTHING
        span = preferences[0].span
        rest = tuple(code.Operation("plus", term) for term in terms[1:])
        return code.Function(span, (subject,), code.Arithmetic(span, terms[0], rest))

    def _term(self, written: d.Preference, scope: Scope) -> code.Expression | None:
        amount = x.Conditional(
            written.span,
            written.condition or x.Literal(written.span, True),
            written.amount,
            x.Literal(written.span, 0),
        )
        if not self._may_lapse(written):
            return self._checker.expect(amount, types.FRACTION, scope).code
        with self._checker.report.trial() as trouble:
            term = self._checker.expect(amount, types.FRACTION, scope).code
        return None if trouble else term

    def _may_lapse(self, written: d.Preference) -> bool:
        """A mod that rewrites a decision need not mend the game's goals for it."""
        return self._linked.is_built_on(written)

    def refuse_idle(self) -> None:
        for (home, option), preferences in self._aimed.items():
            known = self._options.get(home)
            if (known and option in known) or self._linked.is_unreadable(home.partition(".")[0]):
                continue
            for each in (each for each in preferences if not self._may_lapse(each)):
                where, cause = each.home.span, f"no decision is written in `{home}`"
                hint = suggestion(home, self._options)
                if known:
                    where, hint = each.option.span, ""
                    cause = f"the options in `{home}` are: {', '.join(sorted(known))}"
                self._checker.report.add(mistake("Nothing to prefer", where, cause, hint=hint))
