"""The first half of the alignment: which new entry succeeds each old one, under its own name or another."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import filterfalse

from pipeline.diff.matching import SAME_SOURCE, Pairs
from pipeline.diff.minor_changes import FILLER
from pipeline.patterns import regex
from pipeline.read.commands import names_of, scope_of, subcommand
from pipeline.read.facts.arguments import arguments_of
from pipeline.read.lazy import indexed, lazy
from pipeline.read.names import Name, Type, is_negation
from pipeline.read.passages import Passage
from pipeline.read.sources import Source, chapters_of
from pipeline.read.statements import Statement, stems_of
from pipeline.read.words import likeness, stems

# Neighbouring options often share half their words ("Path to the ... file"), so half is not enough for a rename.
SAME_TEXT = 0.6
RELATED = 0.3  # below this, two texts are about different things
SAME_HEADING = 0.5  # what a place under the same heading adds to the likeness of two namesakes
FEW = 3  # entries that are too few for a stock phrase
NAME_COUNTS_FOR = 0.5  # the same words in the name make up for this much difference in the text
EVERYWHERE = 0.25  # a word in this share of the entries ("Requires restart") tells none from another
ENTRIES_SAMPLED = 200  # enough to know a page's stock phrases
NAME_WORD = regex(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*|\d+")  # max, Turns in maxTurns
NAMESPACE_END = regex(r"[ /._]")  # what parts the steps of a name: "ui.theme", "kiln fire"
FILLER_STEMS = stems(" ".join(FILLER)) | stems("true false enable")


@dataclass(eq=False)
class Entry:
    """A passage that defines names, in its source."""

    source: Source
    passage: Passage

    @lazy
    def statements(self) -> list[Statement]:
        return self.source.statements_of(self.passage)

    @lazy
    def names(self) -> list[Name]:
        return names_of(self.source, self.passage)

    @lazy
    def name(self) -> Name:
        """The entry's main name: the first, or a flag's long form."""
        return next((name for name in self.names if name.text.startswith("--")), self.names[0])

    @lazy
    def command(self) -> str:
        """The subcommand that a flag belongs to."""
        return subcommand(scope_of(self.source, self.passage)) if self.name.type is Type.FLAG else ""

    @lazy
    def stems(self) -> frozenset[str]:
        return stems_of(s for s in self.statements if not (s.is_head or s.is_code))


@indexed
def entry_at(source: Source, passage: Passage) -> Entry:
    return Entry(source, passage)


@indexed
def twins_in(source: Source, other: Source | None) -> dict[Passage, Passage]:
    """The passages of the chapters that `other` has just the same, each with its twin. They need no aligning."""
    own, theirs = chapters_of(source), chapters_of(other) if other else {}
    same = (trail for trail in own if trail in theirs and _content(own[trail]) == _content(theirs[trail]))
    return {passage: twin for trail in same for passage, twin in zip(own[trail], theirs[trail], strict=True)}


def _content(passages: list[Passage]) -> list[object]:
    return [
        (p.signature, p.names, not p.sequence, [(x.text, x.label, not x.sequence) for x in p.parts]) for p in passages
    ]


@indexed
def in_play(source: Source, other: Source | None) -> list[Passage]:
    """The source's passages, less those that have a twin in `other`, which is the same source at another time."""
    return list(filterfalse(twins_in(source, other).__contains__, source.page.passages))


def pair_entries(then: list[Source], now: list[Source], others: Mapping[Source, Source]) -> dict[Entry, Entry]:
    """The successor of each old entry that has one. Surer signs are tried first: the name, and then the text."""
    found = Pairs(*([e for s in side for e in _entries_in_play(s, others.get(s))] for side in (then, now)))
    found.take(pair for old in then if old in others for pair in _in_one_source(old, others[old]).items())
    _by_name(found, lambda entry: (entry.source.is_help, entry.command))
    _by_name(found, lambda entry: entry.command)
    old, new = (
        [e for e in left if not (e.passage.weak or _is_defined(e, others.get(e.source)))]
        for left in (found.lost, found.gained)
    )
    return found.pairs | _renames(old, new) if old and new else found.pairs


@indexed
def _entries_in_play(source: Source, other: Source | None) -> list[Entry]:
    return [entry_at(source, passage) for passage in in_play(source, other) if passage.names]


@indexed
def _in_one_source(old: Source, new: Source) -> dict[Entry, Entry]:
    _by_name(found := Pairs(_entries_in_play(old, new), _entries_in_play(new, old)), lambda entry: entry.command)
    return found.pairs


def _by_name(found: Pairs[Entry], place: Callable[[Entry], Hashable]) -> None:
    found.same(lambda e: (place(e), e.name, e.passage.trail, e.passage.text))
    found.same(lambda e: (place(e), e.name, e.passage.trail[-1:], e.passage.text))
    found.same(lambda e: (place(e), e.name, e.passage.text))
    found.best(lambda e: [(place(e), name) for name in e.names], _as_namesakes, 0)
    found.same(lambda e: (place(e), e.name))


