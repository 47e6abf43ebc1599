"""Secrets that are known by their name: `DB_PASSWORD=…`, `"apiKey": "…"`, `--token …`, "my password is …"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from recall.redact.characters import contains_any, shape_of, word_mask, word_set
from recall.redact.values import CHOSEN, ODD, RANDOM, REACH, WORDS

# Every secret name holds one of these.
_STEMS = (
    *("pass", "pw", "secret", "token", "key", "auth", "cred", "bearer"),
    *("salt", "sig", "psk", "_pat", "mnemonic", "phrase", "senha", "login", "cookie", "pk", "_sk", "priv", "seed"),
)
_FOREIGN_KEYS = ("キー", "トークン", "密钥", "令牌", "토큰", "ключ", "токен")
_FOREIGN_PASSWORDS = ("パスワード", "密码", "密碼", "비밀번호", "пароль", "Пароль", "contraseña", "Contraseña")

_PASSWORD_ENDINGS = (
    *("password", "passwd", "passphrase", "passcode", "passwort", "senha", "pwd", "rootpw", "bindpw"),
    *("requirepass", "storepass", "keypass", "sshpass", "dbpass", "masterauth", "psk", "mnemonic", "seedphrase"),
)
_SECRET_ENDINGS = (
    *("secret", "apikey", "accesskey", "secretkey", "privatekey", "signingkey", "encryptionkey", "masterkey"),
    *("authkey", "appkey", "licensekey", "accountkey", "sharedkey", "adminkey", "jwtkey", "hmackey", "secretkeybase"),
    *("apitoken", "authtoken", "accesstoken", "refreshtoken", "bottoken", "bearertoken", "privatetoken"),
)
_HINTS = word_set(
    "key keys token tokens secret secrets password passwords auth authorization bearer credential credentials "
    "salt sig pat signature apikey login cookie cookies"
)
# Words after the main one that leave its meaning alone: `DB_PASSWORD_PROD`.
_QUALIFIERS = word_set(
    "prod production dev development staging test live local old new value plain raw b64 base64 hex confirm "
    "confirmation admin root primary secondary backup data string str bytes"
)
# Words before the main one that make it the name of something else: `cache_key`, `first_pass`.
_OTHER_SENSES = word_set(
    "public pub publishable site cache primary foreign partition sort idempotency row object host commit page next "
    "first second third single multi render lint test tests checks rsa gpg recv max"
)
# First words of actions, switches and messages: `resetPassword`, `USE_TOKEN`, `INVALID_PASSWORD`.
_ACTIONS = word_set(
    "reset change update forgot confirm enter generate validate verify check show hide use has is require allow "
    "enable invalid incorrect wrong missing expired err error existing"
)
_ACCOUNTS = word_set("db database smtp mail ssh ftp proxy user admin root become sudo")
_PROPERTIES = word_set("id ids name file path dir url uri arn ref type hash sha version fingerprint prefix")

# These also name a table's keys and a generator's seed, so only a random value counts.
_SHORT_FOR_KEY = word_set("pk sk pkey priv privkey seed")
_CODES = word_set("2fa mfa verification recovery backup access")

LONGEST_NAME = 80
_CACHED_NAMES = 4096
_UNBROKEN = b"w" * 10  # every random value has such a stretch, even in base64


def secret_names(text: str, plain: bytes, lowered: str) -> Iterator[tuple[int, int, str, int]]:
    """Each name's start, end, kind and least grade. `plain` is `text` in ASCII, and `lowered` that in lower case."""
    stems = [stem for stem in _STEMS if stem in lowered]
    foreign = foreign_names(text)
    if not stems and not foreign:
        return
    mask = word_mask(plain)
    places = {found.span() for word in foreign for found in re.finditer(word, text)}
    for start, end in sorted(places.union(_words_with(stems, lowered, mask))):
        name = text[max(start, end - LONGEST_NAME) : end]
        if lowered[start:end].rstrip("-") in ("key", "token", "pass") and text.endswith(" ", 0, start):  # "cache key"
            name = lowered[max(0, start - 12) : start - 1].rpartition(" ")[2] + " " + name
        kind, least = classify_name(name)
        if kind and (least < RANDOM or _has_long_neighbour(mask, start, end)):
            yield start, end, kind, least


