from __future__ import annotations

import random
import string
import subprocess
import sys
from pathlib import Path

import pytest

import recall
from recall.base.turn import PROMPT, Entry
from recall.capture.sanitize import scrub
from recall.redact import Finding, find_secrets, redact, scan
from recall.redact.conversation import cached_secrets, learn
from recall.redact.phrases import PHRASES
from recall.redact.tokens import TOKENS
from recall.store.settings import Settings
from tests.support.secret_shapes import TUNED, Sample, fill, look_alikes, secrets

SECRETS = secrets(TUNED)
LOOK_ALIKES = look_alikes(TUNED)
MEGABYTE = 1_000_000


def test_nearly_every_shape_is_caught_whole():
    missed = [sample.template for sample in SECRETS if sample.survives_in(redact(sample.text))]
    assert len(SECRETS) >= 100
    assert len(missed) <= 0.03 * len(SECRETS), missed


def test_nearly_every_look_alike_is_left_alone():
    damaged = [sample.template for sample in LOOK_ALIKES if redact(sample.text) != sample.text]
    assert len(LOOK_ALIKES) >= 100
    assert len(damaged) <= 0.02 * len(LOOK_ALIKES), damaged


def test_a_secret_that_is_partly_left_counts_as_missed():
    sample = fill("token «‹alnum:30›»")
    assert sample.survives_in("token [redacted: token]" + sample.text[-5:])
    assert not sample.survives_in("token [redacted: token]")


@pytest.mark.parametrize(
    ("template", "kind"),
    [
        ("«ghp_‹alnum:36›» opens the turn", "GitHub token"),
        ("mid-line «AKIA‹b32:16›», then more", "AWS key"),
        ("İstanbul 😀 \ud83d «sk-ant-api03-‹url:90›» ß", "Anthropic key"),
        ("İİİ 😀 DB_PASSWORD=«‹word›» make", "password"),
        ("GITHUB_TOKEN=«ghp_‹alnum:36›» gh pr list", "GitHub token"),
        ("mysql -u root -p«‹password›» shop", "password"),
        ('{"password": "«‹word› \\"x\\" ‹word›»", "user": "ana"}', "password"),
        ("db:\r\n  password: «‹word›»\r\n  port: 1", "password"),
        ("postgres://app:«‹word›@‹word›»@db/app", "password"),
        ("postgres://app:«‹word›@‹word›/‹word›#1»@db/app", "password"),
        ("https://ci:«1234/‹word›@1»@registry.example.com/@acme/ui", "password"),
        ("creds are deploy:«‹word›», thanks", "password"),
        ("use user `svc` and `«‹word›!42»` to sign in", "password"),
        ("DEPLOYER_PK=«0x‹hex:64›» forge script", "private key"),
        ("jdbc:oracle:thin:scott/«‹word›»@db:1521:orcl", "password"),
        ("https://example.com/?api_key=«‹hex:32›»&page=2", "secret"),
        ("curl -H 'Authorization: Bearer «‹alnum:30›»' localhost", "credentials"),
        ("Authorization: Bearer «‹jwt›»", "JWT"),
        ("Cookie: «a=1; sid=‹hex:20›»\nHost: x", "cookie"),
        ("my password is «Tr0‹word›&3». Log in.", "password"),
        ("try «acme_live_‹alnum:40›» on staging", "token"),
        ("Here is my token\n\n«‹alnum:300›»\nThanks", "token"),
        ("echo «‹alnum:40›» | gh auth login", "secret"),
        ("密码改成«‹password›»了", "password"),
        ("page.getByLabel('Password').fill('«‹password›»')", "password"),
        ("log in as admin / «‹word›!42».", "password"),
        ("What is the database password?\r\n«‹word›»\r\n", "password"),
        ("What is the password?\n\n**You**\n«‹word›»\n", "password"),
        ("| user | password |\r\n|-|-|\r\n| ann | `«‹word›»` |\r\n", "password"),
        ("db:5432:shop:ann:«‹word›»\n", "password"),
        ("\x1b[1mpassword:\x1b[0m\xa0«‹word›␛[1m‹digits:3›»\x1b[0m", "password"),
        ("FOUND\x1b[32m«ghp_‹alnum:36›» here", "GitHub token"),
        ("gh secret set MAIL --body '«‹word›»' --repo a/b", "secret"),
        ('printf "«‹password›»\\n" | vercel env add DB_PASSWORD production', "password"),
        ("(SECRET=«‹alnum:5000›») next", "secret"),
        ('password = "«‹alnum:5000›»" next', "password"),
        ('password = "«‹password› with no closing quote»\nnext', "password"),
        ("see\n«‹dashes›BEGIN PRIVATE KEY‹dashes›⏎‹b64:64›⏎‹b64:64›⏎‹b64:7›=»\n\nWhy does it fail?", "private key"),
        ("a «‹dashes›BEGIN EC PRIVATE KEY‹dashes›⏎‹b64:64›⏎‹dashes›END EC PRIVATE KEY‹dashes›» b", "private key"),
    ],
)
def test_the_marker_names_the_kind_and_the_text_around_survives(template, kind):
    opening, _, rest = template.partition("«")
    sample = fill("«" + rest)
    text, (secret,) = opening + sample.text, sample.secrets
    assert redact(text) == text.replace(secret, f"[redacted: {kind}]")
    assert find_secrets(text) == [Finding(kind, len(opening), len(opening) + len(secret))]


