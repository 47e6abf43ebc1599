"""Grade how much a value looks like a secret, whatever it is called.

Throughout this package, `least` is the lowest grade at which a value counts as a secret in its context.
"""

from __future__ import annotations

from recall.redact.characters import shape_of, word_set

NOTHING = 0  # a placeholder: `${API_KEY}`, `<your key>`, `null`, a path, a pattern
WORDS = 1  # `swordfish`, `correct-horse`, `1234`
ODD = 2  # not a word, though it may be a name: `s3cret`, `p@ssword`, `reset_v2`, `PROJ-1234`
CHOSEN = 3  # what people choose for a password and seldom for a name: `hunter42`, `P@ssw0rd`
RANDOM = 4  # made by a machine

REACH = 120  # how far from its name a value may be
QUESTION_CHARS = 600  # the end of a message, in which a request for a secret is looked for

_CHOSEN_LENGTH = 7
_RANDOM_LENGTH = 16
_KEY_LENGTH = 30  # longer than the ids of requests, messages and customers

# What follows a secret's name in types, schemas, settings and reports.
_NON_VALUES = word_set(
    "true false yes no on off null nil none undefined empty unset missing required optional enabled disabled default "
    "string str text bytes int integer number bool boolean any object varchar secretstr unknown read write inherit "
    "include omit same-origin bearer basic digest token key secret value input prompt env hidden masked redacted "
    "placeholder todo tbd n/a ok set invalid expired valid xxx pass pw pwd await new match lambda function "
    "always never auto hashed encrypted generated bcrypt scrypt "
    "base64 utf8 utf-8 sha1 sha256 sha-256 sha512 md5 argon2 argon2id pbkdf2 aes256 "
    "rsa aes sha ed25519 oauth2 oauth2.0 2fa 1password auth0 k8s i18n e2e s3 ec2 "
    "hs256 rs256 es256 uint8array int32 int64 uint32 uint64 u32 u64"
)
# With their versions, these look like passwords.
_PRODUCTS = word_set(
    "postgres postgresql mysql python node java ubuntu debian windows react angular sqlite step option"
)
_SENTENCE_WORDS = word_set(
    "a an the is are was be been must should can will not no to of for from in on at by with and or if when it this "
    "that your use uses used see has have via as enter required invalid"
)
_PLACEHOLDER_OPENINGS = (
    *("${", "$(", "{{", "#{", "%(", "%s", "$env:", "\\(", "your-", "your_", "your ", "yourapi", "insert_", "replace_"),
    *("/", "./", "../", "~/", "c:\\", "http://", "https://", "op://", "arn:", "vault:", "env:", "process.env", "os."),
    *(".*", ".+", "pk_live_", "pk_test_", "sha256:", "required|"),
)
_FORMAT_VERBS = ("%s", "%q", "%v", "%+v", "%d")
_PATTERN_PARTS = ("a-z", "A-Z", "0-9", "\\w", "\\d", "\\x")
_ELISIONS = ("...", "…", "xxx", "***")
_FILE_ENDINGS = word_set("pem key crt json yaml yml toml txt env md py js ts tsx go rs rb sh png jpg pdf csv html log")
_UNITS = word_set("ms s sec min m h hr d days k kb mb gb b px x % bit bits bytes chars")
_SYMBOLS = frozenset("!@#%^&*?|~;<>")
_NAME_PUNCTUATION = frozenset("._-/:=,()[]{}")
_HEX_DIGITS = "0123456789abcdefABCDEF"
_BRACKETS = ("<>", "[]", "{}", "()", "%%")


def grade(value: str) -> int:
    if "[" in value and any(part in value for part in _PATTERN_PARTS):
        return NOTHING
    if looks_generated(value):
        return RANDOM if looks_random(value) else CHOSEN
    if _is_placeholder(value):
        return NOTHING
    if value.isalpha() and value.islower():
        return WORDS
    if looks_random(value):
        return RANDOM
    if " " in value or _is_term(value):
        return WORDS
    shape = shape_of(value)
    if "a" not in shape and "A" not in shape:
        return ODD if value.isdigit() and len(value) >= 6 else WORDS
    has_symbol = any(symbol in value.rstrip("!?*") for symbol in "!@#$%^&*+?~")
    is_jumbled = len(value) >= 8 and _is_jumbled(shape)
    could_be_name = len(value) < _CHOSEN_LENGTH or not _NAME_PUNCTUATION.isdisjoint(value) or is_hex(value)
    if "0" in shape and not could_be_name and (has_symbol or is_jumbled or shape.rstrip().endswith("0")):
        return CHOSEN
    return ODD if has_symbol or is_jumbled or _digit_changes(shape) or "000" in shape else WORDS


def is_literal(value: str) -> bool:
    return grade(value) > NOTHING


def is_odd(value: str) -> bool:
    return grade(value) >= ODD


