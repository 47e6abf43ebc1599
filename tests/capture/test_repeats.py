"""What a session has hidden once stays hidden, in whatever form it comes back."""

import json
import shutil
import time

import pytest

from recall.store import sessions
from recall.store.opening import open_project
from tests.support import cursor_data
from tests.support.mcp_client import Server
from tests.support.opencode_data import Session, text, tool
from tests.support.rollouts import Rollout
from tests.support.secret_shapes import fill
from tests.support.transcripts import Transcript
from tests.support.web import Served

PASSWORD = fill("Zq‹lower:6›7x‹digits:2›").text
HIDDEN = "[redacted: password]"


def holders(box, *values):
    return {name for value in values for form in (value, value.lower()) for name in box.files_holding(form)}


def test_a_secret_is_hidden_for_the_rest_of_the_session_by_hooks_and_by_an_import(repo):
    odd = f'é"\\{PASSWORD[::-1]}'
    session = repo.session().prompt(f"DB_PASSWORD={PASSWORD} is new, so try {PASSWORD}. The password is '{odd}'")
    repo.stop(session, last_assistant_message=f"Trying {PASSWORD}.", prompt_id=session.prompt_id)
    repo.stop(session.reply(f"Trying {PASSWORD}.").turn("Go on", "What is the admin password?"))
    repo.stop(session.turn("marmalade", "Thanks.").turn("And now?"))
    session.branch = f"drop-{PASSWORD}"
    session.prompt(f"Again: {odd}, marmalade").bash(f"./seed -x{PASSWORD}", f"error: {PASSWORD} refused", is_error=True)
    repo.git("commit", "--allow-empty", "-qm", f"Drop {PASSWORD}")
    session.bash(f"git commit -m 'Drop {PASSWORD}'", f"[main 1a2b3c4] Drop {PASSWORD}")
    session.write({"type": "ai-title", "aiTitle": f"Rotate {PASSWORD.lower()}"})
    repo.hook("SessionEnd", session.chained("system", subtype="away_summary", content=f"{PASSWORD} is gone."))
    live = repo.turns()
    assert repo.said()[0][1:] == [f"Trying {HIDDEN}."]
    assert {f"Again: {HIDDEN}, {HIDDEN}", f"Drop {HIDDEN}", f"{HIDDEN} is gone."} <= set(repo.said()[-1])
    assert holders(repo, PASSWORD, PASSWORD[::-1], "marmalade") == set()
    repo.env["GIT_COMMITTER_DATE"] = f"{int(time.time()) + 60} +0000"
    repo.git("commit", "--allow-empty", "-qm", f"Really drop {PASSWORD}")
    assert f"Really drop {HIDDEN}" in repo.injected()
    assert PASSWORD not in repo.injected() + repo.cli("digest", session.path)
    for folder in (repo.store, repo.safe_folder):
        shutil.rmtree(folder)
    repo.cli("import")
    assert repo.turns() == live


def test_a_hook_reads_no_earlier_turn_again_to_know_its_secrets(sandbox):
    session = sandbox.stop(sandbox.session().turn(f"password: {PASSWORD}").turn("Next"))
    session.path.write_bytes(session.path.read_bytes().replace(b"password: ", b"and then, "))
    sandbox.stop(session.turn(f"Try {PASSWORD}"))
    assert sandbox.said()[-1][0] == f"Try {HIDDEN}"


def test_a_secret_from_a_pause_or_from_before_the_cache_was_lost_is_known(sandbox):
    sandbox.cli("pause")
    session = sandbox.stop(sandbox.session().turn(f"password: {PASSWORD}"))
    sandbox.cli("unpause")
    sandbox.stop(session.turn(f"Try {PASSWORD}"))
    shutil.rmtree(sandbox.cache)
    sandbox.stop(session.turn(f"Retry {PASSWORD}"))
    assert [said[0] for said in sandbox.said()] == [f"Try {HIDDEN}", f"Retry {HIDDEN}"]


@pytest.mark.parametrize("redact", [True, False])
def test_what_is_telling_in_a_private_passage_is_hidden_and_its_ordinary_words_are_not(sandbox, redact):
    sandbox.configure(user=True, redact=redact)
    passage = "the client is Globex, on Monday they pay 185,000 for the export.\nI am quitting my job soon"
    session = sandbox.stop(sandbox.session().turn(f"Fix it. <private>{passage}</private>").turn("Next"))
    ordinary = "On Monday the client can pay for the export job."
    sandbox.stop(session.turn(ordinary, "Globex's 185,000 is in. You said: i am quitting my job soon"))
    assert sandbox.said()[-1] == [ordinary, "[private]'s [private] is in. You said: [private]"]
    sandbox.stop(
        session.turn("<private>ring 555-867-5309 about 91500</private>", "185000, 185.000, 91,500, 5558675309")
    )
    assert sandbox.said()[-1][1] == ", ".join(["[private]"] * 4)


