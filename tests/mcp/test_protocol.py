import io
import json

import pytest

from recall import __version__
from recall.mcp.rpc import MAX_LINE_BYTES
from recall.mcp.scope import Launch
from recall.mcp.server import serve
from tests.support.mcp_client import Server

PING = {"jsonrpc": "2.0", "id": "ping", "method": "ping"}
PONG = {"jsonrpc": "2.0", "id": "ping", "result": {}}
VERSION, CAPABILITIES = "io.modelcontextprotocol/protocolVersion", "io.modelcontextprotocol/clientCapabilities"
STATELESS = {VERSION: "2026-07-28", CAPABILITIES: {}}


@pytest.fixture
def server(sandbox):
    with Server(sandbox) as running:
        yield running


def test_a_stateless_client_needs_no_handshake_and_may_share_the_server_with_an_older_one(server):
    listed = server.request("tools/list", _meta=STATELESS)["result"]
    older = server.request("tools/list")["result"]
    found = server.request("server/discover", _meta=STATELESS)["result"]
    failed = server.request("tools/call", name="read", _meta=STATELESS)["result"]

    assert older == {"tools": listed["tools"]}
    assert found["supportedVersions"][:2] == ["2026-07-28", "2025-11-25"]
    assert found["capabilities"] == {"tools": {}} and "`search`" in found["instructions"]
    assert failed["isError"]
    for result in (listed, found, failed):
        assert result["resultType"] == "complete"
        assert result["_meta"]["io.modelcontextprotocol/serverInfo"]["version"] == __version__
    for result in (listed, found):
        assert (result["ttlMs"], result["cacheScope"]) == (0, "public")


def test_a_client_that_would_not_ask_is_made_to_before_another_project_is_read(sandbox, server):
    blog = sandbox.at("blog")
    for box in (sandbox, blog):
        box.stop(box.session(box.project.name).turn(f"Add retries to the {box.project.name}"))
    meta = {**STATELESS, CAPABILITIES: {"elicitation": {}}, "x-codex-turn-metadata": {}}

    def result(name, answers=None, **arguments):
        params = {"name": name, "arguments": arguments, "inputResponses": answers, "_meta": meta}
        return server.request("tools/call", **params)["result"]

    assert "to the blog" not in server.call("search", query="retries", meta=meta)
    assert result("read", id=sandbox.turns()[0].id)["resultType"] == "complete"
    for name, arguments in [("recent", {"project": "all"}), ("read", {"id": blog.turns()[0].id})]:
        asking = result(name, **arguments)
        assert asking["resultType"] == "input_required" and "to the blog" not in str(asking)
        (key,) = asking["inputRequests"]
        for action in ("accept", "decline", "cancel"):
            assert ("to the blog" in str(result(name, {key: {"action": action}}, **arguments))) is (action == "accept")


def test_a_stateless_request_is_checked_before_it_is_served(server):
    cases = [
        ("server/discover", {}, -32602),
        ("tools/list", {VERSION: "2026-07-28"}, -32602),
        ("tools/list", {CAPABILITIES: {}}, -32602),
        ("tools/list", {**STATELESS, VERSION: ["2026-07-28"]}, -32602),
        ("tools/list", {**STATELESS, CAPABILITIES: None}, -32602),
        ("server/discover", {VERSION: "2099-01-01"}, -32022),
        ("ping", STATELESS, -32601),
    ]
    for method, meta, code in cases:
        assert server.request(method, _meta=meta)["error"]["code"] == code, (method, meta)

    refusal = server.request("tools/list", _meta={**STATELESS, VERSION: "2099-01-01"})["error"]["data"]
    assert refusal["requested"] == "2099-01-01"
    for version in refusal["supported"]:
        assert server.request("tools/list", _meta={**STATELESS, VERSION: version})["result"]["tools"]


def test_a_subscription_is_granted_nothing_and_ends(server):
    granted = server.request("subscriptions/listen", notifications={"toolsListChanged": True}, _meta=STATELESS)
    ended = server.receive()

    assert (granted["method"], granted["params"]["notifications"]) == ("notifications/subscriptions/acknowledged", {})
    for part in (granted["params"], ended["result"]):
        assert part["_meta"]["io.modelcontextprotocol/subscriptionId"] == ended["id"]


def test_an_older_client_is_greeted(server):
    greeting = server.exchange({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {}})

    assert greeting["id"] == 0
    assert greeting["result"]["serverInfo"]["version"] == __version__
    assert "`search`" in greeting["result"]["instructions"]


def test_a_known_version_is_agreed_and_any_other_gets_the_newest(server):
    for known in ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"):
        assert server.request("initialize", protocolVersion=known)["result"]["protocolVersion"] == known
    for other in ("2026-07-28", "2099-01-01", 3, None, [], {}):
        assert server.request("initialize", protocolVersion=other)["result"]["protocolVersion"] == "2025-11-25"


