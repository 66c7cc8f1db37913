"""Regular expressions that are compiled when they are first used. Most commands use few of our hundreds."""

import re
from typing import cast


class _Uncompiled:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`. Call the result's own methods, as the functions of `re` do not take it."""
    return cast(re.Pattern[str], _Uncompiled(source, flags))