def test_a_password_that_is_an_ordinary_word_does_not_ruin_the_session(sandbox):
    session = sandbox.session().turn("POSTGRES_PASSWORD=postgres and mysql://billing:billing@db X_PASS=example")
    later = "For example, postgres holds the billing tables"
    sandbox.stop(session.turn(later))
    assert (sandbox.said()[0][0].count(HIDDEN), sandbox.said()[1][0]) == (3, later)


def test_hidden_words_in_the_projects_path_leave_its_files_alone(sandbox):
    box = sandbox.at("Globex/storefront")
    session = box.session().turn("DB_PASSWORD=storefront <private>it is for Globex</private>")
    box.stop(session.prompt("Fix the storefront").edit("cart.py"))
    assert box.said()[1] == ["Fix the storefront", "cart.py"]


def test_a_note_that_is_saved_in_the_session_does_without_them(repo):
    session = repo.stop(repo.session().turn(f"password: {PASSWORD}").turn("Next"))
    session.prompt("Note that. <private>The client is Globex</private>")
    with Server(repo) as server:
        server.call("remember", text=f"Sign in to Globex with {PASSWORD}", type="lesson", tags=[PASSWORD])
    chat = Session(repo.project).turn("My password is marmalade.")
    chat.store(repo.home)
    prompt = {"agent": "opencode", "event": "prompt", "session": chat.info["id"], "directory": str(repo.project)}
    repo.script("hook.py", stdin=json.dumps(prompt))
    assert "left out" in repo.cli("remember", "The seed script wants marmalade")
    assert f"Sign in to [private] with {HIDDEN}" in repo.cli("notes")
    assert holders(repo, PASSWORD, "Globex", "marmalade") == set()


@pytest.mark.parametrize("first_hook", ["SessionStart", "UserPromptSubmit"])
def test_a_note_of_a_sessions_first_turn_does_without_them(repo, first_hook):
    repo.hook(first_hook, session := repo.session())  # the transcript is not written yet
    session.prompt(f"the password is {PASSWORD}")
    repo.cli("remember", f"Box takes {PASSWORD}")
    with Server(repo) as server:
        server.call("remember", text=f"Staging wants {PASSWORD}", type="lesson")
    assert sorted(path.stem[:-5] for path in repo.store.glob("notes/*.md")) == ["box-takes", "staging-wants"]
    assert holders(repo, PASSWORD) == set()


def test_codex_and_opencode_hide_repeats_too(sandbox):
    rollout = Rollout(sandbox.home, sandbox.project).turn(f"creds are deploy:{PASSWORD}").turn("Next").stop(sandbox)
    rollout.turn("Again", f"Used {PASSWORD}").stop(sandbox)
    chat = Session(sandbox.project).turn(f"creds are deploy:{PASSWORD}").turn("Next")
    for _ in range(2):
        chat.store(sandbox.home)
        sandbox.cli("import")
        chat.turn("Again", f"Used {PASSWORD}")
    assert sandbox.said().count(["Again", f"Used {HIDDEN}"]) == 2
    assert holders(sandbox, PASSWORD) == set()


@pytest.mark.parametrize("has_transcript", [False, True])
def test_cursor_hides_repeats_whether_or_not_a_transcript_turns_up(sandbox, has_transcript):
    secret = "marmalade" if has_transcript else PASSWORD
    said = f"My password is {secret}."
    path = cursor_data.write_transcript(sandbox.home, sandbox.project, "c1", cursor_data.prompt(said))
    common = {"cursor_version": "2", "conversation_id": "c1", "workspace_roots": [str(sandbox.project)]}
    reply = {"text": f"Used {secret} in 1a2b3c4d", "transcript_path": str(path) if has_transcript else None}
    for name, fields in (("beforeSubmitPrompt", {"prompt": said}), ("afterAgentResponse", reply)):
        sandbox.script("hook.py", stdin=json.dumps({**common, "hook_event_name": name, "generation_id": "g", **fields}))
    marker = HIDDEN if has_transcript else "[redacted: secret]"
    assert sandbox.said() == [[f"My password is {HIDDEN}.", f"Used {marker} in 1a2b3c4d"]]


def test_a_saved_note_and_an_edited_one_do_without_them(repo):
    session = repo.stop(repo.session().turn(f"the password is {PASSWORD}"))
    repo.slash("save", f"go on with {PASSWORD}", session)
    repo.cli("remember", "Box takes a word")
    with Served(repo) as page:
        route = f"notes/{next(repo.store.glob('notes/*.md')).stem}"
        page.call("PATCH", route, {"text": f"Box takes {PASSWORD}", "version": page.get(route)["note"]["version"]})
    assert f"go on with {HIDDEN}" in repo.injected()
    assert f"Box takes {HIDDEN}" in repo.cli("notes")
    assert holders(repo, PASSWORD) == set()


