"""`Record` is `typing.NamedTuple` to the type checker, and a cheaper look-alike at run time.

Importing `typing` costs a quarter of a hook's time budget and `dataclasses` all of it. Even `namedtuple` compiles code
for each class, which over a hook's twenty records comes to a fifth.
"""

from __future__ import annotations

__all__ = ["Record"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple as Record
else:
    from operator import itemgetter

    class _RecordType(type):
        def __new__(cls, name, bases, body):
            fields = tuple(body.get("__annotations__", ()))
            defaults = {field: body[field] for field in fields if field in body}
            getters = {field: property(itemgetter(index)) for index, field in enumerate(fields)}
            shape = {"__slots__": (), "_fields": fields, "_field_defaults": defaults}
            return super().__new__(cls, name, bases, {**body, **getters, **shape, "_tail": tuple(defaults.values())})

    class Record(tuple, metaclass=_RecordType):
        """Subclass this in a module that has `from __future__ import annotations`."""

        def __new__(cls, *values, **named):
            missing = len(cls._fields) - len(values)
            if named or not 0 <= missing <= len(cls._tail):
                rest = cls._fields[len(values) :]
                given = {**cls._field_defaults, **named}
                if missing < 0 or not named.keys() <= set(rest) <= given.keys():
                    raise TypeError(f"{cls.__name__} takes the fields {', '.join(cls._fields)}")
                values += tuple([given[field] for field in rest])
            elif missing:
                values += cls._tail[-missing:]
            return tuple.__new__(cls, values)

        @classmethod
        def _make(cls, values):
            return cls(*values)

        def _replace(self, **changes):
            record = tuple.__new__(type(self), map(changes.pop, self._fields, self))
            if changes:
                raise TypeError(f"{type(self).__name__} has no field {', '.join(changes)}")
            return record

        def _asdict(self):
            return dict(zip(self._fields, self))

        def __getnewargs__(self):
            return tuple(self)

        def __repr__(self):
            return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"
