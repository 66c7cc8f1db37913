"""What config.yaml tells of a sheet, before its file is read."""

from typing import NamedTuple

from pipeline.errors import DocfreshError


class Setting(NamedTuple):
    label: str  # its path, for people
    sheet_id: str | None = None
    sources: tuple[str, ...] = ()  # for every section
    programs: tuple[str, ...] = ()  # those that are asked for their help

    def not_in_the_file(self, url: str) -> DocfreshError:
        return DocfreshError(f"{url} is listed in config.yaml, and not in {self.label}. Change it there.")
