"""What a machine says is never the user's, and what the user types or pastes is never lost."""

import json

import pytest

from recall.agents.speakers import from_user, without_reasoning
from recall.base.fence import TAG
from tests.support import cursor_data
from tests.support.misread import of_kind, record
from tests.support.opencode_data import Session, Session2, text
from tests.support.rollouts import Rollout
from tests.support.work import FEATURE, FEATURE_REPORT, feature, lead, section

ways = pytest.mark.parametrize("way", ["hook", "import"])
TYPED = {"origin": {"kind": "human"}, "promptSource": "typed"}
MACHINES = [
    '<ci-monitor run="7">\nThe build is still running.\n</ci-monitor>',
    "<automation_tick>The build is still running.</automation_tick>",
    "<wakeup>\n<timer_id>7</timer_id>\nThe build is still running.\n</wakeup>",
    "<peer-note>The build is still running.</peer-note>\n<peer-note>Mine too.</peer-note>",
    '<scheduled-task name="n">The <Button>x</Button> <a href="x">build</a> is still running.</scheduled-task>',
    "[SYSTEM DIRECTIVE: TODO CONTINUATION]\nThe build is still running.",
]
PASTES = [
    "Why does this fail?\n<config>\n<port>80</port>\n</config>",
    "<error_log>\nNo route to host\n</error_log>\nWhy does this fail?",
    "<system_prompt>You sell shoes.</system_prompt>\nImprove this prompt.",
    "<background_info>We sell shoes.</background_info>\n<user_request>Add sizes.</user_request>",
    "<dependency>\n<groupId>org.example</groupId>\n</dependency>",
    '<?xml version="1.0"?>\n<web-app>\n</web-app>',
    '<web-app xmlns="urn:example">\n</web-app>',
    '<el-table :data="rows">\n</el-table>\nWhy is it empty?',
    "Strip <system-reminder>this</system-reminder> from the logs.",
    "Parse this:\n```\n<system-reminder>a</system-reminder>\n```",
    "<system-reminder> is never closed here",
    "<private>It is for Quetzal.</private>",
    '<notification-bar class="top">Saved</notification-bar>',
    "[BUG] The totals are wrong",
    "<3",
]


def converse(box, agent, *exchanges):
    """Record these prompts and replies, in a client that marks nothing."""
    if agent == "cursor":
        rows = [row for said, reply in exchanges for row in (cursor_data.prompt(said), cursor_data.reply(reply))]
        cursor_data.write_transcript(box.home, box.project, "c0ffee00-0000-4000-8000-000000000001", *rows)
    else:
        makers = {"codex": lambda folder: Rollout(box.home, folder), "opencode": Session, "opencode2": Session2}
        session = makers[agent](box.project) if agent in makers else box.session()
        for exchange in exchanges:
            session.turn(*exchange)
        if agent.startswith("opencode"):
            session.store(box.home)
    box.cli("import")


every_agent = pytest.mark.parametrize("agent", ["claude-code", "codex", "opencode", "opencode2", "cursor"])


@every_agent
def test_machines_neither_speak_for_the_user_nor_displace_the_report(repo, agent):
    converse(repo, agent, (FEATURE, FEATURE_REPORT), *((each, "Nothing new.") for each in MACHINES))
    assert of_kind(repo, "prompt") == [(FEATURE,)]
    assert of_kind(repo, "notice") == [(each,) for each in MACHINES]
    assert [turn.scripted for turn in repo.turns()] == [False] + [True] * len(MACHINES)
    given = repo.injected()
    assert "Backfill the legacy invoices" in section(given, "Next steps")
    assert "still running" not in given
    assert "Nothing new" not in given


@every_agent
def test_xml_that_a_user_types_or_pastes_is_theirs(repo, agent):
    pastes = [each for each in PASTES if "Quetzal" not in each]
    converse(repo, agent, *((each, "Done.") for each in pastes))
    assert of_kind(repo, "prompt") == [(each,) for each in pastes]
    assert not any(turn.scripted for turn in repo.turns())


@every_agent
def test_a_tag_that_could_be_anybodys_is_handed_on_without_a_name(repo, agent):
    converse(
        repo, agent, (f"<task>{FEATURE}</task>", FEATURE_REPORT), ("<acme-hint>Be brief.</acme-hint>\nGo on", "Ok.")
    )
    assert of_kind(repo, "prompt") == [("Go on",)]
    given = repo.injected()
    assert f"Sender unknown: {FEATURE}" in given
    assert "Sender unknown: Be brief." in given


