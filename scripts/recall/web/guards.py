"""Keeping other sites, and other users of the machine, away from the memory."""

from __future__ import annotations

import hmac
from email.message import Message
from http import HTTPStatus

from recall.web.request import Refused

LOOPBACK = "127.0.0.1"
MAX_BODY_BYTES = 256 * 1024

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # with no policy allowed, the browser refuses innerHTML and its kin
    "trusted-types 'none'",
)
HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cache-Control": "no-store",  # or forgotten text would live on in the browser's cache
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_OPEN_THE_ADDRESS = "Open the address that `recall serve` printed."


def check_source(headers: Message, port: int) -> None:
    """A site that points its own name at this machine still sends that name as the Host."""
    hosts = headers.get_all("Host", [])
    if len(hosts) != 1 or hosts[0].lower() not in (f"{LOOPBACK}:{port}", f"localhost:{port}"):
        raise Refused(HTTPStatus.FORBIDDEN, "That is not this server's name", _OPEN_THE_ADDRESS)
    if any(origin != f"http://{hosts[0].lower()}" for origin in headers.get_all("Origin", [])):
        raise Refused(HTTPStatus.FORBIDDEN, "Requests from other sites are refused", _OPEN_THE_ADDRESS)


def check_token(headers: Message, in_query: str, token: str) -> None:
    given = str(headers.get("Authorization", "")).removeprefix("Bearer ") or in_query
    if not hmac.compare_digest(given.encode("utf-8", "replace"), token.encode()):
        remedy = "Open the address that `recall serve` printed, in a new tab. This one then works too."
        raise Refused(HTTPStatus.UNAUTHORIZED, "The token is missing, or is from an earlier run", remedy)


def body_length(headers: Message) -> int:
    stated = str(headers.get("Content-Length", "0"))
    if "Transfer-Encoding" in headers or not stated.isdecimal():
        raise Refused(HTTPStatus.LENGTH_REQUIRED, "The request does not state its length", "Send a Content-Length.")
    if len(stated) > len(str(MAX_BODY_BYTES)) or int(stated) > MAX_BODY_BYTES:
        remedy = f"Send at most {MAX_BODY_BYTES // 1024} KB."
        raise Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "The request is too large", remedy)
    if int(stated) and headers.get_content_type() != "application/json":
        raise Refused(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "The body is not JSON", "Send it as application/json.")
    return int(stated)
