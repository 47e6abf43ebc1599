import pytest

from tests.support.story import git_at


@pytest.fixture
def repo(repo):
    git_at(repo, "2026-01-01T00:00:00", "commit", "-q", "--amend", "--no-edit", "--reset-author")
    return repo
