"""What a proofreader answers."""

from typing import Literal

from pydantic import BaseModel, Field

Opinion = Literal["wrong", "backed", "silent"]


class Answer(BaseModel, frozen=True):
    answer: Opinion
    quote: str | None = Field(default=None, max_length=4000)
    rewrite: str | None = Field(default=None, max_length=4000)
