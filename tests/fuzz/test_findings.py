"""Inputs that once broke a reader. A new case is a new file in findings/, named TARGET-what-went-wrong."""

from pathlib import Path

import pytest

from tests.fuzz.targets import TARGETS

FINDINGS = sorted((Path(__file__).parent / "findings").iterdir())
assert FINDINGS


@pytest.mark.parametrize("finding", FINDINGS, ids=lambda path: path.name)
def test_a_finding_stays_fixed(sandbox, finding):
    TARGETS[finding.name.partition("-")[0]](finding.read_bytes(), sandbox.project)
