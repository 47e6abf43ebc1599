"""Working out what installing or uninstalling would do to a file, and then doing it."""

from __future__ import annotations

import json
import os
import stat
from typing import NamedTuple

from recall.agents.config_files import CannotEdit, Part
from recall.base import files
from recall.base.draft import Draft, undo
from recall.base.errors import RecallError
from recall.base.ids import stable_id
from recall.base.user_folder import user_folder

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_SHARED = 0o666  # less the umask, like any other file of the project


class Receipt(NamedTuple):
    """What `install` did to a file, kept in the user's folder so that `uninstall` can undo exactly that.

    It holds positions, never text: a configuration file may have keys in it.
    """

    result: str  # the id of the text that was left; once the file differs, the positions mean nothing
    insertions: list[tuple[int, int]]
    existing: str  # the file if it was there before, or else the nearest folder that was


class Change(NamedTuple):
    part: Part
    before: str | None = None  # None: there is no such file
    after: str | None = None
    receipt: Receipt | None = None
    refusal: str = ""  # why the file is left alone

    @property
    def is_needed(self) -> bool:
        return self.before != self.after


def to_install(part: Part, root: str) -> Change:
    try:
        before = _read(part.path, root)
        if before is not None and part.is_in(before):
            return Change(part, before, before, Receipt(stable_id(before), [], part.path))
        original = _without(part, before)  # an older Recall may have written something else
        draft = Draft(original or "")
        part.add_to(draft)
        _require_writable(part.path)
    except CannotEdit as error:
        return Change(part, refusal=str(error))
    earlier = _load_receipt(part.path)
    existing = part.path if original is not None else earlier.existing if earlier else _nearest_folder(part.path)
    return Change(part, before, draft.text, Receipt(stable_id(draft.text), draft.insertions, existing))


def to_uninstall(part: Part, root: str) -> Change:
    try:
        before = _read(part.path, root)
        after = _without(part, before)
        if after != before:
            _require_writable(part.path)
    except CannotEdit as error:
        return Change(part, refusal=str(error))
    return Change(part, before, after)


def apply(plan: list[Change], root: str) -> None:
    for change in plan:
        path = change.part.path
        if change.is_needed:
            if _read(path, root) != change.before:
                raise RecallError(f"{path} changed while Recall was waiting", "Run the command again.")
            if change.after is None:
                _delete(path, root)
            else:
                _write(os.path.realpath(path), change.after)
        if change.is_needed or change.receipt:
            _save_receipt(path, change.receipt)


def _without(part: Part, text: str | None) -> str | None:
    """The text without Recall's part; None if the file should then not exist."""
    if text is None:
        return None
    receipt = _load_receipt(part.path)
    is_untouched = receipt and receipt.result == stable_id(text)
    rest = undo(text, receipt.insertions) if receipt and is_untouched else part.remove_from(text)
    if rest or rest == text:
        return rest
    if not receipt or receipt.existing != part.path:
        return None
    return "{}\n" if not is_untouched and part.path.endswith((".json", ".jsonc")) else ""


def _read(path: str, root: str) -> str | None:
    # A clone can bring links, and through one Recall would write to any of the user's files.
    if files.is_inside(path, root) and not files.is_inside(os.path.realpath(path), root):
        raise CannotEdit("a link leads from it out of the project")
    if not os.path.lexists(path):
        return None
    if not os.path.isfile(path):
        raise CannotEdit("it is not a plain file")
    try:
        return files.read(path).removeprefix(_BYTE_ORDER_MARK).decode("utf-8")
    except UnicodeDecodeError as error:
        raise CannotEdit("it is not in UTF-8") from error
    except OSError as error:
        raise CannotEdit(f"it cannot be read ({error.strerror})") from error


def _require_writable(path: str) -> None:
    folder = _nearest_folder(os.path.realpath(path))
    if not os.path.isdir(folder):
        raise CannotEdit(f"{folder} is not a folder")
    if not os.access(folder, os.W_OK) or (os.path.exists(path) and not os.access(path, os.W_OK)):
        raise CannotEdit("it is read-only")


def _nearest_folder(path: str) -> str:
    folder = os.path.dirname(path)
    return folder if os.path.exists(folder) or folder == path else _nearest_folder(folder)


def _write(path: str, text: str) -> None:
    mode = stat.S_IMODE(os.stat(path).st_mode) if os.path.exists(path) else None
    mark = _BYTE_ORDER_MARK if files.read(path, 3) == _BYTE_ORDER_MARK else b""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    files.replace(path, mark + text.encode(), mode=_SHARED if mode is None else mode, durable=True)
    if mode is not None:
        os.chmod(path, mode)  # the umask may have narrowed it


def _delete(path: str, root: str) -> None:
    """Delete the file, and any empty folders that were made for it."""
    receipt = _load_receipt(path)
    kept = receipt.existing if receipt else root
    files.remove(path)
    folder = os.path.dirname(path)
    while folder != kept and files.is_inside(folder, kept) and not os.path.islink(folder) and not os.listdir(folder):
        os.rmdir(folder)
        folder = os.path.dirname(folder)


def _load_receipt(path: str) -> Receipt | None:
    try:
        result, insertions, existing = json.loads(files.read(_receipt_path(path)))
        return Receipt(str(result), [(int(position), int(length)) for position, length in insertions], str(existing))
    except (ValueError, TypeError):
        return None


def _save_receipt(path: str, receipt: Receipt | None) -> None:
    if receipt is None:
        files.remove(_receipt_path(path))
    else:
        files.make_folder(os.path.dirname(_receipt_path(path)))
        files.replace(_receipt_path(path), json.dumps(receipt).encode())


def _receipt_path(path: str) -> str:
    return os.path.join(user_folder(), "installed", stable_id(path))
