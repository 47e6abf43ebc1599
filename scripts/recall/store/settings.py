"""Settings: the defaults, then the user's file, then the project's."""

import os
import re
from json import JSONDecodeError
from typing import Any, NamedTuple

from recall.base import files, jsonc
from recall.base.errors import RecallError
from recall.base.user_folder import user_folder

FILE_NAME = "recall.config.json"
MAX_FILE_BYTES = 256 * 1024  # a real one is a few hundred


class Settings(NamedTuple):
    output_dir: str = ".recall"
    capture_history: bool = True
    auto_save_context: str = "on_end"
    summary_sentences: int = 40
    redact: bool = True
    include_git: bool = True
    max_input_chars: int = 200_000
    max_context_chars: int = 8_000
    resume: str = "ask"
    redact_patterns: tuple[str, ...] = ()
    recall_notes: str = "on"
    learn_command: str = ""
    sentence_model: str = ""
    exclude: tuple[str, ...] = ()
    hints: bool = True
    auto_handoff: bool = False
    auto_sync: bool = False


# A project's file arrives with a clone, so it may not name anything to run, to open or to send.
USER_ONLY = frozenset({"auto_handoff", "auto_sync", "exclude", "learn_command", "redact_patterns", "sentence_model"})

OPT_OUT_OVERRULED = f'This project is recorded: its {FILE_NAME} turns on "capture_history", which your own turns off'
HOW_TO_OPT_OUT = 'If that is not your choice, list its folder under "exclude" in your own.'

_DEFAULTS = Settings()._asdict()
_CHOICES = {
    "auto_save_context": ("on_end", "off"),
    "resume": ("ask", "auto", "off"),
    "recall_notes": ("on", "start", "off"),
}
_RANGES = {"summary_sentences": (0, 200), "max_input_chars": (100, 20_000_000), "max_context_chars": (200, 1_000_000)}
_SWITCHES = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def user_file() -> str:
    return os.path.join(user_folder(), FILE_NAME)


def of_user() -> tuple[Settings, tuple[str, ...]]:
    """The user's own settings, and a warning for each value that was passed over."""
    return _overlay(Settings(), user_file(), is_trusted=True)


def of_project(root: str, users: Settings) -> tuple[Settings, tuple[str, ...]]:
    return _overlay(users, os.path.join(root, FILE_NAME), is_trusted=False)


def _overlay(base: Settings, path: str, *, is_trusted: bool) -> tuple[Settings, tuple[str, ...]]:
    values: dict[str, Any] = {}
    warnings = []
    for key, value in _read(path).items():
        if key.startswith(("$", "_", "//")):  # "$schema", and the ways people write comments in JSON
            continue
        if key in USER_ONLY and not is_trusted:
            if value:
                warnings.append(f'{path}: "{key}" is ignored in a project\'s file. Set it in {user_file()}.')
            continue
        try:
            values[key] = _convert(key, value)
        except ValueError as problem:
            warnings.append(f"{path}: {problem}")
    return base._replace(**values), tuple(warnings)


def _read(path: str) -> dict[str, Any]:
    if not os.path.lexists(path):
        return {}
    try:
        if not os.path.isfile(path):
            raise _unreadable(path, "it is not a file")
        data = files.read(path, MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise _unreadable(path, f"it is larger than {MAX_FILE_BYTES // 1024} KB")
        text = files.decode(data, path)
        content = jsonc.loads(text)
    except OSError as error:
        raise _unreadable(path, str(error.strerror)) from error
    except files.Undecodable as error:
        raise RecallError(error.cause, f"{files.CONVERT} Recording waits until then.") from error
    except JSONDecodeError as error:
        if not jsonc.to_strict(text).strip():
            return {}
        raise _unreadable(f"{path}, line {error.lineno}", error.msg.removesuffix(" at")) from error
    if not isinstance(content, dict):
        raise _unreadable(f"{path}, line 1", "the settings must stand between { and }")
    return content


def _unreadable(place: str, cause: str) -> RecallError:
    remedy = "Fix or delete that file; recording waits until then. `recall import` adds sessions that end meanwhile."
    return RecallError(f"Cannot read {place}: {cause}", remedy)


def _convert(key: str, value: object) -> object:
    if key not in _DEFAULTS:
        from difflib import get_close_matches

        similar = get_close_matches(key[:80].lower(), _DEFAULTS, 1)
        advice = f'Did you mean "{similar[0]}"?' if similar else "Remove it."
        raise ValueError(f"{key[:80]!r} is not a setting. {advice}")
    default = _DEFAULTS[key]
    word = str(value).strip().lower()
    if isinstance(default, bool):
        return _SWITCHES[word] if word in _SWITCHES else _refuse(key, "true or false")
    if isinstance(default, int):
        (low, high), digits = _RANGES[key], word.removesuffix(".0")
        is_valid = len(digits) < 20 and digits.isdecimal() and low <= int(digits) <= high
        return int(digits) if is_valid else _refuse(key, f"a whole number from {low} to {high}")
    if isinstance(default, tuple):
        return _strings(key, value)
    if key in _CHOICES:
        word = {"false": "off", "true": "on"}.get(word, word)
        return word if word in _CHOICES[key] else _refuse(key, " or ".join(f'"{each}"' for each in _CHOICES[key]))
    return value.strip() if isinstance(value, str) and "\0" not in value else _refuse(key, "text in quotes")


def _strings(key: str, value: object) -> tuple[str, ...]:
    """A wrong list is an error rather than a warning: passing over it would let a secret or a folder be recorded."""
    strings = [value] if isinstance(value, str) else value
    wrong = f'"{key}" must be a list of {"folders" if key == "exclude" else "texts"} in quotes'
    if not isinstance(strings, list) or not all(isinstance(each, str) for each in strings):
        raise _unreadable(user_file(), wrong)
    if key == "exclude" and "\0" in "".join(strings):
        raise _unreadable(user_file(), wrong)
    for number, pattern in enumerate(strings if key == "redact_patterns" else (), 1):
        try:
            re.compile(pattern)
        except (re.error, RecursionError, OverflowError) as error:
            raise _unreadable(user_file(), f'pattern {number} of "{key}" is not valid ({error})') from error
    return tuple(strings)


def _refuse(key: str, expected: str) -> object:
    raise ValueError(f'"{key}" must be {expected}, so its value is ignored.')
