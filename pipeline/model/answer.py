"""What a proofreader answers."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

Opinion = Literal["wrong", "backed", "silent"]
Words = Annotated[str | None, Field(max_length=4000)]


class Remark(BaseModel, frozen=True):
    """What is said of one row: the words that show it right or wrong, and how to mend it."""

    row: Words = Field(default=None, description="The digest of the row's text.")
    quote: Words = None
    rewrite: Words = None
    cmd: Words = None
    drop: bool | None = None


class ModelReply(Remark, frozen=True):
    """An answer as a model gives it."""

    answer: Opinion
    rows: list[Remark] | None = Field(default=None, max_length=50, description="Those that a change makes wrong.")


class Answer(ModelReply, frozen=True):
    """An answer as it is stored. No model can set these fields."""

    clears: bool = Field(default=False, description="It was stored with `--clear`.")
    passed_over: list[str] = Field(default=[], description="Ids of the questions that a large night left unasked.")
