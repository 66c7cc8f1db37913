"""A row as it is judged: its words, and the facts that it states."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.bind.subjects import Subject, plain
from pipeline.model.config import Pin
from pipeline.model.sheet import Place, RowCell
from pipeline.patterns import regex
from pipeline.read.facts.choices import Choices, whole_lists
from pipeline.read.facts.deprecation import Standing, is_about_itself
from pipeline.read.facts.stated import Facts, facts_of
from pipeline.read.heads import CODE_SPAN
from pipeline.read.lazy import lazy
from pipeline.read.names import Type
from pipeline.read.passages import Part, Passage
from pipeline.read.statements import Statement, statements_of
from pipeline.read.words import stems

# What stands for any value: <file>, [dir], "any words", FILE
NOT_MEANT = regex(r"<[^<>|]*>|\{+[^{},|]*\}+|\[[^\[\]|]*\]|\"[^\"]* [^\"]*\"|\b[A-Z]{2,}\b")
CLAUSE_END = regex(r"[.;:] |, (?:and|but|so) ")  # "Holds it; rings, and stops"
PART_END = regex(r"[.;:,] ")  # the same, and any comma
# "the only way", "clears everything"
ABSOLUTE = regex(r"(?<![\w-])(?:only|always|never|every(?:thing|where)|nothing|all)(?![\w-])", re.IGNORECASE)


@dataclass(eq=False)
class Row:
    """One thing that a sheet says."""

    cmd: str
    desc: str
    place: Place | None = None  # judging does not depend on it
    titles: str = ""  # of its section and group
    pin: Pin | None = None
    is_prose: bool = False  # a sentence of a guide; `cmd` is the names in it
    is_note: bool = False  # one name in a lede or a note; `desc` is that text
    cells: tuple[RowCell, ...] = ()  # of a table, if `desc` is more than the text of one
    is_in_context: bool = False  # other text depends on it, so it is not for dropping
    subjects: Sequence[Subject] = ()  # what it is about, as its sources know it; `bind` fills this in

    @lazy
    def _facts(self) -> dict[Subject, Facts]:
        return {}

    @lazy
    def prose(self) -> str:
        return plain(self.desc)

    @lazy
    def stems(self) -> frozenset[str]:
        """The words of its description, with a concept's title and the values that it passes."""
        if self.is_prose:
            return stems(self.prose) - stems(" ".join(map(str, self.subjects)))
        names = (f"{s.scope} {s.name.text}" for s in self.subjects if s.name.type is not Type.CONCEPT)
        passed = stems(NOT_MEANT.sub(" ", self.cmd)) - stems(" ".join(names))
        return stems(self.prose) | {stem for stem in passed if not stem.startswith("-")}

    @lazy
    def literals(self) -> list[str]:
        return CODE_SPAN.findall(self.prose)

    @lazy
    def quoted(self) -> frozenset[str]:
        """The stems of its literals."""
        return stems(" ".join(self.literals))

    @lazy
    def clauses(self) -> list[frozenset[str]]:
        """The stems of each clause of its description."""
        return [found for clause in CLAUSE_END.split(self.prose) if (found := stems(clause) & self.stems)]

    @lazy
    def listed(self) -> list[str]:
        """The members of the list that it gives whole, if it gives one: "`a`, `b` or `c`"."""
        return max(whole_lists(self.prose), key=len, default=[])

    @lazy
    def absolutes(self) -> list[str]:
        """The parts of its description that say "only" or "all"."""
        return [part for part in PART_END.split(self.prose) if ABSOLUTE.search(CODE_SPAN.sub("", part))]

    @property
    def is_closed(self) -> bool:
        """Whether the row says "only" or "all", or gives a whole list.

        Such a row also rests on what its sources do not say.
        """
        return bool(self.absolutes or self.listed)

    @property
    def is_about_one_thing(self) -> bool:
        """Whether the row has at most one subject, not counting short flags.

        True of `-o, --out` too; false of `--on | --off`, whose description could be about either.
        """
        return len([s for s in self.subjects if not s.name.is_short_flag]) <= 1

    def choices(self, subject: Subject) -> Choices | None:
        stated = self.facts(subject).choices
        return stated[0] if stated else None

    def admitted(self, subject: Subject) -> set[Standing]:
        """What the row says of the subject's own standing."""
        stated = self.facts(subject).standing.items()
        own = {standing for standing, said in stated if is_about_itself(said.text)}
        return own | {Standing.DEPRECATED} if self.prose.lower().startswith("deprecated") else own

    def facts(self, subject: Subject) -> Facts:
        """What the row states, read as a source's definition would be."""
        if subject not in self._facts:
            names = tuple(dict.fromkeys([subject.name, *(other.name for other in self.subjects)]))
            passage = Passage(0, [Part(0, self.prose)], names)
            facts = self._facts[subject] = facts_of(passage, statements_of(passage), subject.name)
            if subject.choices:
                facts.choices = (subject.choices, Statement(0, self.cmd))
        return self._facts[subject]


def titles_of(*titles: str | None) -> str:
    """The headings above a row, in the form in which `Row.titles` is searched."""
    return f" {' '.join(title or '' for title in titles)} ".replace("`", "").lower()
