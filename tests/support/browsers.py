"""Headless Chromium and Firefox, both driven over WebDriver BiDi. Neither can look up a host."""

import contextlib
import itertools
import json
import os
import re
import shutil
import signal
import subprocess

import websocket
from waiting import wait_for

CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]

FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.connectivity-service.enabled": False,
    "network.captive-portal-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "browser.download.alwaysOpenPanel": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


class Browser:
    def __init__(self, name, port, capabilities):
        self.name = name
        self.socket = websocket.create_connection(
            f"ws://127.0.0.1:{port}/session", timeout=120, suppress_origin=True, http_no_proxy=["127.0.0.1"]
        )
        self.numbers = itertools.count()
        self.events = []
        self.call("session.new", capabilities={"alwaysMatch": capabilities})
        self.call("session.subscribe", events=["log.entryAdded"])

    def call(self, method, **parameters):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (message := json.loads(self.socket.recv())).get("id") != number:
            self.events.append(message["params"])
        assert message["type"] == "success", message
        return message["result"]


def chromium(folder):
    flags = CHROMIUM_FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else [])  # as root it will not start otherwise
    options = {"binary": shutil.which("chromium"), "args": [*flags, f"--user-data-dir={folder / 'profile'}"]}
    return ["chromedriver", "--port=0"], r"successfully on port (\d+)", {"goog:chromeOptions": options}


def firefox(folder):
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in FIREFOX_PREFERENCES.items()]
    (folder / "user.js").write_text("".join(lines))
    command = ["firefox-esr", "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
    return command, r"listening on ws://127.0.0.1:(\d+)", {}


@contextlib.contextmanager
def started(name, folder):
    command, announcement, capabilities = {"chromium": chromium, "firefox": firefox}[name](folder)
    log = folder / "log"
    environment = os.environ | {"HOME": str(folder)}
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output, env=environment, start_new_session=True) as process,
    ):
        try:
            yield Browser(name, wait_for(lambda: re.search(announcement, log.read_text()))[1], capabilities)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
