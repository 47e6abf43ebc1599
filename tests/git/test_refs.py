"""The same answers, however a repository keeps its refs. `tests/run.py --extended` runs these with a reftable."""

from recall.git import refs
from recall.git.checkout import find_checkout


def test_each_worktree_has_its_branch_and_all_have_the_stash(repo):
    repo.git("worktree", "add", "-b", "fix/cart", "../cart")
    repo.git("worktree", "add", "--detach", "../loose")
    main, cart, loose = (find_checkout(str(repo.at(name).project)) for name in ("shop", "cart", "loose"))
    assert list(map(refs.current_branch, (main, cart, loose))) == ["main", "fix/cart", ""]
    assert refs.other_worktrees(main) == {"fix/cart": cart.top}
    assert not refs.has_stash(cart)
    (repo.project / "README.md").write_text("# Shoe\n")
    repo.git("stash")
    assert refs.has_stash(cart)


def test_the_stamp_changes_with_a_commit_a_checkout_and_a_push_from_a_worktree(repo):
    repo.git("init", "--bare", "../remote.git")
    repo.git("remote", "add", "origin", "../remote.git")
    repo.git("worktree", "add", "../cart")
    cart = repo.at("cart")
    checkout = find_checkout(str(cart.project))
    for step in ("commit --allow-empty -m One", "checkout -b tax", "push origin tax"):
        before = refs.head_stamp(checkout)
        cart.git(*step.split())
        assert refs.head_stamp(checkout) != before
