"""Runs examples and properties, and notes which rules they fire."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from itertools import islice
from os.path import realpath
from pathlib import Path, PurePath
from random import Random
from typing import Any

from attrs import evolve, frozen

from chitlang.dsl.diagnostics import ChitError, Diagnostic, Label
from chitlang.dsl.loading.files import STDLIB
from chitlang.dsl.program import Example, Program
from chitlang.dsl.source import Span
from chitlang.dsl.things import natural_order
from chitlang.dsl.values import Items, Value, plain_id
from chitlang.interpreter.explaining.figures import left_out
from chitlang.interpreter.explaining.workings import Inquiry
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.scripts import Picker, UnfitError, run_script
from chitlang.interpreter.play.setup import for_example, opening_state
from chitlang.interpreter.rules import Rules
from chitlang.interpreter.runtime.faults import FaultError, ScriptError, UnmetError
from chitlang.interpreter.runtime.occasions import require_invariants
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.state import State

MOST_CASES = 400
_POSITIONS_BUILT = 5


@frozen
class Result:
    example: Example
    failure: Diagnostic | None
    fired: frozenset[str]
    """The keys of the clauses, and the names of the steps."""


def run_case(rules: Rules, example: Example, picker: Picker, telling: bool = False) -> None:
    """Raises FaultError if an expectation fails, or the final position breaks an invariant.

    With `telling`, which is slower, the fault names the rules behind what was expected.
    """
    picked: list[str] = []

    def noting(name: str, items: Items) -> Value:
        picked.append(f"{name} is {plain_id(item := picker(name, items))}")
        return item

    setup, probe = for_example(rules.program, example), copy(rules.probe) or Probe()
    probe.checks_laws = True
    try:
        with Blaming(opening_state(rules.engine, setup, probe)) as state:
            try:
                run_script(state, example, noting)
            except UnmetError as unmet:
                unmet.hint = f"{_rules_behind(state, unmet.about) if telling else ''} {unmet.hint}"
                raise
            if example.sort != "position":
                require_invariants(state)
    except FaultError as fault:
        is_the_rules = not isinstance(fault.__context__, ScriptError)
        if (
            is_the_rules
            and probe.awaited_fault is not None
            and probe.awaited_fault in fault.diagnostic.message
        ):
            return
        case = f"It fails when {', '.join(picked)}. " * bool(picked)
        hint = (case + fault.diagnostic.hint.strip()).strip()
        raise FaultError(evolve(fault.diagnostic, hint=hint)) from None
    if probe.awaited_fault is not None:
        label = Label(example.span, f"this ends with no fault that says “{probe.awaited_fault}”")
        raise FaultError(Diagnostic("This is not so", (label,)))


def _rules_behind(state: State, about: tuple[Any, ...]) -> str:
    if not about:
        return ""
    inquiry = Inquiry(state, None)
    working = inquiry.work_out(state.engine.program.questions[about[0]], about[1:])
    if idle := next(left_out(inquiry, working), None):
        return f"{idle.text}. A `rule` of its own, outside the piece, would apply anywhere."
    clauses = [each.clause for each in working.steps if not each.exemption]
    if barring := dict.fromkeys(str(each.rule) for each in clauses if each.action == "forbid"):
        return f"It is forbidden by {', '.join(barring)}. No `allow` beats that, but `exempt` does."
    names = dict.fromkeys(str(each.rule) for each in clauses)
    return f"The rules that bear on it: {', '.join(names)}." if names else ""


def run_example(rules: Rules, example: Example, telling: bool = False) -> None:
    """A property is tried in every case if they are few, and in a fixed sample if not."""
    pickers = _every_case() if example.sort != "position" else _sampled()
    tried = 0
    for picker in islice(pickers, 2 * MOST_CASES):
        with suppress(UnfitError):
            run_case(rules, example, picker, telling)
            tried += 1
        if example.sort == "position" and tried == _POSITIONS_BUILT:
            break
    if not tried:
        label = Label(example.span, "a `for any` has nothing to pick from")
        raise FaultError(Diagnostic("This has no case", (label,)))


def _every_case() -> Iterator[Picker]:
    """Counts through the picks like an odometer, and turns to sampling if that would take long."""
    places: list[int] = []
    for _ in range(MOST_CASES):
        sizes: list[int] = []

        def picker(name: str, items: Items, sizes: list[int] = sizes) -> Value:
            sizes.append(len(items))
            places.extend([0] * (len(sizes) - len(places)))
            return items[places[len(sizes) - 1]]

        yield picker
        del places[len(sizes) :]
        while places and places[-1] + 1 == sizes[len(places) - 1]:
            places.pop()
        if not places:
            return
        places[-1] += 1
    yield from _sampled()


def _sampled() -> Iterator[Picker]:
    random = Random(0)
    while True:
        yield lambda name, items: random.choice(items)


def failure_of(rules: Rules, example: Example, telling: bool = False) -> Diagnostic | None:
    try:
        run_example(rules, example, telling)
    except FaultError as fault:
        return fault.diagnostic
    return None


def in_files(program: Program, parts: Sequence[str]) -> Callable[[Span], bool]:
    """A test of whether a place is in a file with any of these in its name. With none, all are."""
    names, wanted = {module.source.name for module in program.rulebook.modules}, set[str]()
    for part in parts:
        found = {n for n in names if part in PurePath(n).name or _is_path_to(part, n)}
        if not found:
            raise ChitError(f"No rule file has `{part}` in its name.")
        wanted |= found
    return lambda span: not parts or span.source.name in wanted


def _is_path_to(typed: str, name: str) -> bool:
    homes = (Path(name), STDLIB.parent / name)
    return f"/{name}".endswith(f"/{typed}") or any(realpath(typed) == realpath(h) for h in homes)


def run_examples(
    rules: Rules,
    wanted: Callable[[Span], bool] = lambda span: True,
    track: Callable[[list[Example]], Iterable[Example]] = iter,
) -> list[Result]:
    fired: set[str] = set()
    traced = rules.traced(lambda firing: fired.add(firing.key))
    results = []
    for example in track([each for each in rules.program.examples if wanted(each.span)]):
        fired.clear()
        failure = failure_of(traced, example, telling=True)
        results.append(
            Result(example, failure, frozenset(fired if example.sort != "position" else ()))
        )
    return results


def rule_of(key: str) -> str:
    return key.partition("/")[0]


def unfired(program: Program, fired: set[str]) -> list[str]:
    """A rule with no clause of its own, which only states an order, has nothing to fire."""
    guards = (guard for clause in program.clauses for guard in (clause.guard, *clause.exemptions))
    silent = {guard.rule.name for guard in guards} - set(map(rule_of, fired))
    return [name for name in program.own_rules if name in silent]


def citations(program: Program) -> list[str]:
    """Every section that the rules cite, leaving the examples aside."""
    examples = {example.routine for example in program.examples}
    entries = [
        *program.rules.values(),
        *program.questions.values(),
        *program.occasions.values(),
        *(routine.entry for name, routine in program.routines.items() if name not in examples),
        *program.declarations,
    ]
    cited = {section for entry in entries for section in entry.about.citations}
    return sorted(cited, key=natural_order)
