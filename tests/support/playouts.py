"""Ways of playing whole games, shared by the tests and the long runs."""

from collections import Counter
from random import Random

# How many move sequences there are of each length, by OpenSpiel 2.0.2.
TIC_TAC_TOE = [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872]
CONNECT_FOUR = [7, 49, 343, 2401, 16807, 117649, 823536, 5673234]


def at_random(game, random):
    return random.choice(game.decision.options)


def toward_the_paps(game, random, goal="paps", strays=0.15):
    """Uniform play wanders off and seldom fights, so most moves make for one hex."""
    decision = game.decision
    moves = [option for option in decision.options if option.id.startswith("move:")]
    hexes = [option for option in decision.options if option.id.removeprefix("to:").isdigit()]
    hexes = [option for option in hexes if len(option.id) > 3]
    if random.random() < strays or not (moves or hexes):
        return at_random(game, random)
    if moves:
        return random.choice(moves)
    target = game.state.engine.program.aliases[goal]

    def steps(option):
        return decision.subject_of(option).distance(target) + 3 * random.random()

    return min(hexes, key=steps)


def play_on(game, seed, policy=at_random, decisions=None):
    random, last = Random(seed), decisions and game.decisions + decisions
    while not game.over and game.decisions != last:
        game.choose(policy(game, random))
    return game


def walk_tree(game, depth):
    """How many move sequences there are of each length, and how the finished games ended."""
    sequences, endings, waiting = Counter(), Counter(), [game]
    while waiting:
        game = waiting.pop()
        if game.over:
            endings[tuple(game.winners)] += 1
            continue
        sequences[game.decisions + 1] += len(game.decision.options)
        for option in game.decision.options if game.decisions + 1 < depth else ():
            waiting.append(game.clone())
            waiting[-1].choose(option)
    return [sequences[ply] for ply in sorted(sequences)], endings
