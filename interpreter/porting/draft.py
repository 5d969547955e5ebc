"""What one import knows and has named so far, shared among its files."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import chain, count

from attrs import evolve

from chitlang.dsl import types
from chitlang.dsl.checking.census import Census
from chitlang.dsl.checking.checker import census_of
from chitlang.dsl.diagnostics import Report as Mistakes
from chitlang.dsl.diagnostics import suggestion
from chitlang.dsl.linking import Linked
from chitlang.dsl.loading.files import STDLIB, SUFFIX
from chitlang.dsl.loading.library import gather
from chitlang.dsl.rulebook import Rulebook
from chitlang.dsl.things import Field
from chitlang.interpreter.porting.cells import Cell
from chitlang.interpreter.porting.figures import Figures, key_of
from chitlang.interpreter.porting.names import field_name, is_usable, slug, spelt
from chitlang.interpreter.porting.report import Report
from chitlang.interpreter.porting.wishes import Wishes


def library_part(part: str) -> Rulebook:
    """With the parts that it uses."""
    rulebook = gather(STDLIB / f"{part}{SUFFIX}")
    return evolve(rulebook, modules=tuple(evolve(m, role="library") for m in rulebook.modules))


@cache
def _library_names() -> frozenset[str]:
    return frozenset(Linked(gather(STDLIB), Mistakes()).terms)


class Draft:
    def __init__(self, rulebook: Rulebook | None, wishes: Wishes, is_mod: bool = False) -> None:
        """The rulebook is that of a system, or for a mod that of its game."""
        self.wishes, self.is_mod, self.is_on_system = wishes, is_mod, bool(rulebook) and not is_mod
        self.rulebook, self.report = rulebook or library_part("prelude"), Report()
        self.uses: set[str] = set()
        """The parts of the library that the text in hand needs."""
        self.loose: dict[str, dict[str, Cell]] = defaultdict(dict)
        """By kind and name, things that cells have mentioned and that are yet to be declared."""
        self.listed: set[str] = set()
        """The kinds whose things all come from a sheet or a map."""
        self.kinds: set[str] = set()
        """Those that have been declared."""
        self.headings: set[str] = set()
        self.taken = {*_library_names(), *self.census.linked.terms, *self.census.by_name}
        self._made: dict[str, dict[str, list[tuple[str, str]]]] = defaultdict(dict)
        self._numbers: dict[str, Iterable[int]] = defaultdict(lambda: count(1))

    @cached_property
    def census(self) -> Census:
        return census_of(self.rulebook)

    @cached_property
    def figures(self) -> Figures:
        return Figures(self.census.by_name)

    def use(self, part: str) -> None:
        if any(m.source.name == f"stdlib/{part}{SUFFIX}" for m in self.rulebook.modules):
            self.uses |= set() if self.is_mod or self.is_on_system else {part}
            return
        self.uses.add(part)
        modules = {m.source.name: m for m in (*library_part(part).modules, *self.rulebook.modules)}
        self.rulebook = evolve(self.rulebook, modules=tuple(modules.values()))
        for cached in ("census", "figures"):
            vars(self).pop(cached, None)

    def fields_of(self, *kinds: str) -> dict[str, Field]:
        known = self.census.kinds
        found = (known.fields_of(known.by_name[k].type) for k in kinds if k in known.by_name)
        return {name: field for fields in found for name, field in fields.items()}

    def field(self, heading: str, *kinds: str) -> Field | None:
        fields = self.fields_of(*kinds)
        found = fields.get(slug(heading))
        return found if found and not found.changing else fields.get(field_name(heading))

    def is_a(self, kind: str, other: str) -> bool:
        known = self.census.kinds.by_name
        are_known = kind in known and other in known
        return types.fits(known[kind].type, known[other].type) if are_known else kind == other

    def new_name(self, cell: Cell, kind: str, *, has_rival: bool, is_repeated: bool = False) -> str:
        """One that no rule could use, such as `1st_foot` or `stack`, goes after its kind's."""
        if not spelt(cell.text):
            raise cell.refused("this needs a name, with a letter or a digit in it.")
        stems = [slug(cell.text)] * (not has_rival) + [spelt(cell.text)]
        wishes = [
            each for each in (*stems, f"{slug(kind)}_{stems[0] or stems[1]}") if is_usable(each)
        ]
        numbered = (f"{wishes[0]}_{number}" for number in self._numbers[wishes[0]])
        name = next(
            n for n in chain([] if is_repeated else wishes, numbered) if n not in self.taken
        )
        self.taken.add(name)
        return name

    def learn(self, kind: str, text: str, name: str) -> None:
        self._made[kind].setdefault(key_of(text), []).append((text, name))

    def find(self, cell: Cell, kind: str, is_exact: bool = False) -> str | None:
        """The name of a thing that is known, or that this import has made."""
        made = (things for own, things in self._made.items() if self.is_a(own, kind))
        rivals = [each for things in made for each in things.get(key_of(cell.text), ())]
        exact = {name for text, name in rivals if text == cell.text}
        if found := sorted(exact if exact or is_exact else {name for _, name in rivals}):
            if found[1:]:
                raise cell.refused(f"`{cell.text}` could be {' or '.join(found[:5])}.")
            return found[0]
        if not (known := self.census.kinds.by_name.get(kind)):
            return None
        thing = self.figures.thing(cell, known.type)
        is_same = thing and (not is_exact or cell.text in (thing.title, thing.name))
        return self.figures.name_of(cell, known.type) if is_same else None

    def unknown(self, cell: Cell, kind: str) -> Exception:
        made = (name for each in self._made[kind].values() for _, name in each)
        known = (t.name for t in self.census.mentions if kind in t.kinds)
        hint = suggestion(slug(cell.text), [*made, *known])
        article = "an" if kind[0] in "AEIO" else "a"
        return cell.refused(f"`{cell.text}` is not {article} {kind}. {hint}".strip())

    def opening(self, kind: str, parent: str = "") -> str:
        """The line that declares a kind, or adds to it."""
        is_known = kind in self.kinds or kind in self.census.kinds.by_name
        self.kinds.add(kind)
        return f"extend {kind}" if is_known else f"kind {kind}" + f" is {parent}" * bool(parent)

    def wished(self, wishes: Sequence[str], heading: str) -> str | None:
        """What follows the `=` in a flag about a column; nothing if there is no such flag."""
        self.headings.add(spelt(heading))
        pairs = (wish.partition("=") for wish in wishes)
        return next(
            (rest.strip() for name, _, rest in pairs if spelt(name) == spelt(heading)), None
        )
