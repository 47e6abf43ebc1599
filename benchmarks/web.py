"""What each view of the page costs with 10,000 sessions, as a multiple of its cost with 100.

python -m benchmarks.web CORPUS [--sessions N] [--scratch DIR] [--browser] [--view NAME]

The large project is that of benchmarks.search, and the small one holds its latest 100 sessions. It measures the CPU
time of the view's API call and, with --browser, the wait in Chromium until the view is drawn. That needs Playwright.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.search import enlarged, imported
from recall import RULES
from recall.history.blocks import PREAMBLE, Block, write_block
from recall.history.read import session_turns
from recall.store.opening import open_project
from tests.support.web import launch_chromium, served_here

SMALL = 100
ROUNDS = 15
VISIT = """async (address) => {
    (await import("/address.js")).go(address);
    while (document.querySelector("[aria-busy]")) await new Promise(requestAnimationFrame);
    if (document.querySelector(".failed")) throw new Error(document.querySelector(".failed").textContent);
}"""


def latest_of(large, sessions):
    small = large.at(f"latest-of-{large.project.name}")
    if not small.store.exists():
        project = open_project(str(large.project))
        turns = [turn for session in reversed(sessions) for turn in session_turns(project, session["session"])]
        small.store.mkdir()
        blocks = (write_block(Block(turn, total=len(turn.entries), rules=RULES)) for turn in turns)
        (small.store / "history.md").write_bytes(PREAMBLE + b"".join(blocks))
    return small


def views(sessions):
    """Each view's name, its path in the page and in the API, and its parameters."""
    session = sessions[0]["session"]
    file = next(each["files"][0] for each in sessions if each["files"])
    return [
        ("Now", "", "now", {}),
        ("Sessions", "sessions", "sessions", {}),
        ("Sessions, by file", "sessions", "sessions", {"file": file}),
        ("One session", "session", f"sessions/{session}", {"id": session}),
        ("Search, rare words", "search", "search", {"q": "dependabot signing"}),
        ("Search, common words", "search", "search", {"q": "commit hook test"}),
        ("Notes", "notes", "notes", {}),
        ("Map", "map", "map", {}),
        ("Map, with a node chosen", "map", "map", {"node": f"session:{session}", "all": 1}),
        ("Activity", "activity", "activity", {}),
    ]


def compare(name, clock, show, servers, *arguments):
    """The best of several rounds, in which the two take turns."""

    def timed(server):
        start = clock()
        show(server, *arguments)
        return (clock() - start) * 1000

    small, large = map(min, zip(*(map(timed, servers) for _ in range(ROUNDS))))
    print(f"  {name:<24}{small:7.1f} ms{large:8.1f} ms{large / small:6.2f}x", flush=True)


def call(server, path, params):
    server.get(path, **params)


def measure_browser(servers, listed):
    from playwright.sync_api import sync_playwright

    def visit(server, path, params):
        pages[server].evaluate(VISIT, f"/{path}?{urlencode(params)}")

    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        pages = {server: browser.new_page() for server in servers}
        for server, page in pages.items():
            page.goto(server.address)
        print("In the browser")
        for name, path, _, params in listed:
            compare(name, time.perf_counter, visit, servers, path, params)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=lambda path: Path(path).resolve())
    parser.add_argument("--sessions", type=int, default=10_000)
    parser.add_argument("--scratch", type=lambda path: Path(path).resolve(), help="keep the projects for another run")
    parser.add_argument("--browser", action="store_true")
    parser.add_argument("--view", default="", help="measure only the views whose names begin so")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        box = enlarged(imported(arguments.scratch or Path(temporary), arguments.corpus), arguments.sessions)
        os.environ.update(box.env)
        with served_here(box) as large:
            sessions = large.get("sessions", limit=SMALL)["sessions"]
            listed = [view for view in views(sessions) if view[0].startswith(arguments.view)]
            with served_here(latest_of(box, sessions)) as small:
                print(f"The API's CPU time, with {SMALL} and with {arguments.sessions:,} sessions")
                for name, _, path, params in listed:
                    compare(name, time.process_time, call, (small, large), path, params)
                if arguments.browser:
                    measure_browser((small, large), listed)


if __name__ == "__main__":
    main()
