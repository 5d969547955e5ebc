"""The benchmark's part for the table: a click's time under load, beside an idle one's."""

from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from serving import Client, served

CLICKS = 15


def ready_to_move(hall):
    """In a Full Game for three, against the computer."""
    player = hall.start("nomad-gods", ["human", "greedy", "greedy"], "full")
    player.turn(), player.act("delegate")
    while not (decision := player.turn()["decision"])["prompt"].startswith("Which stack do you"):
        usual = (each for each in decision["options"] if each["is_default"])
        player.choose(next(usual, decision["options"][0])["id"])
    return player


def a_move(player):
    """The answers that pick up a stack and move it, and the places to point at on the way."""
    view = player.turn()
    answers = [view["decision"]["options"][0]["id"]]
    while (
        "Where to"
        not in (draft := player.act("pick", answers=answers).json()["decision"])["prompt"]
    ):
        answers = [*draft["answers"], "pass"]
    ends = [each for each in draft["options"] if each["place"]]
    ends.sort(key=lambda each: "enemy" not in each["label"])
    return draft["answers"], ends, [*view["stacks"]]


def seconds_a_click(player, page, move, points):
    """From the click that moves a stack to the view that shows it: the median."""
    (answers, ends, stacks), times = move, []
    for _ in range(CLICKS):
        draft = {"ticket": player.turn()["ticket"], "answers": answers}
        for stack, end in zip(stacks[:6] if points else [], ends, strict=False):
            page.ask("card", place=stack)
            page.ask("detail", place=stack, is_barred=True, **draft)
            page.ask("ways", **draft)
            page.ask("odds", place=ends[0]["place"], option=end["id"], **draft)
            sleep(0.05)
        started = perf_counter()
        player.post("table/pick", **draft | {"answers": [*answers, ends[-1]["id"]]})
        page.next("view")
        times.append(perf_counter() - started)
        player.act("undo")
        page.next("view")
    return median(times)


def table():
    with TemporaryDirectory() as folder, served(folder) as url:
        player = ready_to_move(hall := Client(url))
        move = a_move(player)
        with player.connected() as page:
            page.next("view")
            idle = seconds_a_click(player, page, move, points=False)
            pointing = seconds_a_click(player, page, move, points=True)
            bots = [hall.start("nomad-gods", ["search", "search"]) for _ in range(4)]
            for each in bots:
                each.view(lambda view: any(line["step"] for line in view["log"]))
            searching = seconds_a_click(player, page, move, points=False)
            assert not any(each.view()["over"] for each in bots)
    print(f"A click: {1000 * idle:.0f} ms; after heavy pointing, {pointing / idle:.2f}x;", end=" ")
    print(f"with four searching bots, {searching / idle:.2f}x")
