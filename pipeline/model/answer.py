"""What a proofreader answers."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, model_validator

from pipeline.model.splices import occurrences

Opinion = Literal["wrong", "backed", "silent"]
Words = Annotated[str | None, Field(max_length=4000)]


class Remark(BaseModel, frozen=True):
    """What is said of one row: the words that show it right or wrong, and how to mend it."""

    row: Words = Field(default=None, description="The digest of the row's text.")
    answer: Opinion
    quote: Words = None
    other_quote: Words = Field(default=None, description="Of another source, which disagrees with the quote.")
    gone: Words = Field(default=None, description="In place of a quote, words that the sources no longer have.")
    rewrite: Words = None
    cmd: Words = None
    drop: bool | None = None


class Proposal(BaseModel, frozen=True):
    """A row that the sheet lacks."""

    section: Words = None
    cmd: Words = None
    desc: Words = None
    quote: Words = None

    def is_for(self, subject: str) -> bool:
        """Whether its cmd names the subject, with or without the program."""
        words = subject.split()
        return all(occurrences(self.cmd or "", word) for word in words[1:] or words)


class Said(BaseModel, frozen=True):
    summary: Words = None
    rows: list[Remark] = []
    add: list[Proposal] = []


class ModelReply(Said, frozen=True):
    """An answer as a model gives it."""

    @model_validator(mode="before")
    @classmethod
    def _names_its_rows(cls, data: Any) -> Any:
        if isinstance(data, dict) and "answer" in data:  # ignored, a `wrong` would say that no row is wrong
            raise ValueError("has an `answer` of its own; that belongs to each of its `rows`")
        return data


class Answer(Said, frozen=True):
    """An answer as it is stored, with only those remarks whose quotes were true. No model can set these fields."""

    clears: bool = Field(default=False, description="It was stored with `--clear`.")
    in_doubt: bool = Field(default=False, description="It holds a doubt for which no row has a finding.")
    shown: dict[str, list[str]] = Field(default={}, description="By row, the changes of its findings that were shown.")
    read: list[str] = Field(default=[], description="The rows that were read beside all of `texts`.")
    texts: list[str] = Field(default=[], description="Sources, or the numbered parts of long ones.")

    @model_validator(mode="before")
    @classmethod
    def _with_rows(cls, data: Any) -> Any:
        """Before 4.0.0, a stored answer had one opinion, on its own row or on all of its `rows`."""
        if isinstance(data, dict) and "answer" in data:
            return data | {"rows": [{**each, "answer": data["answer"]} for each in data.get("rows") or [data]]}
        return data
