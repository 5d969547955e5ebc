"""A real `chit serve`, and a client for it, shared by the web tests."""

import json
import subprocess
import sys
from contextlib import contextmanager

import httpx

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


class Client:
    def __init__(self, url, key=""):
        self.url, self.key, self.received = url.partition("#")[0], key, []

    def post(self, path, headers=(), **given):
        headers = {"Authorization": f"Bearer {self.key}".strip(), **dict(headers)}
        response = httpx.post(
            self.url + path, json=given, headers=headers, timeout=60, trust_env=False
        )
        self.received.append(response.text)
        return response

    def start(self, game, seats, scenario="basic", **more):
        order = {"game": game, "scenario": scenario, "seats": seats, **more}
        return Client(self.url, self.post("hall/start", order=order).json()["key"])

    def view(self, until=lambda view: True):
        view = self.post("table/view").json()
        while not until(view):
            view = self.post(
                "table/view", mark=view["mark"], board=view["board"] and view["board"]["mark"]
            ).json()
        return view

    def turn(self):
        return self.view(lambda view: view["decision"] or view["over"] or view["fault"])

    def act(self, action, **given):
        return self.post(f"table/{action}", ticket=self.view()["ticket"], **given)

    def choose(self, *options):
        for option in options:
            self.turn()
            assert self.act("choose", option=option).status_code == 200

    def seats(self):
        """Takes each place that is vacant. A referee's comes first."""
        invitation = self.view()["invitation"]
        guest = Client(self.url, invitation["key"])
        answers = (guest.post("table/sit", place=place) for place in invitation["vacant"])
        return [Client(self.url, answer.json()["key"]) for answer in answers]
