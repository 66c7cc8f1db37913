"""Asking an OpenAI-compatible endpoint. Whatever goes wrong costs answers, and nothing else."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import get_args

import httpx
from pydantic import BaseModel, Field, ValidationError

from pipeline.collect.faults import Fault
from pipeline.collect.guard import system_resolver
from pipeline.collect.http import Address, client_for
from pipeline.collect.proxies import proxy_for
from pipeline.model.config import Proofreader
from pipeline.model.proofreading import Answer, Opinion
from pipeline.proofread.questions import INSTRUCTIONS, Question
from pipeline.secrets import Secrets, Unset

AT_ONCE = 2
GIVE_UP_AFTER = 5  # failures in a row
LONGEST_REPLY = 200_000  # bytes
# Without the answer's limits on length, from which llama.cpp can make no grammar
FIELDS = {"answer": {"enum": list(get_args(Opinion))}, "quote": {"type": "string"}, "rewrite": {"type": "string"}}
SCHEMA = {
    "type": "json_schema",
    "json_schema": {"name": "answer", "schema": {"type": "object", "properties": FIELDS, "required": ["answer"]}},
}


class _Message(BaseModel):
    content: str


class _Choice(BaseModel):
    message: _Message


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class _Failed(Exception):
    pass


@dataclass
class Asked:
    answers: dict[str, Answer] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    def summary(self, waiting: int) -> str:
        trouble = f" It failed: {'; '.join(dict.fromkeys(self.failures))}." if self.failures else ""
        read = len(self.answers)
        return f"Rows that the proofreader has read tonight: {read}; still to read: {waiting - read}.{trouble}"


class Asker:
    """One night's questions, for all sheets together."""

    def __init__(self, settings: Proofreader, progress: Callable[[int, int], None] | None = None) -> None:
        self._settings, self._progress, self._secrets = settings, progress, Secrets()
        self._turn = asyncio.Semaphore(AT_ONCE)
        self._begun = self._done = self._failed_in_a_row = 0

    async def ask(self, questions: list[Question]) -> Asked:
        asked, questions = Asked(), questions[: self._settings.per_night - self._begun]
        self._begun += len(questions)
        try:
            client = await self._client()
        except (Unset, Fault) as error:
            return Asked(failures=[str(error)])
        async with client:
            await asyncio.gather(*(self._ask(client, question, asked) for question in questions))
        return asked

    async def _client(self) -> httpx.AsyncClient:
        """It follows no redirect, so the key goes nowhere else."""
        key = self._secrets.expand(self._settings.key or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise Fault("its key holds a character that cannot be sent")
        self._secrets.add([key])
        endpoint = Address.of(self._settings.url)
        if proxy := proxy_for(endpoint, []):
            with suppress(OSError, UnicodeError):  # behind a proxy, outside names often resolve only there
                proxy = proxy_for(endpoint, await system_resolver(endpoint.host))
        return client_for(endpoint, proxy, {"Authorization": f"Bearer {key}"} if key else {})

    async def _ask(self, client: httpx.AsyncClient, question: Question, asked: Asked) -> None:
        async with self._turn:
            if self._failed_in_a_row >= GIVE_UP_AFTER:
                return
            try:
                asked.answers[question.id] = await self._answer(client, question)
                self._failed_in_a_row = 0
            except _Failed as error:
                asked.failures.append(str(error))
                self._failed_in_a_row += 1
            self._done += 1
            if self._progress:
                self._progress(self._done, self._begun)

    async def _answer(self, client: httpx.AsyncClient, question: Question) -> Answer:
        """No failure quotes the endpoint, which might echo the key."""
        try:
            async with asyncio.timeout(self._settings.timeout):
                said = _Completion.model_validate_json(await self._post(client, question)).choices[0].message.content
            return Answer.model_validate_json(self._secrets.scrub(said[said.find("{") : said.rfind("}") + 1]))
        except TimeoutError as error:
            raise _Failed(f"no reply in {self._settings.timeout:g} s") from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise _Failed(f"it could not be reached ({type(error).__name__})") from error
        except ValidationError as error:
            raise _Failed("its reply was no answer") from error

    async def _post(self, client: httpx.AsyncClient, question: Question) -> bytes:
        data = {key: value for key, value in question.as_data().items() if key != "id"}
        messages = [
            {"role": "system", "content": INSTRUCTIONS},
            {"role": "user", "content": json.dumps(data, ensure_ascii=False)},
        ]
        body = {"model": self._settings.model, "messages": messages, "response_format": SCHEMA}
        async with client.stream("POST", f"{self._settings.url.rstrip('/')}/chat/completions", json=body) as response:
            if not response.is_success:
                raise _Failed(f"HTTP {response.status_code}")
            reply = b""
            async for chunk in response.aiter_bytes():
                if len(reply := reply + chunk) > LONGEST_REPLY:
                    raise _Failed("its reply was far too long")
            return reply
