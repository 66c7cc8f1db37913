"""A passage to its statements: sentences, cells and lines of code, each with the facts that it states."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.model.finding import Evidence
from pipeline.model.source import Side
from pipeline.patterns import regex
from pipeline.read.facts.choices import Choices, Firmness, choices_in, choices_in_signature
from pipeline.read.facts.defaults import Default, default_in
from pipeline.read.facts.deprecation import RESTRICTS, Declared, standing_in
from pipeline.read.facts.values import unquote
from pipeline.read.lazy import lazy
from pipeline.read.names import VARIABLE_TAG, Name, Type, is_distinctive, names_in
from pipeline.read.passages import CODE, HEAD, HEADING, MEMBER, VALUE, Part, Passage
from pipeline.read.words import any_of, in_lengths, sentences, squash, stems, words

_NAME = r"`[^`]+`|(?<![\w-])--?[A-Za-z][\w-]*+|(?<![\w/])/[a-z][\w-]*+(?![/.]\w)|\b[A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++"
NAME_IN_TEXT = regex(_NAME)  # "`auto`", "--soak", "/help", "KILN_HOME"
# "Aliases `/a`, `/b`", "[aliases: ls]", "Short form: -v"
ALIASES = regex(
    r"\b(?:alias(?:es)?|(?:short|long)(?:hand| form| flag| option| name)|short(?=:)"
    r"|also (?:available as|spelled|written))(?:(?::| is| are)? (?=[`/-])|: )"
    rf"((?:(?:{_NAME}|[a-z][\w-]*+(?=[,.)\]]|$))(?:,? (?:or|and) |, ?| / )?)++)",
    re.IGNORECASE,
)
ALIAS = regex(rf"{_NAME}|\b(?!or\b|and\b)[a-z][\w-]*")  # one name in such a list: "`/a`", "-v", "ls"
# The variable that sets an option: "[env: KILN_HOME=]", "Env: `KILN_HOME`"
VARIABLE = any_of(
    VARIABLE_TAG.pattern,
    r"(?:may|can) also be set (?:with|via|using|through) the `?(\w+)`? environment variable",
    r"^\(?env(?:ironment)?(?: var(?:iable)?)?: `?(\w+)`?(?:, `\w+`)*",
)
BARE_LABEL = regex(r"(?:default|type|alias(?:es)?|choices|values)(?: value)?:?", re.I)  # its value follows
_TARGET = r"(?:https?://\S++|[^\d,;:]){1,80}"  # a title or an address, with no clause after it
# "See Profiles for details": where a link leads is no fact about the subject
POINTER = regex(
    rf"\(?(?:(?:[Ss]ee|[Rr]efer to) (?:(?:also |the )?(?=[A-Z\"])|(?=.{{1,200}} for (?:more|details|the full)))"
    r"|(?:[Rr]ead|[Ll]earn) more(?= about| in| at| on| here|\W*$)"
    r"|For (?:more|further|full|detail(?:s|ed))\b[^,]{0,60}, (?:please )?(?:see|refer|read|visit)\b)"
    rf"(?:{_TARGET})?:?"
)
FLAG_GROUP = regex(r"\[-(?:[^\[\]]|\[[^\[\]]*+\]){0,300}+\]")  # [--mode a|b] in a synopsis
CODE_COMMENT = regex(r"(?:^|\s)(?:#|//) (.*)")  # "soak = 20  # minutes"
DEFAULT_COLUMN = regex(r"(?:\w+ )?defaults?(?: value)?")  # "default", "linux default"
CHOICES_COLUMN = regex(r"(?:\w+ )?(?:values|choices)|options")  # "allowed values", "options"


class Origin(NamedTuple):
    """The stored snapshot that a statement was read from."""

    source: str
    side: Side
    file: str
    is_help: bool = False

    def cite(self, line: int, quote: str, whole: tuple[tuple[str, str], ...] = ()) -> Evidence:
        return Evidence(source=self.source, snapshot=self.side, file=self.file, line=line, quote=quote, whole=whole)


NOWHERE = Origin("", Side.LATEST, "")


@dataclass(eq=False)
class Statement:
    """A sentence, a cell, a heading or a line of code, with its place.

    Its text comes in four forms, each of which leaves out more than the last:
    - `squashed`: spaces and quotes.
    - `words`: also case, punctuation, articles, plurals, the spelling of values, and the order of "a, b or c".
    - `rest`: also the facts, which are in `values`.
    - `stems`: also small words, endings and all order. These show likeness, and never prove sameness.
    """

    line: int
    text: str
    label: str = ""
    sequence: int = 0  # where the ordered list or the listing that it is in starts
    passage: Passage = field(default_factory=lambda: Passage(0, []))
    origin: Origin = NOWHERE
    lead: "Statement | None" = None  # the subheading, lead-in or outer line of code that it stands under
    number: int = 0  # in its passage

    def __post_init__(self) -> None:
        self.source = self.origin.source
        self.is_head, self.is_code, self.is_cell = self.label == HEAD, self.label == CODE, self.label[:1].isalpha()

    @lazy
    def prose(self) -> str:
        """The text in which facts are looked for. For a line of code that is its comment, and a head has none."""
        if not self.is_code:
            return "" if self.is_head else self.text
        return comment[1] if (comment := CODE_COMMENT.search(self.text)) else ""

    @lazy
    def default(self) -> Default | None:
        return default_in(self.prose, in_column=bool(DEFAULT_COLUMN.fullmatch(self.label)))

    @lazy
    def choices(self) -> Choices | None:
        if self.is_head:
            return choices_in_signature(self.text[:1000]) if self.passage.names[0].type is Type.FLAG else None
        if self.label in (CODE, HEADING) or DEFAULT_COLUMN.fullmatch(self.label):
            return None
        if CHOICES_COLUMN.fullmatch(self.label) and (listed := choices_in(f"values: {self.text}")):
            return Choices(listed.values, Firmness.LABELLED, ((0, listed.spans[-1][1] - len("values: ")),))
        return choices_in(self.text)

    @lazy
    def standing(self) -> Declared | None:
        return None if self.label == HEADING else standing_in(self.prose)

    @lazy
    def _aliases(self) -> re.Match[str] | None:
        return (ALIASES.match if self.is_code else ALIASES.search)(self.text)

    @property
    def aliases(self) -> list[str]:
        return [unquote(name).removesuffix(" ...") for name in ALIAS.findall(self._aliases[1])] if self._aliases else []

    @lazy
    def words(self) -> str:
        """Its words as one string, padded with spaces so that `in` finds whole words."""
        return padded(words(self.text))

    @lazy
    def stems(self) -> frozenset[str]:
        return stems(self.text)

    @lazy
    def _split(self) -> tuple[str, tuple[str, ...]]:
        spans: list[tuple[int, int]] = []
        values: list[str] = []
        if self.default and not self.is_code:
            spans.append(self.default.span)
            values.append(self.default.written)
        if self.choices:
            spans += self.choices.spans
            values += self.choices.values
        if self._aliases:
            spans.append(self._aliases.span())
            values += self.aliases
        if variable := VARIABLE.search(self.text):
            spans.append(variable.span())
            values.append("".join(filter(None, variable.groups())))
        text = self.text
        for start, end in spans:
            text = text[:start] + " " * (end - start) + text[end:]
        return padded(words(text)) if spans else self.words, tuple(values)

    @property
    def rest(self) -> str:
        """Its words without its facts, which can be written in many ways and are compared as values."""
        return self._split[0]

    @property
    def values(self) -> tuple[str, ...]:
        return self._split[1]

    @lazy
    def squashed(self) -> str:
        return squash(self.text)

    @property
    def is_pointer(self) -> bool:
        return "`" not in self.text and bool(POINTER.fullmatch(self.text)) and not RESTRICTS.search(self.text)

    @property
    def distinctive_names(self) -> Iterator[Name]:
        found = (name for written in NAME_IN_TEXT.findall(self.text) for name in names_in(written.strip("`")))
        return filter(is_distinctive, found)

    @property
    def first_name(self) -> Name | None:
        """The first distinctive name in it, which is most likely what it is about."""
        return next(self.distinctive_names, None)

    @property
    def names_nothing(self) -> bool:
        return not NAME_IN_TEXT.search(self.passage.text)

    def cite(self) -> Evidence:
        return self.origin.cite(self.line, self.text, self._whole())

    def _whole(self) -> tuple[tuple[str, str], ...]:
        """What makes a fragment readable, as labels and texts: its table row, its name, or the words after it."""
        passage = self.passage
        head = [("", passage.signature)] if passage.signature else []
        if self.is_cell or self.is_head:
            cells = [(p.label, p.text) for p in passage.parts if p.line == self.line and p.label[:1].isalpha()]
            if cells and len(head + cells) > 1:
                return (*head, *cells)
        if self.is_head:
            return (*head, *(("", text) for part in passage.parts[:1] for text in sentences(part.text)[:1]))
        if head and self.line == passage.line and not self.label and not self.text[:1].isupper():
            return (*head, ("", self.text)) if passage.parts[0].text.startswith(self.text) else ()
        if self.text.endswith(":") and not self.is_code:
            after = next((part for part in passage.parts if part.line > self.line), None)
            return (("", self.text), *(("", text) for text in sentences(after.text)[:1])) if after else ()
        return ()

    def cite_with_head(self) -> Evidence:
        """The statement as evidence, with its entry's name if it is a lone cell or runs on from that name."""
        passage = self.passage
        if self.is_cell and " " not in self.text:
            cells = [passage.signature, *(part.text for part in passage.parts if part.line == self.line)]
            return self.origin.cite(self.line, " | ".join(filter(None, cells)), self._whole())
        runs_on = passage.signature and self.text[:1].islower() and self.line == passage.line and not self.label
        return self.origin.cite(self.line, f"{passage.signature} {self.text}" if runs_on else self.text)

    def about(self, before: int, after: int | None = None) -> Name | None:
        """The last name before a fact, which is what the fact is about.

        With `after`, it must reach past there; only so close does a path or a key count.
        """
        if self.is_code:
            code = self.text[: len(self.text) - len(self.prose)]
            named = [name for word in code.split() for name in names_in(word.rstrip(",:")) if is_distinctive(name)]
            named = [name for name in named if name.type is not Type.PATH]
            return named[0] if len(named) == 1 else None
        found = None
        for written in NAME_IN_TEXT.finditer(self.text):
            if written.start() >= before:
                break
            if after is not None and self.text.endswith(" in ", 0, written.start()):
                continue  # "old keys in `app.json` are deprecated" is about the keys
            called = self.text.startswith((" setting", " key", " option", " command"), written.end())
            for name in names_in(written[0].strip("`")):
                if (called or is_distinctive(name)) and (after is not None or name.type not in (Type.PATH, Type.KEY)):
                    found = name if written.end() >= (after or 0) else None
        return found


