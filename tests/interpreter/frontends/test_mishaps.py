"""Our own bugs, odd characters, odd systems and Ctrl-C each get a clear line."""

import asyncio
import json
import mimetypes
import signal
import socket
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from attrs import evolve
from distributed import LocalCluster
from serving import COMMAND, Client

from chitlang.interpreter import load, resume
from chitlang.interpreter.analysis import matches
from chitlang.interpreter.frontends.bugs import OURS
from chitlang.interpreter.frontends.terminal.common import BUG_STATUS
from chitlang.interpreter.frontends.web.app import make_app
from chitlang.interpreter.frontends.web.hall import Hall
from chitlang.interpreter.play import saves
from chitlang.interpreter.runtime.registry import BUILTINS

GAME = """
scenario basic:
    players 2
    play:
        seat(1) chooses way from [1, 2] "Which way?"
        seat(2) chooses pace from [1, 2] "How fast?"
        roll(6, "Luck")
        end drawn
"""


@pytest.fixture
def game(write):
    return write(GAME, "walk")


@pytest.fixture
def plant(monkeypatch):
    def in_place_of_roll(function):
        monkeypatch.setitem(BUILTINS, "roll", evolve(BUILTINS["roll"], function=function))

    return in_place_of_roll


def missing_key(*given):
    raise KeyError("a secret")


def endless(*given):
    return endless()


@pytest.fixture
def send(game, tmp_path):
    """A server in this process, where a bug can be planted."""
    transport = httpx.ASGITransport(make_app(Hall(tmp_path / "saves", str(game)), ["localhost"]))
    client = httpx.AsyncClient(transport=transport, base_url="http://localhost")
    return lambda *what, **given: asyncio.run(client.request(*what, **given))


def seated(send, *seats):
    """Sends one of the host's requests at a new table."""
    order = {"game": "walk", "scenario": "basic", "seats": seats}
    key = send("POST", "/hall/start", json={"order": order}).json()["key"]
    headers = {"Authorization": f"Bearer {key}"}
    return lambda action, **given: send("POST", f"/table/{action}", json=given, headers=headers)


@pytest.mark.parametrize(("bug", "sort"), [(missing_key, KeyError), (endless, RecursionError)])
def test_our_bug_reaches_a_program_as_itself(game, plant, bug, sort):
    plant(bug)
    played = load(game).start(seed=1)
    played.choose("1")
    with pytest.raises(sort):
        played.choose("1")
    assert played.decision.prompt == "How fast?"


def test_play_owns_our_bug_and_keeps_the_game(game, plant, chit, tmp_path):
    plant(missing_key)
    save = tmp_path / "save.json"
    result = chit("play", game, "--seats", "human,random", "--save", save, typed=["1"])
    assert result.exit_code == BUG_STATUS
    assert OURS in result.stderr and "Traceback" not in result.output
    assert "in missing_key" in Path(result.stderr.rpartition("the file ")[2].strip()).read_text()
    assert resume(save).decision.prompt == "How fast?"


@pytest.mark.parametrize("command", [("sim", "--workers", 1), ("fuzz",)], ids=lambda each: each[0])
def test_no_tool_takes_our_bug_for_a_fault(game, plant, chit, command, tmp_path):
    plant(missing_key)
    result = chit(*command, game, "--games", 2, "--out", tmp_path / "out", "--json")
    [diagnostic] = json.loads(result.stdout)["diagnostics"]
    assert (result.exit_code, diagnostic["message"][: len(OURS)]) == (BUG_STATUS, OURS)


def test_the_server_owns_our_bug_in_a_request(send, plant, capsys):
    plant(missing_key)
    ask = seated(send, "human", "human")
    ask("choose", ticket=ask("view").json()["ticket"], answers=["1"])
    answer = ask("choose", ticket=ask("view").json()["ticket"], answers=["1"])
    assert answer.json()["error"].startswith(OURS) and "a secret" not in answer.text
    assert "Please report it" in capsys.readouterr().err
    assert ask("view").json()["decision"]["prompt"] == "How fast?"


