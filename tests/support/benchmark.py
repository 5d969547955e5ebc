"""Our speed beside the peers', in one process: python tests/support/benchmark.py [PART ...]

Needs the `benchmark` extra. Games are random playouts through each library's public interface, and
only decisions with two or more options count. Times are CPU seconds, the best of several rounds.
"""

import json
import re
import resource
import subprocess
import sys
import tracemalloc
from collections import Counter
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from shutil import copytree
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from clicking import table
from serving import COMMAND
from waiting import checked_out, waits

from chitlang.dsl.loading.files import RULESETS
from chitlang.interpreter import load
from chitlang.interpreter.bots import bot_named

ROUNDS, SECONDS = 5, 0.6
PORTS = Path(__file__).parent / "ports"


def ours(rules, **setup):
    seeds = count()

    def playout(random):
        game, decisions = rules.start(seed=next(seeds), **setup), 0
        while not game.over:
            options = game.decision.options
            decisions += len(options) > 1
            game.choose(random.choice(options))
        return decisions

    return playout


def open_spiel(name):
    import open_spiel.python.games  # noqa: F401
    import pyspiel

    game = pyspiel.load_game(name)

    def playout(random):
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            actions = state.legal_actions()
            decisions += len(actions) > 1
            state.apply_action(random.choice(actions))
        return decisions

    return playout


def petting_zoo():
    from pettingzoo.classic.connect_four.connect_four import raw_env

    table = raw_env()

    def playout(random):
        table.reset()
        decisions = 0
        while not any(table.terminations.values()):
            actions = table.observe(table.agent_selection)["action_mask"].nonzero()[0]
            decisions += len(actions) > 1
            table.step(int(random.choice(actions)))
        return decisions

    return playout


def rates(*playouts):
    """Decisions a second. The rivals take turns, so that a busy spell hinders them alike."""
    best = [0.0] * len(playouts)
    for round_ in range(ROUNDS):
        for place, playout in enumerate(playouts):
            random, decisions, started = Random(round_), 0, process_time()
            while process_time() - started < SECONDS:
                decisions += sum(playout(random) for _ in range(20))
            best[place] = max(best[place], decisions / (process_time() - started))
    return best


def classics():
    for name, peer, rival, native in (
        ("tic-tac-toe", "OpenSpiel's Python", open_spiel("python_tic_tac_toe"), "tic_tac_toe"),
        ("connect-four", "PettingZoo", petting_zoo(), "connect_four"),
    ):
        us, them, compiled = rates(ours(load(name)), rival, open_spiel(native))
        print(f"{name}: {us:,.0f}/s; {us / them:.2f}x {peer} ({them:,.0f}/s);", end=" ")
        print(f"{us / compiled:.2f}x OpenSpiel's C++ ({compiled:,.0f}/s)")


def full_games(rules, games=4):
    """Seconds a decision and seconds a game, after one game to compile the rules."""
    playout = ours(rules, scenario="full", players=5)
    playout(Random(0))
    started = process_time()
    decisions = sum(playout(Random(seed)) for seed in range(1, games + 1))
    seconds = process_time() - started
    return seconds / decisions, seconds / games


def full_game():
    rules = load("nomad-gods")
    (moves,) = rates(open_spiel("python_tic_tac_toe"))
    decision, whole = full_games(rules)
    print(
        f"Full Game: {decision * 1e3:.2f} ms or {decision * moves:.1f} moves a decision;", end=" "
    )
    print(f"{whole:.1f} s or {whole * moves:,.0f} moves a game")
    game, random = rules.start("full", 5, 1), Random(1)
    while game.decisions < 1000:
        game.choose(random.choice(game.decision.options))
    started = process_time()
    for _ in range(10_000):
        game.clone()
    print(f"a clone: {(process_time() - started) * 100:.1f} microseconds")


SPECIAL_UNIT = """
Unit extra_{n} [99.{n}] "Extra {n}":
    combat = 3, movement = 4
    exempt self from climbing, river_melee
    melee_cf(unit, _) += 1 at bonus when is_with(self, unit)
    forbid may_step(unit, _, target) when target is place and unit.disrupted
    after enter(unit, hex) when hex is place and unit is not self:
        log "{{unit}} meets {{self}}"
"""


def special_units(folder, number):
    units = "".join(SPECIAL_UNIT.format(n=n) for n in range(number))
    (mod := Path(folder, f"extras-{number}.chit")).write_text(
        f'mod "Extras" for nomad-gods\n{units}'
    )
    return mod