def padded(found: Iterable[str]) -> str:
    return f" {' '.join(found)} "


def statements_of(passage: Passage, origin: Origin = NOWHERE) -> list[Statement]:
    """A passage's statements, in order. An entry's head comes first."""
    head = [Part(passage.line, passage.signature, HEAD, passage.sequence)] if passage.signature else []
    found: list[Statement] = []
    lead, blocks = None, list[tuple[int, Statement]]()  # the open blocks of a listing, each with its indent
    for part in (part for whole in (*head, *_with_labels_joined(passage.parts)) for part in _with_flags_apart(whole)):
        indent = len(part.text) - len(part.text.lstrip())
        blocks = [block for block in blocks if part.label == CODE and block[0] < indent]
        for text in in_lengths(part.text.strip()) if part.label in (CODE, HEAD, HEADING) else sentences(part.text):
            statement = Statement(part.line, text, part.label, part.sequence, passage, origin, number=len(found))
            found.append(statement)
            if statement.is_code:
                statement.lead = blocks[-1][1] if blocks else None
                blocks += [(indent, statement)] if text.endswith((":", "{", "[")) else []
            elif part.label == HEADING or text.endswith(":") or (part.label in (VALUE, MEMBER) and " " not in text):
                lead = statement
            elif not statement.is_cell:
                statement.lead = lead
    return found


def _with_flags_apart(part: Part) -> list[Part]:
    """A line of a synopsis, split so that each flag is a part of its own. Any other part stays whole."""
    groups = FLAG_GROUP.findall(part.text) if part.label == CODE and "[-" in part.text else []
    if not groups:
        return [part]
    return [Part(part.line, text, CODE) for text in (" ".join(FLAG_GROUP.sub(" ", part.text).split()), *groups)]


def _with_labels_joined(parts: list[Part]) -> Iterator[Part]:
    """The parts, with a bare label such as "Default" joined to its value. A field list puts them in two blocks."""
    label = None
    for part in parts:
        if label:
            is_sentence = label.text.rstrip(":").lower() in part.text.lower()  # "Default", then "Defaults to 5."
            yield part if is_sentence else Part(label.line, f"{label.text.rstrip(':')}: {part.text}")
            label = None
        elif not part.label and part is not parts[-1] and BARE_LABEL.fullmatch(part.text):
            label = part
        else:
            yield part


def stems_of(statements: Iterable[Statement]) -> frozenset[str]:
    first, *others = [statement.stems for statement in statements] or [frozenset()]
    return first.union(*others) if others else first
