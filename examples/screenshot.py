"""Take docs/screenshot.png from the example project: python -m examples.screenshot (needs Playwright and Chromium)"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.timing import CHECKOUT
from tests.support.sandbox import Sandbox
from tests.support.web import Served, launch_chromium


def main():
    with tempfile.TemporaryDirectory() as scratch:
        box = Sandbox(Path(scratch, "home"), Path(scratch, "tally"))
        box.run(sys.executable, CHECKOUT / "examples" / "build.py", box.project).check_returncode()
        with Served(box) as served, sync_playwright() as playwright:
            page = launch_chromium(playwright).new_page(viewport={"width": 1360, "height": 900}, device_scale_factor=2)
            page.goto(served.address)
            page.locator(".line", has_text="Handle card payments").hover()
            page.screenshot(path=CHECKOUT / "docs" / "screenshot.png")


if __name__ == "__main__":
    main()
