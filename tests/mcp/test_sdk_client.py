"""The official SDK checks every message against the protocol's schema."""

import asyncio

import pytest

from tests.support.mcp_client import command

pytest.importorskip("mcp.client.client")


@pytest.mark.parametrize(("mode", "version"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_official_client_can_use_every_tool(repo, mode, version):
    from jsonschema import Draft202012Validator
    from mcp import Client, StdioServerParameters

    transcript = repo.stop(repo.session().turn("Add retries to the webhook 重试 🙂", "We retry three times."))
    calls = {
        "search": ({"query": "webhook retries"}, "重试 🙂"),
        "read": ({"id": transcript.session}, "We retry three times."),
        "recent": ({}, transcript.session),
        "context": ({}, "webhook"),
        "how": ({"words": "test"}, "No such command"),
        "projects": ({}, str(repo.project)),
        "why": ({"target": "README.md"}, "No session recorded"),
        "report": ({}, "Work"),
        "remember": ({"text": "Retry three times", "type": "decision"}, "Saved as note retry-"),
        "resolve": ({"id": "retry-"}, "resolved"),
        "handoff": ({}, "## Next steps"),
        "correct": ({"action": "strike", "words": "retry three times"}, "Marked struck"),
    }

    async def use_them():
        program, *arguments = command(repo)
        server = StdioServerParameters(command=program, args=arguments, env=repo.env, cwd=repo.project)
        async with Client(server, mode=mode, read_timeout_seconds=60) as client:
            assert (client.protocol_version, client.server_info.name) == (version, "recall")
            tools = (await client.list_tools()).tools
            results = {name: await client.call_tool(name, arguments) for name, (arguments, _) in calls.items()}
            return tools, results

    tools, results = asyncio.run(use_them())

    assert [tool.name for tool in tools] == list(calls)
    for tool in tools:
        arguments, expected = calls[tool.name]
        Draft202012Validator.check_schema(tool.input_schema)
        Draft202012Validator(tool.input_schema).validate(arguments)
        assert not results[tool.name].is_error
        assert expected in results[tool.name].content[0].text
