"""Drives an installed Firefox through WebDriver BiDi. Playwright can drive only its own build."""

import json
import os
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

PATIENCE_SECONDS = 60


@contextmanager
def launch(program, profile):
    command = [program, "--headless", "--no-remote", "--profile", str(profile), "--remote-debugging-port", "0"]
    environment = os.environ | {"MOZ_CRASHREPORTER_DISABLE": "1"}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "WebDriver BiDi listening" in line)
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.numbers = count()
        self.send("session.new", capabilities={})

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        reply = json.loads(self.socket.recv(PATIENCE_SECONDS))
        assert reply["id"] == number
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, address):
        tab = Tab(self, self.send("browsingContext.create", type="tab")["context"])
        tab.send("browsingContext.setViewport", viewport={"width": 375, "height": 667})
        tab.send("browsingContext.navigate", url=address, wait="complete")
        return tab


class Tab:
    def __init__(self, firefox, context):
        self.firefox = firefox
        self.context = context

    def send(self, method, **params):
        return self.firefox.send(method, context=self.context, **params)

    def evaluate(self, expression):
        script = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        reply = self.firefox.send(
            "script.evaluate", expression=script, target={"context": self.context}, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def on(self, selector, action="element => element.innerText"):
        """Waits for an element of a page that is ready, and calls `action` with it."""
        return self.evaluate(f"""(async () => {{
            const find = () => !document.querySelector("main[inert]") && document.querySelector({json.dumps(selector)});
            while (!find()) await new Promise((resolve) => setTimeout(resolve, 20));
            return ({action})(find());
        }})()""")

    def click(self, selector):
        middle = """element => {
            element.scrollIntoView({block: "center"});
            const box = element.getBoundingClientRect();
            return {x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2)};
        }"""
        move = {"type": "pointerMove", **self.on(selector, middle)}
        self._perform("pointer", [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])

    def type(self, selector, keys):
        self.on(selector, "element => element.focus()")
        self._perform("key", [{"type": stroke, "value": key} for key in keys for stroke in ("keyDown", "keyUp")])

    def reload(self):
        self.send("browsingContext.reload", wait="complete")

    def _perform(self, kind, actions):
        self.send("browsingContext.activate")
        self.send("input.performActions", actions=[{"type": kind, "id": kind, "actions": actions}])
