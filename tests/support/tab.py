"""A browser tab on the page, which keeps the console's errors and can ask axe for its findings."""

from urllib.parse import urlencode

from tests.support.tools import npm_file

_FINDINGS = """async () => (await axe.run({ preload: false, resultTypes: ["violations"] })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))"""


class Tab:
    def __init__(self, page, api):
        self.page, self.api = page, api
        self.errors, self.expected_statuses = [], []
        page.on("console", lambda message: message.type in ("error", "warning") and self._complain(message.text))
        page.on("pageerror", lambda error: self._complain(str(error)))
        page.on("dialog", lambda dialog: self._complain(f"a script opened {dialog.type}") or dialog.dismiss())
        page.on("request", lambda request: request.url.startswith(api.origin) or self._complain(request.url))

    def open(self, path="/", **params):
        self.page.goto(f"{self.api.origin}{path}?{urlencode({'token': self.api.token, **params})}")
        return self.settled()

    def settled(self):
        self.page.locator("#view:not([aria-busy]) h1").wait_for(state="attached")
        return self.page

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def come_back(self):
        """As from a terminal."""
        self.page.evaluate("dispatchEvent(new Event('focus'))")

    def expect(self, locator):
        from playwright.sync_api import expect

        return expect(locator)

    def serious_findings(self):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(npm_file("axe-core/axe.min.js").read_text(encoding="utf-8"))
        return self.page.evaluate(_FINDINGS)

    def _complain(self, text):
        """Chromium logs every refused request, even one that the page handles."""
        if not any(f"status of {status}" in text for status in self.expected_statuses):
            self.errors.append(text)