def looks_chosen(value: str) -> bool:
    return grade(value) >= CHOSEN


def is_product(value: str) -> bool:
    return value.lower().rstrip("0123456789") in _PRODUCTS


def is_hex(value: str) -> bool:
    return not value.strip(_HEX_DIGITS)


def looks_random(value: str) -> bool:
    """Whether digits, capitals and small letters alternate more often than they do in identifiers.

    Shannon entropy cannot tell the two apart at these lengths: `getUserAccountByEmail` scores as high as a hex key.
    """
    if len(value) < _RANDOM_LENGTH or " " in value:
        return False
    shape = shape_of(value.rstrip("="))
    is_one_case = " " not in shape and not ("a" in shape and "A" in shape)
    return _is_jumbled(shape) or (is_one_case and _digit_changes(shape) >= 3)


def looks_like_key(word: str) -> bool:
    """Whether it is long, random and in both cases. Hashes and UUIDs have one case; SSH's public keys begin `AAAA`."""
    prefix = word.replace("-", "_").partition("_")[0]
    length = len(word) - len(prefix) if prefix.isalpha() and prefix.islower() else len(word)
    if length < _KEY_LENGTH or word.startswith(("AAAA", "sha", "pk_", "cs_")):
        return False
    shape = shape_of(word.rstrip("=").replace("+", "0").replace("/", "0").replace("_", "0").replace("-", "0"))
    has_both_cases = min(shape.count("a"), shape.count("A")) * 6 >= len(shape)
    has_words = shape.count("aaaa") * 12 > len(shape)
    return " " not in shape and has_both_cases and not has_words and looks_random(word)


def looks_generated(value: str) -> bool:
    """Whether it looks made by a password manager, whose punctuation can pass for a path, a template or code."""
    if _SYMBOLS.isdisjoint(value) or " " in value:
        return False
    shape = shape_of(value).replace(" ", "")
    return len(shape) >= 7 and "a" in shape and "A" in shape and "aaaaa" not in shape and _is_jumbled(shape)


def _is_jumbled(shape: str) -> bool:
    """Whether the class of character changes often."""
    digit_changes = _digit_changes(shape)
    case_changes = shape.count("aA") + 2 * shape.count("AAa") + shape.count("AaA")
    return digit_changes >= 5 or (digit_changes + case_changes) * 10 >= len(shape) * 3


def _digit_changes(shape: str) -> int:
    return shape.count("a0") + shape.count("0a") + shape.count("A0") + shape.count("0A")


def is_sentence(value: str) -> bool:
    return " " in value and not _SENTENCE_WORDS.isdisjoint(value.lower().split())


def _is_term(value: str) -> bool:
    """`base64-encoded`, `RSA-2048`, `256-bit`, `us-east-1a`, `colors.gray.500`: a name made of words and numbers."""
    parts = value.lower().replace(".", "-").split("-")
    if len(parts) == 2 and parts[1].isdigit():
        return parts[0] in _NON_VALUES
    return len(parts) > 1 and all(
        part.isalpha() or part.isdigit() or len(part) < 3 or part in _NON_VALUES for part in parts
    )


def _is_number(lowered: str) -> bool:
    """A measure, a version or an Ethereum address: `15m`, `^1.7.1`, `0x…`."""
    if lowered[0] not in "~^0123456789":
        return False
    numbers = lowered.lstrip("~^").partition("-")[0].split(".")
    is_version = len(numbers) == 3 and all(map(str.isdigit, numbers))
    return is_version or lowered.lstrip("~0123456789.,") in _UNITS or (lowered[:2] == "0x" and len(lowered) == 42)


def _is_placeholder(value: str) -> bool:
    lowered = value.lower()
    if len(value) < 3 or lowered in _NON_VALUES or lowered in _SENTENCE_WORDS or not lowered.strip("x*•.-_#=|`? "):
        return True
    if _is_number(lowered):
        return True
    if looks_like_key(value) or (value[0] == "/" and value.count("/") < 4 and "." not in value and looks_random(value)):
        return False  # base64, not a path
    if lowered.startswith(_PLACEHOLDER_OPENINGS) or lowered.endswith(("_here", "-here", *_FORMAT_VERBS)):
        return True
    if lowered.endswith(_ELISIONS):  # `sk-...`, but not the better part of a real key
        return not looks_random(value.rstrip("xX*.…"))
    if value[0] == "<" and value[1:].isalpha():  # the first word of `<your key here>`
        return True
    if value[0] + value[-1] in _BRACKETS:
        return not looks_random(value[1:-1])
    if value[0] == "$" and (name := value[1:].partition("/")[0].replace(".", "_")).isidentifier():
        return name.isupper() or not any(map(str.isdigit, name[:-1]))
    return "." in value and lowered.rpartition(".")[2] in _FILE_ENDINGS
