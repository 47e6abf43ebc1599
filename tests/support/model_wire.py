"""One scripted reply as the event stream of each model API that the clients speak."""

from __future__ import annotations

import json
import uuid


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex}"


def _typed(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def messages(reply, model):
    """Anthropic's Messages API, as Claude Code reads it."""
    blocks = []
    if reply.text:
        blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text}))
    if reply.tool:
        opening = {"type": "tool_use", "id": _new_id("toolu"), "name": reply.tool, "input": {}}
        blocks.append((opening, {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}))

    envelope = {"id": _new_id("msg"), "type": "message", "role": "assistant", "model": model, "content": []}
    yield _typed("message_start", message={**envelope, "usage": {"input_tokens": reply.tokens, "output_tokens": 0}})
    for index, (opening, delta) in enumerate(blocks):
        yield _typed("content_block_start", index=index, content_block=opening)
        yield _typed("content_block_delta", index=index, delta=delta)
        yield _typed("content_block_stop", index=index)
    reason = "tool_use" if reply.tool else "end_turn"
    yield _typed("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": 1})
    yield _typed("message_stop")


def chat_completions(reply, model):
    """OpenAI's Chat Completions API, as opencode, pi and Copilot CLI read it."""
    delta = {"role": "assistant", "content": reply.text}
    if reply.tool:
        function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
        delta["tool_calls"] = [{"index": 0, "id": _new_id("call"), "type": "function", "function": function}]
    chunk = {
        "id": _new_id("chatcmpl"),
        "model": model,
        "choices": [{"index": 0, "delta": delta, "finish_reason": "tool_calls" if reply.tool else "stop"}],
        "usage": {"prompt_tokens": reply.tokens, "completion_tokens": 1, "total_tokens": reply.tokens + 1},
    }
    yield f"data: {json.dumps(chunk)}\n\n"
    yield "data: [DONE]\n\n"


def responses(reply, model):
    """OpenAI's Responses API, as Codex reads it."""
    response = {"id": _new_id("resp"), "model": model}
    yield _typed("response.created", response=response)
    if reply.text:
        message = {
            "type": "message",
            "id": _new_id("msg"),
            "role": "assistant",
            "phase": "commentary" if reply.tool else "final_answer",
            "content": [{"type": "output_text", "text": reply.text}],
        }
        yield _typed("response.output_item.done", item=message)
    if reply.tool:
        if isinstance(reply.arguments, str):
            call = {"type": "custom_tool_call", "input": reply.arguments}
        else:
            call = {"type": "function_call", "arguments": json.dumps(reply.arguments)}
        namespace, _, name = reply.tool.rpartition(".")
        call.update(call_id=_new_id("call"), name=name, namespace=namespace or None)
        yield _typed("response.output_item.done", item=call)
    usage = {"input_tokens": reply.tokens, "output_tokens": 1, "total_tokens": reply.tokens + 1}
    yield _typed("response.completed", response={**response, "usage": usage})


def generated_content(reply):
    """Google's Gemini API, whose whole answer is the same as one event of its stream."""
    parts = [{"text": reply.text}] if reply.text else []
    if reply.tool:
        parts.append({"functionCall": {"name": reply.tool, "args": reply.arguments}})
    usage = {"promptTokenCount": reply.tokens, "candidatesTokenCount": 1, "totalTokenCount": reply.tokens + 1}
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
    return json.dumps({"candidates": [candidate], "usageMetadata": usage})


# By how the path ends: Google's has the model's name in it.
STREAMS = {
    "/v1/messages": messages,
    "/v1/chat/completions": chat_completions,
    "/v1/responses": responses,
    ":streamGenerateContent": lambda reply, model: [f"data: {generated_content(reply)}\n\n"],
    ":generateContent": lambda reply, model: [generated_content(reply)],
}
