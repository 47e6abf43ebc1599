"""What a tool is: how it is described to a client, and how its arguments are checked against that description."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from recall.base.errors import RecallError
from recall.mcp.rpc import Object

# What a tool does to the memory.
READS, ADDS, CHANGES = "reads", "adds", "changes"


class Tool(NamedTuple):
    name: str
    title: str
    description: str
    effect: str
    parameters: dict[str, Object]  # each one's JSON Schema, from `text`, `choice`, `number` or `texts`
    run: Callable[..., str]  # takes the `Call`, which holds the `project` argument, and the others by name


def tool(
    name: str, title: str, description: str, effect: str = READS, /, **parameters: Object
) -> Callable[[Callable[..., str]], Tool]:
    return lambda run: Tool(name, title, description, effect, parameters, run)


def text(description: str = "", *, longest: int = 1000, required: bool = False) -> Object:
    return {"type": "string", "maxLength": longest, "description": description, "required": required}


def choice(*options: str, required: bool = False) -> Object:
    return {"type": "string", "enum": list(options), "description": "", "required": required}


def number(description: str = "", *, least: int, most: int, default: int) -> Object:
    return {"type": "integer", "minimum": least, "maximum": most, "default": default, "description": description}


def texts(description: str = "") -> Object:
    return {"type": "array", "items": text(longest=300), "maxItems": 20, "description": description}


def describe(tool: Tool) -> Object:
    """The tool's entry in `tools/list`. It omits limits and defaults, since some clients send it every time."""
    schema = {"type": "object", "properties": {name: _in_brief(each) for name, each in tool.parameters.items()}}
    required = [name for name, each in tool.parameters.items() if each.get("required")]
    hints = {"readOnlyHint": tool.effect == READS, "destructiveHint": tool.effect == CHANGES, "openWorldHint": False}
    return {
        "name": tool.name,
        "title": tool.title,
        "description": tool.description,
        "inputSchema": {**schema, "required": required} if required else schema,
        "annotations": hints,
    }


def _in_brief(schema: Object) -> Object:
    brief = {key: schema[key] for key in ("type", "enum", "description") if schema.get(key)}
    return {**brief, "items": _in_brief(schema["items"])} if "items" in schema else brief


def checked_arguments(tool: Tool, given: object) -> Object:
    """Models write null or "" for what they leave out, "5" for 5, and one string for a list: all are read as meant."""
    given = {} if given is None else given
    known = f"`{tool.name}` takes: {', '.join(tool.parameters)}."
    if not isinstance(given, dict):
        raise RecallError("The arguments must be a JSON object", known)
    if unknown := given.keys() - tool.parameters.keys():
        raise RecallError(f"There is no argument {min(unknown)[:100]!r}", known)
    arguments = {name: _checked(name, given.get(name), schema) for name, schema in tool.parameters.items()}
    for name, schema in tool.parameters.items():
        if schema.get("required") and not arguments[name]:
            raise RecallError(f'"{name}" is missing or empty', schema["description"] or known)
    return arguments


def _checked(name: str, value: Any, schema: Object) -> Any:
    if value is None or value == "":
        return schema.get("default", () if schema["type"] == "array" else "")
    if schema["type"] == "integer":
        digits = str(value).removesuffix(".0")
        if len(digits) < 10 and digits.isdecimal() and schema["minimum"] <= int(digits) <= schema["maximum"]:
            return int(digits)
        expected = f"a whole number from {schema['minimum']} to {schema['maximum']}"
    elif schema["type"] == "array":
        items = [value] if isinstance(value, str) else value
        if isinstance(items, list) and len(items) <= schema["maxItems"]:
            return tuple(filter(None, (_checked(f"{name}[]", item, schema["items"]) for item in items)))
        expected = f"a list of at most {schema['maxItems']} strings"
    elif "enum" in schema:
        if value in schema["enum"]:
            return value
        expected = f"one of {', '.join(schema['enum'])}"
    else:
        if isinstance(value, str) and len(value) <= schema["maxLength"] and "\0" not in value:
            return value.encode("utf-8", "replace").decode().strip()
        expected = f"a string of at most {schema['maxLength']:,} characters, none of them NUL"
    raise RecallError(f'"{name}" must be {expected}', "Correct it and call again.")