def wider_prax(folder):
    """Ten times the area: the map runs on to the south, as open sea."""
    game = copytree(RULESETS / "nomad-gods", Path(folder, "nomad-gods"))
    lines = []
    for line in (game / "03-map.chit").read_text().replace("50 by 36", "170 by 106").split("\n"):
        number, _, marks = line.strip().partition(' "')
        if not number.isdigit():
            lines.append(line)
            continue
        filler = "~" if '"~" ground' in "\n".join(lines[-60:]) else "."
        rows = [marks[:-1], *[""] * (70 if int(number) == 36 else 0)]
        lines += (
            f'        {int(number) + n} "{row.ljust(170, filler)}"' for n, row in enumerate(rows)
        )
    (game / "03-map.chit").write_text("\n".join(lines))
    for file in game.glob("*.chit"):  # So large a board numbers its hexes with six digits.
        file.write_text(re.sub(r"@(\d\d)(\d\d)", r"@0\g<1>0\g<2>", file.read_text()))
    return game


def scaling():
    plain, _ = full_games(load("nomad-gods"))
    with TemporaryDirectory() as folder:
        crowded, _ = full_games(load("nomad-gods", [special_units(folder, 1000)]))
        print(f"1,000 more special units: {crowded / plain:.2f}x a decision")
        wide, _ = full_games(load(wider_prax(folder)))
        print(f"10x the map: {wide / plain:.2f}x a decision")


def loading():
    with TemporaryDirectory() as folder:
        costs = []
        for number in (500, 5000):
            game = Path(folder, f"game{number}")
            game.mkdir()
            for part in range(number // 100):
                names = range(part * 100, part * 100 + 100)
                (game / f"{part}.chit").write_text("".join(PLAIN_UNIT.format(n=n) for n in names))
            (game / "game.chit").write_text(PLAIN_GAME)
            started = process_time()
            load(game)
            seconds = process_time() - started
            tracemalloc.start()
            load(game.rename(game.with_name(f"again{number}")))
            costs.append((seconds, tracemalloc.get_traced_memory()[1]))
            tracemalloc.stop()
    (time, memory), (more_time, more_memory) = costs
    print(
        f"10x the rule text: {more_time / time:.1f}x the time,",
        f"{more_memory / memory:.1f}x the memory",
    )


PLAIN_GAME = """game "Many units"
use hexes
use movement
scenario basic:
    players 2
    play: end drawn
"""
PLAIN_UNIT = """
value reach_{n}(unit) = unit.allowance + {n}
Unit unit_{n} [{n}] "Unit {n}":
    allowance(self) += 1 when owner is not nothing
    after enter(self, hex) when self.reach_{n} > 3:
        log "{{self}} comes to {{hex}}"
"""
FIRST_PROMPT = "from chitlang.interpreter import load; load('nomad-gods').start().decision.prompt"


def start_up():
    times = []
    for _ in range(3):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, "-c", FIRST_PROMPT], check=True)
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    print(f"first prompt, once cached: {min(times):.2f} s")


def memory():
    """Run this part alone, since the figure is the peak of the whole process."""
    playout = ours(load("nomad-gods"), scenario="full", players=5)
    for game in range(1, 51):
        playout(Random(game))
        if game in (1, 10, 50):
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            print(f"after {game} Full Games: {peak} MB")


def games_a_second(play):
    """`play` is given a number of games, and is timed on the clock, since it may use a thread."""
    play(games := 8)
    while True:
        started = perf_counter()
        play(games := games * 4)
        if (seconds := perf_counter() - started) > SECONDS / 2:
            return games / seconds


def rollouts():
    """OpenSpiel's evaluator plays its games wholly in C++."""
    import pyspiel

    def theirs(game, games):
        evaluator = pyspiel.RandomRolloutEvaluator(games, 1)
        bot = pyspiel.MCTSBot(game, evaluator, 2, 1, 100, False, 1, False)
        bot.mcts_search(game.new_initial_state())

    for name in ("tic-tac-toe", "connect-four", *sorted(PORTS.glob("*.chit"))):
        rules, name = load(name), Path(name).stem
        game = pyspiel.load_game(name.replace("-", "_"))
        rivals = partial(rules.playouts, seed=1), partial(theirs, game)
        rounds = [[*map(games_a_second, rivals)] for _ in range(2)]
        us, them = map(max, zip(*rounds, strict=True))
        print(f"{name}: {us:,.0f} games/s; {us / them:.2f}x OpenSpiel's C++ ({them:,.0f}/s)")


