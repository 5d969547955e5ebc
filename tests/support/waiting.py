"""The benchmark's part `waits`: what people wait for, beside a commit with no machine code."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

BEFORE, ROUNDS = "8bfe1d7", 3
CHIT = "from chitlang.interpreter.frontends.terminal.commands import main; main()"
SAVES = """
from chitlang.interpreter import load
from chitlang.interpreter.analysis.contests import contest_in
from chitlang.interpreter.bots import answer, bot_named
game = load("nomad-gods").start("full", 5, 1)
while not game.over:
    game.choose(answer(bot_named("random"), game))
game.save("full.json")
game = load("nomad-gods").start("basic", 2, 1)
while not (contest_in(game.state, None) and game.decision.options[1:]):
    game.choose(answer(bot_named("greedy"), game))
game.save("battle.json")
"""
MOD = """mod "Keen" for nomad-gods

rule keen "A disrupted unit fights harder":
    cf(unit) += {} when unit.disrupted
"""


@contextmanager
def checked_out(commit):
    """A folder in which Python imports that commit."""
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", "--prefix=chitlang/", commit])
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        yield folder


def running(code, *arguments):
    def seconds(folder):
        started, command = perf_counter(), [sys.executable, "-c", code, *map(str, arguments)]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, input=b"")
        return perf_counter() - started

    return seconds


class Editor:
    """As little of a client as will time the server."""

    def __init__(self, server, path):
        self._server, self.document = server, {"uri": path.as_uri(), "version": 0}
        self.ask("initialize", capabilities={})
        opened = self.document | {"languageId": "chit", "text": MOD.format(0)}
        self.tell("textDocument/didOpen", textDocument=opened)
        self.wait_for("method", "textDocument/publishDiagnostics")

    def tell(self, method, id=None, **params):
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        body = json.dumps(message | ({"id": id} if id else {})).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._server.stdin.flush()

    def ask(self, method, **params):
        self.tell(method, method, **params)
        return self.wait_for("id", method)["result"]

    def wait_for(self, key, value):
        while True:
            length, *_ = iter(self._server.stdout.readline, b"\r\n")
            if (found := json.loads(self._server.stdout.read(int(length[15:])))).get(key) == value:
                return found


def keystroke(completes):
    def seconds(folder):
        command, pipe, times = [sys.executable, "-c", CHIT, "lsp"], subprocess.PIPE, []
        with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe) as server:
            editor = Editor(server, Path(folder, "keen.chit"))
            for version in range(1, 4):
                started, changes = perf_counter(), [{"text": MOD.format(version)}]
                document = editor.document | {"version": version}
                editor.tell("textDocument/didChange", textDocument=document, contentChanges=changes)
                if completes:
                    place = {"line": 3, "character": MOD.splitlines()[3].index(".") + 1}
                    assert editor.ask(
                        "textDocument/completion", textDocument=document, position=place
                    )
                    times.append(perf_counter() - started)
                editor.wait_for("method", "textDocument/publishDiagnostics")
                times += [perf_counter() - started] * (not completes)
            server.terminate()
        return min(times)

    return seconds


def waits():
    """On the clock, with warm caches. Both open the same saves, which the older one makes."""
    with checked_out(BEFORE) as old, checked_out("HEAD") as new:
        running(SAVES)(old)
        full, battle = Path(old, "full.json"), Path(old, "battle.json")
        for name, seconds in {
            "check": running(CHIT, "check", "nomad-gods"),
            "test": running(CHIT, "test", "nomad-gods"),
            "test --mutate": running(CHIT, "test", "nomad-gods", "--mutate"),
            "resume": running(CHIT, "resume", full),
            "resume, by the API": running(
                f"import chitlang.interpreter as c; c.resume({str(full)!r})"
            ),
            "odds": running(CHIT, "odds", battle),
            "completion": keystroke(completes=True),
            "mistakes": keystroke(completes=False),
        }.items():
            rounds = [(seconds(old), seconds(new)) for _ in range(ROUNDS)]
            then, now = map(min, zip(*rounds, strict=True))
            print(f"{name}: {now:.2f} s; {now / then:.2f}x the time at {BEFORE}", flush=True)
