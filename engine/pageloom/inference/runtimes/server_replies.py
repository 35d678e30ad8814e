"""What an OpenAI-compatible server sends back: text as it is written, or why it will not."""

import json
import math
from contextlib import suppress
from textwrap import shorten
from typing import Any

import httpx2

from pageloom.document.model.tree import printable
from pageloom.inference.protocol import Reply, Request, Stop, Token
from pageloom.messages import Code, Message

FAULTS = (httpx2.HTTPError, httpx2.InvalidURL, ValueError, LookupError, TypeError, AttributeError)
_LONGEST_EXPLANATION = 300  # characters; some servers quote the whole request


async def receive(response: httpx2.Response, request: Request, reply: Reply) -> None:
    if not response.is_success or "event-stream" not in response.headers.get("content-type", ""):
        await response.aread()
        _take(response.raise_for_status().json(), request, reply)
        return
    # Not aiter_lines, which also cuts at line separators inside the JSON strings.
    pending = b""
    async for data in response.aiter_bytes():
        *lines, pending = (pending + data).split(b"\n")
        for line in lines:
            if line.startswith(b"data:") and line[5:].strip() != b"[DONE]":
                _take(json.loads(line[5:]), request, reply)
            if reply.stop:
                return


def _take(event: dict[str, Any], request: Request, reply: Reply) -> None:
    if "error" in event:
        raise ValueError(Code.BECAUSE(subject=Code.SERVER_REPORTED(), causes=_explanation(event)))
    for choice in event["choices"][:1]:
        if text := (choice.get("delta") or choice.get("message") or {}).get("content"):
            logarithms = [entry["logprob"] for entry in (choice.get("logprobs") or {}).get("content") or []]
            reply.add(Token(text, math.exp(min(logarithms)) if logarithms else None), request)
        if reply.stop is None and (reason := choice.get("finish_reason")):
            reply.stop = Stop.END if reason == "stop" else Stop.LENGTH
        if reply.stop is None and len(reply.tokens) > request.max_tokens:
            reply.stop = Stop.LENGTH


def is_refusal(error: Exception) -> bool:
    """As opposed to a server that is down or overloaded, which may pass."""
    return (
        isinstance(error, httpx2.HTTPStatusError)
        and error.response.status_code < 500
        and error.response.status_code not in (408, 429)
    )


def cause_of(error: Exception) -> str:
    if error.args and isinstance(error.args[0], Message):
        return error.args[0]
    if isinstance(error, httpx2.HTTPStatusError):
        response, status = error.response, Code.STATUS(status=error.response.status_code)
        said = "" if "html" in response.headers.get("content-type", "") else response.text
        with suppress(ValueError):
            said = response.json()
        return Code.ABOUT(subject=status, cause=_explanation(said)) if said else status
    return (
        Code.TIMED_OUT() if isinstance(error, httpx2.TimeoutException) else str(error) or type(error).__name__
    )


def _explanation(said: object) -> str:
    """Each kind of server nests it differently."""
    for key in ("error", "message", "detail"):
        if isinstance(said, dict) and said.get(key):
            said = said[key]
    shown = printable(str(said)[: 2 * _LONGEST_EXPLANATION])
    return shorten(shown, _LONGEST_EXPLANATION, placeholder="…")