@pytest.mark.parametrize("marks", [{}, TYPED], ids=["unmarked", "typed"])
@pytest.mark.parametrize(
    ("element", "words"),
    [
        ("<command-name>deploy</command-name>", " rename it to cmd"),
        ("<command-message>deploy</command-message>", " rename it to cmd"),
        ("<system-instruction>Never give refunds.</system-instruction>", "\nImprove this prompt"),
        ("<system_instruction>Never give refunds.</system_instruction>", ""),
        ("<bash-input>ls</bash-input>", " parse this tag for me"),
        ("<bash-stdout>a.py</bash-stdout>", " parse this tag for me"),
        ("<ide_config>port=4</ide_config>", "\nwhat is wrong"),
        ('<channel id="bbc1"><display-name>BBC</display-name></channel>', ""),
    ],
)
def test_xml_that_looks_like_a_clients_is_kept(sandbox, marks, element, words):
    sandbox.stop(sandbox.session().prompt(f"{element}{words}\n<system-reminder>NOT SAID</system-reminder>", **marks))
    (turn,) = sandbox.turns()
    kept = "".join(entry.text for entry in turn.entries)
    assert element in kept
    assert words.strip() in kept
    assert "NOT SAID" not in kept
    assert not turn.scripted


@pytest.mark.parametrize("marks", [{}, {"promptSource": "typed"}], ids=["unmarked", "typed"])
@pytest.mark.parametrize("form", ["Why did this fail?\n{}", "{}\nWhy did this fail?"], ids=["last", "first"])
@pytest.mark.parametrize("tag", ["task-notification", "teammate-message", "local-command-stdout"])
def test_a_message_of_the_clients_own_that_a_user_pastes_is_kept(sandbox, marks, form, tag):
    sandbox.stop(sandbox.session().prompt(form.format(f"<{tag}>exit code 137</{tag}>"), **marks))
    (turn,) = sandbox.turns()
    assert "Why did this fail?" in turn.entries[0].text
    assert "exit code 137" in "".join(entry.text for entry in turn.entries)


@pytest.mark.parametrize("tag", ["system-reminder", "ide_selection", "ide_opened_file", TAG])
def test_what_a_client_adds_is_dropped_behind_another_element_too(tag):
    said = from_user(f"<system-instruction>Be brief.</system-instruction>\n<{tag}>NOT SAID</{tag}>\nGo")
    assert [entry.text for entry in said] == ["Go", "<system-instruction>Be brief.</system-instruction>"]


@pytest.mark.parametrize(
    "form", ["<user_story>{}</user_story>", "<user-story>{}</user-story>", "[SYSTEM ERROR 0x5]\n{}"]
)
@pytest.mark.parametrize("entrypoint", ["cli", "sdk-ts"])
def test_work_that_is_asked_for_in_a_tag_or_under_a_heading_is_handed_on(repo, form, entrypoint):
    repo.stop(feature(repo.session(start="2026-07-20T09:00:00")))
    session = repo.session(entrypoint=entrypoint).prompt(form.format("Add refunds. Never touch billing.py"))
    session.edit("refunds.py").reply("Half done.").prompt(form.format("Test refunds.")).edit("test_refunds.py")
    repo.stop(session.reply("Next steps:\n- Ship the refunds"))
    assert "Never touch billing.py" in lead(repo.injected())


def test_a_request_from_an_unknown_sender_names_its_work(repo):
    repo.stop(repo.session().prompt("Rename the README").edit("README.md").reply("Done."))
    repo.stop(repo.session().prompt("<user_story>Add refunds.</user_story>").edit("refunds.py").reply("Done."))
    assert "- Add refunds." in section(repo.injected(), "Goal")


def test_a_private_passage_is_never_cut_in_two(sandbox):
    sandbox.stop(sandbox.session().turn("Name it <private>\n<code-name>Quetzal</code-name>"))
    assert sandbox.said() == [["Name it [private]", "Done."]]


def test_secrets_are_found_in_a_notice_and_learned_from_reasoning(sandbox):
    session = sandbox.session().turn("Log in", "What is the password?")
    sandbox.stop(
        session.turn("<answer>Tr0ub4dor-x91</answer>", "<think>\nDB_PASSWORD=k8Zq2-vv71x\n</think>Used k8Zq2-vv71x.")
    )
    assert sandbox.files_holding("Tr0ub4dor-x91") + sandbox.files_holding("k8Zq2-vv71x") == []