@pytest.mark.parametrize(
    "template",
    [
        "",
        "token = get_token()",
        "max_tokens = 4096",
        "API_KEY=${API_KEY}",
        "the auth fix is in ‹hex:40›",
        "key: ‹uuid›",
        "token = AbstractSingletonProxyFactoryBeanConfigurationLoader",
        "git switch sk-fix-login",
        "Cache restored from key: Linux-node-‹hex:64›",
        "--- PASS: TestE2E_RewindToCheckpoint (0.01s)",
        "The password bug is PROJ-1234.",
        "Set-Cookie: theme=dark; Path=/",
        "the token limit was hit in toolu_01‹alnum:22›",
        "DB_PASSWORD=[private]",
        "What is the database password?⏎⏎**Agent**⏎Ask the team.",
        "What is the database password?⏎⏎**You**⏎skip⏎⏎**Agent**⏎Done.",
        "| user | password |⏎|-|-|⏎| ann | ␛[32mYes␛[0m |",
    ],
)
def test_ordinary_text_is_unchanged(template):
    text = fill(template).text
    assert redact(text) == text


def test_own_patterns_take_their_whole_match():
    assert redact("ask ACME-1234 or acme-9", (r"(?i)(acme)-\d+",)) == "ask [redacted: custom] or [redacted: custom]"


def test_own_patterns_leave_markers_and_empty_matches_alone():
    patterns = ("redacted|custom", "z*")
    assert redact(redact("a custom b", patterns), patterns) == "a [redacted: custom] b"


def test_overlapping_findings_leave_nothing_between_them():
    assert redact("1 abcdef 2", ("abcd", "cdef")) == "1 [redacted: custom] 2"


def test_a_pattern_that_matches_whatever_is_left_still_ends():
    assert not find_secrets(redact("a" * 5000, ("^a",)), ("^a",))


def test_any_mixture_of_shapes_is_stable_once_redacted():
    chance = random.Random(1)
    texts = [sample.text for sample in SECRETS + LOOK_ALIKES]
    for _ in range(3000):
        pieces = [text[chance.choice((0, 0, 5)) : chance.randrange(1, 120)] for text in chance.choices(texts, k=3)]
        once = redact(chance.choice(("", " ", "\n", '"', "=")).join(pieces))
        assert find_secrets(once) == [], pieces


def test_text_cut_anywhere_raises_nothing_and_keeps_findings_in_bounds():
    for sample in SECRETS + LOOK_ALIKES:
        for end in range(min(len(sample.text), 60)):
            assert all(0 <= found.start < found.end <= end for found in find_secrets(sample.text[:end]))


def test_a_huge_private_key_with_no_end_marker_is_gone():
    text = fill("‹dashes›BEGIN RSA PRIVATE KEY‹dashes›⏎").text + fill("‹b64:64›⏎").text * (MEGABYTE // 65)
    assert redact(text) == "[redacted: private key]\n"


# Quadratic time would take hours on these; the benchmark measures the growth.
@pytest.mark.parametrize("unit", ["a", "aB3", "eyJ-", "key", "://a:", " "])
def test_a_megabyte_without_a_break_is_read_to_its_end(unit):
    assert redact(unit * (MEGABYTE // len(unit)) + fill(" @ ghp_‹alnum:36›").text).endswith("[redacted: GitHub token]")


@pytest.mark.parametrize("unit", ["password,", "(a) values (", "<tr><td>", "a:5432:", "\x1b]", 'secret set "', "x | "])
def test_tables_and_commands_without_an_end_are_read_to_theirs(unit):
    text = "what password?,x\n" + unit * (MEGABYTE // 5 // len(unit)) + fill("⏎ghp_‹alnum:36›").text
    assert redact(text).endswith("]")


def test_every_kind_makes_a_marker_that_is_recognised():
    for rule in TOKENS + PHRASES:
        assert find_secrets(f"[redacted: {rule.kind}]", (".+",)) == []


def test_ordinary_prose_compiles_no_pattern():
    program = (
        "import re, sys; sys.path.insert(0, sys.argv[1]); from recall.redact import drop_private, redact\n"
        "re._compile = None\n"
        "print(redact(drop_private(sys.argv[2])))"
    )
    prose = "The key is that the token expires, so pass the password to src/auth/refresh_token_handler.py first."
    scripts = str(Path(recall.__file__).parent.parent)
    result = subprocess.run([sys.executable, "-I", "-c", program, scripts, prose], capture_output=True, text=True)
    assert (result.stdout.strip(), result.stderr) == (prose, "")


def test_a_text_with_no_secret_is_scanned_once_to_be_learnt_from_and_stored(monkeypatch):
    scanned = []
    monkeypatch.setattr(scan, "phrase_rules", lambda text: scanned.append(text) or [])
    cached_secrets.cache_clear()
    known = learn({}, [(Entry(PROMPT, "fix the cart"), "")], (), True)
    assert (scrub("fix the cart", Settings(), "", known), scanned) == ("fix the cart", ["fix the cart"])


@pytest.mark.parametrize("form", ["DB_PASSWORD={}", '"password": "{}"', "password: {}", "my password is {} now"])
def test_generated_passwords_are_seldom_taken_for_code(form):
    chance = random.Random(2)
    alphabet = string.ascii_letters + string.digits + "!@#$%^&*()-_=+[]{};:,.<>/?~|"
    passwords = ["".join(chance.choices(alphabet, k=16)) for _ in range(500)]
    samples = [Sample(form, form.format(password), (password,)) for password in passwords]
    assert sum(sample.survives_in(redact(sample.text)) for sample in samples) <= 0.06 * len(samples)
