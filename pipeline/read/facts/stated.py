"""The facts that a passage states about a name: default, choices, aliases, standing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from pipeline.patterns import regex
from pipeline.read.facts.choices import OPENS, Choices, Firmness
from pipeline.read.facts.defaults import BY_DEFAULT, Default
from pipeline.read.facts.deprecation import CUES, POINTS_BACK, REMOVES, Standing, standing_under
from pipeline.read.facts.values import unquote
from pipeline.read.names import Name, Type, is_distinctive, names_in
from pipeline.read.passages import VALUE, Passage
from pipeline.read.statements import Statement

# "--no-color", "ui.hide_tips"
NEGATIVE = regex(r"-*(?:\w+[._])?(?:no[-_]|disable|skip|without|hide)", re.IGNORECASE)
LEADING_VALUE = regex(r"(`[^`]*`|[^\s:]+)")  # the value that opens a bullet: "`slow`: takes all night"
DEFAULT_MARK = regex(r"[(\[](?:the )?default[)\]]|\bthis is the default\b", re.IGNORECASE)  # "(default)"
# Prose that may state a fact about a name that it does not define
REMARK_CUES = ("default", "one of", "values", "accepts", *CUES)
MOST_NAMES = 4  # of one slash command; an entry with more, or with several subcommands, is a list of commands
NEARBY = len(" environment variable ")  # the most that may stand between a name and a remark on it


@dataclass(eq=False)
class Facts:
    """What is stated of one name. Each fact comes with the statement that gives it."""

    defaults: list[tuple[Default, Statement]] = field(default_factory=list)
    choices: tuple[Choices, Statement] | None = None
    aliases: dict[str, Statement] = field(default_factory=dict)
    standing: dict[Standing, Statement] = field(default_factory=dict)

    def offer_choices(self, choices: Choices | None, statement: Statement) -> None:
        if choices and (self.choices is None or choices.firmness > self.choices[0].firmness):
            self.choices = (choices, statement)


def facts_of(passage: Passage, statements: list[Statement], name: Name) -> Facts:
    """What a definition says of one of its names."""
    facts = Facts()
    if not statements:
        return facts
    head = statements[0]
    alias_type = Type.KEY if name.type is Type.WORD else name.type  # an action's keys are its other names
    is_a_list = sum(" " in other.text for other in passage.names) > 2 or len(passage.names) > MOST_NAMES
    if passage.signature and not (is_a_list and name.type is Type.SLASH):
        facts.aliases = {other.text: head for other in passage.names if other.type is alias_type and other != name}
    if passage.trail and (standing := standing_under(passage.trail[-1])):
        facts.standing[standing] = head

    def is_own(statement: Statement, at: int) -> bool:
        about = None if statement.is_head else statement.about(at)
        return about is None or about in passage.names or any(about.text.endswith(n.text) for n in passage.names)

    for statement in statements:
        is_the_answer = statement in statements[1:2] and statement.standing and POINTS_BACK.match(statement.text)
        if statement.label == VALUE or (passage.weak and name.text not in statement.text and not is_the_answer):
            continue
        # Under --no-color, "colour is on by default" is not the flag's default.
        inverted = NEGATIVE.match(name.text) and BY_DEFAULT.search(statement.text)
        default = None if inverted else statement.default
        if default and (is_own(statement, default.at) or _ends_in_brackets(statement, default)):
            facts.defaults.append((default, statement))
        if statement.choices and is_own(statement, statement.choices.at):
            facts.offer_choices(statement.choices, statement)
        if statement.standing and is_own(statement, statement.standing.span[1]):
            facts.standing.setdefault(statement.standing.standing, statement)
        facts.aliases |= {alias: statement for alias in statement.aliases if alias != name.text}
    _add_listed_values(facts, statements)
    return facts


def _ends_in_brackets(statement: Statement, default: Default) -> bool:
    """Whether the default is in brackets that end the statement.

    Help puts "(default 3)" last, whatever other names come before it.
    """
    start, end = default.span
    return statement.text[start - 1 : start] in ("(", "[") and end >= len(statement.text) - 2


def _add_listed_values(facts: Facts, statements: list[Statement]) -> None:
    """Add to `facts` the choices, and any default, given by values that each have a bullet or a row of their own."""
    bullets: dict[int, list[Statement]] = {}
    for statement in statements:
        if statement.label == VALUE:
            bullets.setdefault(statement.line, []).append(statement)
    if not bullets:
        return
    firsts = [sentences[0] for sentences in bullets.values()]
    lead = statements[max(0, statements.index(firsts[0]) - 1)]
    values = [unquote(LEADING_VALUE.findall(first.text)[0]) for first in firsts]
    for value, sentences in zip(values, bullets.values(), strict=True):
        for sentence in sentences:
            if mark := DEFAULT_MARK.search(sentence.text):
                facts.defaults.append((Default(value, (), mark.span(), 0), sentence))
    if not OPENS.search(lead.text[-40:]) and (len(values) > 1 or "values" in lead.text):
        summary = replace(firsts[0], text=", ".join(f"`{value}`" for value in values))
        facts.offer_choices(Choices(tuple(values), Firmness.LABELLED), summary)


def has_cue(text: str) -> bool:
    """Whether the text has a word that may state a fact.

    This spares most text a full reading. A regular expression is ten times slower at it.
    """
    return any(map(text.lower().__contains__, REMARK_CUES))


def remarks_in(passage: Passage, statements: list[Statement]) -> Iterator[tuple[Name, Statement, Facts]]:
    """Facts that a passage states about names that it does not define: "`--old` was removed in 2.0"."""
    for statement in statements:
        if not has_cue(statement.text):
            continue
        if (said := statement.standing) and (name := statement.about(said.span[1], said.span[0] - NEARBY)):
            yield name, statement, Facts(standing={said.standing: statement})
        elif name := removed_by(statement.text):
            yield name, statement, Facts(standing={Standing.REMOVED: statement})
        if default := statement.default:
            name = statement.about(default.at, default.span[0] - NEARBY)
            if not name and not passage.names and BY_DEFAULT.search(statement.text):
                named = {name for each in statements for name in each.distinctive_names}
                name = named.pop() if len(named) == 1 else None  # a paragraph with one name is about that name
            if name and not (passage.names and _ends_in_brackets(statement, default)):
                yield name, statement, Facts(defaults=[(default, statement)])
        choices = statement.choices if statement.choices and statement.choices.firmness is Firmness.LABELLED else None
        if choices and (name := statement.about(choices.at, choices.spans[0][0] - NEARBY)):
            yield name, statement, Facts(choices=(choices, statement))


def removed_by(note: str) -> Name | None:
    found = REMOVES.match(note)
    return next(filter(is_distinctive, names_in(found[1].strip("`"))), None) if found else None
