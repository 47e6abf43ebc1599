from __future__ import annotations

import os
import select
import sys
import threading
import webbrowser
from argparse import ArgumentParser, Namespace

from recall.cli.terminal import positive_number, printable
from recall.store import known_projects
from recall.store.project import Project
from recall.web.server import Server


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--no-open", action="store_true", help="only print the address")
    parser.add_argument("--port", type=int, default=0, metavar="N", help="listen on this port (default: a free one)")
    parser.add_argument(
        "--stop-when-idle", type=positive_number, metavar="SECONDS", help="stop once the page has gone unused this long"
    )


def run(project: Project, args: Namespace) -> None:
    known_projects.register(project)  # it may have been moved here, and other pages list it
    with Server(project.top, args.port) as server:
        print(server.address, flush=True)
        print(f"Serving the memory of {printable(project.root)}. Ctrl+C stops it.", file=sys.stderr, flush=True)
        if not args.no_open and _has_screen():
            threading.Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
        try:
            if args.stop_when_idle:
                while select.select([server], [], [], args.stop_when_idle)[0]:
                    server.handle_request()
            else:
                server.serve_forever()
        except KeyboardInterrupt:
            print(file=sys.stderr)


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal, where the page cannot run."""
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
