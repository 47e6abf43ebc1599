"""Keep secrets and private passages out of everything that Recall stores."""

from __future__ import annotations

from recall.redact.private import drop_private
from recall.redact.scan import Finding, find_secrets, redact

__all__ = ["Finding", "drop_private", "find_secrets", "redact"]
