"""${VAR} in config.yaml, and keeping what it stands for out of all that is stored or shown."""

import os
import re
from collections.abc import Iterable
from urllib.parse import unquote

from pipeline.model.urls import MASK

VARIABLE = re.compile(r"\$\{(\w+)\}")
# Masking "true" or "install" would damage the very text that is being checked.
SHORTEST_SECRET, SHORTEST_PLAIN_WORD = 6, 12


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
        for value in values:
            if len(value) >= (SHORTEST_PLAIN_WORD if value.isalpha() else SHORTEST_SECRET):
                self._values |= {value, unquote(value)}

    def scrub(self, text: str) -> str:
        for value in sorted(self._values, key=len, reverse=True):
            text = text.replace(value, MASK)
        return text


def without_home(text: str) -> str:
    home = os.environ.get("HOME", "").rstrip("/")
    return re.sub(rf"(?<![\w/.~-]){re.escape(home)}(?![\w.-])", "~", text) if home else text
