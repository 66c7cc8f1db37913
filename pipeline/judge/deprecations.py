"""The sources call a subject deprecated, and the row does not. `lint` and `drift` both have rules for that."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.diff.compare import Diff
from pipeline.judge import restate
from pipeline.judge.rule_findings import QUOTED, Finding, places
from pipeline.model.finding import Evidence, Kind
from pipeline.patterns import regex
from pipeline.read.definitions import Definition
from pipeline.read.facts.deprecation import Standing, is_about_itself, successor_in
from pipeline.read.lazy import indexed
from pipeline.read.names import Type
from pipeline.read.sources import Sources
from pipeline.read.statements import Statement

# After the name: "`--old` boolean config is deprecated", "`--old` should move to `--new`"
# But not "keys in `app.json` are deprecated".
IN_PASSING = regex(
    r"`(?<!\bin `)(?P<name>[^`]+)`(?: (?!(?:with(?:out)?|for|on|in|when|as|not|and|or)\b)\w+){0,3}? "
    r"(?:(?:is|are|has been) (?:now )?(?:deprecated|obsolete|superseded)|(?:should|must) (?:move|switch|migrate) to)\b"
    r"(?:[^`]*`(?P<successor>[^`]+)`)?"
)


def deprecated_outright(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    """A finding if the subject's own entry calls it deprecated, and the row neither does nor has the successor."""
    found = [definition for definition in now.described if _is_outright(definition)]
    if found and not row.admitted(now.subject):
        successor, phrase, evidence = _deprecation(found)
        if all(successor != subject.name.text for subject in row.subjects):
            edits = restate.deprecate(row, successor, is_sure=True)
            yield Finding(
                Kind.DEPRECATED, now.title, ("all along",), f"{now.title} is {phrase}.", evidence, edits=edits
            )


def _is_outright(definition: Definition) -> bool:
    said = definition.standing.get(Standing.DEPRECATED)
    if not said or said.passage not in definition.entries:
        return False
    opens_with_another = said.text.startswith("`") and said.first_name not in (None, *definition.names)
    return is_about_itself(said.text) and not opens_with_another


def _deprecation(found: list[Definition]) -> tuple[str | None, str, list[Evidence]]:
    """The successor that these deprecated definitions name, a phrase for a message, and quotes of them."""
    said = [deprecating(definition) for definition in found]
    successor = successor_in(" ".join(s.text for s in found[0].statements if s.line >= said[0][0].line))
    instead = f", in favour of {successor}" if successor else ""
    quotes = [(own[0].cite_with_head(), own[1:]) for own in said[:QUOTED]]
    evidence = [q.model_copy(update={"quote": " ".join([q.quote, *(s.text for s in rest)])}) for q, rest in quotes]
    return successor, f"deprecated in {places(definition.source for definition in found)}{instead}", evidence


def deprecating(definition: Definition) -> list[Statement]:
    """The sentence that calls the definition deprecated, and the rest of that paragraph."""
    said = definition.standing[Standing.DEPRECATED]
    after = definition.statements[definition.statements.index(said) + 1 :] if said in definition.statements else []
    return [said, *(statement for statement in after if statement.line == said.line and statement is not said)]


def newly_deprecated(row: Row, then: Backing, now: Backing, _: Diff) -> Iterator[Finding]:
    if (found := definitions_deprecated(then, now)) and not row.admitted(now.subject):
        successor, phrase, evidence = _deprecation(found)
        message, evidence = f"{now.title} is now {phrase}.", [*then.cite(1), *evidence]
        edits = restate.deprecate(row, successor, any(map(_is_outright, found)))
        yield Finding(Kind.DEPRECATED, now.title, (successor or "",), message, evidence, edits=edits)


def definitions_deprecated(then: Backing, now: Backing) -> list[Definition]:
    """The definitions that call the subject deprecated now. Empty if any did so then."""
    return [] if then.is_deprecated else [definition for definition in now.definitions if definition.is_deprecated]


def deprecated_in_passing(row: Row, then: Backing, now: Backing, diff: Diff) -> Iterator[Finding]:
    """A finding if a new sentence deprecates the subject, though none of its definitions does.

    The finding is mild if the sentence gives only the last step of a dotted name, as it may be about another setting.
    """
    name = now.subject.name
    if now.is_deprecated or row.admitted(now.subject):
        return
    for written in dict.fromkeys([name.text, name.text.rpartition(".")[2] if name.type is Type.WORD else name.text]):
        for statement, successor in _in_passing(diff).get(written, [])[:1]:
            instead = f", in favour of {successor}" if successor else ""
            message = f"{written} is now deprecated in {places([statement.source])}{instead}."
            finding = Finding(Kind.DEPRECATED, now.title, (successor,), message, [*then.cite(1), statement.cite()])
            yield replace(finding, edits=restate.deprecate(row, successor), is_mild=written != name.text)
            return


@indexed
def _in_passing(diff: Diff) -> dict[str, list[tuple[Statement, str]]]:
    """By name, the new sentences that deprecate it, each with the successor that it gives."""
    index = defaultdict(list)
    for change in diff.major:
        for statement in change.now:
            if (found := IN_PASSING.search(statement.prose)) and not IN_PASSING.search(change.old_text):
                index[found["name"]].append((statement, found["successor"] or ""))
    return index