def foreign_names(text: str) -> list[str]:
    return [] if text.isascii() else [word for word in _FOREIGN_PASSWORDS + _FOREIGN_KEYS if word in text]


def classify_word(previous: str, word: str) -> tuple[str, int]:
    """Like `classify_name`, for a word in a sentence, where "pass" is a verb and a name can take two words."""
    lowered = word.lower()
    is_code = lowered in ("code", "codes") and previous.lower() in _CODES
    if is_code or word in ("PIN", "OTP") or (lowered == "pin" and previous in ("the", "your")):
        return "password", WORDS
    if lowered == "pass" or not contains_any(lowered, _STEMS):
        return "", 0
    return classify_name(f"{previous} {lowered}" if lowered in ("key", "token", "phrase") else word)


def _has_long_neighbour(mask: bytes, start: int, end: int) -> bool:
    return _UNBROKEN in mask[end : end + REACH] or _UNBROKEN * 3 in mask[max(0, start - REACH) : start]


def _words_with(stems: list[str], lowered: str, mask: bytes) -> list[tuple[int, int]]:
    words = []
    for stem in stems:
        end = 0
        while (found := lowered.find(stem, end)) >= 0:
            end = mask.find(b" ", found)
            start = mask.rfind(b" ", 0, found) + 1
            if lowered.endswith("\\n", 0, start + 1):  # an escaped line break is no part of the name
                start += 1
            words.append((start, end - 1 if lowered[end - 1] == "." else end))
    return words


@lru_cache(_CACHED_NAMES)
def classify_name(name: str) -> tuple[str, int]:
    """The kind of secret that a name suggests, or "", and the least grade that its value must have."""
    if name in _FOREIGN_PASSWORDS:
        return "password", ODD
    if name in _FOREIGN_KEYS:
        return "secret", RANDOM
    words = _split_name(name)
    while len(words) > 1 and words[-1] in _QUALIFIERS:
        words.pop()
    is_variable = name.isupper() and "_" in name
    kind, least = _by_ending("".join(words)) or _by_last_word(words, is_variable, name)
    return kind, max(least, CHOSEN) if words[0] in _ACTIONS else least


def _by_ending(joined: str) -> tuple[str, int] | None:
    if joined.endswith(_PASSWORD_ENDINGS):
        return "password", WORDS
    if joined.endswith(_SECRET_ENDINGS):
        return ("token" if joined.endswith("token") else "secret"), WORDS
    return None


def _by_last_word(words: list[str], is_variable: bool, name: str) -> tuple[str, int]:
    """Classify by the last word, since `token_address` is an address. In `UPPER_CASE`, the other words count too."""
    last = words[-1]
    if last in _PROPERTIES or not _OTHER_SENSES.isdisjoint(words[-2:-1]):
        return "", 0
    if last in ("pass", "pw") and name.rpartition(" ")[2] != "PASS":
        return "password", WORDS if is_variable or not _ACCOUNTS.isdisjoint(words) else ODD
    if words in (["creds"], ["credentials"], ["passe"], ["passwords"]):
        return "password", CHOSEN
    if last in _SHORT_FOR_KEY and (is_variable or last != "seed"):
        return "private key", RANDOM
    if last.endswith("token"):
        return "token", WORDS if is_variable else ODD
    if not is_variable:
        return ("secret", RANDOM) if last in _HINTS else ("", 0)
    if last == "auth":
        return "secret", ODD
    if last == "key" or "password" in words or "secret" in words:
        return "secret", CHOSEN
    return ("", 0) if _HINTS.isdisjoint(words) else ("secret", RANDOM)


def _split_name(name: str) -> list[str]:
    """The words of `snake_case`, `kebab-case` or `camelCase`, in lower case and without digits at the end."""
    name = name.rstrip("0123456789") if not name.endswith("64") else name
    if not name.islower():
        for boundary in ("aA", "AAa"):  # as in `apiKey` and `APIKey`
            shape = shape_of(name)
            end = len(name)
            while (end := shape.rfind(boundary, 0, end)) >= 0:
                name = f"{name[: end + 1]} {name[end + 1 :]}"
    return name.lower().replace("_", " ").replace("-", " ").replace(".", " ").replace(":", " ").split() or [""]
