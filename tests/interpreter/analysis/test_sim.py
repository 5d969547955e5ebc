"""Balance reports."""

import csv
import json

import pytest
from distributed import LocalCluster

from chitlang.interpreter.analysis.intervals import change_in_share, share
from chitlang.interpreter.frontends.terminal import simulating

RACE = """
    use dice
    value needed = 4
    rule tribes "Each player has a <b>tribe</b>":
        title(player) = if player.seat is 1 then "=Red" else "<i>Blue"
    scenario basic:
        players 2
        play:
            seat(1) chooses way from ["left", "right"] "Which way?"
            let die = roll(d6, "The race")
            end won by (if die >= needed then seat(1) else seat(2))
"""


@pytest.fixture
def sim(chit, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = write(RACE, "race")

    def run(*options, workers=1):
        result = chit("sim", game, "--seed", 1, "--workers", workers, "--json", *options)
        return json.loads(result.stdout)

    return run


def test_intervals_match_the_published_ones():
    """Newcombe (1998), Statistics in Medicine 17: 81/263, and 56/70 against 48/80."""
    assert share(81, 263)[1:] == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert change_in_share((48, 80), (56, 70), 1)[1:] == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_a_fair_game_is_found_fair(sim):
    report = sim("--games", 400)
    assert (report["games"], sum(report["wins"]), report["draws"]) == (400, 400, 0)
    shares = {each["name"]: each for each in report["shares"]}
    assert shares["Seat 1"]["low"] < 1 / 2 < shares["Seat 1"]["high"]
    assert shares["=Red"]["wins"] == report["wins"][0]
    assert report["length"]["median"] == 1


def test_the_result_depends_on_the_seed_alone(sim):
    alone = sim("--games", 30)
    assert sim("--games", 30, workers=2) == alone
    with LocalCluster(
        n_workers=2, processes=False, dashboard_address=None, protocol="tcp", host="127.0.0.1"
    ) as cluster:
        assert sim("--games", 30, "--scheduler", cluster.scheduler_address, workers=2) == alone


@pytest.mark.parametrize(("needed", "is_real"), [(2, True), (4, False)])
def test_a_comparison_tells_a_change_from_noise(sim, write, needed, is_real):
    mod = write(f'mod "Odds" for race\nreplace value needed = {needed}')
    compared = sim("--games", 200, "--compare", mod)["compare"]
    assert compared["changes"][0]["more_than_noise"] is is_real
    assert compared["verdict"].startswith("The difference" if is_real else "No difference")


def test_a_game_that_faults_is_saved_and_the_rest_count(sim, write, chit):
    mod = write(
        """
        mod "Broken" for race
        replace value needed = 4 / (flaw - 1)
        var flaw = 0
        extend basic:
            play:
                seat(1) chooses way from [1, 2] "Which way?"
                flaw = roll(3, "Flaw")
                if needed > 0: end won by seat(1)
        """
    )
    report = sim("--games", 30, "--mod", mod)
    assert 0 < len(report["faults"]) == 30 - report["games"] < 30
    assert "zero" in chit("replay", report["faults"][0]["save"]).stderr


def test_an_interrupt_keeps_what_has_finished(sim, monkeypatch):
    whole = simulating.play_all

    def interrupted(*arguments):
        for number, result in enumerate(whole(*arguments)):
            if number == 7:
                raise KeyboardInterrupt
            yield result

    expected = sim("--games", 7)
    monkeypatch.setattr(simulating, "play_all", interrupted)
    assert sim("--games", 20) == expected


def test_reports_keep_text_as_text(sim, write, tmp_path):
    mod = write('mod "Odds" for race\nreplace value needed = 2')
    sim("--games", 20, "--compare", mod, "--report", "report.html", "--csv", "games.csv")
    page = (tmp_path / "report.html").read_text()
    assert "&lt;i&gt;Blue" in page and "<i>" not in page and "<b>" not in page
    with (tmp_path / "games.csv").open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    assert (len(rows), rows[0]["faction"]) == (80, "'=Red")
    assert "already exists" in sim("--report", "report.html")["diagnostics"][0]["message"]


@pytest.mark.slow
def test_picks_rotate_with_their_players(chit):
    options = ["--picks", "impala,sable", "--seats", "random,random", "--rotate", "--traced", 1]
    report = json.loads(
        chit("sim", "nomad-gods", "--games", 2, "--workers", 1, *options, "--json").stdout
    )
    factions = {
        each["name"]: each["games"] for each in report["shares"] if each["group"] == "faction"
    }
    assert factions == {"Impala": 2, "Sable": 2}
    assert {"name": "movement_factor", "games": 1}.items() <= next(
        each for each in report["rules"] if each["name"] == "movement_factor"
    ).items()


COIN = """
    value edge = 50
    scenario basic:
        players 2
        play: end won by seat(if roll(100, "") <= edge then 1 else 2)
"""


@pytest.mark.parametrize(
    ("edge", "words"),
    [(56, "more than noise for: Seat 1, Seat 2"), (50, "No difference is more than noise")],
)
def test_a_comparison_plays_until_it_can_tell(write, chit, edge, words):
    game = write(COIN, "coin")
    mod = write(f'mod "M" for coin\nreplace value edge = {edge}', "edge")
    found = json.loads(
        chit("sim", game, "--compare", mod, "--seed", 1, "--workers", 1, "--json").output
    )
    seat = found["compare"]["changes"][0]
    assert words in found["compare"]["verdict"]
    assert found["games"] in ((100,) if edge == 50 else (200, 400, 800))
    assert seat["low"] <= (edge - 50) / 100 <= seat["high"]
    assert seat["more_than_noise"] or seat["high"] < 0.05
