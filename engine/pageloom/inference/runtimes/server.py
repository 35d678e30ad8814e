"""An OpenAI-compatible server of the user's own, such as vLLM, llama-server, Ollama or LM Studio."""

import asyncio
import base64
import io
import json
import os
from collections.abc import Sequence
from dataclasses import replace
from threading import Event
from typing import Any

import httpx2
from PIL import Image

from pageloom.errors import ModelError
from pageloom.inference import progress, qwen
from pageloom.inference.addresses import split_address
from pageloom.inference.backlog import Backlog, Task
from pageloom.inference.protocol import OutageError, Reply, Request, Stop
from pageloom.inference.runtime import Runtime
from pageloom.inference.runtimes.server_replies import FAULTS, cause_of, is_refusal, receive
from pageloom.messages import Code

_SILENCE = 600.0  # seconds; a busy server on a CPU can take minutes to begin
_PAUSES = (1.0, 2.0, 4.0, 8.0, 15.0, 30.0)  # seconds before asking a busy server again
_LONGEST_PAUSE = 60.0  # seconds, whatever the server asks for
_OF_WEIGHTS = ("id", "root", "parent", "meta")  # in a listed model; "created" changes with each answer
_BUSY = (429, 502, 503)
_TEMPLATE_TOKENS = 64  # that a chat template may add
_MOST_NAMED = 12  # models in a message


class ServerRuntime(Runtime):
    def __init__(self, address: str, silence: float = _SILENCE, pauses: Sequence[float] = _PAUSES) -> None:
        (url, name), key = split_address(address), os.environ.get("PAGELOOM_API_KEY")
        # Pages go to the given address only: not through a proxy, and not after a redirect.
        self._settings: dict[str, Any] = {
            "base_url": url,
            "trust_env": False,
            "headers": {"Authorization": f"Bearer {key}"} if key else {},
            "timeout": httpx2.Timeout(silence, connect=10),
            "verify": httpx2.create_ssl_context(),  # the system's certificates, an office's own among them
        }
        self._pauses = pauses
        try:
            with httpx2.Client(**self._settings) as client:
                listed = client.get("models", timeout=20).raise_for_status().json()["data"]
            self._model = _chosen({str(model["id"]): model for model in listed or ()}, name)
        except FAULTS as error:
            kind = ModelError if is_refusal(error) else OutageError
            raise kind(Code.SERVER_NO_MODEL(cause=cause_of(error))) from error
        self.served = json.dumps({name: self._model.get(name) for name in _OF_WEIGHTS}, sort_keys=True)

    def close(self) -> None:
        """Connections last only as long as there are requests."""

    def serve(self, backlog: Backlog, batch_size: int, cancel: Event) -> None:
        asyncio.run(self._serve(backlog, batch_size, cancel))

    async def _serve(self, backlog: Backlog, batch_size: int, cancel: Event) -> None:
        running: dict[asyncio.Task[None], Task] = {}
        failure: BaseException | None = None
        async with httpx2.AsyncClient(**self._settings) as client:
            while True:
                for task in backlog.take(0 if failure or cancel.is_set() else batch_size - len(running)):
                    running[asyncio.create_task(self._answer(client, task))] = task
                if not running:
                    break
                await asyncio.wait(running, timeout=0.1, return_when=asyncio.FIRST_COMPLETED)
                for call, task in list(running.items()):
                    if call.done():
                        del running[call]
                        failure = (None if call.cancelled() else call.exception()) or failure
                    elif cancel.is_set() or task.reply.done():
                        call.cancel()
        if failure:
            raise failure

    async def _answer(self, client: httpx2.AsyncClient, task: Task) -> None:
        reply = Reply()
        task.begin()
        try:
            await self._ask(client, task.request, reply, self._pauses)
        except FAULTS as error:
            if not isinstance(error, httpx2.ReadTimeout):
                await self._require_service(client, task.request)
            reply.stop, reply.error = Stop.ERROR, Code.SERVER_FAILED(cause=cause_of(error))
        if reply.stop is None:
            reply.stop, reply.error = Stop.ERROR, Code.SERVER_BROKE_OFF()
        task.finish(reply)

    async def _require_service(self, client: httpx2.AsyncClient, failed: Request) -> None:
        """If the simplest request of that kind fails too, the fault is the server's and not the page's."""
        blank = failed.image and Image.new("RGB", (448, 448), "white")
        simplest = replace(failed, prompt="Hello", image=blank, watcher=lambda reply: True)
        try:
            await self._ask(client, simplest, Reply(), ())
        except FAULTS as error:
            kind = ModelError if is_refusal(error) else OutageError
            raise kind(Code.SERVER_FAILED(cause=cause_of(error))) from error

    async def _ask(
        self, client: httpx2.AsyncClient, request: Request, reply: Reply, pauses: Sequence[float]
    ) -> None:
        body = self._body(request)
        for pause in (*pauses, None):
            async with client.stream("POST", "chat/completions", json=body) as response:
                if response.status_code not in _BUSY or pause is None:
                    await receive(response, request, reply)
                    return
            progress.advance()  # it does answer, so it is not stuck
            wished = response.headers.get("retry-after", "")
            await asyncio.sleep(min(max(pause, float(wished) if wished.isdecimal() else 0), _LONGEST_PAUSE))

    def _body(self, request: Request) -> dict[str, Any]:
        content: list[dict[str, Any]] = [{"type": "text", "text": request.prompt}]
        if request.image:
            request.image.save(png := io.BytesIO(), "PNG", compress_level=1)
            address = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
            content.insert(0, {"type": "image_url", "image_url": {"url": address}})
        body = {
            "model": self._model["id"],
            "messages": [{"role": "user", "content": content}],
            "temperature": 0,
            "stop": list(qwen.STOP_TOKENS),
            "stream": True,
            "logprobs": True,
            "top_logprobs": 1,
            "chat_template_kwargs": {"enable_thinking": False},
        }
        if self._has_room_for(request):
            body["max_tokens"] = request.max_tokens
        if request.grammar and self._model.get("owned_by") == "llamacpp":
            body["grammar"] = request.grammar
        return body

    def _has_room_for(self, request: Request) -> bool:
        """vLLM may refuse a limit that its context cannot hold. Without one, it allows all that is left."""
        context, image = self._model.get("max_model_len"), request.image
        prompt = len(request.prompt.encode()) + (qwen.image_tokens(image) if image else 0)  # at the most
        return not isinstance(context, int) or prompt + _TEMPLATE_TOKENS + request.max_tokens <= context


def _chosen(models: dict[str, dict[str, Any]], name: str) -> dict[str, Any]:
    """Ollama lists a name with ":latest" added."""
    wanted = (name, f"{name}:latest") if name else [*models] * (len(models) == 1)
    if found := next((models[each] for each in wanted if each in models), None):
        return found
    if not models:
        raise ModelError(Code.SERVER_NO_MODEL(cause=Code.LIST_EMPTY()))
    names = ", ".join([*models][:_MOST_NAMED]) + ", …" * (len(models) > _MOST_NAMED)
    raise ModelError(
        Code.SERVER_LACKS_MODEL(name=name, names=names) if name else Code.SERVER_MODEL_UNNAMED(names=names)
    )
