"""Drafting a row for a subject that has none: where it goes, and its words in the style of the rows that it joins."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from pipeline.bind.row import Row
from pipeline.bind.subjects import Subject
from pipeline.judge.covering import SENTENCE
from pipeline.judge.rule_findings import Finding, places
from pipeline.model.finding import Edit, Evidence, Kind
from pipeline.model.sheet import Place, Section
from pipeline.read.commands import subcommand
from pipeline.read.definitions import Definition, entries_by_name
from pipeline.read.mentions import mentions_in
from pipeline.read.names import Name, Type
from pipeline.read.sources import Source, Sources
from pipeline.read.statements import Statement
from pipeline.read.words import stems

LABEL = re.compile(r"^(?:Description: |\(\w+\)(?::| -)? )")  # "(string): "
# What a name takes: " <file>", "=DIR", " [n]"
ARGUMENT = re.compile(r"[ =]([<{][^<>{}]*[>}]|[A-Z][A-Z_]+\b|\[[a-z]+]$)")
PLACEHOLDER = re.compile(r"(?<=[ =])(?:<([\w-]+)>|([A-Z][A-Z_]+)\b)")  # one word of it: " <file>", " FILE"
VALUE = re.compile(r"-(\w+)([ =])(<[^<>]+>|[A-Z_]{2,}|[\w-]+\|\S+)")  # a flag's last word, and its value: " a|b"
SWITCHED = ("true", "false", "on", "off")
ASIDE = re.compile(r"\s*(?:\((?:default|env)\b[^()]*\)|\[[a-z ]+(?:]|:[^\[\]]*]?))")  # "(default 3)", "[boolean]"
BRACKETS = re.compile(r" \([^()]*\)")  # " (paid plans only)"
LONG_DESC = 200  # characters; a longer finding loses what stands in brackets, as no reader skims that much
VOTES = 3  # of a group's rows, only those most like the subject count, so that a large group cannot win by size

GroupPlace = tuple[int, int]  # indexes into `sections` and `groups`
Trail = tuple[str, ...]  # headings


@dataclass(slots=True)
class Candidate:
    """All that a draft needs of one definition. It is plain data, so that an edit to the sheet reads no page again."""

    subject: Subject
    quote: Evidence
    trail: Trail
    summary: str
    arguments: str  # as they would follow the subject
    choices: tuple[str, ...] = ()
    takes_a_value: bool = False
    has_a_default: bool = False
    is_weak: bool = False
    in_help: bool = False
    in_notes: bool = False  # the changelog names it

    @classmethod
    def of(cls, subject: Subject, found: Definition, changelog: Source | None) -> "Candidate":
        facts, trail = found.facts, found.head.passage.trail
        choices = tuple(facts.choices[0].values) if facts.choices else ()
        return cls(
            subject,
            under_its_heading(found.cite(), found.head),
            trail,
            summary_of(found),
            cmd_for(subject, [found]).removeprefix(str(subject)),
            choices,
            takes_a_value=bool(choices) or any(each.written.lower() not in SWITCHED for each, _ in facts.defaults),
            has_a_default=any(each.default for each in found.statements),
            is_weak=found.is_weak,
            in_help=found.origin.is_help,
            in_notes=bool(changelog and mentions_in(changelog, subject.name)),
        )


def under_its_heading(quote: Evidence, statement: Statement) -> Evidence:
    return quote.model_copy(update={"under": "".join(statement.passage.trail[-1:]).replace("`", "") or None})


def summary_of(definition: Definition) -> str:
    """The first sentence of a definition that says what it does, and not what it takes or since when."""
    prose = [s for s in definition.statements if not (s.is_code or s.is_head or s.is_pointer) and s.rest.strip()]
    telling = [s for s in prose if len(s.rest.split()) >= SENTENCE and not s.standing and not s.text.endswith(":")]
    sentences = (s for s in telling if not s.is_cell or s.text.endswith("."))  # another cell may be a category
    best = next(sentences, max(telling or prose, key=lambda s: len(s.text), default=None))
    return LABEL.sub("", best.text) if best else ""


def cmd_for(subject: Subject, definitions: list[Definition]) -> str:
    """The subject with the arguments that it takes."""
    takes_any = subject.name.type in (Type.FLAG, Type.COMMAND, Type.SLASH)
    heads = (found.head.text.rpartition(subject.name.text.rpartition(" ")[2])[2] for found in definitions if takes_any)
    arguments = next(filter(None, (ARGUMENT.findall(head.replace("`", "")) for head in heads)), [])
    return " ".join([str(subject), *dict.fromkeys(arguments)])


class Drafter:
    def __init__(self, sections: Sequence[Section], rows: list[Row], now: Sources) -> None:
        """`rows` come with their subjects. `now` are all the sheet's sources."""
        self._sections, self._now = sections, now
        self._rows: dict[GroupPlace, list[Row]] = {}
        self._held: dict[GroupPlace, Counter[object]] = {}
        self._starting: dict[Name, list[tuple[GroupPlace, Row]]] = {}  # the rows that start with a name: no examples
        self._listings: dict[str, dict[object, list[Name]]] = {}
        for row in rows:
            if row.place and row.subjects and not row.is_prose:
                group = row.place[:2]
                self._rows.setdefault(group, []).append(row)
                for subject in row.subjects:
                    self._held.setdefault(group, Counter()).update([None, subject.name.type, _command(subject)])
                    if row.cmd.lstrip('`"').startswith(str(row.subjects[0])):
                        self._starting.setdefault(subject.name, []).append((group, row))

    def offers(self, entries: Iterable[Candidate]) -> Iterator[Finding]:
        """A notice with a draft for each name that a row could be about. Its weight is how well it would fit."""
        by_name: dict[Name, list[Candidate]] = {}
        for entry in entries:
            by_name.setdefault(entry.subject.name, []).append(entry)
        for name, own in by_name.items():
            where = places(each.quote.source for each in own)
            own.sort(key=lambda each: (each.is_weak, each.subject.scope.count(" ")))
            is_common = len({each.subject.scope for each in own if subcommand(each.subject.scope)}) > 1  # to commands
            subject = str(Subject(name) if is_common else own[0].subject)
            if (weight := self._fit(name, own)) is not None:
                message = f"{subject} is a new {name.type} in {where}."
                yield Finding(Kind.NEW, subject, (), message, [own[0].quote], weight, edits=self._row_for(own))

    def _row_for(self, entries: list[Candidate]) -> list[Edit]:
        """The edit that adds its row, in a section that cites its source; none if there is no such section."""
        sources, in_help = {each.quote.source for each in entries}, any(each.in_help for each in entries)
        citing = {n for n, names in enumerate(self._cited) if in_help or not sources.isdisjoint(names)}
        likeness, command, kind = self._likeness(entries), _command(subject := entries[0].subject), subject.name.type
        fit = {
            group: (held[command] if command else 0, likeness[group], held[kind] ** 2 / held[None])
            for group, held in self._held.items()
            if group[0] in citing
        }
        if not fit:
            return []
        group = max(fit, key=fit.__getitem__)
        rows = [row for row in self._rows[group] if row.subjects[0].name.type is kind] or self._rows[group]
        arguments = next((each.arguments for each in entries if each.arguments), "")
        cmd = f"{subject}{arguments or (_placeholder_like(rows, entries) if kind is Type.FLAG else '')}"
        cmd, desc = _cmd_like(rows, cmd, self._now.program.names), _desc_like(rows, entries[0].summary)
        return [Edit.adding(Place(*group, 0), cmd, desc, f'Draft a row for it in "{self._sections[group[0]].id}".')]

    @cached_property
    def _cited(self) -> list[list[str]]:
        return [section.source_names for section in self._sections]

    def _fit(self, name: Name, entries: list[Candidate]) -> float | None:
        """How likely the sheet's readers are to want a row for it, or None if it needs none.

        Above all, the share of the entries under its heading that have a row: a sheet that lists nine of ten wants
        the eleventh. A word that is written like no flag, command or setting needs such neighbours to be a name at all.
        """
        near = max(self._share(each, (each.trail, name.type)) for each in entries)
        is_a_setting = "." in name.text or any(each.has_a_default for each in entries)
        if name.type is Type.WORD and not (near or is_a_setting):
            return None
        on_its_page = max(self._share(each, name.type) for each in entries)
        typed = max((held[name.type] / held[None] for held in self._held.values()), default=0)
        is_official = any(each.in_help for each in entries) + entries[0].in_notes
        is_described = len(entries[0].summary.split()) >= SENTENCE
        is_nested = name.type is Type.FLAG and all(subcommand(each.subject.scope) for each in entries)
        return (3 * near + on_its_page + typed + is_official / 2) * (1 + is_described) / (1 + is_nested / 2)

    def _share(self, entry: Candidate, place: object) -> float:
        names = self._listed(entry.quote.source).get(place, [])
        return len(self._starting.keys() & names) / (len(names) + 1)

    def _listed(self, name: str) -> dict[object, list[Name]]:
        """The names that a source defines: by type, and by heading and type."""
        if name not in self._listings:
            found, source = self._listings.setdefault(name, {}), next(each for each in self._now if each.name == name)
            for own, trails in source.keep(list[tuple[Name, list[Trail]]], partial(_names_in, source), [source]):
                for place in (own.type, *((trail, own.type) for trail in trails)):
                    found.setdefault(place, []).append(own)
        return self._listings[name]

    def _likeness(self, entries: list[Candidate]) -> Counter[GroupPlace]:
        """For each group: how many of its rows the sources list under the subject's heading, and in how like words."""
        scores: dict[GroupPlace, list[int]] = {}
        for entry in entries[:VOTES]:
            words = stems(f"{entry.subject.name.text} {entry.summary}")
            names = self._listed(entry.quote.source).get((entry.trail, entry.subject.name.type), ())
            for group, row in (each for name in names for each in self._starting.get(name, ())):
                theirs = row.stems | row.subjects[0].stems
                scores.setdefault(group, []).append(100 + 100 * len(words & theirs) // (len(words | theirs) or 1))
        return Counter({group: sum(sorted(each)[-VOTES:]) for group, each in scores.items()})


def _names_in(source: Source) -> list[tuple[Name, list[Trail]]]:
    return [(name, [*dict.fromkeys(each.trail for each, _ in own)]) for name, own in entries_by_name(source).items()]


def _most(texts: Sequence[str], holds: Callable[[str], object]) -> bool:
    return 2 * sum(bool(holds(text)) for text in texts) > len(texts)


def _placeholder_like(rows: list[Row], entries: list[Candidate]) -> str:
    """What its neighbours would write after a flag whose entry names no value, if its facts show that it takes one."""
    choices, word = next((each.choices for each in entries if each.choices), ()), str(entries[0].subject).split("-")[-1]
    theirs = [found for row in rows if (found := VALUE.search(row.cmd.strip("`")))]
    if not (theirs and any(each.takes_a_value for each in entries)):
        return ""
    joint, value = next(((found[2], found[3]) for found in theirs if found[1] == word), (theirs[0][2], f"<{word}>"))
    return joint + (f"<{word}>" if "|" in value and not choices else "|".join(choices) if "|" in value else value)


def _cmd_like(rows: list[Row], cmd: str, programs: Sequence[str]) -> str:
    cmds = [row.cmd for row in rows]
    placeholders = [found[0] for each in cmds for found in PLACEHOLDER.finditer(each)]
    if _most(placeholders, lambda text: text.startswith("<")):
        form = str.upper if _most(placeholders, str.isupper) else str.lower
        cmd = PLACEHOLDER.sub(lambda found: f"<{form(found[1] or found[2])}>", cmd)
    elif placeholders:
        cmd = PLACEHOLDER.sub(lambda found: (found[1] or found[2]).upper(), cmd)
    [(opening, times)] = Counter(each.lstrip("`").partition(" ")[0] for each in cmds).most_common(1)
    if cmd.startswith("-") and opening in programs and 2 * times > len(cmds):
        cmd = f"{opening} {cmd}"
    if cmd[0].isalpha() and " " not in cmd and _most(cmds, lambda text: text.lstrip("`").startswith('"')):
        cmd = f'"{cmd}"'
    return f"`{cmd}`" if _most(cmds, lambda text: text.startswith("`")) else cmd


def _desc_like(rows: list[Row], desc: str) -> str:
    descs = [row.desc for row in rows if row.desc]
    desc = ASIDE.sub("", BRACKETS.sub("", desc) if len(desc) > LONG_DESC else desc).strip().rstrip(".")
    openings, first = [each for each in descs if each[0].isalpha()], desc.partition(" ")[0]
    if first.isalpha() and (first.islower() or first.istitle()) and openings:  # "macOS" and "HTTP" stay
        desc = (str.upper if _most(openings, lambda text: text[0].isupper()) else str.lower)(desc[0]) + desc[1:]
    return desc + "." * bool(desc and _most(descs, lambda text: text.endswith(".")))


def _command(subject: Subject) -> tuple[str, ...]:
    return tuple(str(subject).split()[:-1])
