import pytest

from recall.redact.outputs import setting_lines


@pytest.mark.parametrize(
    ("output", "lines"),
    [
        ("3 passed\nthe keyboard\nuser=ann", []),
        ("PORT=1\nDB_PASSWORD=walrus\nDEBUG=1", ["DB_PASSWORD=walrus"]),
        ("login ann password walrus", ["login ann password walrus"]),
        ("TOKEN_TOKEN=walrus", ["TOKEN_TOKEN=walrus"]),
        ("é https://example.com\npg://ann:walrus@db", ["pg://ann:walrus@db"]),
        ("db_name: shop\nusername=ann\nusers=3\npw: walrus", ["pw: walrus", "db_name: shop", "username=ann"]),
    ],
)
def test_lines_that_may_set_a_secret_come_once_each_and_before_those_of_accounts(output, lines):
    assert setting_lines(output) == lines
