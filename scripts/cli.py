"""The `recall` command, run from a checkout."""

import sys

from recall.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
