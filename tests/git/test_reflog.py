from recall.base.turn import COMMAND, Entry
from recall.git.reflog import Branches


def test_gits_log_tells_the_branch_at_any_time_that_it_covers(sandbox):
    steps = ["init -q -b main", "commit --allow-empty -m One", "checkout -b cart", "checkout --detach", "checkout main"]
    for day, step in enumerate(steps, 1):
        sandbox.env["GIT_COMMITTER_DATE"] = f"2026-08-0{day}T09:00:00+02:00"
        sandbox.git(*step.split())
    branches = Branches()
    found = [branches.of_turn(str(sandbox.project), f"2026-08-0{day}T08:00:00.000Z", ()) for day in range(1, 6)]
    assert found == ["", "main", "cart", "", "main"]

    def after(day, command):
        return branches.of_turn(str(sandbox.project), f"2026-08-0{day}T08:00:00.000Z", [Entry(COMMAND, command)])

    assert after(2, "git checkout -b cart; git commit -am Cart") == after(2, "git switch -c 'cart'") == "cart"
    assert after(2, "git diff cart") == after(2, "git checkout -b never-made") == "main"
    assert after(3, "git checkout main && git merge cart") == "cart"


def test_a_folder_outside_git_or_gone_has_no_branch(sandbox):
    for folder in (str(sandbox.project), str(sandbox.project / "gone"), "", "C:\\shop", "/nul\0"):
        assert Branches().of_turn(folder, "2030-01-01T00:00:00.000Z", ()) == ""
