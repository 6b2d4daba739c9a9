"""A browser's tab, worked with real keys and clicks."""

import json
import tempfile
from pathlib import Path

from waiting import wait_for

ENTER, ESCAPE, TAB, CONTROL, LEFT, RIGHT = "\ue007", "\ue00c", "\ue004", "\ue009", "\ue012", "\ue014"


class Element:
    def __init__(self, page, selector):
        self.page = page
        self.selector = selector

    def evaluate(self, script):
        return self.page.evaluate(f"const node = document.querySelector(arguments[0]); {script}", self.selector)

    @property
    def text(self):
        """As far as it is on view."""
        return self.evaluate("return node.innerText")

    @property
    def rect(self):
        return self.evaluate("return node.getBoundingClientRect()")

    def click(self, times=1):
        self.evaluate("node.scrollIntoView({block: 'nearest'})")
        box = self.rect
        move = {"type": "pointerMove", "x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
        click = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self.page.perform("pointer", [move, *click * times])
        # Or else the next click at this place would be a double click.
        self.page.call("input.releaseActions")

    def send_keys(self, keys):
        self.evaluate("node.focus()")
        self.page.press(keys)

    def type(self, text):
        """Replaces what a field holds."""
        self.evaluate("node.select()")
        self.send_keys(text)


class Page:
    def __init__(self, browser):
        self.browser = browser
        self.downloads = None
        self.context = browser.call("browsingContext.create", type="tab")["context"]
        self.resize(1200)

    def call(self, method, **parameters):
        return self.browser.call(method, context=self.context, **parameters)

    def open(self, path, view=""):
        self.call("browsingContext.navigate", url=path.as_uri() + view, wait="complete")

    def go_back(self):
        """To an earlier view of the same page."""
        self.evaluate("window.arrived = false; onhashchange = () => (arrived = true); history.back()")
        wait_for(lambda: self.evaluate("return arrived"))

    def reload(self):
        self.call("browsingContext.reload", wait="complete")

    def activate(self):
        self.call("browsingContext.activate")

    def resize(self, width, height=800):
        self.call("browsingContext.setViewport", viewport={"width": width, "height": height})

    def evaluate(self, script, *arguments):
        """Waits until the page has unpacked what it was asked for."""
        call = f"""(async () => {{
            while (document.querySelector("[aria-busy]")) await new Promise(resolve => setTimeout(resolve, 5));
            return JSON.stringify((function () {{ {script} }})(...{json.dumps(arguments)}) ?? null);
        }})()"""
        reply = self.browser.call(
            "script.evaluate", expression=call, target={"context": self.context}, awaitPromise=True
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def find(self, selector):
        return Element(self, selector)

    def texts(self, selector):
        return self.evaluate("return [...document.querySelectorAll(arguments[0])].map(n => n.textContent)", selector)

    def focused(self, selector):
        return self.evaluate("return document.activeElement.matches(arguments[0])", selector)

    def choose(self, selector, words):
        self.find(selector).evaluate(
            f"""node.selectedIndex = [...node.options].findIndex(option => option.text === {json.dumps(words)});
            node.dispatchEvent(new Event("change"))"""
        )

    def perform(self, device, actions):
        self.call("input.performActions", actions=[{"type": device, "id": device, "actions": actions}])

    def press(self, keys):
        self.perform("key", [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")])

    def hold(self, keys):
        """Presses each key without letting go. One that is already down repeats."""
        downs = [{"type": "keyDown", "value": key} for key in keys]
        self.perform("key", downs + [{"type": "keyUp", "value": key} for key in dict.fromkeys(keys)])

    def open_cases(self):
        self.evaluate("for (const item of document.querySelectorAll('details.case')) item.open = true")
        wait_for(lambda: len(self.texts(".case-body")) == len(self.texts("details.case")))

    def download(self, button="#download"):
        """Each file is moved to a folder of its own, since a driven Chromium overwrites one of the same name."""
        self.find(button).click()
        file = wait_for(lambda: next((file for file in self.downloads.glob("*.jsonl") if file.stat().st_size), None))
        return file.rename(Path(tempfile.mkdtemp(dir=self.downloads)) / file.name)

    def upload(self, selector, *files):
        (node,) = self.call("browsingContext.locateNodes", locator={"type": "css", "value": selector})["nodes"]
        self.call("input.setFiles", element={"sharedId": node["sharedId"]}, files=[str(file) for file in files])

    def assert_fits_a_phone(self):
        self.resize(320, 568)
        assert self.evaluate("return document.documentElement.scrollWidth") <= 320
        self.resize(1200)