def test_only_the_tools_that_write_are_not_read_only(server):
    tools = server.request("tools/list")["result"]["tools"]

    assert {tool["name"]: tool["annotations"]["readOnlyHint"] for tool in tools} == {
        **dict.fromkeys(["search", "read", "recent", "context", "how", "why", "report", "projects"], True),
        **dict.fromkeys(["remember", "resolve", "correct", "handoff"], False),
    }
    assert [tool["name"] for tool in tools if tool["annotations"]["destructiveHint"]] == ["resolve"]


def test_notifications_responses_and_blank_lines_get_no_reply(server):
    server.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
    server.send({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 7}})
    server.send([{"jsonrpc": "2.0", "method": "no/such/notification"}])
    server.send({"jsonrpc": "2.0", "id": 3, "result": {}})
    server.send(b" \r")

    assert server.exchange(b"\xef\xbb\xbf" + json.dumps(PING).encode() + b"\r") == PONG


def test_a_batch_is_answered_as_one(server):
    pong, refusal = server.exchange([PING, {"jsonrpc": "2.0", "method": "notifications/initialized"}, 5])

    assert (pong, refusal["error"]["code"]) == (PONG, -32600)


def test_each_malformed_request_is_refused_and_the_next_is_served(server):
    call = {**PING, "method": "tools/call"}
    cases = [
        (b"hello", None, -32700),
        (b'{"jsonrpc": "2.0", "id": 1', None, -32700),
        (b'"\xff\xfe"', None, -32700),
        (b"[" * 200_000, None, -32700),
        (b'"' + b"x" * 3 * MAX_LINE_BYTES + b'"', None, -32600),
        (b"null", None, -32600),
        ([], None, -32600),
        ({}, None, -32600),
        ({**PING, "id": None}, None, -32600),
        ({**PING, "id": True}, None, -32600),
        ({**PING, "id": float("nan")}, None, -32600),
        ({**PING, "jsonrpc": "1.0"}, "ping", -32600),
        ({**PING, "method": ["ping"]}, "ping", -32600),
        ({**PING, "method": "resources/list"}, "ping", -32601),
        ({**PING, "params": [1]}, "ping", -32602),
        (call, "ping", -32602),
        ({**call, "params": {"name": ["search"]}}, "ping", -32602),
        ({**call, "params": {"name": "forget"}}, "ping", -32602),
    ]
    for message, identity, code in cases:
        reply = server.exchange(message)
        assert (reply.get("id"), reply["error"]["code"]) == (identity, code), repr(message)[:80]
        assert ("id" in reply) == bool(identity)
        assert server.exchange(PING) == PONG


def test_a_wrong_argument_is_explained_to_the_model(server):
    cases = [
        ("search", {}, "Give a query"),
        ("search", {"q": "cart"}, "`search` takes: query,"),
        ("search", {"query": ["cart"]}, '"query" must be a string'),
        ("search", {"query": "x" * 10_001}, "at most 10,000 characters"),
        ("search", {"query": "cart", "limit": 0}, "from 1 to 50"),
        ("search", {"query": "cart", "limit": True}, "from 1 to 50"),
        ("search", {"query": "cart", "agent": "emacs"}, "one of"),
        ("search", {"query": "cart", "since": "a while"}, "a while"),
        ("search", {"query": "cart", "project": "/a\0b"}, "NUL"),
        ("read", {"id": "  "}, '"id" is missing'),
        ("remember", {"text": "Use pnpm", "type": "lesson", "paths": {"a": 1}}, "a list of at most"),
    ]
    for tool, arguments, explanation in cases:
        assert explanation in server.call(tool, fails=True, **arguments)
    assert server.request("tools/call", name="search", arguments="cart")["result"]["isError"]


def test_a_project_that_is_no_folder_stops_the_start(sandbox):
    assert "is not a folder" in sandbox.cli("mcp", "--project", "${workspaceFolder}", status=1)


def test_a_slow_indexing_reports_progress_to_a_client_that_asks(sandbox, monkeypatch):
    monkeypatch.setattr("recall.mcp.server._PROGRESS_SECONDS", 0)
    monkeypatch.setattr("recall.search.index.indexing._STEP_SECONDS", -1)
    for prompt in ("Mend the cart", "Round the totals"):
        sandbox.stop(sandbox.session().turn(prompt))
    params = {"name": "search", "arguments": {"query": "cart"}, "_meta": {"progressToken": 0}}
    request, replies = json.dumps({**PING, "method": "tools/call", "params": params}), io.BytesIO()

    serve(Launch(str(sandbox.project), ""), io.BytesIO(request.encode()), replies)

    progress, *_, reply = map(json.loads, replies.getvalue().splitlines())
    assert progress["method"] == "notifications/progress"
    assert (progress["params"]["progressToken"], progress["params"]["progress"]) == (0, 1)
    assert "Mend the cart" in reply["result"]["content"][0]["text"]


def test_what_a_client_sends_with_every_request_stays_small(sandbox):
    """So many characters are 1,200 tokens of `o200k_base`, with the longer names that Claude Code gives the tools."""
    with Server(sandbox) as server:
        instructions = server.request("initialize")["result"]["instructions"]
        tools = server.request("tools/list")["result"]["tools"]
    sent = [
        {"name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"]} for tool in tools
    ]
    assert len(instructions + json.dumps(sent, separators=(",", ":"))) <= 4580
