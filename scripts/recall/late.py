"""`re`, imported when it is first used. That takes half as long as Python's start-up, and many hooks never need it."""

from __future__ import annotations

__all__ = ["re"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re
else:

    class _LateModule:
        def __getattr__(self, name):
            value = getattr(__import__("re"), name)
            setattr(self, name, value)
            return value

    re = _LateModule()
