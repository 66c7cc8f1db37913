"""config.yaml: the only place that says what is run."""

import re
from datetime import datetime
from typing import Annotated, NamedTuple, Self
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    PrivateAttr,
    Tag,
    field_validator,
    model_validator,
)

from pipeline.model.sheet import SHEET_ID, LocalFile, Url
from pipeline.model.urls import check_url, matches

Argv = Annotated[list[str], Field(min_length=1)]
CRON_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
NOT_IN_AN_ENDPOINT = re.compile(r"[\s@?#]")  # as in "https://me:password@host/v1?key=abc"
MAN_PAGE = re.compile(r"(\w[\w.:+ -]*)(?:\((\d\w*)\))?")  # "git-commit", "crontab(5)"
SCHEME = re.compile(r"\s*[A-Za-z][\w+.-]+:")  # "https:" or "file:", but not the "C:" of a path


def _with_slashes(path: str) -> str:
    """The path with forward slashes, so that it is stored, and gives ids, alike on every system."""
    return path.replace("\\", "/")


def _url_or_file(written: str) -> str:
    if not written.strip():
        raise ValueError("must be a URL or a path")
    return check_url(written) if SCHEME.match(written) else LocalFile(_with_slashes(written))


def _css(selector: str) -> str:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        LexborHTMLParser("").css(selector)
    except SelectolaxError as error:
        raise ValueError('is no CSS selector; write one such as ".votes" or "main > article"') from error
    return selector


FilePath = Annotated[str, AfterValidator(_with_slashes)]
UrlOrFile = Annotated[str, AfterValidator(_url_or_file)]
Selectors = Annotated[
    tuple[Annotated[str, AfterValidator(_css)], ...],
    BeforeValidator(lambda one: [one] if isinstance(one, str) else one, json_schema_input_type=str | list[str]),
]


class _Closed(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, data: object) -> object:
        """Drop the known keys that have no value, so that their defaults apply.

        A key whose entries are all commented out has no value in YAML.
        """
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None or key not in cls.model_fields}
        return {} if data is None else data


class Capture(_Closed):
    """Help output that was saved on another machine."""

    file: FilePath = Field(description="Path from the workspace.")
    version: str | None = Field(default=None, description="The version that printed it.")


class ManPage(_Closed):
    """A page of the system's manual."""

    man: str = Field(description="Its name, as in tar, git-commit or crontab(5), or the path of its source.")

    @field_validator("man")
    @classmethod
    def _names_a_page(cls, name: str) -> str:
        if not MAN_PAGE.fullmatch(name) and ("/" not in name or name.startswith("-")):
            raise ValueError('must name a page, such as "tar", "git-commit", "crontab(5)" or "doc/kiln.1"')
        return name

    @property
    def command(self) -> str:
        """What it describes, as far as its name tells: "crontab" for "crontab(5)", and "kiln" for "doc/kiln.1"."""
        found = MAN_PAGE.fullmatch(self.man)
        return found[1] if found else self.man.rpartition("/")[2].partition(".")[0]

    @property
    def arguments(self) -> list[str]:
        """The arguments for `man`: ["5", "crontab"] for "crontab(5)"."""
        found = MAN_PAGE.fullmatch(self.man)
        return [*filter(None, [found[2]]), found[1].replace(" ", "-")] if found else [self.man]


def _kind_of_help(value: object) -> str:
    if isinstance(value, ManPage) or (isinstance(value, dict) and "man" in value):
        return "[man]"
    return "[file]" if isinstance(value, dict | Capture) else "[command]"


HelpSource = Annotated[
    Annotated[Argv, Tag("[command]")] | Annotated[Capture, Tag("[file]")] | Annotated[ManPage, Tag("[man]")],
    Discriminator(_kind_of_help),
]


class PageRule(_Closed):
    """How to read the pages whose address matches one pattern."""

    only: Selectors = Field(default=(), description="CSS selectors for the parts to read.")
    drop: Selectors = Field(default=(), description="CSS selectors for the parts to leave out.")
    render: bool | None = Field(default=None, description="Draw the page in a headless browser first.")


class Pin(_Closed):
    """Binds a row that cannot be found by its name."""

    cmd: str = Field(description="The row's cmd, as the sheet has it.")
    section: str | None = Field(default=None, description="Needed only when two sections have this cmd.")
    phrase: str | None = Field(default=None, description="Watch the sentences that hold these words.")
    heading: str | None = Field(default=None, description="Watch the text under this heading.")
    exempt: str | None = Field(default=None, description="Do not check the row, for this reason.")

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if sum(map(bool, (self.phrase, self.heading, self.exempt))) != 1:
            raise ValueError("needs exactly one of phrase, heading and exempt")
        return self


class SharedWords(NamedTuple):
    """The subcommands and flags in all the sheets that have one set of probes and sources."""

    subcommands: frozenset[str]
    flags: frozenset[str]


