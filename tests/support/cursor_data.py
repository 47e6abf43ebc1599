"""Writing Cursor's transcripts and its database, in the shapes that published samples have."""

import json
import os
import re
import sqlite3
import sys
from contextlib import closing


def prompt(words, when="Monday, Aug 3, 2026, 4:01 AM (UTC-5)"):
    text = f"<timestamp>{when}</timestamp>\n<user_query>\n{words}\n</user_query>"
    return {"role": "user", "message": {"content": [{"type": "text", "text": text}]}}


def reply(words, **calls):
    blocks = [{"type": "tool_use", "name": name, "input": arguments} for name, arguments in calls.items()]
    return {"role": "assistant", "message": {"content": [{"type": "text", "text": words}, *blocks]}}


def write_transcript(home, folder, chat, *rows):
    name = re.sub("[^A-Za-z0-9]", "-", str(folder)).lstrip("-")
    path = home / ".cursor/projects" / name / "agent-transcripts" / chat / f"{chat}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def user_folder(home):
    base = (
        "AppData/Roaming"
        if os.name == "nt"
        else "Library/Application Support"
        if sys.platform == "darwin"
        else ".config"
    )
    return home / base / "Cursor/User"


def put(path, table, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"CREATE TABLE IF NOT EXISTS {table} (key TEXT UNIQUE, value BLOB)")
        rows = [(key, value and json.dumps(value).encode()) for key, value in values.items()]
        database.executemany(f"REPLACE INTO {table} VALUES (?, ?)", rows)
    return path


def store_chat(home, folder, chat, *bubbles, **fields):
    """A bubble that is None is stored as NULL, as some real ones are."""
    data = {
        "createdAt": 1785747600000,
        "fullConversationHeadersOnly": [{"bubbleId": f"b{n}"} for n in range(len(bubbles))],
    }
    if folder:
        data["workspaceIdentifier"] = {"uri": {"fsPath": str(folder), "scheme": "file"}}
    values = {f"bubbleId:{chat}:b{number}": bubble for number, bubble in enumerate(bubbles)}
    path = user_folder(home) / "globalStorage/state.vscdb"
    return put(path, "cursorDiskKV", {**values, f"composerData:{chat}": {**data, **fields}})


def asked(words, **fields):
    return {"type": 1, "text": words, **fields}


def said(words):
    return {"type": 2, "text": words}


def called(name, arguments, result=(), status="completed"):
    call = {"name": name, "status": status, "params": json.dumps(arguments), "result": json.dumps(dict(result))}
    return {"type": 2, "toolFormerData": call}
