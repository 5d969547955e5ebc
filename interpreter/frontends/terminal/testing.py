"""The command that runs examples."""

from collections.abc import Sequence
from functools import partial

import click
from attrs import asdict

from chitlang.dsl.source import Span
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.frontends.terminal.screen import Screen
from chitlang.interpreter.rules import load
from chitlang.interpreter.testing import accepting, examples, mutation
from chitlang.interpreter.testing.suspects import Suspects

_IF_MEANT = """\
If these changes are meant, run this again with --accept, which writes them into the mod by name.
Or give an example its new figures, with `replace example "Its title":`.
"""
_BY_NAME = (
    "`repeal changed examples` would let any other through too. --accept names these instead."
)


@click.command()
@common.game_argument
@common.mod_option
@click.option("--mutate", is_flag=True, help="Also list what can be knocked out unnoticed.")
@click.option("--accept", is_flag=True, help="Write the examples that a mod changes into it.")
@common.only_option
@common.reporting
def test(
    game: str, mods: Sequence[str], mutate: bool, accept: bool, only: Sequence[str], as_json: bool
) -> None:
    """Run a game's examples, and list the rules that none of them fires."""
    rules = load(game, mods, examples=True)
    wanted = examples.in_files(rules.program, only)
    suspects = Suspects(rules)
    with common.progress() as bar:
        results = examples.run_examples(rules, wanted, partial(bar.track, description="Examples"))
        failing = [(each, each.failure) for each in results if each.failure]
        failures = [
            (
                each.example,
                why,
                suspects.changing(each.example, {*map(examples.rule_of, each.fired)}),
            )
            for each, why in bar.track(failing, description="Finding what changed them")
        ]
    passed = len(results) - len(failures)
    changed = {
        example.name: changes
        for example, why, changes in failures
        if changes and suspects.is_only_unmet(why)
    }
    repealed = [name for name, changes in changed.items() if suspects.accept(changes)]
    accepted = accepting.accept(rules.program, changed) if accept else {}
    repealed = [] if accept else repealed
    let_through = {*repealed, *(title for titles in accepted.values() for title in titles)}
    failures = [failure for failure in failures if failure[0].name not in let_through]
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
                "accepted": accepted,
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
        if len(changed) > len(let_through):
            screen.say(_IF_MEANT)
        if repealed:
            are = "are" if repealed[1:] else "is"
            screen.say(f"{len(repealed)} of the game's examples {are} changed, as the mod accepts.")
            screen.say("".join(f"  {title}\n" for title in repealed) + _BY_NAME)
        for file, titles in accepted.items():
            screen.say(f"Written into {file}, as meant to change:")
            screen.say("\n".join(f"  {title}" for title in titles))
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
