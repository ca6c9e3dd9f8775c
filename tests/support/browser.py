"""Chromium, offline, and a page in it. Tests wait for a state and never for a time."""

import shutil

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
TIMEOUT_MS = 120_000  # reached only by a test that fails, however busy the machine is


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    api = pytest.importorskip("playwright.sync_api")  # the Nix shell has none
    with api.sync_playwright() as playwright:
        api.expect.set_options(timeout=TIMEOUT_MS)
        # Chromium's own updates and look-ups are kept off the network too.
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=offline)


class Visit:
    """A page, and all that it asked for or complained of."""

    def __init__(self, browser, path, width):
        self.page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
        self.complaints, self._requests, self._address = [], [], path.as_uri()
        self.page.set_default_timeout(TIMEOUT_MS)
        self.page.on("console", lambda message: self.complaints.append(message.text))
        self.page.on("pageerror", lambda error: self.complaints.append(error.message))
        self.page.on("request", lambda request: self._requests.append(request.url))
        self.page.goto(self._address)

    @property
    def requests(self):
        return [url for url in self._requests if not url.startswith(("data:", self._address))]
