"""Checks too long for the test suite.

Run: python tests/support/long_runs.py [trees | walker | GAME [SCENARIO]]
The scenario `all` is each one, at each number of players.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from playouts import CONNECT_FOUR, TIC_TAC_TOE, at_random, play_on, toward_the_paps, walk_tree

from chitlang.interpreter import load
from chitlang.interpreter.bots import answer, greedy

# The Paps, a fortress and a ruin on a hill: between them, every sort of cover.
GOALS = ["paps"] * 5 + ["@3910", "@2732"]
DIGESTS = """
import json, sys
from chitlang.interpreter import resume
print(json.dumps([resume(path).digest() for path in sys.argv[1:]]))
"""


def digests_elsewhere(paths, hash_seed):
    environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed)}
    command = [sys.executable, "-c", DIGESTS, *map(str, paths)]
    return json.loads(subprocess.check_output(command, env=environment))


def trees():
    sequences, endings = walk_tree(load("tic-tac-toe").start(), 10)
    print("tic-tac-toe", sequences, dict(endings))
    assert sequences == TIC_TAC_TOE
    assert endings == {(0,): 131_184, (1,): 77_904, (): 46_080}
    sequences, _ = walk_tree(load("connect-four").start(), 8)
    print("connect-four", sequences)
    assert sequences == CONNECT_FOUR


def random_games(name, scenario, count):
    fired, tally = Counter(), Counter()
    rules = load(name).traced(lambda firing: fired.update([firing.rule.name]))
    scenario = rules.program.scenarios[scenario]
    policy = toward_the_paps if (name, scenario.name) == ("nomad-gods", "basic") else at_random
    with TemporaryDirectory() as folder:
        digests = {}
        for seed in range(count):
            players = scenario.players[seed % len(scenario.players)]
            options = {"khans": seed % 3 > 0} if policy is toward_the_paps else {}
            drawn = partial(policy, goal=GOALS[seed % 7]) if options else policy
            game = play_on(rules.start(scenario.name, players, seed, options), seed, drawn)
            game.check_invariants()
            battles = sum(line.text.startswith("Battle") for line in game.log())
            tally.update(games=1, decisions=game.decisions, battles=battles, draws=not game.winners)
            game.save(path := Path(folder, f"{seed}.json"))
            digests[path] = game.digest()
        print(name, scenario.name, dict(+tally), f"{process_time():.0f} s")
        print("never fired:", [rule for rule in rules.program.own_rules if not fired[rule]])
        assert digests_elsewhere(digests, 4242) == list(digests.values())
        print("every save replays to the same digest under another hash seed")


def every_table(name, count, only):
    """So many games of each scenario, at each number of players."""
    rules = load(name)
    for scenario in (s for s in rules.program.scenarios.values() if not only or s.name in only):
        for players in scenario.players:
            decisions, started = 0, process_time()
            for seed in range(count):
                game = rules.start(scenario.name, players, seed)
                while not game.over:
                    play_on(game, f"{seed}/{game.decisions}", decisions=50).check_invariants()
                decisions += game.decisions
            seconds = process_time() - started
            print(
                f"{scenario.name}, {players}: {decisions:,} decisions, {seconds:.0f} s", flush=True
            )


def against_the_walker(count):
    """The greedy player, in each seat by turns, against one that only makes for the Paps."""
    rules, wins = load("nomad-gods"), 0
    for seed in range(count):

        def policy(game, random, ours=seed % 2):
            is_ours = game.decision.player == ours
            return answer(greedy, game) if is_ours else toward_the_paps(game, random, strays=0)

        wins += play_on(rules.start("basic", 2, seed), seed, policy).winners == [seed % 2]
    print(f"greedy wins {wins} of {count}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("scenario", nargs="?", default="basic")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--only", nargs="*", help="with `all`, keep to these scenarios")
    asked = parser.parse_args()
    if asked.game == "trees":
        trees()
    elif asked.game == "walker":
        against_the_walker(asked.games)
    elif asked.scenario == "all":
        every_table(asked.game, asked.games, asked.only)
    else:
        random_games(asked.game, asked.scenario, asked.games)
