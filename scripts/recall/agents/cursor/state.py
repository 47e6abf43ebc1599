"""The chats in the editor's `state.vscdb`. It can hold gigabytes, so it is only ever asked for keys and key ranges."""

from __future__ import annotations

import os
from collections.abc import Iterator

from recall.agents.cursor import NAME
from recall.agents.cursor.chat import Chat
from recall.agents.database import Database, open_database
from recall.agents.json_rows import Row, first_text, object_at, objects_at, parse_object, path_at, text_at, time_at
from recall.agents.listing import paths_in
from recall.agents.protocol import RawTurn, StoredSession
from recall.base import files
from recall.base.drives import from_uri, native
from recall.base.errors import RecallError

FILE_NAME = "state.vscdb"
CHATS = "cursorDiskKV"
_ITEMS = "ItemTable"
_USER = 1  # a message's type


def list_chats(path: str) -> Iterator[StoredSession]:
    chats, subagents = [], set()
    with open_database(path) as database:
        headers = {text_at(header, "composerId"): header for header in _headers(database, "composer.composerHeaders")}
        if {"composerId", "isSubagent"} <= database.columns("composerHeaders"):
            subagents = {chat for (chat,) in database.rows("SELECT composerId FROM composerHeaders WHERE isSubagent")}
        query = f"SELECT key, value FROM {CHATS} WHERE key > 'composerData:' AND key < 'composerData;'"
        for key, value in database.rows(query):
            chat, data = key.partition(":")[2], parse_object(value)
            if isinstance(data.get("subagentComposerIds"), list):
                subagents.update(map(str, data["subagentComposerIds"]))
            if _outline(data):
                folder, started = _folder(data) or _folder(headers.get(chat, {})), time_at(data, "createdAt")
                chats.append(StoredSession(NAME, chat, path, folder, started, bool(data.get("subagentInfo"))))
    older = {} if all(chat.folder for chat in chats) else _workspace_folders(path)
    for each in chats:
        is_subagent = each.is_subagent or each.session in subagents
        yield each._replace(folder=each.folder or older.get(each.session, ""), is_subagent=is_subagent)


def read_chat(stored: StoredSession) -> Iterator[RawTurn]:
    chat = Chat(stored.session, stored.folder)
    with open_database(stored.path) as database:
        data = _value(database, CHATS, f"composerData:{stored.session}")
        for header in _outline(data):
            key = f"bubbleId:{stored.session}:{text_at(header, 'bubbleId')}"
            message = _value(database, CHATS, key) or header
            if message.get("type") != _USER:
                chat.add_reply(text_at(message, "text"))
                _add_call(chat, object_at(message, "toolFormerData"))
            elif words := text_at(message, "text").strip():
                chat.add_prompt(words, time_at(message, "createdAt"))
    chat.add_title(text_at(data, "name"))
    return chat.turns(stored.started)


def _outline(data: Row) -> list[Row]:
    """A chat's messages in order: pointers to them or, in old chats, the messages themselves."""
    return objects_at(data, "fullConversationHeadersOnly") or objects_at(data, "conversation")


def _add_call(chat: Chat, call: Row) -> None:
    result = parse_object(call.get("result"))
    if call.get("status") in ("completed", "error") and not result.get("rejected"):
        arguments = {**parse_object(call.get("rawArgs")), **parse_object(call.get("params"))}
        verdicts = (call["status"], object_at(call, "additionalData").get("status"))
        code = result.get("exitCode", result.get("exitCodeV2"))
        has_failed = bool(code) or "error" in verdicts
        is_known = has_failed or code == 0 or "success" in verdicts
        output = first_text(result, "output", "contents")
        chat.add_call(text_at(call, "name"), arguments, output, has_failed if is_known else None)


def _value(database: Database, table: str, key: str) -> Row:
    row = next(database.rows(f"SELECT value FROM {table} WHERE key = ?", key), None)
    return parse_object(row[0]) if row else {}


def _headers(database: Database, key: str) -> list[Row]:
    return objects_at(_value(database, _ITEMS, key), "allComposers") if database.columns(_ITEMS) else []


def _folder(data: Row) -> str:
    place = object_at(object_at(data, "workspaceIdentifier"), "uri")
    if place.get("scheme", "file") != "file":
        return ""  # on another machine, where the same path is another project
    tracked = (path_at(repo, "repoPath") for repo in objects_at(data, "trackedGitRepos"))
    return path_at(place, "fsPath") or next(tracked, "")


def _workspace_folders(path: str) -> dict[str, str]:
    """Each chat's folder. Up to version 2.6, only a workspace's own database listed its chats."""
    folders = {}
    user = os.path.dirname(os.path.dirname(os.path.abspath(path)))
    for workspace in paths_in(os.path.join(user, "workspaceStorage")):
        try:
            address = text_at(parse_object(files.read(os.path.join(workspace, "workspace.json"))), "folder")
            if address.startswith("file:///"):
                with open_database(os.path.join(workspace, FILE_NAME)) as database:
                    for header in _headers(database, "composer.composerData"):
                        folders[text_at(header, "composerId")] = native(from_uri(address))
        except (OSError, RecallError):
            continue  # many workspaces have no database, and their chats then belong to no project
    return folders
