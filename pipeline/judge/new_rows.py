"""Drafting a row for a subject that has none, in the manner of the rows that it joins."""

import re
from collections import Counter
from collections.abc import Sequence

from pipeline.bind.claims import Claim
from pipeline.bind.sections import SectionData
from pipeline.bind.subjects import Subject
from pipeline.model.finding import Edit
from pipeline.model.sheet import Place
from pipeline.read.definitions import Definition
from pipeline.read.names import Type

LABEL = re.compile(r"^(?:Description: |\(\w+\)(?::| -)? )")  # "(string): "
ARGUMENT = re.compile(r"[ =]([<{][^<>{}]*[>}]|[A-Z][A-Z_]+\b)")  # what a flag takes: " <file>", "=DIR"
ASIDE = re.compile(r"\s*(?:\((?:default|env)\b[^()]*\)|\[[a-z ]+[:\]][^\[\]]*\]?)")  # "(default 3)", "[boolean]"
SENTENCE = 3  # words; anything shorter is a label


def summary_of(definition: Definition) -> str:
    """The first sentence of a definition that says what it does, and not what it takes or since when."""
    prose = [s for s in definition.statements if not (s.is_code or s.is_head or s.is_pointer) and s.rest.strip()]
    telling = (s for s in prose if len(s.rest.split()) >= SENTENCE and not s.standing and not s.text.endswith(":"))
    best = next(telling, max(prose, key=lambda s: len(s.text), default=None))
    return LABEL.sub("", best.text) if best else ""


def cmd_for(subject: Subject, definitions: list[Definition]) -> str:
    """With what it takes."""
    takes_any = subject.name.type in (Type.FLAG, Type.COMMAND, Type.SLASH)
    heads = (found.head.text.rpartition(subject.name.text.rpartition(" ")[2])[2] for found in definitions if takes_any)
    arguments = next(filter(None, map(ARGUMENT.findall, heads)), [])
    return " ".join([str(subject), *dict.fromkeys(arguments)])


class Drafter:
    def __init__(self, sections: Sequence[SectionData], claims: list[Claim]) -> None:
        self._sections = sections
        self._held: dict[tuple[int, int], Counter[object]] = {}
        self._last: dict[tuple[int, int], Claim] = {}
        for claim in (claim for claim in claims if not claim.is_prose):
            for subject in claim.subjects if claim.place else ():
                assert claim.place
                self._held.setdefault(claim.place[:2], Counter()).update([None, subject.name.type, _command(subject)])
                self._last[claim.place[:2]] = claim

    def row_for(self, subject: Subject, definitions: list[Definition]) -> list[Edit]:
        """It goes where rows of its kind are, in a section that cites its source."""
        sources, in_help = {d.source for d in definitions}, any(d.origin.is_help for d in definitions)
        citing = {n for n, section in enumerate(self._sections) if in_help or sources & set(section.pages)}
        fit = {
            group: (held[_command(subject)] if _command(subject) else 0, held[subject.name.type] ** 2 / held[None])
            for group, held in self._held.items()
            if group[0] in citing
        }
        if not fit:
            return []
        group = max(fit, key=fit.__getitem__)
        cmd, desc = _in_the_manner_of(self._last[group], cmd_for(subject, definitions), summary_of(definitions[0]))
        return [Edit.adding(Place(*group, 0), cmd, desc, f'Draft a row for it in "{self._sections[group[0]].id}".')]


def _in_the_manner_of(neighbour: Claim, cmd: str, desc: str) -> tuple[str, str]:
    desc = ASIDE.sub("", desc).strip().rstrip(".")
    if neighbour.desc[:1].isupper() and desc.partition(" ")[0].isalpha():
        desc = desc[0].upper() + desc[1:]
    if neighbour.cmd.startswith('"') and cmd[0].isalpha() and " " not in cmd:
        cmd = f'"{cmd}"'
    if "<" in neighbour.cmd:
        cmd = re.sub(r"(?<= )<?([A-Z][A-Z_]+)>?", lambda word: f"<{word[1].lower()}>", cmd)
    return cmd, desc + "." * bool(desc and neighbour.desc.endswith("."))


def _command(subject: Subject) -> tuple[str, ...]:
    return tuple(str(subject).split()[:-1])
