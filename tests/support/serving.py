"""A real `chit serve`, and a client for it, shared by the web tests."""

import json
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import trustme
from websockets.sync.client import connect

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
HTTP = httpx.Client(timeout=60, trust_env=False, limits=httpx.Limits(max_keepalive_connections=0))
COMMAND = [
    sys.executable,
    "-c",
    "from chitlang.interpreter.frontends.terminal.commands import main; main()",
]


@contextmanager
def served(folder, *arguments, port=0):
    """Gives the link that it prints. It is killed at the end, with no chance to tidy up."""
    options = ["--port", port, "--saves", folder, "--seed", 3, "--pace", 0, "--json"]
    command = [*COMMAND, "serve", *map(str, [*arguments, *options])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield json.loads("".join(server.stdout.readline() for _ in range(3)))["url"]
        finally:
            server.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def proxied(folder, outer, inner):
    """nginx on loopback, with the `location` that the manual gives."""
    manual = (Path(__file__).parents[2] / "docs" / "distance.md").read_text(encoding="utf-8")
    location = manual.partition("```nginx")[2].partition("```")[0].replace("8642", str(inner))
    certificate = trustme.CA().issue_cert("localhost").private_key_and_cert_chain_pem
    certificate.write_to_path(pem := folder / "site.pem")
    temporary = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (settings := folder / "nginx.conf").write_text(
        f"""
        user root root; daemon off; master_process off; pid {folder}/nginx.pid;
        events {{}}
        http {{
            access_log off; {" ".join(f"{each}_temp_path {folder}/{each};" for each in temporary)}
            server {{
                listen 127.0.0.1:{outer} ssl; ssl_certificate {pem}; ssl_certificate_key {pem};
                {location}
            }}
        }}"""
    )
    with subprocess.Popen([NGINX, "-e", "stderr", "-p", folder, "-c", settings]) as proxy:
        try:
            while not (folder / "nginx.pid").exists():
                assert proxy.poll() is None
                time.sleep(0.02)
            yield
        finally:
            proxy.kill()


class Listener:
    """A page's lasting connection."""

    def __init__(self, socket, received):
        self.socket, self.received, self.number = socket, received, 0

    def next(self, having):
        while True:
            self.received.append(text := self.socket.recv(timeout=120))
            if having in (news := json.loads(text)):
                return news

    def ask(self, sort, **given):
        self.number += 1
        usual = {"place": None, "thing": None, "step": None, "option": None, "answers": []}
        self.socket.send(json.dumps({"ask": sort, "number": self.number, **usual, **given}))

    def answer(self, sort, **given):
        """All its parts in one."""
        self.ask(sort, **given)
        parts = {}
        while parts.get("is_working") is not False:
            news = self.next("part")
            parts |= news["part"] if news["number"] == self.number else {}
        return parts


class Client:
    def __init__(self, url, key=""):
        self.url, self.key, self.received = url.partition("#")[0], key, []

    def post(self, path, headers=(), **given):
        headers = {"Authorization": f"Bearer {self.key}".strip(), **dict(headers)}
        response = HTTP.post(self.url + path, json=given, headers=headers)
        self.received.append(response.text)
        return response

    def start(self, game, seats, scenario="basic", **more):
        order = {"game": game, "scenario": scenario, "seats": seats, **more}
        return Client(self.url, self.post("hall/start", order=order).json()["key"])

    def view(self, until=lambda view: True):
        deadline = time.monotonic() + 120
        while not until(view := self.post("table/view").json()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return view

    @contextmanager
    def connected(self, **options):
        with connect(f"ws{self.url[4:]}updates", proxy=None, max_size=None, **options) as socket:
            socket.send(json.dumps({"key": self.key}))
            yield Listener(socket, self.received)

    def turn(self):
        return self.view(lambda view: view["decision"] or view["over"] or view["fault"])

    def act(self, action, **given):
        return self.post(f"table/{action}", ticket=self.view()["ticket"], **given)

    def choose(self, *options):
        for option in options:
            self.turn()
            assert self.act("choose", answers=[option]).status_code == 200

    def seats(self):
        """Takes each place that is vacant. A referee's comes first."""
        invitation = self.view()["invitation"]
        guest = Client(self.url, invitation["key"])
        answers = (guest.post("table/sit", place=place) for place in invitation["vacant"])
        return [Client(self.url, answer.json()["key"]) for answer in answers]
