"""`recall install`, run from a checkout. With --uninstall, `recall uninstall`."""

import sys

from recall.cli.main import main

if __name__ == "__main__":
    sys.argv.insert(1, "install")
    sys.exit(main())
