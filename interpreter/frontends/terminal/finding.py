"""`chit find`."""

from collections.abc import Sequence
from textwrap import dedent, indent
from typing import Any

import click

from chitlang.dsl.index.glossary import Glossary
from chitlang.dsl.index.hooks import Hook, Hooks
from chitlang.dsl.index.searching import Index
from chitlang.dsl.loading.library import gather
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.frontends.terminal.screen import Screen
from chitlang.interpreter.rules import load

_IN_FULL, _MOST_BENDING, _MOST_ASKERS = 3, 6, 8


@click.command()
@common.game_argument
@click.argument("words", nargs=-1, required=True)
@common.mod_option
@click.option("--most", type=click.IntRange(1), default=12, help="How many to show; by default 12.")
@common.reporting
def find(game: str, words: Sequence[str], mods: Sequence[str], most: int, as_json: bool) -> None:
    """Look for a rule or a hook by what it is about, as in: chit find nomad-gods river crossing"""
    program = load(game, mods).program
    glossary = Glossary(gather(game, mods, with_examples=True))
    terms, hooks = Index(glossary).search(" ".join(words)), Hooks(glossary, program)
    found = [hooks.describe(term) for term in terms[:most]]
    if as_json:
        return common.print_json({"matches": [*map(_as_data, found)]})
    screen = Screen(common.console())
    is_named = bool(terms) and " ".join(words) in (terms[0].name, terms[0].key)
    in_full = 1 if is_named else _IN_FULL
    for hook in found[:in_full]:
        _tell(screen, hook, is_named)
    if others := found[in_full:]:
        screen.say("Also, each told in full by `chit find` and its name:", "bold")
    for term in (hook.term for hook in others):
        screen.say(
            f"  {term.sort} {term.key}" + f": {term.about.summary}" * bool(term.about.summary)
        )
    return None if found else screen.say("Nothing speaks of that. Try other words, or fewer.")


def _as_data(hook: Hook) -> dict[str, Any]:
    term = hook.term
    return {
        "name": term.key,
        "sort": term.sort,
        "summary": term.about.summary,
        "citations": term.about.citations,
        "file": term.span.source.name,
        "line": term.span.line,
        **{
            n: getattr(hook, n)
            for n in ("parameters", "result", "stages", "steps", "fields", "asked_by")
        },
        "bent_by": list(dict.fromkeys(link.rule.name.text for link in hook.bent_by)),
        "to_copy": hook.to_copy,
    }


def _tell(screen: Screen, hook: Hook, is_whole: bool) -> None:
    term, about = hook.term, hook.term.about
    call = f"{term.sort} {term.key}" + f"({', '.join(hook.parameters)})" * bool(hook.parameters)
    heading = call + f": {hook.result}" * bool(hook.result)
    screen.say(heading if hook.clause or hook.parameters else term.heading or call, "bold")
    cited = f" [{', '.join(about.citations)}]" * bool(about.citations)
    if told := f"{about.summary}{cited}".strip():
        screen.say(f"  {told}")
    screen.say(f"  {term.span.source.name}:{term.span.line}", "dim")
    lists = {"Stages": hook.stages, "Steps": hook.steps, "Asked by": hook.asked_by}
    lists |= {"Fields": hook.fields} if is_whole else {}
    for label, names in ((label, names) for label, names in lists.items() if names):
        shown = names if is_whole or label != "Asked by" else names[:_MOST_ASKERS]
        screen.say(f"  {label}: {', '.join(shown)}{_more(names, shown)}")
    rules = list({link.rule.name.text: link for link in hook.bent_by}.values())
    for link in (some := rules if is_whole else rules[:_MOST_BENDING]):
        screen.say(f"  {link.rule.name.text} {link.verb} it: {link.rule.about.summary}")
    if more := _more(rules, some):
        screen.say(f"  {more.removeprefix(', ')}")
    if term.sort in ("rule", "table") or (is_whole and term.sort != "thing"):
        screen.say("  It reads:")
        screen.say(
            indent(dedent(" " * (term.whole.column - 1) + term.whole.text.rstrip()), "      "),
            "dim",
        )
    if hook.to_copy:
        screen.say(f"  To copy into a mod:\n{indent(hook.to_copy, '      ')}")
    screen.say("")


def _more(every: Sequence[object], shown: Sequence[object]) -> str:
    return f", and {len(every) - len(shown)} more" * (len(every) > len(shown))