def test_the_server_owns_our_bug_in_the_computers_turn(send, plant):
    plant(missing_key)
    ask = seated(send, "human", "random")
    ask("choose", ticket=ask("view").json()["ticket"], answers=["1"])
    while not (view := ask("view").json())["fault"]:
        time.sleep(0.01)
    assert view["fault"].startswith(OURS)
    assert ask("undo", ticket=view["ticket"]).status_code == 200
    assert ask("view").json()["decision"]["prompt"] == "Which way?"


def test_content_types_do_not_come_from_the_system(send, monkeypatch):
    mimetypes.init()
    wanted = {
        "/": "text/html",
        "/main.js": "text/javascript",
        "/map.js": "text/javascript",
        "/page.css": "text/css",
        "/icon.svg": "image/svg+xml",
    }
    for suffix in (".html", ".js", ".css", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("main.js")[0] == "text/plain"
    sent = {path: send("GET", path).headers["content-type"].partition(";")[0] for path in wanted}
    assert sent == wanted


@pytest.mark.parametrize(
    "body",
    [
        rb'{"order": {"game": "walk", "scenario": "\ud800", "seats": ["human", "human"]}}',
        rb'{"\udc00": 1}',
        b'{"order": "\xed\xa0\x80"}',
    ],
)
def test_a_lone_surrogate_in_a_request(send, body):
    answer = send("POST", "/hall/start", content=body, headers={"Content-Type": "application/json"})
    assert (answer.status_code, "not Unicode" in answer.json()["error"]) == (400, True)


def test_a_lone_surrogate_in_a_save(send, game, chit, tmp_path):
    (tmp_path / "saves").mkdir(exist_ok=True)
    load(game).start(seed=1).save(save := tmp_path / "saves" / "odd.json", ["\ud800", "human"])
    [listed] = send("POST", "/hall/contents", json={}).json()["saves"]
    assert listed["name"] == "odd.json"
    save.write_text(save.read_text().replace('"basic"', r'"\ud800"', 1))
    assert "is damaged" in send("POST", "/hall/resume", json={"name": "odd.json"}).json()["error"]
    assert "is damaged" in chit("replay", save).stderr


def test_a_lone_surrogate_in_an_argument(game, chit, tmp_path):
    result = chit("serve", "--host", "\udcff", "--port", 0)
    assert (result.exit_code, "is not a host's name" in result.stderr) == (1, True)
    odd = game.rename(game.with_name("walk\udcff.chit"))
    result = chit("book", odd, "--out", tmp_path / "book.html")
    assert (result.exit_code, "is not Unicode" in result.stderr) == (1, True)


def test_a_seed_in_a_save_that_is_no_number(game, chit, tmp_path):
    played = load(game).start(seed=1)
    played.save(saved := tmp_path / "save.json")
    setup = evolve(saves.read(saved).setup, seed="one")
    saved.write_text(saves.as_text(played.program.rulebook, setup, [], []))
    assert "damaged at setup: the seed" in chit("replay", saved).stderr


def test_a_cluster_with_no_workers(game, chit, monkeypatch):
    monkeypatch.setattr(matches, "_SECONDS_FOR_A_WORKER", 0.1)
    with LocalCluster(
        n_workers=0, processes=False, dashboard_address=None, protocol="tcp", host="127.0.0.1"
    ) as cluster:
        result = chit("sim", game, "--scheduler", cluster.scheduler_address)
    assert (result.exit_code, "has no workers" in result.stderr) == (1, True)


def test_ctrl_c_ends_the_pages_connections_and_the_workers(game, tmp_path):
    command = [*COMMAND, "serve", game, "--port", "0", "--saves", tmp_path / "saves"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            url = server.stdout.readline().split()[-1]
            host = Client(url).start("connect-four", ["search:500s", "human"])
            head = "POST /table/view HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n"
            address = "127.0.0.1", urlsplit(url).port
            with host.connected() as page, socket.create_connection(address) as slow:
                slow.sendall(f"{head}Content-Type: application/json\r\n\r\n".encode())
                page.next("view")
                server.send_signal(signal.SIGINT)
                # A worker that was left would keep the pipes open.
                said = server.communicate(timeout=60)[1]
            assert (server.returncode, said) == (0, "The table is closed. Every game is saved.\n")
        finally:
            server.kill()
