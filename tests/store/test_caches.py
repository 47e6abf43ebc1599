from recall import __version__
from recall.store import cache
from tests.releases import scenario

REGISTERED = {value for name, value in vars(cache).items() if name.isupper() and isinstance(value, str)}


def test_every_cache_is_registered_and_none_that_forget_spares_quotes_the_memory(repo):
    scenario.live_through(repo, __version__, shared=False)
    repo.cli("search", "cents")
    repo.injected()
    assert {path.name for path in repo.cache.iterdir()} <= REGISTERED
    quoting = {name for word in ("cents", "export") for name in repo.files_holding(word)}
    assert {cache.INDEX, cache.PREPARED} <= quoting
    assert quoting.isdisjoint([*cache.WORDLESS, *(path.name for path in repo.state.rglob("*"))])
