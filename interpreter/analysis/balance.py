"""What many games show: who wins, how long it takes, which rules fire, and what a mod changes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from statistics import fmean, median
from typing import Any, NamedTuple

from attrs import frozen

from chitlang.dsl.linking import is_for_testing
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.program import Program
from chitlang.interpreter.analysis import intervals
from chitlang.interpreter.analysis.intervals import Estimate
from chitlang.interpreter.analysis.matches import Match

FEWEST_TO_COMPARE = 10


@frozen
class Tally:
    """A shared win counts for each of its winners."""

    group: str
    name: str
    wins: int
    games: int
    by_game: Mapping[int, bool] | None = None
    """Whether it won each, by the game's number, unless it had two seats in one."""

    @property
    def share(self) -> Estimate:
        return intervals.share(self.wins, self.games)


@frozen
class RuleUse:
    name: str
    summary: str
    games: int
    times: float
    """In an average game."""


class Action(NamedTuple):
    offered: int
    taken: int


@frozen
class Change:
    group: str
    name: str
    estimate: Estimate


class Balance:
    def __init__(
        self, program: Program, players: int, matches: Sequence[Match], looks: int = 1
    ) -> None:
        """`looks` is how many times the results may be looked at before play is stopped."""
        self.looks = looks
        self.matches = [match for match in matches if not match.fault]
        self.faults = [match for match in matches if match.fault]
        self.games, self.lengths = len(self.matches), [match.decisions for match in self.matches]
        self.wins = [sum(seat in m.winners for m in self.matches) for seat in range(players)]
        self.draws = sum(not match.winners for match in self.matches)
        paid = [match.payoffs for match in self.matches if match.payoffs]
        self.payoffs = [*map(fmean, zip(*paid, strict=True))]
        """Each seat's mean, over the games that ended with payoffs."""
        self.tallies = [
            *(self._of_seat(f"Seat {n + 1}", n) for n in range(players)),
            self._of_seat("Drawn", None),
            *self._by("faction", [match.factions for match in self.matches]),
            *self._by("bot", [match.bots for match in self.matches]),
        ]
        traced = [match.fired for match in self.matches if match.fired is not None]
        self.traced = len(traced)
        uses = (
            RuleUse(
                name,
                program.rules[name].about.summary,
                sum(name in fired for fired in traced),
                fmean(fired.get(name, 0) for fired in traced),
            )
            for name in (program.own_rules if traced else ())
        )
        self.rules = sorted(uses, key=lambda use: (-use.times, use.name))
        offered, taken = Counter[str](), Counter[str]()
        for match in self.matches:
            offered.update(match.offered)
            taken.update(match.taken)
        self.actions = {name: Action(times, taken[name]) for name, times in sorted(offered.items())}
        """In the traced games."""
        self.endings = Counter(match.ended_by for match in self.matches if match.ended_by)
        mods = (parse(m.source)[0] for m in program.rulebook.modules if m.role == "mod")
        rules = (each for mod in mods for each in mod.declarations if not is_for_testing(each))
        words = {word for each in rules for word in each.span.words}
        self.new_actions = {name: each for name, each in self.actions.items() if name in words}
        """Those that a mod names."""

    def _by(self, group: str, names: Sequence[Sequence[str]]) -> Iterator[Tally]:
        """Nothing, if it would only repeat the seats or lump them all together."""
        results: dict[str, list[tuple[int, bool]]] = defaultdict(list)
        for match, seated in zip(self.matches, names, strict=True):
            for seat, name in enumerate(seated):
                results[name].append((match.number, seat in match.winners))
        is_by_seat = all(name.startswith("Player ") for name in results)
        for name, games in sorted(results.items()) if len(results) > 1 and not is_by_seat else ():
            by_game = dict(games) if len(dict(games)) == len(games) else None
            yield Tally(group, name, sum(won for _, won in games), len(games), by_game)

    def _of_seat(self, name: str, seat: int | None) -> Tally:
        won = {m.number: not m.winners if seat is None else seat in m.winners for m in self.matches}
        return Tally("seat", name, sum(won.values()), self.games, won)

    @property
    def length(self) -> dict[str, float]:
        lengths = self.lengths or [0]
        figures = min(lengths), median(lengths), round(fmean(lengths), 1), max(lengths)
        return dict(zip(("least", "median", "mean", "most"), figures, strict=True))

    def as_data(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "wins": self.wins,
            "draws": self.draws,
            "payoffs": self.payoffs,
            "shares": [
                {"group": t.group, "name": t.name, "wins": t.wins, "games": t.games}
                | t.share._asdict()
                for t in self.tallies
            ],
            "endings": self.endings,
            "length": self.length,
            "traced": self.traced,
            "actions": {name: each._asdict() for name, each in self.actions.items()},
            "rules": [{"name": r.name, "games": r.games, "times": r.times} for r in self.rules],
        }


def changes(before: Balance, after: Balance) -> list[Change]:
    """Empty if there were too few games to say anything."""
    if min(before.games, after.games) < FEWEST_TO_COMPARE:
        return []
    old = {(tally.group, tally.name): tally for tally in before.tallies}
    pairs = [(old[key], new) for new in after.tallies if (key := (new.group, new.name)) in old]
    comparisons = (len(pairs) + 1) * before.looks
    found = [Change(one.group, one.name, _change(one, other, comparisons)) for one, other in pairs]
    length = intervals.change_in_mean(before.lengths, after.lengths, comparisons)
    return [*found, Change("length", "Decisions", length)]


def _change(old: Tally, new: Tally, comparisons: int) -> Estimate:
    """Games with one number have the same dice, so those that end alike cancel out."""
    if not (old.by_game and new.by_game and old.by_game.keys() == new.by_game.keys()):
        return intervals.change_in_share((old.wins, old.games), (new.wins, new.games), comparisons)
    gaps = [new.by_game[number] - won for number, won in old.by_game.items()]
    return intervals.paired_change(gaps.count(1), gaps.count(-1), len(gaps), comparisons)


def _widest(found: Sequence[Change]) -> float:
    return max(max(c.estimate.high, -c.estimate.low) for c in found if c.group != "length")


def is_settled(found: Sequence[Change], difference: float) -> bool:
    """Whether some share of wins has surely changed, or none can have changed by so much."""
    is_real = any(each.estimate.excludes_zero for each in found if each.group != "length")
    return is_real or (bool(found) and _widest(found) < difference)


def verdict(before: Balance, after: Balance) -> str:
    untaken = [n for n, each in after.actions.items() if not (each.taken or n in before.actions)]
    names = ", ".join(f"`{name}`" for name in untaken)
    caveat = f" But nobody took {names} in {after.traced} games, so this says little of that."
    return _in_words(changes(before, after)) + caveat * bool(untaken)


def _in_words(found: Sequence[Change]) -> str:
    if not found:
        return f"It takes at least {FEWEST_TO_COMPARE} games of each to compare them."
    real = [change.name for change in found if change.estimate.excludes_zero]
    bound = f"No share of wins has changed by more than {ceil(100 * _widest(found))} points."
    if not real:
        return f"No difference is more than noise. {bound}"
    is_only_length = all(c.group == "length" for c in found if c.estimate.excludes_zero)
    return (
        f"The difference is more than noise for: {', '.join(real)}." + f" {bound}" * is_only_length
    )
