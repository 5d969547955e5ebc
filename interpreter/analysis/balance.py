"""What many games show: who wins, how long it takes, which rules fire, and what a mod changes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import Any

from attrs import frozen

from chitlang.dsl.program import Program
from chitlang.interpreter.analysis import intervals
from chitlang.interpreter.analysis.intervals import Estimate
from chitlang.interpreter.analysis.matches import Match

_FEWEST_TO_COMPARE = 10


@frozen
class Tally:
    """A shared win counts for each of its winners."""

    group: str
    name: str
    wins: int
    games: int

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


@frozen
class Change:
    group: str
    name: str
    estimate: Estimate


class Balance:
    def __init__(self, program: Program, players: int, matches: Sequence[Match]) -> None:
        self.matches = [match for match in matches if not match.fault]
        self.faults = [match for match in matches if match.fault]
        self.games, self.lengths = len(self.matches), [match.decisions for match in self.matches]
        self.wins = [sum(seat in m.winners for m in self.matches) for seat in range(players)]
        self.draws = sum(not match.winners for match in self.matches)
        paid = [match.payoffs for match in self.matches if match.payoffs]
        self.payoffs = [*map(fmean, zip(*paid, strict=True))]
        """Each seat's mean, over the games that ended with payoffs."""
        self.tallies = [
            *(Tally("seat", f"Seat {n}", wins, self.games) for n, wins in enumerate(self.wins, 1)),
            Tally("seat", "Drawn", self.draws, self.games),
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

    def _by(self, group: str, names: Sequence[Sequence[str]]) -> Iterator[Tally]:
        """Nothing, if it would only repeat the seats or lump them all together."""
        played, won = Counter[str](), Counter[str]()
        for match, seated in zip(self.matches, names, strict=True):
            played.update(seated)
            won.update(seated[seat] for seat in match.winners)
        is_by_seat = all(name.startswith("Player ") for name in played)
        if len(played) > 1 and not is_by_seat:
            yield from (Tally(group, name, won[name], played[name]) for name in sorted(played))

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
            "length": self.length,
            "traced": self.traced,
            "rules": [{"name": r.name, "games": r.games, "times": r.times} for r in self.rules],
        }


def changes(before: Balance, after: Balance) -> list[Change]:
    """Empty if there were too few games to say anything."""
    if min(before.games, after.games) < _FEWEST_TO_COMPARE:
        return []
    old = {(tally.group, tally.name): tally for tally in before.tallies}
    pairs = [(old[key], new) for new in after.tallies if (key := (new.group, new.name)) in old]
    comparisons = len(pairs) + 1
    found = [
        Change(
            one.group,
            one.name,
            intervals.change_in_share(
                (one.wins, one.games), (other.wins, other.games), comparisons
            ),
        )
        for one, other in pairs
    ]
    length = intervals.change_in_mean(before.lengths, after.lengths, comparisons)
    return [*found, Change("length", "Decisions", length)]


def verdict(found: Sequence[Change]) -> str:
    if not found:
        return f"It takes at least {_FEWEST_TO_COMPARE} games of each to compare them."
    if real := [change.name for change in found if change.estimate.excludes_zero]:
        return f"The difference is more than noise for: {', '.join(real)}."
    widest = max(c.estimate.high - c.estimate.value for c in found if c.group != "length")
    return f"No difference is more than noise. One of up to {widest:.0%} could have been missed."