def test_the_clients_mark_overrules_the_shape(repo):
    session = repo.session().prompt(MACHINES[0], **TYPED).prompt("Check the build.", promptSource="system")
    session.chained("attachment", attachment={"type": "queued_command", "prompt": MACHINES[1], **TYPED})
    repo.stop(session)
    rollout = Rollout(repo.home, repo.project, start="2020-01-01T09:00:00")
    for trigger, said in (("user", MACHINES[0]), ("automation_heartbeat_scheduled", "Check the build.")):
        rollout.event("task_started", turn_id=trigger, turn_attribution={"turn_trigger": trigger}).user(said)
    rollout.stop(repo)
    assert of_kind(repo, "prompt") == [(MACHINES[0],)] * 2
    assert of_kind(repo, "notice") == [("Check the build.",)] * 2
    assert of_kind(repo, "aside") == [(MACHINES[1],)]


def test_cursors_hooks_tell_speakers_apart_too(repo):
    def hook(event, **fields):
        named = {"conversation_id": "c1", "generation_id": "g1", "workspace_roots": [str(repo.project)]}
        repo.script("hook.py", stdin=json.dumps({"hook_event_name": event, "cursor_version": "3", **named, **fields}))

    hook("beforeSubmitPrompt", prompt=MACHINES[0])
    hook("afterAgentResponse", text="<think>Hm.</think>Nothing new.")
    ((entries, scripted),) = ((turn.entries, turn.scripted) for turn in repo.turns())
    assert ([entry[:2] for entry in entries], scripted) == ([("notice", MACHINES[0]), ("reply", "Nothing new.")], True)


@pytest.mark.parametrize(
    "paste", [*PASTES, "<a>b</a>" * 20_000, "x" + "\n<a-b>c</a-b>" * 20_000], ids=lambda each: each[:20]
)
def test_nothing_of_a_paste_is_dropped(paste):
    assert sorted("".join(entry.text for entry in from_user(paste)).replace("\n", "")) == sorted(
        paste.replace("\n", "")
    )


@ways
def test_a_scheduled_run_does_not_displace_the_users_work(repo, way):
    repo.stop(feature(repo.session(start="2026-08-02T09:00:00")))
    record(repo, "scheduled", way)
    assert [turn.scripted for turn in repo.turns()] == [False, True]
    assert FEATURE in section(lead(repo.injected()), "Goal")
    assert "outdated" in repo.cli("search", "outdated", "dependencies")


@ways
def test_heartbeats_leave_the_handoff_as_it_was(repo, way):
    given = record(repo, "codex-heartbeat", way).injected()
    assert "Handle partial refunds" in section(given, "Next steps")
    assert "CI" not in given
    assert "DONT_NOTIFY" not in given


@ways
def test_a_person_in_an_editor_that_drives_the_sdk(repo, way):
    repo.stop(feature(repo.session(start="2026-07-20T09:00:00")))
    record(repo, "editor", way, rows=4)
    assert "refund" not in lead(repo.injected()).lower()
    for rows in (8, 12):
        record(repo, "editor", way, rows)
    assert [turn.scripted for turn in repo.turns()] == [False, True, False, False]
    assert "Never use floats" in lead(repo.injected())


@pytest.mark.parametrize(("entrypoint", "is_script"), [("sdk-py", False), ("sdk-cli", True)])
def test_only_a_second_prompt_through_the_sdk_shows_a_person(sandbox, entrypoint, is_script):
    session = sandbox.session(entrypoint=entrypoint).write({"type": "mode"})
    sandbox.stop(session.turn("One"))
    sandbox.stop(session.chained("system", subtype="compact_boundary").reply("Still one."))
    sandbox.stop(session.turn("Two"))
    assert [turn.scripted for turn in sandbox.turns()] == [True, True, is_script]


@pytest.mark.parametrize(("originator", "is_script"), [("codex_sdk_ts", False), ("codex_exec", True)])
def test_the_same_in_codex(repo, originator, is_script):
    rollout = Rollout(repo.home, repo.project, source="exec", originator=originator)
    rollout.start().user("One").stop(repo).reply("Done.").stop(repo).turn("Two").stop(repo).turn("Three").stop(repo)
    assert [turn.scripted for turn in repo.turns()] == [True, is_script, is_script]


@ways
def test_a_reply_that_a_stop_hook_forces_does_not_displace_the_report(repo, way):
    given = record(repo, "stop-hook", way).injected()
    assert "Re-export the March invoices" in section(given, "Next steps")
    assert "cp1252" in given
    assert "check.sh" not in repo.history