class Tool(_Closed):
    """What is known of one sheet's CLI."""

    file: FilePath | None = Field(
        default=None, description="A sheet, or a glob or folder of sheets. By default, in data/."
    )
    sources: list[UrlOrFile] = Field(default=[], description="Pages, files or globs that back every section.")
    version: Argv | None = Field(default=None, description="The command that prints the version.")
    help: list[HelpSource] = Field(default=[], description="Commands that print help, captured files or man pages.")
    subcommands: bool = Field(default=False, description="Also read the help of the subcommands that rows use.")
    env: dict[str, str] = Field(default={}, description="Variables for those commands; ${VAR} is expanded.")
    timeout: float = Field(default=20, gt=0, description="Seconds for one command.")
    update: Argv | None = Field(default=None, description="Updates the program; `check --update` runs it.")
    index: Url | None = Field(default=None, description="An llms.txt or a sitemap.")
    changelog: UrlOrFile | None = Field(default=None, description="A page, a file or a glob.")
    changelog_heading: str | None = Field(default=None, description="The product's heading in a shared changelog.")
    pins: list[Pin] = []
    _shared: SharedWords | None = PrivateAttr(default=None)

    @property
    def shared(self) -> SharedWords | None:
        return self._shared

    def sharing(self, words: SharedWords) -> Self:
        copy = self.model_copy()
        copy._shared = words
        return copy


class Fetch(_Closed):
    per_host: int = Field(default=4, ge=1, le=100, description="Requests in flight to one host.")
    timeout: float = Field(default=30, gt=0, description="Seconds for one whole fetch.")
    retries: int = Field(default=2, ge=0, le=10, description="Further tries after a temporary error.")
    private_hosts: list[str] = Field(default=[], description="Loopback or private hosts that may be fetched.")
    ignore_robots: list[str] = Field(default=[], description="Your own hosts, whose robots.txt is waived.")
    headers: dict[str, dict[str, str]] = Field(default={}, description="Headers by host; ${VAR} is expanded.")
    index_pages: int = Field(default=200, ge=0, description="Most pages of an index to search in one night.")
    pages: dict[str, PageRule] = Field(default={}, description="By address, in which * stands for anything.")

    def rule_for(self, source: str) -> PageRule:
        """All the rules that match, as one. Each `drop` counts; for the other keys, the last that sets it."""
        rules = [rule for pattern, rule in self.pages.items() if matches(source, pattern)]
        return PageRule.model_construct(
            only=next((rule.only for rule in reversed(rules) if rule.only), ()),
            drop=tuple(selector for rule in rules for selector in rule.drop),
            render=next((rule.render for rule in reversed(rules) if rule.render is not None), None),
        )


QUESTION_SIZE = 250_000  # characters: about 65,000 tokens


class Proofreader(_Closed):
    command: Argv | None = Field(default=None, description="A program that takes a prompt on stdin and prints text.")
    url: Url | None = Field(default=None, description="Or an OpenAI-compatible endpoint, up to /v1.")
    model: str | None = None
    key: str | None = Field(default=None, description="Sent to that endpoint alone; ${VAR} is expanded.")
    clears: bool = Field(default=False, description="Let it settle unread changes, and touched and reworded rows.")
    per_night: int = Field(default=20, ge=0, description="Most questions in one check.")
    question_size: int = Field(default=QUESTION_SIZE, ge=2000, description="Characters at which a question is split.")
    timeout: float = Field(default=600, gt=0, description="Seconds for one request, or one run of the command.")
    private_pages: bool = Field(default=False, description="Also send text that was fetched with credentials.")

    @field_validator("url")
    @classmethod
    def _holds_no_key(cls, url: str) -> str:
        if NOT_IN_AN_ENDPOINT.search(url):
            raise ValueError("must end at /v1 and hold no password; a key goes under `key`")
        return url

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("needs either `command` or `url`")
        if self.url and self.model is None:
            raise ValueError("needs `model` beside `url`")
        if self.command and (self.model or self.key):
            raise ValueError("has `model` or `key`, which go with `url`; give the command its own arguments")
        return self


class Config(_Closed):
    schedule: str = Field(default="17 3 * * *", description="As cron reads it.")
    timezone: str = "UTC"
    max_age_days: int = Field(default=90, ge=0, description="An older lastVerified is overdue.")
    keep_reports_days: int | None = Field(default=None, ge=0, description="Older dated reports are deleted.")
    mark_stale: bool = Field(default=False, description='Let check keep the "stale" field of each sheet up to date.')
    notify: list[str] = Field(default=[], description="Apprise URLs; ${VAR} is expanded.")
    fetch: Fetch = Fetch()
    proofreader: Proofreader | None = None
    sheets: dict[str, Tool] = Field(default={}, description="By the sheet's id.")

    @field_validator("schedule")
    @classmethod
    def _cron_reads_it(cls, text: str) -> str:
        fields = CRON_SHORTHANDS.get(text.strip(), text).split()
        if len(fields) != 5:
            raise ValueError('needs the five fields of a cron line, such as "17 3 * * *"')
        try:
            CronSim(" ".join(fields), datetime(2000, 1, 1))
        except (CronSimError, ValueError) as error:
            raise ValueError(f"is no cron schedule: {str(error).lower()}") from error
        return " ".join(fields)

    @field_validator("sheets")
    @classmethod
    def _ids_name_folders(cls, sheets: dict[str, Tool]) -> dict[str, Tool]:
        for key, tool in sheets.items():
            if tool.file and (not re.fullmatch(SHEET_ID, key) or key.lower().endswith(".json")):
                raise ValueError(f'has "{key}", which cannot name a folder in snapshots/; use letters, digits and "-"')
            if tool.sources and not tool.file:
                raise ValueError(f'has `sources` for "{key}", which needs `file` beside it')
        return sheets

    @field_validator("timezone")
    @classmethod
    def _zone_exists(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError) as error:
            raise ValueError('is no time zone; use a name such as "UTC" or "Europe/Lisbon"') from error
        return name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def tool(self, sheet_id: str) -> Tool:
        return self.sheets.get(sheet_id) or Tool()
