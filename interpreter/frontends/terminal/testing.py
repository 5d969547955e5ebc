"""The command that runs examples."""

from collections.abc import Sequence

import click
from attrs import asdict

from chitlang.dsl.source import Span
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.frontends.terminal.screen import Screen
from chitlang.interpreter.rules import load
from chitlang.interpreter.testing import examples, mutation
from chitlang.interpreter.testing.suspects import Suspects

_IF_MEANT = """\
If a change is meant, the mod can `replace example "Its title":` or `repeal example "Its title"`.
To accept them all, it can `repeal changed examples`.
"""


@click.command()
@common.game_argument
@common.mod_option
@click.option("--mutate", is_flag=True, help="Also list what can be knocked out unnoticed.")
@common.only_option
@common.reporting
def test(game: str, mods: Sequence[str], mutate: bool, only: Sequence[str], as_json: bool) -> None:
    """Run a game's examples, and list the rules that none of them fires."""
    rules = load(game, mods, examples=True)
    wanted = examples.in_files(rules.program, only)
    results, suspects = examples.run_examples(rules, wanted), Suspects(rules)
    failures = [
        (
            each.example,
            each.failure,
            suspects.changing(each.example, set(map(examples.rule_of, each.fired))),
        )
        for each in results
        if each.failure
    ]
    passed = len(results) - len(failures)
    changed = {
        example.name: changes
        for example, why, changes in failures
        if changes and suspects.is_only_unmet(why)
    }
    repealed = [name for name, changes in changed.items() if suspects.accept(changes)]
    failures = [failure for failure in failures if failure[0].name not in repealed]
    unfired = examples.unfired(rules.program, {key for each in results for key in each.fired})

    def is_own(span: Span) -> bool:
        return wanted(span) and not rules.program.is_inherited(span)

    unfired = [name for name in unfired if is_own(rules.program.rules[name].span)]
    unpinned = None
    if mutate:
        with common.progress() as bar:
            unpinned = mutation.unpinned(
                rules,
                results,
                lambda mutants: bar.track(
                    [each for each in mutants if is_own(each.span)], description="Knocking out"
                ),
            )
    if as_json:
        common.print_json(
            {
                "passed": passed,
                "failed": len(failures),
                "repealed": repealed,
                "failures": [
                    {
                        "example": example.name,
                        **common.as_data(why),
                        "changed_by": list(map(asdict, changes)),
                    }
                    for example, why, changes in failures
                ],
                "rules": len(rules.program.own_rules),
                "citations": examples.citations(rules.program),
                "unfired": unfired,
                "unpinned": unpinned and [mutant.name for mutant in unpinned],
            }
        )
    else:
        screen = Screen(common.console())
        for example, why, changes in failures:
            screen.say(f"{'Changed' if example.name in changed else 'Failed'}: {example}", "bold")
            screen.rules("By", changes)
            common.show_error(why, screen.console)
            screen.say("")
        if len(changed) > len(repealed):
            screen.say(_IF_MEANT)
        if repealed:
            are = "are" if repealed[1:] else "is"
            screen.say(f"{len(repealed)} of the game's examples {are} changed, as the mod accepts.")
        if not results:
            screen.say("There is no example" + " in those files" * bool(only) + ".")
        if unfired:
            screen.say(f"No example fires: {', '.join(unfired)}")
        for mutant in unpinned or ():
            screen.say(f"No example notices the loss of {mutant.name}, at {mutant.span}")
            screen.say(f"    {mutant.span.source.lines[mutant.span.line - 1].strip()}", "dim")
        if unpinned == []:
            screen.say("The loss of any rule, clause, step or event is noticed.")
        screen.say(f"{passed} passed, {len(failures)} failed.", "bold")
    if failures:
        raise SystemExit(1)
