"""Drafting a row for a subject that has none: where it goes, and its words in the style of the rows that it joins."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from pipeline.bind.row import Row
from pipeline.bind.subjects import Subject
from pipeline.diff.compare import Diff
from pipeline.model.finding import Edit
from pipeline.model.sheet import Place, Section
from pipeline.read.commands import subcommand
from pipeline.read.definitions import Definition, definitions_in, entries_by_name
from pipeline.read.facts.deprecation import successor_in
from pipeline.read.mentions import mentions_in
from pipeline.read.names import Name, Type
from pipeline.read.sources import Source
from pipeline.read.words import stems

LABEL = re.compile(r"^(?:Description: |\(\w+\)(?::| -)? )")  # "(string): "
ARGUMENT = re.compile(r"[ =]([<{][^<>{}]*[>}]|[A-Z][A-Z_]+\b)")  # what a flag takes: " <file>", "=DIR"
PLACEHOLDER = re.compile(r"(?<=[ =])(?:<([\w-]+)>|([A-Z][A-Z_]+)\b)")  # one word of it: " <file>", " FILE"
VALUE = re.compile(r"-(\w+)([ =])(<[^<>]+>|[A-Z_]{2,}|[\w-]+\|\S+)")  # a flag's last word, and its value: " a|b"
SWITCHED = ("true", "false", "on", "off")
ASIDE = re.compile(r"\s*(?:\((?:default|env)\b[^()]*\)|\[[a-z ]+(?:]|:[^\[\]]*]?))")  # "(default 3)", "[boolean]"
BRACKETS = re.compile(r" \([^()]*\)")  # " (paid plans only)"
SENTENCE = 3  # words; anything shorter is a label
LONG_DESC = 200  # characters; a longer finding loses what stands in brackets, as no reader skims that much
VOTES = 3  # of a group's rows, only those most like the subject count, so that a large group cannot win by size

GroupPlace = tuple[int, int]  # indexes into `sections` and `groups`


class Neighbour(NamedTuple):
    """A row's entry in a source."""

    group: GroupPlace
    words: frozenset[str]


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
    def __init__(self, sections: Sequence[Section], rows: list[Row], diff: Diff, changelog: Source | None) -> None:
        """`rows` come with their subjects. `diff` is that of all the sheet's sources since the baseline."""
        self._sections, self._diff, self._changelog = sections, diff, changelog
        self._rows: dict[GroupPlace, list[Row]] = {}
        self._held: dict[GroupPlace, Counter[object]] = {}
        self._groups_of: dict[Name, set[GroupPlace]] = {}  # only rows that start with the name, so not examples
        self._neighbours: dict[str, dict[object, list[Neighbour]]] = {}
        self._coverage: dict[str, tuple[Counter[object], Counter[object]]] = {}
        for row in rows:
            if row.place and row.subjects and not row.is_prose:
                group = row.place[:2]
                self._rows.setdefault(group, []).append(row)
                for subject in row.subjects:
                    self._held.setdefault(group, Counter()).update([None, subject.name.type, _command(subject)])
                    if row.cmd.lstrip('`"').startswith(str(row.subjects[0])):
                        self._groups_of.setdefault(subject.name, set()).add(group)

    @cached_property
    def _new_names(self) -> set[str]:
        """Those that have replaced a row's subject. That row is to be renamed, so no new row is needed."""
        if not self._diff.real:
            return set()
        names = {subject.name for rows in self._rows.values() for row in rows for subject in row.subjects}
        then, now = (
            [found for s in side for name in names & entries_by_name(s).keys() for found in definitions_in(s, name)]
            for side in (self._diff.then, self._diff.now)
        )
        renamed = {new[0].text for new in map(self._diff.new_name, then) if new}
        tombstones = (" ".join(s.text for s in found.statements) for found in now if found.is_tombstone)
        return renamed.union(filter(None, map(successor_in, tombstones)))

    def row_for(self, subject: Subject, definitions: list[Definition]) -> list[Edit]:
        """The edit that adds its row, in a section that cites its source; none if there is no such section."""
        sources, in_help = {d.source for d in definitions}, any(d.origin.is_help for d in definitions)
        citing = {n for n, section in enumerate(self._sections) if in_help or sources & set(section.source_names)}
        likeness, kind = self._likeness(subject, definitions), subject.name.type
        fit = {
            group: (held[_command(subject)] if _command(subject) else 0, likeness[group], held[kind] ** 2 / held[None])
            for group, held in self._held.items()
            if group[0] in citing
        }
        if not fit:
            return []
        group = max(fit, key=fit.__getitem__)
        rows = [row for row in self._rows[group] if row.subjects[0].name.type is kind] or self._rows[group]
        cmd = cmd_for(subject, definitions)
        cmd += _placeholder_like(rows, cmd, definitions) if kind is Type.FLAG and cmd == str(subject) else ""
        cmd = _cmd_like(rows, cmd, self._diff.source_of(definitions[0].head).program.names)
        desc = _desc_like(rows, summary_of(definitions[0]))
        return [Edit.adding(Place(*group, 0), cmd, desc, f'Draft a row for it in "{self._sections[group[0]].id}".')]

    def fit(self, subject: Subject, definitions: list[Definition]) -> float | None:
        """How likely the sheet's readers are to want a row for it, or None if it needs none.

        Above all, the share of the entries under its heading that have a row: a sheet that lists nine of ten wants
        the eleventh. A word that is written like no flag, command or setting needs such neighbours to be a name at all.
        """
        name, near, on_its_page = subject.name, 0.0, 0.0
        for definition in definitions:
            held, listed = self._coverage_of(definition)
            place = (definition.head.passage.trail, name.type)
            near = max(near, held[place] / (listed[place] + 1))
            on_its_page = max(on_its_page, held[name.type] / (listed[name.type] + 1))
        is_a_setting = "." in name.text or any(each.default for found in definitions for each in found.statements)
        if name.text in self._new_names or (name.type is Type.WORD and not (near or is_a_setting)):
            return None
        typed = max((held[name.type] / held[None] for held in self._held.values()), default=0)
        in_help = any(found.origin.is_help for found in definitions)
        in_notes = bool(self._changelog and mentions_in(self._changelog, name))
        is_described = len(summary_of(definitions[0]).split()) >= SENTENCE
        is_nested = name.type is Type.FLAG and all(subcommand(found.scope) for found in definitions)
        return (3 * near + on_its_page + typed + (in_help + in_notes) / 2) * (1 + is_described) / (1 + is_nested / 2)

    def _coverage_of(self, definition: Definition) -> tuple[Counter[object], Counter[object]]:
        """By type, and by heading and type, how many names of its source have a row, and how many there are."""
        if definition.source not in self._coverage:
            held, listed = self._coverage[definition.source] = Counter[object](), Counter[object]()
            for name, entries in entries_by_name(self._diff.source_of(definition.head)).items():
                places = {name.type, *((entry.trail, name.type) for entry, _ in entries)}
                listed.update(places)
                held.update(places if name in self._groups_of else ())
        return self._coverage[definition.source]

    def _likeness(self, subject: Subject, definitions: list[Definition]) -> Counter[GroupPlace]:
        """For each group: how many of its rows the sources list under the subject's heading, and in how like words."""
        scores: dict[GroupPlace, list[int]] = {}
        for definition in definitions:
            entry = definition.head.passage
            words = stems(entry.text)
            for group, theirs in self._neighbours_in(definition).get((entry.trail, subject.name.type), ()):
                shared = 100 * len(words & theirs) // (len(words | theirs) or 1)
                scores.setdefault(group, []).append(100 + shared)
        return Counter({group: sum(sorted(each)[-VOTES:]) for group, each in scores.items()})

    def _neighbours_in(self, definition: Definition) -> dict[object, list[Neighbour]]:
        """The rows' entries in its source, by heading and type."""
        if definition.source not in self._neighbours:
            found = self._neighbours[definition.source] = {}
            for name, entries in entries_by_name(self._diff.source_of(definition.head)).items():
                for group in self._groups_of.get(name, ()):
                    for entry, _ in entries:
                        found.setdefault((entry.trail, name.type), []).append(Neighbour(group, stems(entry.text)))
        return self._neighbours[definition.source]


def _most(texts: Sequence[str], holds: Callable[[str], object]) -> bool:
    return 2 * sum(bool(holds(text)) for text in texts) > len(texts)


def _placeholder_like(rows: list[Row], flag: str, definitions: list[Definition]) -> str:
    """What its neighbours would write after a flag whose entry names no value, if its facts show that it takes one."""
    facts = [definition.facts for definition in definitions]
    choices = next((own.choices[0].values for own in facts if own.choices), ())
    takes_one = choices or any(default.written.lower() not in SWITCHED for own in facts for default, _ in own.defaults)
    word, theirs = flag.rpartition("-")[2], [found for row in rows if (found := VALUE.search(row.cmd.strip("`")))]
    if not (takes_one and theirs):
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
