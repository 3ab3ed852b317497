import json
import subprocess


class Browser:
    """Chromium, driven through its DevTools pipe. It can look up no host."""

    def __init__(self, program, profile):
        options = ["--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe"]
        options += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        pipes = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh"]
        command = [*pipes, "timeout", "300", program, *options, f"--user-data-dir={profile}"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.events, self.session = [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Log", "Runtime"):
            self.call(f"{domain}.enable")

    def receive(self):
        text = b""
        while (byte := self.process.stdout.read(1)) != b"\0":
            assert byte, "the browser has gone"
            text += byte
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method, **params):
        message = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (answer := self.receive()):
            pass
        return answer["result"]

    def seen(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]

    def value(self, script):
        return self.call("Runtime.evaluate", expression=script, returnByValue=True)["result"].get(
            "value"
        )

    def load(self, file):
        """What the page asked for, and what went wrong."""
        self.events = []
        self.call("Page.navigate", url=file.as_uri())
        while not self.seen("Page.loadEventFired", "Page.javascriptDialogOpening"):
            self.receive()
        assert not self.seen("Page.javascriptDialogOpening")
        urls = [event["request"]["url"] for event in self.seen("Network.requestWillBeSent")]
        return [url for url in urls if not url.startswith("data:")], self.errors()

    def errors(self):
        return self.seen(
            "Log.entryAdded",
            "Runtime.exceptionThrown",
            "Network.loadingFailed",
            "Page.javascriptDialogOpening",
        )

    def point_at(self, selector, index=0):
        """Moves the mouse to a place on a shape's outline, and gives the tip that shows."""
        x, y = self.value(f"""(() => {{
            const shape = document.querySelectorAll({selector!r})[{index}];
            shape.scrollIntoView({{block: 'center'}});
            const first = shape.getPointAtLength(0);
            const {{x, y}} = new DOMPoint(first.x, first.y).matrixTransform(shape.getScreenCTM());
            return [x, y];
        }})()""")
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        return self.value("the_tip.hidden ? '' : the_tip.textContent")

    def press(self, selector, key, code):
        self.value(f"document.querySelector({selector!r}).focus()")
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)

    def shown(self, selector):
        return self.value(
            f"[...document.querySelectorAll({selector!r})]"
            ".filter(x => x.getBoundingClientRect().width > 0).length"
        )
