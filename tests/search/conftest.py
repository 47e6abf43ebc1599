import pytest

from tests.search.memory import Memory


@pytest.fixture
def memory(sandbox):
    return Memory(sandbox)