def _is_defined(entry: Entry, source: Source | None) -> bool:
    """Whether the source has the entry's name, under the same command."""
    return source is not None and (entry.command, entry.name) in _names_in(source)


@indexed
def _names_in(source: Source) -> set[tuple[str, Name]]:
    return {(entry.command, name) for entry in _entries_in_play(source, None) for name in entry.names}


def _as_namesakes(old: Entry, new: Entry) -> float:
    """How alike two entries that share a name are. Below zero for two flags that share a letter and little else."""
    alike = likeness(old.stems, new.stems)
    if old.name not in new.names and new.name not in old.names and alike < RELATED:
        return -1
    same_place = old.passage.trail[-1:] == new.passage.trail[-1:]
    return alike + (old.name == new.name) + (old.passage.weak == new.passage.weak) + SAME_HEADING * same_place


@indexed
def _everywhere(source: Source) -> frozenset[str]:
    entries = [entry for entry in _entries_in_play(source, None) if not entry.passage.weak][:ENTRIES_SAMPLED]
    counts = Counter(stem for entry in entries for stem in entry.stems)
    return FILLER_STEMS | {stem for stem, count in counts.items() if count > max(FEW, EVERYWHERE * len(entries))}


def _renames(old: list[Entry], new: list[Entry]) -> dict[Entry, Entry]:
    """The old entries that were renamed, each with its new entry.

    A wrong guess would mislead `fix`, so in doubt the old entry is lost and the new one gained.
    """
    common = {source: _everywhere(source) for source in {entry.source for entry in (*old, *new)}}

    def kind(entry: Entry) -> Hashable:
        return entry.name.type, entry.name.is_short_flag, entry.command

    def whole_text(entry: Entry) -> Hashable | None:
        return (kind(entry), entry.source.name, entry.stems) if len(entry.stems - common[entry.source]) > 1 else None

    def words(entry: Entry) -> list[Hashable]:
        return [(kind(entry), word) for word in (entry.stems - common[entry.source]) | _name_stems(entry.name.text)]

    def score(one: Entry, other: Entry) -> float:
        alike = _as_renamed(one, other, common[one.source] | common[other.source])
        return alike + (one.source.name == other.source.name) * SAME_SOURCE

    texts, found = Counter(map(whole_text, (*old, *new))), Pairs(old, new)
    unique = Pairs(old, new).same(lambda entry: whole_text(entry) if texts[whole_text(entry)] == 2 else None)
    found.take(pair for pair in unique if score(*pair) >= SAME_TEXT)
    found.best(words, score, SAME_TEXT)
    return found.pairs


def _as_renamed(old: Entry, new: Entry, common: frozenset[str]) -> float:
    was, is_now = old.name.text, new.name.text
    if is_negation(was, is_now):
        return 1
    if was.startswith("--no-") != is_now.startswith("--no-") or _are_siblings(old, new):
        return 0  # it would turn the row's meaning round
    spelling, ignored = _spelling(was, is_now), common | stems(f"{was} {is_now}")
    if spelling == 1 and (old.stems & new.stems or not (old.stems and new.stems)):
        return 1  # --max-turn to --max-turns
    text = likeness(old.stems - ignored, new.stems - ignored)
    same_source = old.source.name == new.source.name
    reshaped = same_source and bool(arguments_of(old.passage)) != bool(arguments_of(new.passage))
    moved = old.name.type is Type.COMMAND and was.rpartition(" ")[0] != is_now.rpartition(" ")[0]
    # A switch is seldom the new name of a flag that took a value, nor one command's child that of another's.
    if text < RELATED or (((reshaped and old.name.type is Type.FLAG) or moved) and spelling < SAME_TEXT):
        return 0
    return text + NAME_COUNTS_FOR * spelling


def _are_siblings(old: Entry, new: Entry) -> bool:
    """Whether two entries are a pair such as --min-size and --max-size, and so no rename.

    Their names differ in one word of several, and their texts differ in that word too.
    """
    first, second = ({word.lower() for word in NAME_WORD.findall(entry.name.text)} for entry in (old, new))
    if len(first) < 2 or not len(first - second) == len(second - first) == 1:
        return False
    [own], [other] = first - second, second - first
    was, is_now = (" ".join(part.text for part in entry.passage.parts).lower() for entry in (old, new))
    return own in was and own not in is_now and other in is_now and other not in was


@lru_cache(maxsize=4096)
def _name_stems(name: str) -> frozenset[str]:
    return stems(" ".join(NAME_WORD.findall(name)))


def _spelling(one: str, other: str) -> float:
    """The likeness of two names' words, less a namespace that they share, or that only one has."""
    if one.endswith(f".{other}") or other.endswith(f".{one}"):
        return 1
    first, second = (NAMESPACE_END.split(name) for name in (one, other))
    while len(first) > 1 and len(second) > 1 and first[0] == second[0]:
        first, second = first[1:], second[1:]
    return likeness(_name_stems(" ".join(first)), _name_stems(" ".join(second)))