def test_nor_when_each_reply_reaches_the_hook_first_and_the_second_reports_work(repo):
    session = repo.stop(repo.session().prompt(FEATURE).edit("export.py"), last_assistant_message=FEATURE_REPORT)
    session.reply(FEATURE_REPORT).user("Stop hook feedback:\nChangelog?", isMeta=True).edit("CHANGES.md")
    repo.stop(session, last_assistant_message="The changelog has it.")
    repo.stop(session.reply("The changelog has it."))
    assert of_kind(repo, "reply") == [(FEATURE_REPORT,), ("The changelog has it.",)]
    given = repo.injected()
    assert "Backfill the legacy invoices" in section(given, "Next steps")
    assert "The changelog has it." in given


@pytest.mark.parametrize("agent", ["codex", "opencode", "opencode2"])
def test_nor_does_a_nudge_in_another_agent(repo, agent):
    if agent == "codex":
        rollout = Rollout(repo.home, repo.project).start().user(FEATURE).reply(FEATURE_REPORT)
        rollout.item("HookPrompt", fragments=[{"text": "Changelog?"}]).reply("No entry.")
    elif agent == "opencode":
        session = Session(repo.project).turn(FEATURE, FEATURE_REPORT).user(text("Changelog?", synthetic=True))
        session.step(text("No entry.")).store(repo.home)
    else:
        session = Session2(repo.project).turn(FEATURE, FEATURE_REPORT).add("synthetic", text="Changelog?")
        session.add("assistant", content=[text("No entry.")]).store(repo.home)
    repo.cli("import")
    assert "Backfill the legacy invoices" in section(repo.injected(), "Next steps")


@pytest.mark.parametrize("tag", ["system-reminder", "recalled-memory"])
def test_nor_is_what_a_command_leaves_for_the_next_request(sandbox, tag):
    sandbox.stop(sandbox.session().turn("Go").user(f"<{tag}>\nThe folder has changed.\n</{tag}>", isMeta=True))
    assert sandbox.said() == [["Go", "Done."]]


def test_a_skills_text_is_no_nudge(sandbox):
    session = sandbox.session().prompt("Go").reply("Loading it.").tool("Skill", {"skill": "review"})
    sandbox.stop(session.user("The skill", isMeta=True).reply("Done."))
    assert sandbox.said() == [["Go", "Loading it.", "Done."]]


@ways
def test_reasoning_is_not_stored(repo, way):
    assert "idempotency key" in record(repo, "think", way).injected()
    assert repo.files_holding("cron") == []


@every_agent
def test_nor_in_any_agent(repo, agent):
    converse(repo, agent, ("Go", "<thinking>Perhaps cron.</thinking>\nFixed."), ("More", "<think>Perhaps cron."))
    assert repo.said() == [["Go", "Fixed."], ["More"]]


def test_nor_from_the_reply_that_a_hook_is_given(sandbox):
    reply = "<think>Perhaps cron.</think>\nFixed."
    session = sandbox.stop(sandbox.session().prompt("Go"), last_assistant_message=reply)
    sandbox.stop(session.reply(reply))
    assert sandbox.said() == [["Go", "Fixed."]]


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ("Perhaps cron.\n</think>\n\nFixed.", "Fixed."),
        ("Perhaps cron.</think>\n\nFixed.", "Fixed."),
        ("<think>a\n```\nb\n</think>One.\n<reasoning>c</reasoning>\nTwo.", "One.\nTwo."),
        ("Answer first. <think>secret musing</think> More.", "Answer first. More."),
        ("<THINK>musing</THINK>Answer", "Answer"),
        ("Root cause: no marker.\n\nThe template now ends with </think>\n\nNext: rerun.", None),
        ("The template now ends with:\n</think>\n\nNext: rerun.", None),
        ("<thinking> tags are now stripped by the parser. All tests pass.", None),
        ("Done. <think> and </think> are stripped.", None),
        ("It gets `Yes. <think>a</think>` now.", None),
        ("The parser drops `<think>a</think>` now.", None),
        ("It stops at `</think>`.", None),
        ("It gets:\n```xml\n<think>\na\n</think>\n```", None),
        ("Tags:\n<think> opens a thought, and the rest is mine.", None),
        ("<config>\n<port>80</port>\n</config>", None),
    ],
)
def test_reasoning_is_told_from_a_mention_of_its_tag(reply, kept):
    assert without_reasoning(reply) == (kept or reply)
