"""The sources that a section is judged on, then and now."""

import re
from collections import defaultdict
from functools import cached_property

from pipeline.judge.case import Case, Source, Text
from pipeline.judge.catalog import Catalog
from pipeline.judge.rows import programs_of
from pipeline.model.sheet import Section
from pipeline.model.source import Role, Status
from pipeline.read.names import Name, Type

# "(install, remove, list)" in a command's description
LISTED_SUBCOMMANDS = re.compile(r"\(([a-z-]+(?:, [a-z-]+){2,})\)")


class Library:
    """Every page of one sheet, each indexed once."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.programs = list(dict.fromkeys([*self._programs_with_help(), *programs_of(case.sheet)]))
        lines = (row.cmd.split()[:2] for _, _, row in case.sheet.rows())
        self._commands = {" ".join(words) for words in lines if words[1:] and words[0] in self.programs}
        self._catalogs: dict[Text, Catalog] = {}

    def _programs_with_help(self) -> list[str]:
        pages = [source.now.page for source in self.case.having(Role.HELP) if source.now]
        titles = [page.passages[0] for page in pages if page.passages and page.passages[0].line == 1]
        declared = [title.signature.strip("`").partition(" ")[0] for title in titles if title.signature[:2] != "`-"]
        run = [argv[0].rpartition("/")[2] for argv in self.case.tool.help if isinstance(argv, list)]
        return [program for program in (*declared, *run) if program]

    def catalog(self, text: Text) -> Catalog:
        if text not in self._catalogs:
            self._catalogs[text] = Catalog(
                text, self.programs, self.case.sources[text.source].role is Role.HELP, self._commands
            )
        return self._catalogs[text]

    def shelf(self, section: Section) -> "Shelf":
        return Shelf(self, self.case.listed_then(section), section.source_names)

    @cached_property
    def whole(self) -> "Shelf":
        """All of the sheet's sources, for what belongs to no one section."""
        then = [name for section in self.case.sheet.sections for name in self.case.listed_then(section)]
        return Shelf(self, then, list(self.case.sheet.urls))


class Shelf:
    def __init__(self, library: Library, listed_then: list[str], listed_now: list[str]) -> None:
        case = self.case = library.case
        self.programs = library.programs
        helps = [source.name for source in case.sources.values() if source.role is Role.HELP]
        known = [
            case.sources[name] for name in dict.fromkeys([*helps, *listed_now, *listed_then]) if name in case.sources
        ]
        sources = [source for source in known if not case.is_outdated(source)]
        self.added = {name for name in listed_now if name not in listed_then}
        # Until its successor has been read, a page that was dropped stands in for it.
        awaited = any(s.name in self.added and not s.now and s.status is Status.UNREADABLE for s in sources)
        stand_ins = {name for name in listed_then if name not in listed_now} if awaited else set()

        def is_listed(source: Source) -> bool:
            return source.listed if source.role is Role.HELP else source.name in listed_now or source.name in stand_ins

        def is_live(source: Source) -> bool:
            return is_listed(source) and source.status is not Status.GONE

        self.then = [library.catalog(source.then) for source in sources if source.then]
        self.now = [library.catalog(source.now) for source in sources if source.now and is_live(source)]
        # The last reading of a source that is gone or no longer listed keeps its open findings open.
        self.left = {s.name: library.catalog(s.now) for s in sources if s.now and not is_live(s)}
        self.gone = {source.name for source in sources if source.status is Status.GONE and is_listed(source)}
        self.unread = {s.name for s in sources if s.status is Status.UNREADABLE and is_listed(s)} | stand_ins
        # With a source that has never been read, or that proves nothing, absence means nothing.
        self.blind = len(sources) < len(known) or any(case.sources[name].now is None for name in self.unread)
        same_pages = [c.text.page for c in self.then] == [c.text.page for c in self.now]
        self.is_unchanged = same_pages and not self.added
        if self.is_unchanged:
            self.then = self.now  # no finding will cite the baseline, so index each page once

    @cached_property
    def commands(self) -> dict[Name, set[str]]:
        """Every command and slash command defined then or now, with the subcommands known of it."""
        tree: dict[Name, set[str]] = defaultdict(set, {Name(Type.COMMAND, name): set() for name in self.programs})
        for catalog in (*self.then, *self.now):
            for name, entries in catalog.defined.items():
                if name.type in (Type.COMMAND, Type.SLASH):
                    lists = LISTED_SUBCOMMANDS.findall(entries[0][0].text) if catalog.is_help else []
                    tree[name].update(word for found in lists for word in found.split(", "))
                    parent, _, last = name.text.rpartition(" ")
                    if parent:
                        tree[Name(name.type, parent)].add(last)
        return dict(tree)
