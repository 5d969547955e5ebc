"""A balance report as one HTML file, and the games as a sheet."""

from collections import Counter
from collections.abc import Mapping, Sequence

from chitlang.interpreter.analysis.balance import Balance, changes, verdict
from chitlang.interpreter.frontends.pages import render

_BARS = 20


def as_page(title: str, setting: str, versions: Mapping[str, Balance]) -> str:
    balances = list(versions.values())
    found = changes(*balances) if len(balances) == 2 else []
    lengths = [length for balance in balances for length in balance.lengths] or [0]
    low, step = min(lengths), (max(lengths) - min(lengths)) // _BARS + 1
    histograms = [Counter((n - low) // step for n in balance.lengths) for balance in balances]
    rows: dict[tuple[str, str], list[object]] = {}
    for number, balance in enumerate(balances):
        for tally in balance.tallies:
            rows.setdefault((tally.group, tally.name), [None] * len(balances))[number] = tally
    return render(
        "report.html",
        title=title,
        setting=setting,
        versions=versions,
        rows=rows,
        changes=found,
        verdict=verdict(*balances) if len(balances) == 2 else "",
        bins=[(low + n * step, [each[n] for each in histograms]) for n in range(_BARS)],
        tallest=max(max(each.values(), default=1) for each in histograms),
    )


def as_rows(versions: Mapping[str, Balance]) -> Sequence[Sequence[str | int]]:
    """A row for each seat in each game."""
    rows: list[list[str | int]] = [
        ["rules", "game", "seat", "bot", "faction", "result", "decisions"]
    ]
    for name, balance in versions.items():
        for match in balance.matches:
            for seat, faction in enumerate(match.factions):
                result = "won" if seat in match.winners else "lost" if match.winners else "drawn"
                bot = match.bots[seat]
                rows.append(
                    [name, match.number + 1, seat + 1, bot, faction, result, match.decisions]
                )
    return rows
