"""What the review page sends, and what it gets back."""

from typing import Literal

from pydantic import BaseModel, NonNegativeInt


class Request(BaseModel):
    action: Literal["accept", "fix", "take", "edit", "add", "reopen", "undo", "verify"]
    sheet: str = ""
    step: str = ""
    note: str = ""
    value: str = ""  # the side to take
    row: str = ""  # the one to edit
    cmd: str = ""
    desc: str = ""
    section: str = ""  # where to add a row
    group: NonNegativeInt | None = None
    allow_unreadable: bool = False
    held: frozenset[str] = frozenset()  # the digests of the pieces that the page has


class Reply(BaseModel):
    done: bool = True
    said: str
    step: str = ""  # what the history calls the step that was taken, or taken back
    rows: list[str] = []  # the ids of that step's rows
    can_insist: bool = False  # the same request would succeed with `allow_unreadable`
    title: str = ""
    main: str = ""  # the page's main element, without the pieces that were `held`