def test_what_an_earlier_release_saved_is_given_out_without_its_secret_and_doctor_removes_it(sandbox, release):
    old = sandbox.running(release("1.1.0"))
    old.stop(old.session().turn("Hello"))
    for command in ("save", "remember"):
        old.cli(command, f"creds are deploy:{PASSWORD}")
    assert f"creds are deploy:{HIDDEN}" in (given := sandbox.injected())
    assert PASSWORD not in given
    assert "corrections" in sandbox.cli("doctor", status=1)
    sandbox.cli("doctor", "--fix")
    assert holders(sandbox, PASSWORD) == set()
    assert [path.stem[:-5] for path in sandbox.store.glob("notes/*.md")] == ["creds-deploy"]


def test_a_secret_that_a_tool_showed_is_hidden_and_the_names_in_source_code_are_not(sandbox):
    values = [f"{PASSWORD}{letter}9" for letter in "abcd"]
    code = 'token: tokenType,\npassword: hashedValue\nAPI_KEY = settings_v2.key\n  secret: "wibble",\nkey="user_id2"'
    session = (
        sandbox.session()
        .prompt("Look")
        .bash("cat .env", "A=1\nDB_PASSWORD=marmalade\nMQ_USER=billing\nMQ_PASSWORD=billing")
    )
    session.tool("Read", {"file_path": "a.yml"}, f"     1\turl: mysql://app:{values[0]}@db\n     2\t{code}")
    session.tool("mcp__vault__get", {}, json.dumps({"text": f"api_key: {values[1]}\nnext: 1"}))
    session.chained("attachment", attachment={"content": {"file": {"content": f'"password": "{values[2]}"'}}})
    helper = Transcript(session.path.with_suffix("") / "subagents/agent-a1.jsonl", sandbox.project)
    helper.prompt("Find it").bash("env", f"SMTP_PASS={values[3]}\nOTHER_PASS={PASSWORD[::-1]}")
    session.tool("Agent", {}, f"Use {values[3]}", details={"agentId": "a1"}).bash("./connect marmalade")
    sandbox.stop(session.reply("Connect with marmalade").turn("Next"))
    assert sessions.load(open_project(str(sandbox.project)), session.session).offset > 0
    ordinary = "billing, tokenType, hashedValue, settings_v2.key, wibble and user_id2"
    sandbox.stop(session.turn(ordinary, " ".join(values)))
    assert sandbox.said()[-1][0] == ordinary
    assert holders(sandbox, PASSWORD, "marmalade") == set()


def test_the_other_agents_hide_what_a_tool_showed_too(sandbox):
    shown, said = f"A=1\nDB_PASSWORD={PASSWORD}\n", f"Used {PASSWORD}"
    rollout = Rollout(sandbox.home, sandbox.project).start().user("Look").ran("c1", "cat .env", shown)
    rollout.turn("Next").stop(sandbox)
    rollout.turn("Again", said).stop(sandbox)
    chat = Session(sandbox.project).user(text("Look")).step(tool("read", {}, f"00001| DB_PASSWORD={PASSWORD}"))
    chat.turn("Again", said).store(sandbox.home)
    read = cursor_data.called("read_file", {}, {"contents": shown})
    bubbles = cursor_data.asked("Look"), read, cursor_data.asked("Again"), cursor_data.said(said)
    cursor_data.store_chat(sandbox.home, sandbox.project, "c1", *bubbles)
    sandbox.cli("import")
    common = {"cursor_version": "2", "conversation_id": "c2", "workspace_roots": [str(sandbox.project)]}
    fields = {"prompt": "Look", "command": "cat .env", "output": shown, "text": said}
    for name in ("beforeSubmitPrompt", "afterShellExecution", "afterAgentResponse"):
        sandbox.script("hook.py", stdin=json.dumps({**common, "hook_event_name": name, **fields}))
    assert sandbox.history.count("Used [redacted: ") == 4
    assert holders(sandbox, PASSWORD) == set()


def test_a_private_name_is_hidden_in_any_case_and_in_a_path(sandbox):
    session = sandbox.session(branch="zanzibar-holdings-export")
    session.prompt("Fix it. <private>The customer is Zanzibar Holdings, says Mark.</private>")
    session.bash('grep -ri "zanzibar holdings" .').edit("zanzibar_holdings.py")
    sandbox.stop(session.reply("ZanzibarHoldings is in the header as ZANZIBAR. I mark the row for MARK."))
    assert "zanzibar" not in sandbox.history.lower()
    assert "I mark the row for [private]." in sandbox.history
