"""Asking an OpenAI-compatible endpoint, one question in each request."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import get_args

import httpx
from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from pipeline.collect.host import proxy_for, system_resolver
from pipeline.collect.http import Address, Fault, HttpReply, client_for
from pipeline.model.answer import Opinion, Proposal, Remark
from pipeline.model.config import Proofreader
from pipeline.proofread.instructions import INSTRUCTIONS
from pipeline.proofread.questions import Question
from pipeline.proofread.replies import Heard, complaint, replies_in
from pipeline.secrets import Secrets

LONGEST_REPLY = 2_000_000  # bytes
TRIES = 5  # for one question, while the endpoint asks for a pause
LONGEST_PAUSE = 90  # seconds; a limit by the minute passes, and a spent quota does not hold up the report
FIRST_PAUSE = 1  # seconds, after a 429 that names none; each further one is twice as long
TEXT = {"type": "string"}  # with no limit on its length, from which llama.cpp can make no grammar


def _closed(**fields: object) -> dict[str, object]:
    """The JSON schema of an object with exactly these fields, all required, as a strict schema must have it."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


NOT_TEXT: dict[str, object] = {"answer": {**TEXT, "enum": list(get_args(Opinion))}, "drop": {"type": "boolean"}}
SCHEMA = _closed(
    rows={"type": "array", "items": _closed(**{name: NOT_TEXT.get(name, TEXT) for name in Remark.model_fields})},
    add={"type": "array", "items": _closed(**dict.fromkeys(Proposal.model_fields, TEXT))},
    summary=TEXT,
)
UNUSED_FIELDS = 'Leave out "id". Give a field that does not apply as "", false or [].'


class _Completion(BaseModel):
    message: dict[str, object] = Field(validation_alias=AliasPath("choices", 0, "message"))
    finish: str | None = Field(default=None, validation_alias=AliasPath("choices", 0, "finish_reason"))


class _Error(BaseModel):
    message: str = Field(validation_alias=AliasChoices(AliasPath("error", "message"), "error", "message", "detail"))


class Endpoint:
    def __init__(self, settings: Proofreader) -> None:
        self._settings, self._url, self._secrets = settings, (settings.url or "").rstrip("/"), Secrets()
        self._paused_until = 0.0

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[httpx.AsyncClient]:
        """An HTTP client for the endpoint, with its key. Raises `Unset` or `Fault`.

        The client follows no redirect, so the key goes nowhere else.
        """
        key = self._secrets.expand(self._settings.key or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise Fault("its key holds a character that cannot be sent")
        self._secrets.add([key])
        address = Address.of(self._url)
        if proxy := proxy_for(address, []):
            with suppress(OSError, UnicodeError):  # behind a proxy, outside names often resolve only there
                proxy = proxy_for(address, await system_resolver(address.host))
        async with client_for(address, proxy, {"Authorization": f"Bearer {key}"} if key else {}) as client:
            yield client

    async def ask(self, client: httpx.AsyncClient, questions: list[Question]) -> Heard:
        [question] = questions
        try:
            return _heard(await self._patiently(client, question), question)
        except TimeoutError:
            return Heard(failure=f"no reply in {self._settings.timeout:g} s")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            return Heard(failure=f"it could not be reached ({type(error).__name__})")
        except Fault as fault:
            return Heard(failure=str(fault))

    async def _patiently(self, client: httpx.AsyncClient, question: Question) -> HttpReply:
        """Post the question, and try again while the endpoint asks for a short pause.

        A pause that one reply asks for holds for every request.
        """
        for tried in range(TRIES):
            while (left := self._paused_until - time.monotonic()) > 0:
                await asyncio.sleep(left)
            async with asyncio.timeout(self._settings.timeout):
                reply = await self._post(client, question)
            pause = reply.retry_after
            if pause is None and reply.status == 429:
                pause = FIRST_PAUSE * 2**tried
            if pause is None or pause > LONGEST_PAUSE or tried == TRIES - 1:
                break
            self._paused_until = max(self._paused_until, time.monotonic() + pause)
        return reply

    async def _post(self, client: httpx.AsyncClient, question: Question) -> HttpReply:
        body = {
            "model": self._settings.model,
            "messages": [
                {"role": "system", "content": f"{INSTRUCTIONS}\n{UNUSED_FIELDS}"},
                {"role": "user", "content": question.line},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": SCHEMA},
            },
        }
        async with client.stream("POST", f"{self._url}/chat/completions", json=body) as response:
            data = b""
            async for chunk in response.aiter_bytes():
                if len(data := data + chunk) > LONGEST_REPLY:
                    raise Fault("its reply was far too long")
        text = self._secrets.scrub(data.decode(errors="replace"))
        return HttpReply(response.status_code, dict(response.headers), text.encode())


def _heard(reply: HttpReply, question: Question) -> Heard:
    """The answer in an HTTP reply, or why there is none.

    Only an answer is stored. A question that was refused or cut off is asked again the next night.
    """
    if not 200 <= reply.status < 300:
        return Heard(failure=f"HTTP {reply.status}{complaint(_error_in(reply.text))}")
    try:
        completion = _Completion.model_validate_json(reply.text)
    except ValidationError:
        return Heard(failure=f"its reply was no answer{complaint(_error_in(reply.text))}")
    content, refusal = (str(completion.message.get(key) or "") for key in ("content", "refusal"))
    if refusal or completion.finish in ("content_filter", "refusal"):
        return Heard(failure=f"the model refused to answer{complaint(refusal)}", is_working=True)
    if completion.finish == "length":
        return Heard(failure="an answer was cut off at the model's limit on length", is_working=True)
    replies = replies_in(content, [question.id])
    return Heard(replies, "" if replies else f"its reply was no answer{complaint(content)}")


def _error_in(text: str) -> str:
    """The provider's message; or the whole body, if it is in no form that is known."""
    try:
        return _Error.model_validate_json(text).message
    except ValidationError:
        return text
