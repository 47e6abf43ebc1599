"""Recall: local project memory for coding agents."""

import os
import sys

if sys.version_info < (3, 9):  # noqa: UP036 - every way in passes here, and failing lets a hook try the next Python
    sys.exit("Recall needs Python 3.9 or later.")

__version__ = "1.2.0"
# Raise it whenever redaction comes to find more. What was stored or cached under another number is redacted anew.
RULES = 3

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
_BUNDLED = os.path.join(_PACKAGE, "_bundled")

# The folder that holds `vendor/` and `opencode/`: the checkout, or their copy inside a wheel.
RESOURCES = _BUNDLED if os.path.isdir(_BUNDLED) else os.path.dirname(os.path.dirname(_PACKAGE))

# First on the path, so that an installed package of the same name cannot stand in for ours.
sys.path.insert(0, os.path.join(RESOURCES, "vendor"))