def duel(games=20, seconds=0.1):
    """`search` against OpenSpiel's MCTSBot at Connect Four. Each is given the same time a move."""
    import pyspiel

    rules, theirs = load("connect-four"), pyspiel.load_game("connect_four")

    def rival(simulations, seed):
        evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
        return pyspiel.MCTSBot(theirs, evaluator, 2, simulations, 1000, True, seed, False)

    started = perf_counter()
    rival(50_000, 0).step(theirs.new_initial_state())
    simulations, ends = int(50_000 * seconds / (perf_counter() - started)), Counter()
    for number in range(games):
        game, state, random = rules.start(), theirs.new_initial_state(), Random(number)
        ours, bot = bot_named(f"search:{seconds}s"), rival(simulations, number)
        while not game.over:
            is_ours = game.decision.player == number % 2
            column = ord(ours(game, random).id[0]) - ord("a") if is_ours else bot.step(state)
            game.choose(f"{chr(ord('a') + column)}1")
            state.apply_action(column)
        ends["drawn" if not game.winners else "won" if number % 2 in game.winners else "lost"] += 1
    print(f"search against MCTSBot ({simulations:,} simulations a move): {dict(ends)}")


RELEASE = "17ff5cc"
GREEDY_GAMES = """
import gc, sys, time
from chitlang.interpreter import load
from chitlang.interpreter.bots import answer, bot_named
gc.set_threshold(50_000)
name, scenario, players, games = sys.argv[1:]
rules = load(name)
for seed in range(1 + int(games)):
    started = time.perf_counter() if seed == 1 else started if seed else 0
    game = rules.start(scenario, int(players), seed)
    while not game.over:
        game.choose(answer(bot_named("greedy"), game))
print(int(games) / (time.perf_counter() - started))
"""


def fuzzed(package, folder, minutes):
    chit = f"from chitlang.interpreter.{package}.commands import main; main()"
    arguments = "fuzz", "nomad-gods", "--minutes", f"{minutes}", "--seed", "1", "--json"
    run = subprocess.run(
        [sys.executable, "-c", chit, *arguments], cwd=folder, capture_output=True, check=False
    )
    return json.loads(run.stdout)["decisions"]


def fuzzing(minutes=5):
    """On the clock, compiling and all."""
    with checked_out(RELEASE) as old, TemporaryDirectory() as new:
        then, now = fuzzed("terminal", old, minutes), fuzzed("frontends.terminal", new, minutes)
    print(f"Fuzzed in {minutes} minutes: {now:,} decisions; {now / then:.0f}x the release")


def greedy_games():
    """Beside the release, which is taken from git. Neither is timed while it compiles."""
    with checked_out(RELEASE) as folder:
        for name, scenario, players, games in (
            ("nomad-gods", "basic", 2, 16),
            ("nomad-gods", "full", 5, 2),
            ("kralorela", "history", 4, 8),
        ):
            command = [sys.executable, "-c", GREEDY_GAMES, name, scenario, f"{players}", f"{games}"]
            old = float(subprocess.check_output(command, cwd=folder))
            rules, started = load(name), perf_counter()
            play = partial(rules.playouts, seed=1, seats=["greedy"] * players, scenario=scenario)
            play(8)
            first, new = perf_counter() - started, games_a_second(play)
            print(f"{name} {scenario}: {new:.1f} games/s; {new / old:.0f}x the release;", end=" ")
            print(f"compiled in {first - 8 / new:.1f} s")


COMPILING = """
import sys, time
from chitlang.interpreter import load
from chitlang.interpreter.bulk.machines import machine_for
state = load("nomad-gods", [sys.argv[1]]).start(dice="manual").state
started = time.perf_counter()
assert machine_for(state)
print(time.perf_counter() - started)
"""


def compiling():
    """Each with a mod that no cache has seen."""
    checks, compiles = [], []
    with TemporaryDirectory() as folder:
        for _ in range(3):
            mod = special_units(folder, 1)
            mod.write_text(mod.read_text().replace("+= 1", f"+= {Random().getrandbits(24)}"))
            started = perf_counter()
            subprocess.check_output([*COMMAND, "check", "nomad-gods", "--mod", mod])
            checks.append(perf_counter() - started)
            compiles.append(float(subprocess.check_output([sys.executable, "-c", COMPILING, mod])))
    print(f"compiling: {min(compiles):.1f} s; {min(compiles) / min(checks):.1f}x chit check")


PARTS = {part.__name__: part for part in (memory, start_up, classics, full_game, scaling, loading)}
PARTS |= {"rollouts": rollouts, "greedy_games": greedy_games, "duel": duel, "fuzzing": fuzzing}
PARTS |= {"compiling": compiling, "table": table, "waits": waits}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
