"""The diff of some sources: all their changes, and the ways to look one up."""

from collections import defaultdict
from collections.abc import Iterable

from pipeline.diff.alignment import Alignment
from pipeline.diff.changes import Change, Event
from pipeline.diff.fact_changes import Defined, FactChange, compare_facts
from pipeline.read.commands import names_of, scope_of
from pipeline.read.definitions import Definition, all_definitions, definitions_in, names_spoken_of, remarks_of
from pipeline.read.lazy import indexed, lazy
from pipeline.read.mentions import mentions_in
from pipeline.read.names import Name, Type
from pipeline.read.sources import Source, Sources
from pipeline.read.statements import Origin, Statement

COMMON_WORD = 60  # a word that so many changes share is too common to search by
Place = tuple[str, str]  # of a definition: its source's name, and its scope


class Diff(Alignment):
    """An alignment with its indexes."""

    def __init__(self, then: list[Source], now: list[Source]) -> None:
        super().__init__(then, now)
        self.real = [change for change in self.changes if not change.cosmetic]  # each must be read by somebody
        self.major = [change for change in self.real if change.is_major]
        self._by_statement = {statement: change for change in self.major for statement in change.statements}

    def changes_in(self, statements: Iterable[Statement]) -> list[Change]:
        """The changes to these statements that are neither cosmetic nor minor."""
        return list(dict.fromkeys(filter(None, map(self._by_statement.get, statements))))

    def prose_under(self, origin: Origin, trail: tuple[str, ...]) -> list[tuple[Statement, Change]]:
        """The changed sentences that lie in no entry, right under these headings, each with its change."""
        return self._prose.get(origin, {}).get(trail, [])

    def prose_around(self, head: Statement, anywhere: bool) -> list[tuple[Statement, Change]]:
        """The changed sentences outside entries under any heading above an entry, or `anywhere` on its page."""
        trail = head.passage.trail
        trails = self._prose.get(head.origin, {}) if anywhere else (trail[:depth] for depth in range(len(trail) + 1))
        return [found for each in trails for found in self.prose_under(head.origin, each)]

    def changes_with(self, stems: Iterable[str]) -> list[Change]:
        """The changes that have one of these words, then or now."""
        found = (changes for stem in sorted(stems) if len(changes := self._by_word.get(stem, [])) <= COMMON_WORD)
        return list(dict.fromkeys(change for changes in found for change in changes))

    @lazy
    def _by_word(self) -> dict[str, list[Change]]:
        index = defaultdict(list)
        for change in self.major:
            for stem in change.old_stems | change.new_stems if change.event is not Event.MOVED else ():
                index[stem].append(change)
        return index

    @lazy
    def _prose(self) -> dict[Origin, dict[tuple[str, ...], list[tuple[Statement, Change]]]]:
        index: dict[Origin, dict[tuple[str, ...], list[tuple[Statement, Change]]]] = defaultdict(dict)
        for statement, change in self._by_statement.items():
            passage = statement.passage
            is_prose = not passage.signature or passage.weak or (passage.is_heading and not passage.trail)
            if is_prose and not (passage.is_title or statement.is_code or change.event is Event.MOVED):
                index[statement.origin].setdefault(passage.trail, []).append((statement, change))
        return index

    @lazy
    def before(self) -> Sources:
        """The old sources, in which a row's old words have their meaning."""
        return Sources(self.then[0].program, self.then)

    def was_named(self, name: Name) -> bool:
        return any(mentions_in(source, name) for source in self.then)

    def new_name(self, definition: Definition) -> tuple[Name, Statement] | None:
        """The name that has taken the place of its own, if one has, and the head of the entry that bears it."""
        entry, successor = self.entries_paired(definition.head) or (None, None)
        if not (entry and successor) or definition.name not in entry.passage.names:
            return None
        own = entry.names[entry.passage.names.index(definition.name)]
        gained = [n for n in successor.names if n not in entry.names and n.is_short_flag == own.is_short_flag]
        gained = [name for name in gained if name.type is own.type]
        # It has gone, or it was the main name and is now an alias.
        is_replaced = own not in successor.names or (own.type is not Type.KEY and own == entry.name != successor.name)
        return (gained[0], successor.statements[0]) if gained and is_replaced else None

    @indexed
    def facts_of(self, definition: Definition) -> list[FactChange]:
        """What became of the facts of an old definition. It may have been found under another spelling."""
        source = self.source_of(definition.head)
        named = (zip(names_of(source, entry), entry.names, strict=True) for entry in definition.entries)
        names = [full for both in named for full, written in both if written == definition.name] or [definition.name]
        for name in dict.fromkeys(names) if source in self.old else ():
            for old in (each for each in definitions_in(source, name) if each.head in definition.statements):
                new = self._heirs(name).get((old.source, old.scope))
                is_changed = new and self.changes_in([*old.statements, *new.statements])
                if new and is_changed and (changes := compare_facts(old, new)):
                    return changes
        return []

    @property
    def arrivals(self) -> list[Defined]:
        """The new definitions that succeed no old one."""
        names: list[Name] = []
        for source, passage in dict.fromkeys((self.source_of(each), each.passage) for each in self._by_statement):
            names += [*names_of(source, passage), *(name for name, _, _ in remarks_of(source, passage))]
        heirs = ((name, *each) for name in dict.fromkeys(names) for each in self._heirs(name).items())
        found = [Defined(name, new) for name, place, new in heirs if place not in self._defined(name)[0]]
        return sorted(found, key=lambda each: self._numbers[each.definition.origin])

    @indexed
    def _heirs(self, name: Name) -> dict[Place, Definition]:
        """The new definitions of a name. One whose entry has moved has the place of the definition that it left."""
        (old, new), heirs = self._defined(name), {}
        for place, found in new.items():
            entry, was = (place not in old and self.entries_paired(found.head)) or (None, None)
            if entry and was and name in entry.names and name in was.names:
                earlier = was.source.name, scope_of(was.source, was.passage) if name.type is Type.FLAG else ""
                place = earlier if earlier in old and (earlier not in new or new[earlier].is_weak) else place
            heirs[place] = found
        return heirs

    @indexed
    def _defined(self, name: Name) -> list[dict[Place, Definition]]:
        """The old and the new sources' definitions of a name, less those found only under another spelling."""
        sides = ([source for source in side if name in names_spoken_of(source)] for side in (self.old, self.new))
        return [{(found.source, found.scope): found for found in all_definitions(side, name)} for side in sides]


def diff_of(then: Sources, now: Sources) -> Diff:
    return _diff_since(now, tuple(then))


@indexed
def _diff_since(now: Sources, then: tuple[Source, ...]) -> Diff:
    return Diff(list(then), list(now))
