"""A binding is what one row rests on at one time: its subjects' entries and mentions, and its support."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from pipeline.bind.backing import Backing, look_up
from pipeline.bind.row import Row
from pipeline.bind.scopes import as_far_as_known, resolve
from pipeline.bind.subjects import Subject, is_surely_ours, subjects_of
from pipeline.bind.support import Weights, word_index
from pipeline.bind.surroundings import below, listed_after, with_context
from pipeline.diff.compare import Diff, diff_of
from pipeline.model.sheet import Sentence
from pipeline.read.commands import usages_of
from pipeline.read.lazy import indexed
from pipeline.read.names import Name, Type
from pipeline.read.sources import Source, Sources
from pipeline.read.statements import Statement
from pipeline.usage.grammar import EVERY_TOOL_HAS

MENTIONS_FOR_AN_ENTRY = 2  # a path may be named fifty times; the sentences most like the row stand for all


@dataclass(eq=False)
class Binding:
    """What one row rests on at one time.

    `own`, `support` and `weights` are filled in by `with_text`, as only a change calls for them.
    """

    row: Row  # with its subjects
    subjects: list[Backing]
    parents: list[Backing]  # the commands that those belong to: `tool mcp` for `tool mcp add` and its flags
    own: dict[Statement, None] = field(default_factory=dict)  # its subjects' entries, or else their best mentions
    support: list[Statement] = field(default_factory=list)  # what covers the words of its description
    weights: Weights = field(default_factory=Weights)  # of those words

    @property
    def has_entries(self) -> bool:
        """Whether every subject has an entry that describes it."""
        return all(subject.described for subject in self.subjects)

    def share_of(self, stems: frozenset[str]) -> float:
        """The weighted share of the row's words that these cover. One word of several is none: it turns up anywhere."""
        return self.weights.share(stems) if len(stems & self.row.stems) >= min(2, len(self.row.stems)) else 0


def bind(row: Row, now: Sources) -> Binding:
    return bind_both(row, now, now)[1]


def bind_both(row: Row, then: Sources, now: Sources) -> tuple[Binding, Binding]:
    """The row's binding then and now, with the same subjects in the same order."""
    known = now if then is now else _together(now, tuple(then))
    written = _subjects_as_written(row, known)
    row = replace(row, subjects=[each for subject in written for each in resolve(subject, row.titles, known)])
    found = [look_up(subject, row, then, now) for subject in dict.fromkeys(row.subjects)]
    found = [(old, new) for old, new in found if old.heads or _counts(new, row, now)]
    if row.is_prose:
        row = replace(row, subjects=[new.subject for _, new in found])
    parents = [look_up(parent, row, then, now) for parent in _parents(row)]
    before, after = (Binding(row, [each[n] for each in found], [each[n] for each in parents]) for n in (0, 1))
    return before, after


@indexed
def _together(now: Sources, then: tuple[Source, ...]) -> Sources:
    return Sources(now.program, list(dict.fromkeys((*then, *now))))


def _subjects_as_written(row: Row, known: Sources) -> list[Subject]:
    programs = known.program.names
    if row.subjects:
        return list(row.subjects)
    if row.pin:
        return [] if row.pin.exempt else [Subject(Name(Type.CONCEPT, row.cmd))]
    if not row.is_prose:
        return subjects_of(row.cmd, programs, usages_of(known))
    names = (
        name if f"`{name}`" in row.desc else as_far_as_known(name, known) for name in row.cmd.split(Sentence.JOINT)
    )
    found = (subject for name in names for subject in subjects_of(name, programs, usages_of(known)))
    return [subject for subject in found if subject.name.text not in programs]


def _counts(now: Backing, row: Row, sources: Sources) -> bool:
    """Whether to judge the row on this subject. One that is backed always counts.

    A missing one does not if it is a flag such as `--version`, which help often leaves out, or a name in prose that may
    not be the tool's.
    """
    if not now.is_missing:
        return True
    name = now.subject.name
    return name.text not in EVERY_TOOL_HAS and (not row.is_prose or is_surely_ours(name, sources.program.names))


def _parents(row: Row) -> Iterator[Subject]:
    for subject in row.subjects:
        is_flag = subject.name.type not in (Type.COMMAND, Type.SLASH)
        path = subject.scope.split() if is_flag else subject.name.text.split()[:-1]
        kind = Type.COMMAND if is_flag else subject.name.type
        for length in range(1 if kind is Type.SLASH else 2, len(path) + 1):
            yield Subject(Name(kind, " ".join(path[:length])))


def main_subjects(then: Binding, now: Binding) -> list[tuple[Backing, Backing]]:
    """Each subject then and now, less short forms: in `-o, --out`, what befalls -o is a change to --out."""
    long = {found.head for old in then.subjects if old.subject.name.text.startswith("--") for found in old.live}
    return [
        (old, new)
        for old, new in zip(then.subjects, now.subjects, strict=True)
        if not old.subject.name.is_short_flag or long.isdisjoint(found.head for found in old.live)
    ]


def with_text(row: Row, then: Sources, now: Sources) -> tuple[Binding, Binding]:
    """As `bind_both`, with the text that the row rests on. Its support is sought in `then`, and followed into `now`."""
    (before, after), diff = bind_both(row, then, now), diff_of(then, now)
    for old, new in zip(before.subjects, after.subjects, strict=True):
        watched = [] if old.described else old.mentions[:MENTIONS_FOR_AN_ENTRY]
        before.own |= dict.fromkeys(_own(old, watched, row, diff))
        after.own |= dict.fromkeys(_own(new, list(filter(None, map(diff.successor, watched))), row, diff))
    near = {s: None for old in before.subjects for m in old.mentions for s in with_context(m, diff.source_of(m))}
    near |= {s: None for parent in before.parents for found in parent.described for s in found.statements}
    if before.subjects:
        before.support = word_index(then).support(before.row, before.own, near)
        after.support = list(filter(None, map(diff.successor, before.support)))
        before.weights = word_index(then).weights(before.row.stems)
    return before, after


def _own(backing: Backing, watched: list[Statement], row: Row, diff: Diff) -> Iterator[Statement]:
    """The subject's entries, whole, with their subheadings. `watched` are the mentions that stand in for an entry."""
    name = backing.subject.name
    for definition in backing.definitions:
        source = diff.source_of(definition.head)
        yield from definition.statements
        for entry in () if name.text in source.program.names else definition.entries:
            yield from () if entry.weak else below(entry, source)
    if row.pin:
        yield from backing.mentions
    elif name.type is Type.CONCEPT:
        for mention in backing.mentions:
            source = diff.source_of(mention)
            yield from (s for s in source.statements_of(mention.passage) if s.line == mention.line)
            yield from listed_after(mention.passage, source)
    else:
        yield from (s for mention in watched for s in with_context(mention, diff.source_of(mention)))
