"""One night's questions, put to the command or the endpoint. Whatever goes wrong costs answers, and nothing else."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from datetime import date, datetime
from functools import partial
from pathlib import Path

from pipeline.collect.http import Fault
from pipeline.model.config import Proofreader
from pipeline.model.progress import Progress, Tally
from pipeline.model.report import SheetReport
from pipeline.proofread.command import ask_command
from pipeline.proofread.endpoint import Endpoint
from pipeline.proofread.questions import Question, Questions
from pipeline.proofread.replies import Heard
from pipeline.proofread.taking import take
from pipeline.report.phrases import count
from pipeline.secrets import Unset
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.readings import packed
from pipeline.snapshots.state import State

AT_ONCE = 2  # requests; a command runs alone, as it may not expect to be started twice
GIVE_UP_AFTER = 5  # failures in a row
FAILURES_TOLD = 3  # different ones, in the report


class Asker:
    """Asks the questions of all sheets, which share the limit `per_night`."""

    def __init__(self, settings: Proofreader, root: Path, progress: Progress | None = None) -> None:
        self._settings, self._root, self._asked = settings, root, Tally("Proofreading", progress)
        self._endpoint = Endpoint(settings)
        self._turn = asyncio.Semaphore(1 if settings.command else AT_ONCE)
        self._failed_in_a_row = 0

    async def proofread(
        self, archive: Archive, report: SheetReport, when: tuple[datetime, date]
    ) -> tuple[State, list[str]]:
        """Ask what is unanswered. Returns the sheet's state with the answers, and a note on whatever fell short."""
        waiting = list(Questions(archive, report))
        heard = await self.ask(waiting)
        taken = take(archive, waiting, {key: reply for each in heard for key, reply in each.replies.items()}, when)
        left = len(waiting) - taken.stored
        note = f"The proofreader answered {count(taken.stored, 'question')} tonight; {left} to go."
        if taken.misquoted:
            note += f" Ignored, as the quote is in no source: {count(taken.misquoted, 'remark')}."
        if failures := list(dict.fromkeys(each.failure for each in heard if each.failure)):
            note += f" It failed: {'; '.join(failures[:FAILURES_TOLD])}."
        return taken.state, [note] if left or taken.misquoted or failures else []

    async def ask(self, questions: list[Question]) -> list[Heard]:
        settings = self._settings
        if not (questions := questions[: settings.per_night - self._asked.known]):
            return []
        self._asked.expect(len(questions))
        if settings.command:
            send = partial(ask_command, settings.command, self._root, settings.timeout)
            return await self._send_all(send, packed(questions, lambda each: len(each.line), settings.question_size))
        try:
            async with self._endpoint.connected() as client:
                return await self._send_all(partial(self._endpoint.ask, client), ([each] for each in questions))
        except (Unset, Fault) as error:
            return [Heard(failure=str(error))]

    async def _send_all(
        self, send: Callable[[list[Question]], Awaitable[Heard]], batches: Iterable[list[Question]]
    ) -> list[Heard]:
        async def in_turn(batch: list[Question]) -> Heard:
            async with self._turn:
                if self._failed_in_a_row >= GIVE_UP_AFTER:
                    return Heard(failure=f"it was given up on after {GIVE_UP_AFTER} failures in a row")
                heard = await send(batch)
                self._failed_in_a_row = 0 if heard.replies or heard.is_working else self._failed_in_a_row + 1
                self._asked.advance(len(batch))
                return heard

        return await asyncio.gather(*map(in_turn, batches))
