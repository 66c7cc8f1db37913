"""${VAR} in config.yaml, and the one filter that text from pages, commands and the proofreader passes on its way in."""

import os
import re
import sys
from collections.abc import Iterable
from urllib.parse import quote, unquote

from pipeline.model.tokens import scrubbed

VARIABLE = re.compile(r"\$\{(\w+)\}")  # "${DOCS_TOKEN}"


class Unset(Exception):
    def __init__(self, name: str) -> None:
        super().__init__(f"config.yaml uses ${{{name}}}, which is not set")


class Secrets:
    def __init__(self) -> None:
        self._values: set[str] = set()

    def expand(self, text: str) -> str:
        def value_of(variable: re.Match[str]) -> str:
            if not (value := os.environ.get(variable[1])):
                raise Unset(variable[1])
            self.add([value])
            return value

        return VARIABLE.sub(value_of, text)

    def add(self, values: Iterable[str]) -> None:
        self._values |= _spellings(values)

    def scrub(self, text: str, own: Iterable[str] = ()) -> str:
        """The text with all known secrets masked, and `own` too.

        `own` are not remembered, so that no other text depends on whether this one was read first.
        """
        return scrubbed(text, self._values | _spellings(own))


def _spellings(values: Iterable[str]) -> set[str]:
    return {each for value in values for each in (value, unquote(value), quote(value, safe="", errors="replace"))}


def without_home(text: str) -> str:
    home = os.environ.get("HOME", "").rstrip("/")
    spellings = re.escape(home)
    if sys.platform == "win32":  # in any case, with either slash, and with the doubled one of a quoted string
        home = os.environ.get("USERPROFILE", "").rstrip("\\")
        spellings = "(?i:" + r"(?:/|\\{1,2})".join(map(re.escape, home.split("\\"))) + ")"
    return re.sub(rf"(?<![\w/.~-]){spellings}(?![\w.-])", "~", text) if home else text
