import pytest

from recall.redact import redact
from tests.support.secret_shapes import fill

PASSWORD = "What is the database password?"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (PASSWORD, "«‹word›»"),
        (PASSWORD, "«‹word›».\n"),
        (PASSWORD, "«correct horse battery staple»"),
        (PASSWORD, "sure, it's `«‹word›»`"),
        (PASSWORD, "«‹password›» and then run the tests"),
        (PASSWORD, "I looked it up, and we have «‹word›!2024» there"),
        (PASSWORD, "Other, «‹password›»"),
        (PASSWORD, "«pässwörd‹digits:2›»"),
        (PASSWORD, "«‹word›_‹word›»"),
        (PASSWORD, "«‹word›-‹word›»"),
        (PASSWORD, "«‹word›.‹digits:4›»"),
        (PASSWORD, "«‹b64:9›/‹b64:9›»"),
        (PASSWORD, "«‹alnum:900›» please"),
        (PASSWORD, "␛[1m«‹password›»␛[0m"),
        ("What's the password for `app`? I won't store it.", "«‹word›»"),
        ("What is the database password (for the staging user)?", "«‹word›»"),
        ("Could you share the **admin password**?", "«‹word›»"),
        ("Let me know the SMTP password and I'll carry on.", "«‹password›»"),
        ("Once you give me the token, I'll deploy.", "«‹alnum:12›»"),
        ("The login failed. Do you know the right password for that account?", "«‹password›»"),
        ("To go on, please provide:\n\n1. The host\n2. The **password**\n3. The port", "db1\n«‹word›!42»\n5432"),
        ("I need the database host, user name and password.", "localhost, ann, «‹word›@77»"),
        ("`STRIPE_SECRET` is unset, and the tests cannot run without it. Can you paste it?", "«‹alnum:14›»"),
        ("What should I set `DB_PASSWORD` to?", "«‹word›»"),
        ("What do you want the admin password to be?", "«‹word›»"),
        ("What would you like to use as the root password?", "«‹word›»"),
        ("What's your API key?", "«‹uuid›»"),
        ("What's your API key?", "here: «‹hex:32›» thanks"),
        ("What's your API key?", "«‹hex:40›»"),
        ("What's the access token?", "«‹lower:12›42»"),
        ("What is your PIN?", "«‹digits:4›»"),
        ("Please send the 2FA code.", "«‹digits:6›»"),
        ("Database password:", "«‹password›»"),
        ("请提供数据库密码。", "«‹password›»"),
        ("Wie lautet das Passwort?", "«‹password›»"),
    ],
)
def test_the_value_goes_and_the_rest_of_the_answer_stays(question, answer):
    sample = fill(answer)
    before, _, after = sample.text.partition(sample.secrets[0])
    redacted = redact(sample.text, question=question)
    assert redacted in [f"{before}[redacted: {kind}]{after}" for kind in ("password", "token", "secret")]


NAMED_WRAPPERS = [
    "<answer>{}</answer>",
    "<answer>\n{}\n</answer>",
    '<Answer id="q1">\r\n  {}\r\n</Answer>',
    "<answers>\n<answer>\n{}\n</answer>\n</answers>",
    "<answer><![CDATA[{}]]></answer>",
    "<user_response>\n{}",
    "[answer]\n{}\n[/answer]",
    '{{"answer": "{}"}}',
]
OTHER_WRAPPERS = [
    "<input>\n{}\n</input>",
    "```\n{}\n```",
    "```text\n{}\n```\nThen run the tests.",
    f"<q>{PASSWORD}</q>\n<a>{{}}</a>",
    f"<context>{'It is a shop. ' * 60}</context>\n<answer>\n{{}}\n</answer>\n<sent>at noon</sent>",
]
VALUES = ["swordfish", "hunter42", "Tr0ub4dor-x91", "correct horse battery staple"]


@pytest.mark.parametrize("wrapper", NAMED_WRAPPERS + OTHER_WRAPPERS)
def test_a_wrapped_answer_is_read_like_a_bare_one(wrapper):
    for value in VALUES:
        assert redact(wrapper.format(value), question=PASSWORD) == wrapper.format("[redacted: password]")


@pytest.mark.parametrize("wrapper", NAMED_WRAPPERS[:2] + OTHER_WRAPPERS)
def test_a_wrapped_remark_is_unchanged(wrapper):
    for remark in ("skip", "no idea, look in the env file"):
        assert redact(wrapper.format(remark), question=PASSWORD) == wrapper.format(remark)


@pytest.mark.parametrize("wrapper", NAMED_WRAPPERS)
@pytest.mark.parametrize("question", [PASSWORD, f"<question>{PASSWORD}</question>"])
def test_a_wrapped_answer_is_found_after_its_question_in_one_text(question, wrapper):
    for value in VALUES:
        assert redact(f"{question}\n{wrapper.format(value)}") == f"{question}\n{wrapper.format('[redacted: password]')}"


@pytest.mark.parametrize("wrapper", NAMED_WRAPPERS[:2])
def test_a_wrapped_answer_is_not_stored_and_nor_are_its_repeats(sandbox, wrapper):
    session = sandbox.session().turn("Log in", PASSWORD)
    sandbox.stop(session.turn(wrapper.format("Tr0ub4dor-x91"), "I got in with Tr0ub4dor-x91."))
    assert "I got in with [redacted: password]." in sandbox.history
    assert sandbox.files_holding("Tr0ub4dor-x91") == []


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (PASSWORD, "skip"),
        (PASSWORD, "no idea, look in the env file"),
        (PASSWORD, "write more unit tests"),
        (PASSWORD, "fix failing login tests"),
        (PASSWORD, "use `docker-compose.yml`"),
        (PASSWORD, "$PGPASSWORD"),
        (PASSWORD, "[Image #1]"),
        (PASSWORD, "Use the default (Recommended)"),
        (PASSWORD, "leave it, and rebase on ‹hex:40›"),
        ("What is the password policy?", "strict2024"),
        ("Should I hash the password?", "definitely"),
        ("Do you want me to add a password?", "awesome"),
        ("Do you need a password for that?", "probably"),
        ("Where is the password kept?", "keepass"),
        ("What type of token do you use?", "paseto-v4"),
        ("Users now have a password. Which branch should I use?", "release42"),
        ("I changed how users enter the password. Anything else?", "refactor"),
        ("All tests pass. What next?", "deploy"),
        ("Which column is the primary key?", "order2024"),
        (PASSWORD + "\n\n" + "I found it in the settings. " * 30, "perfect"),
    ],
)
def test_other_answers_are_unchanged(question, answer):
    text = fill(answer).text
    assert redact(text, question=question) == text
