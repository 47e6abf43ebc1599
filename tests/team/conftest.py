import pytest

from tests.support.team import Team


@pytest.fixture
def team(repo):
    return Team(repo)


@pytest.fixture
def pair(team):
    return team.clone("one"), team.clone("two")


@pytest.fixture
def machines(team):
    """Two of one user's."""
    return team.clone("one"), team.clone("laptop", user="one")
