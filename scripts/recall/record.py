"""`Record` is `typing.NamedTuple` without the import of `typing`.

That import alone costs a quarter of a hook's time budget, and `dataclasses` costs all of it.
"""

from __future__ import annotations

from collections import namedtuple

__all__ = ["Record"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple as Record
else:

    class _RecordType(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = list(body["__annotations__"])
            defaults = [body.pop(field) for field in fields if field in body]
            return type(name, (namedtuple(name, fields, defaults=defaults),), {**body, "__slots__": ()})

    class Record(metaclass=_RecordType):
        """Subclass this in a module that has `from __future__ import annotations`."""
