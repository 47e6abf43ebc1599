"""At run time a Record must do what the type checker believes of it."""

from __future__ import annotations

import copy
from typing import NamedTuple

import pytest

from recall.record import Record


def define(base):
    class Point(base):
        x: int
        y: int = 2
        z: int = 3

        @property
        def total(self):
            return self.x + self.y + self.z

    return Point


@pytest.mark.parametrize(
    "use",
    [
        lambda point: (point(1), point(1, 5), point(1, 5, 6), point(1, z=6), point(z=6, x=1), point._make([4, 5, 6])),
        lambda point: (point(1).y, point(1).total, point._fields, point._field_defaults, hash(point(1))),
        lambda point: (point(1)._replace(z=9), point(1)._asdict(), repr(point(1)), copy.deepcopy(point(1, 5))),
    ],
)
def test_it_behaves_as_a_named_tuple(use):
    assert use(define(Record)) == use(define(NamedTuple))


@pytest.mark.parametrize(
    "misuse",
    [
        lambda point: point(),
        lambda point: point(y=1),
        lambda point: point(1, 2, 3, 4),
        lambda point: point(1, x=1),
        lambda point: point(1, w=1),
        lambda point: point(1)._replace(w=1),
        lambda point: setattr(point(1), "x", 2),
    ],
)
def test_misuse_is_refused(misuse):
    with pytest.raises((TypeError, AttributeError)):
        misuse(define(Record))
