"""A fact that a value or a permission `refines` is private to it, within the same game or mod."""

from collections import defaultdict
from collections.abc import Iterator

from chitlang.dsl.checking.kinds import Kinds
from chitlang.dsl.diagnostics import Label, mistake
from chitlang.dsl.linking import is_for_testing
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.syntax.walking import walk


def refuse_going_round(kinds: Kinds) -> None:
    linked = kinds.linked
    refiners: dict[str, list[d.Named]] = defaultdict(list)
    known = {*linked.kinds, *linked.terms, *(field.name for field in kinds.declarations)}
    for term in linked.terms.values():
        for name in term.refines if isinstance(term, d.Value | d.Permission) else ():
            if name.text not in known:
                linked.report.add(linked.unknown(name, "kind, field or value", known))
            refiners[name.text].append(term)
    if not refiners:
        return
    definitions = (term for term in linked.terms.values() if isinstance(term, d.Definition))
    rules = [*linked.rules.values()]
    clauses = (c for r in rules for c in (r.clauses if isinstance(r, d.WrittenRule) else (r,)))
    plays = (
        m for each in linked.scenarios.values() for m in each.members if isinstance(m, d.MainPlay)
    )
    for part in (*definitions, *clauses, *plays):
        about = part.target if isinstance(part, d.Aimed) else getattr(part, "name", None)
        for fact, use in _facts_in(part, kinds) if not is_for_testing(part) else ():
            owners = [each for each in refiners.get(fact, ()) if _are_akin(each, use, kinds)]
            if owners and not (about and about.text in (fact, *(o.name.text for o in owners))):
                asked = owners[0].name
                hint = f"Ask `{asked.text}`, or write a value that `refines {fact}` too."
                other = Label(asked.span, "this says when it counts")
                cause = f"`{fact}` is not the whole story"
                linked.report.add(
                    mistake("This goes round a rule", use.span, cause, other, hint=hint)
                )


def _are_akin(owner: x.Node, use: x.Node, kinds: Kinds) -> bool:
    """A mod that was written before the fact was made private goes on working."""
    role = kinds.linked.role_of(owner)
    is_same_file = owner.span.source == use.span.source
    is_later = kinds.linked.module_of(owner).depth < kinds.linked.module_of(use).depth
    return not is_later and role == kinds.linked.role_of(use) and (role != "mod" or is_same_file)


def _facts_in(part: x.Node, kinds: Kinds) -> Iterator[tuple[str, x.Node]]:
    for node in walk(part):
        match node:
            case (
                x.Is(what=x.Name() as name) | x.AllOf(kind=name) | d.Pattern(kind=x.Name() as name)
            ):
                yield name.text, name
            case d.Pattern(value=x.Reference(name=name)) if kind := kinds.named_like(name.text):
                yield kind.name, name
            case x.Attribute(name=name) | x.Call(name=name) | x.Reference(name=name):
                yield name.text, name
