"""A subject has been deprecated: in its entry, or in passing on another page."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.diff.compare import Diff
from pipeline.judge import restate
from pipeline.judge.finding import Finding
from pipeline.judge.lint.standing import deprecation, is_deprecated_outright
from pipeline.judge.messages import places
from pipeline.model.finding import Kind
from pipeline.read.definitions import Definition
from pipeline.read.names import Type
from pipeline.read.source import indexed
from pipeline.read.statements import Statement

# After the name: "`--old` boolean config is deprecated", "`--old` should move to `--new`"
# But not "keys in `app.json` are deprecated".
IN_PASSING = re.compile(
    r"(?<!\bin )`(?P<name>[^`]+)`(?: (?!(?:with(?:out)?|for|on|in|when|as|not|and|or)\b)\w+){0,3}? "
    r"(?:(?:is|are|has been) (?:now )?(?:deprecated|obsolete|superseded)|(?:should|must) (?:move|switch|migrate) to)\b"
    r"(?:[^`]*`(?P<successor>[^`]+)`)?"
)


def newly_deprecated(row: Row, then: Backing, now: Backing, _: Diff) -> Iterator[Finding]:
    if (found := definitions_deprecated(then, now)) and not row.admitted(now.subject):
        successor, phrase, evidence = deprecation(found)
        message, evidence = f"{now.title} is now {phrase}.", [*then.cite(1), *evidence]
        edits = restate.deprecate(row, successor, any(map(is_deprecated_outright, found)))
        yield Finding(Kind.DEPRECATED, now.title, (successor or "",), message, evidence, edits=edits)


def definitions_deprecated(then: Backing, now: Backing) -> list[Definition]:
    """The definitions that call the subject deprecated now. Empty if any did so then."""
    if any(definition.is_deprecated for definition in then.definitions):
        return []
    return [definition for definition in now.definitions if definition.is_deprecated]


def deprecated_in_passing(row: Row, then: Backing, now: Backing, diff: Diff) -> Iterator[Finding]:
    """A finding if a new sentence deprecates the subject, though none of its definitions does.

    The finding is mild if the sentence gives only the last step of a dotted name, as it may be about another setting.
    """
    name = now.subject.name
    if any(definition.is_deprecated for definition in now.definitions) or row.admitted(now.subject):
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
        for statement in () if IN_PASSING.search(change.old_text) else change.now:
            if found := IN_PASSING.search(statement.prose):
                index[found["name"]].append((statement, found["successor"] or ""))
    return index
