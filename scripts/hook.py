"""What agents run at each hook: the event comes as JSON on standard input."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036 - failing here lets hooks.json try the next interpreter
        sys.exit("Recall needs Python 3.9 or later.")

    from recall.hooks.main import main

    sys.exit(main())
