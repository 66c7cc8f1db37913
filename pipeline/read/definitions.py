"""A definition is all that one source says of a name under one command: its entries, and remarks in prose."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from pipeline.model.finding import Evidence
from pipeline.model.urls import short_name
from pipeline.patterns import regex
from pipeline.read.commands import names_of, scope_of
from pipeline.read.facts.choices import Choices, Firmness
from pipeline.read.facts.deprecation import Standing
from pipeline.read.facts.stated import REMARK_CUES, Facts, facts_of, has_cue, remarks_in
from pipeline.read.facts.values import value_of
from pipeline.read.lazy import indexed, lazy
from pipeline.read.names import Name, Type
from pipeline.read.passages import Passage
from pipeline.read.sources import Source
from pipeline.read.statements import Origin, Statement, padded
from pipeline.read.words import words

WITH_A_VALUE = regex(r"`?--[\w-]++[ =][a-z][a-z\d-]*+`?")  # `--mode old`
OPENING = 400  # characters of a long entry that stand for it as evidence; whole sentences are taken
LONG_FLAG = regex(r"--(?:no-)?(.+)")  # --color, --no-color
SETTING_AFTER_A_COMMAND = regex(r" (\w+[-.][\w.-]+)$")  # "set max-cone"
SIGNS_OF_A_NAME = "`-/_#"  # a remark has one: in its name, or before the comment of a line of code
FLAGS_AS_WORDS = 2  # with so many of the tool's flags written without dashes, a page writes them all that way


@dataclass(eq=False)
class Definition:
    name: Name  # as its entries write it
    origin: Origin
    scope: str = ""  # the command that it lies under, in full
    entries: dict[Passage, list[Statement]] = field(default_factory=dict)
    remarks: list[tuple[Statement, Facts]] = field(default_factory=list)

    @property
    def source(self) -> str:
        return self.origin.source

    @property
    def is_weak(self) -> bool:
        """Whether no entry describes the name.

        It then stands only in a synopsis, a tag or a heading about something else.
        """
        return all(passage.weak for passage in self.entries)

    @property
    def names(self) -> list[Name]:
        """All the names that its entries define."""
        return list(dict.fromkeys(name for passage in self.entries for name in passage.names))

    @lazy
    def statements(self) -> list[Statement]:
        """The statements of its entries, with weak entries last, and then those of its remarks."""
        entries = sorted(self.entries.items(), key=lambda entry: entry[0].weak)
        return [*(s for _, said in entries for s in said), *(statement for statement, _ in self.remarks)]

    @property
    def head(self) -> Statement:
        return self.statements[0]

    @lazy
    def facts(self) -> Facts:
        """The facts of its entries and remarks, merged. What an entry states outranks a remark."""
        merged = Facts()
        in_entries = list(self._facts_of_entries())
        for facts in (*in_entries, *(facts for _, facts in self.remarks)):
            if facts in in_entries or not any(own.defaults for own in in_entries):
                merged.defaults += facts.defaults
            if facts.choices:
                merged.offer_choices(*facts.choices)
            merged.aliases |= facts.aliases
            merged.standing = facts.standing | merged.standing
        return merged

    def _facts_of_entries(self) -> Iterator[Facts]:
        for passage, statements in self.entries.items():
            facts = facts_of(passage, statements, self.name)
            if WITH_A_VALUE.fullmatch(passage.signature) and len(self.entries) > 1:
                facts.standing.clear()  # what befalls one value does not befall the flag
            yield facts

    @lazy
    def standing(self) -> dict[Standing, Statement]:
        titles = (" ".join((*passage.trail[-1:], passage.text)) for passage in self.entries)
        return self.facts.standing if self.remarks or any(map(has_cue, titles)) else {}

    @property
    def is_tombstone(self) -> bool:
        return Standing.REMOVED in self.standing

    @property
    def is_deprecated(self) -> bool:
        return Standing.DEPRECATED in self.standing

    @property
    def plain_defaults(self) -> list[tuple[str, Statement]]:
        """Its defaults, if they always hold and are not empty."""
        defaults = self.facts.defaults
        if any(default.condition for default, _ in defaults):
            return []
        return [(default.written, statement) for default, statement in defaults if value_of(default.written)]

    @property
    def closed_list(self) -> tuple[Choices, Statement] | None:
        choices = self.facts.choices
        return choices if choices and choices[0].firmness > Firmness.LOOSE else None

    @lazy
    def _words(self) -> str:
        return "".join(statement.words for statement in self.statements)

    def has(self, value: str) -> bool:
        """Whether the value stands anywhere in it, as a fact or not."""
        return padded(words(value)) in self._words

    def cite(self) -> Evidence:
        """Its first entry as evidence, or the opening of a long one."""
        head, quote = self.head, ""
        for statement in self.entries.get(head.passage, [head]):
            quote = f"{quote} {statement.text}".strip()
            if len(quote) > OPENING:
                break
        is_a_table_row = all(s.is_cell or s.is_head for s in self.entries.get(head.passage, ()))
        return self.origin.cite(head.line, quote, head.cite().whole if is_a_table_row else ())


@indexed
def entries_by_name(source: Source) -> dict[Name, list[tuple[Passage, Name]]]:
    """The entries of each name in full, with that name as the entry writes it."""
    index = defaultdict(list)
    for passage in source.page.passages:
        if passage.names and not passage.foreign:
            for full, written in zip(names_of(source, passage), passage.names, strict=True):
                index[full].append((passage, written))
    return dict(index)


def all_definitions(sources: Iterable[Source], name: Name) -> list[Definition]:
    return [definition for source in sources for definition in definitions_in(source, name)]


@indexed
def definitions_in(source: Source, name: Name) -> list[Definition]:
    """The source's definitions of a name. A flag has one for each command that it lies under.

    A remark joins the entries, if those all lie under one command.
    """
    entries = entries_by_name(source).get(name, [])
    if all(passage.weak for passage, _ in entries):
        entries = [*entries, *_spelled_otherwise(source, name)]
    found: dict[str, Definition] = {}
    for passage, written in entries:
        scope = scope_of(source, passage) if name.type is Type.FLAG else ""
        definition = found.setdefault(scope, Definition(written, source.origin, scope))
        definition.entries[passage] = source.statements_of(passage)
    only = next(iter(found)) if len(found) == 1 else None
    for statement, facts in _remarks_by_name(source).get(name, ()):
        scope = scope_of(source, statement.passage) if name.type is Type.FLAG else ""
        scope = scope if only is None or " " in scope else only
        found.setdefault(scope, Definition(name, source.origin, scope)).remarks.append((statement, facts))
    return list(found.values())


def nested_definitions(source: Source, name: Name) -> list[Definition]:
    """The definitions of dotted names that end in this one: those of `ui.theme`, for `theme`."""
    nested = (
        full for full in entries_by_name(source) if full.type is Type.WORD and full.text.endswith(f".{name.text}")
    )
    return [found for full in nested for found in definitions_in(source, full)]


def _spelled_otherwise(source: Source, name: Name) -> Iterator[tuple[Passage, Name]]:
    defined = entries_by_name(source)
    if name.type is Type.FLAG and len(name.text) > 3:  # Go programs take -name and --name alike
        other = name.text[1:] if name.text.startswith("--") else f"-{name.text}"
        yield from defined.get(Name(Type.FLAG, other), ())
        if (long := LONG_FLAG.fullmatch(name.text)) and writes_flags_as_words(source):
            words = (defined.get(Name(Type.WORD, word), []) for word in (name.text[2:], long[1]))
            yield from next(filter(None, words), [])
    elif name.type is Type.WORD:
        if "-" in name.text:  # a key of a config file, which the docs give as the flag that it stands for
            yield from defined.get(Name(Type.FLAG, f"--{name.text}"), ())
        parent, _, last = name.text.rpartition(".")
        for passage, own in defined.get(Name(Type.WORD, last), ()) if parent else ():
            if _is_under(parent.rpartition(".")[2], passage, source):
                yield passage, own
    elif name.type is Type.COMMAND and (setting := SETTING_AFTER_A_COMMAND.search(name.text)):
        yield from defined.get(Name(Type.WORD, setting[1]), ())


def _is_under(parent: str, passage: Passage, source: Source) -> bool:
    """Whether a passage's headings or its page's name hold `parent`.

    `move` under "Importer options", or on the page import.html, is import.move.
    """
    return any(parent.lower() in title.lower() for title in (*passage.trail, short_name(source.name)))


@indexed
def writes_flags_as_words(source: Source) -> bool:
    words = {name.text for name in entries_by_name(source) if name.type is Type.WORD} & source.program.flags
    return len(words) >= FLAGS_AS_WORDS and any("-" in word for word in words)


@indexed
def remarks_of(source: Source, passage: Passage) -> list[tuple[Name, Statement, Facts]]:
    """Facts that a passage states about names that it does not define."""
    may_have_some = not passage.foreign and any(map(passage.text.__contains__, SIGNS_OF_A_NAME))
    found = remarks_in(passage, source.statements_of(passage)) if may_have_some else ()
    return [remark for remark in found if remark[0] not in passage.names]


@indexed
def names_spoken_of(source: Source) -> set[Name]:
    """The names that have an entry or a remark in the source."""
    return {*entries_by_name(source), *_remarks_by_name(source)}


@indexed
def _remarks_by_name(source: Source) -> dict[Name, list[tuple[Statement, Facts]]]:
    index = defaultdict(list)
    cues = list(filter(source.page.text.lower().__contains__, REMARK_CUES))
    for passage in (each for each in source.page.passages if any(map(each.text.lower().__contains__, cues))):
        for name, statement, facts in remarks_of(source, passage):
            index[name].append((statement, facts))
    return index
