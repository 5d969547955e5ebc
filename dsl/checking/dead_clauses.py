"""Names the clauses that can never apply. They do no harm, so the rules load in spite of them."""

from collections import defaultdict
from collections.abc import Iterator

from chitlang.dsl import code, types
from chitlang.dsl.calls import Calls
from chitlang.dsl.checking.contradictions import Contradictions
from chitlang.dsl.diagnostics import Diagnostic, Label
from chitlang.dsl.program import EXEMPTING_SELF, SELF, Clause, Guard, Program


def dead_clauses(program: Program) -> list[Diagnostic]:
    """Only in the mods, or else the game's own files: a game need not use all that it builds on."""
    ranks = {module.source.name: module.rank[:2] for module in program.rulebook.modules}
    checked = max(ranks.values())
    judge = _Judge(program)
    reasons: dict[str, list[tuple[Guard, str]]] = defaultdict(list)
    for clause in program.clauses:
        reason = judge.clause(clause)
        reasons[clause.key].append((clause.guard, reason))
        for exemption in clause.exemptions:
            reasons[exemption.key].append((exemption, judge.exemption(exemption, clause, reason)))
    # One line may be an exemption from many clauses, and is of use if it reaches any.
    dead = (each[0] for each in reasons.values() if all(reason for _, reason in each))
    labels = [Label(g.span, reason) for g, reason in dead if ranks[g.span.source.name] == checked]
    labels.sort(key=lambda label: (label.span.source.name, label.span.start))
    return [Diagnostic("This can never apply", (label,)) for label in labels]


class _Judge:
    def __init__(self, program: Program) -> None:
        self._program, self._calls = program, Calls(program)
        patterns = (program.player, *self._calls.blueprints())
        self._contradictions = Contradictions(program.things.values(), patterns)

    def clause(self, clause: Clause) -> str:
        """Why it never applies; or nothing, if it may."""
        occasions = clause.steps if clause.action == "whenever" else (clause.target,)
        if occasions and all(map(self._is_never_called, occasions)):
            return f"no scenario ever comes to `{occasions[0]}`"
        question = self._program.questions.get(clause.target)
        if clause.action == "allow" and question and question.base == code.YES:
            return f"`{clause.target}` starts as yes, and no `allow` beats a `forbid`"
        if clause.rule.is_invariant:
            return ""  # Its test is of being broken.
        return self._contradictions.reason(clause.guard.condition, dict(_kinds(clause)))

    def exemption(self, exemption: Guard, clause: Clause, clause_is_dead: str) -> str:
        if clause_is_dead:
            return f"nor can `{clause.rule.name}`, which it sets aside"
        kinds = dict(_kinds(clause))
        if exemption.selves:
            kinds[EXEMPTING_SELF] = [exemption.selves]
        if reason := self._contradictions.reason(exemption.condition, kinds):
            return reason
        both = code.all_of([clause.guard.condition, exemption.condition])
        is_apart = self._contradictions.reason(both, kinds)
        return f"`{clause.rule.name}` never applies in these cases" * bool(is_apart)

    def _is_never_called(self, name: str) -> bool:
        return name in self._program.occasions and name not in self._calls.in_play


def _kinds(clause: Clause) -> Iterator[tuple[code.Local, list[str]]]:
    if clause.guard.selves:
        yield SELF, [clause.guard.selves]
    for place, parameter in enumerate(clause.parameters):
        if isinstance(parameter.type, types.ThingType):
            yield code.parameter(place), [kind.name for kind in parameter.type.leaves]
