"""The sources say that a subject is deprecated or removed, and the row does not."""

from collections.abc import Iterator

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.judge import restate
from pipeline.judge.finding import QUOTED, Finding
from pipeline.judge.lint.conflicts import OUTRIGHT
from pipeline.judge.messages import places
from pipeline.judge.notices.release_notes import names, notes_in, removals_in
from pipeline.model.finding import Evidence, Kind
from pipeline.model.versions import is_older
from pipeline.read.definitions import Definition
from pipeline.read.facts.deprecation import Standing, is_about_itself, successor_in
from pipeline.read.sources import Sources
from pipeline.read.statements import Statement


def defined_but_removed(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    told = now.tombstones
    if told and (live := [definition for definition in now.live if not definition.is_deprecated]):
        message = (
            f"{now.title} is defined in {places(definition.source for definition in live)}, "
            f"but {places(definition.source for definition in told)} says that it was removed."
        )
        evidence = [definition.cite() for definition in live[:QUOTED]]
        evidence += [definition.standing[Standing.REMOVED].cite_with_head() for definition in told[:QUOTED]]
        yield Finding(Kind.CONFLICT, now.title, ("removed",), message, evidence, OUTRIGHT)


def removed_by_a_release(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    """A conflict if a source defines the subject, though the last release note on it says that it was removed."""
    log, subject = sources.changelog, now.subject
    note = log and now.live and removals_in(log).get(subject.name)
    if log and note and not row.admitted(subject) and names(note, subject, sources.program):
        later = (other for other in notes_in(log) if is_older(note.version, other.version))
        if not any(names(other, subject, sources.program) for other in later):
            where = places(definition.source for definition in now.live)
            message = f"{now.title} is defined in {where}, but release {note.version} removed it."
            evidence = [*now.cite(QUOTED), log.origin.cite(note.line, note.text)]
            yield Finding(Kind.CONFLICT, now.title, ("removed",), message, evidence)


def deprecated_outright(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    """A finding if the subject's own entry calls it deprecated, and the row does not.

    A row that has the successor among its subjects gets none.
    """
    found = [definition for definition in now.described if is_deprecated_outright(definition)]
    if found and not row.admitted(now.subject):
        successor, phrase, evidence = deprecation(found)
        if all(successor != subject.name.text for subject in row.subjects):
            yield Finding(
                Kind.DEPRECATED,
                now.title,
                ("all along",),
                f"{now.title} is {phrase}.",
                evidence,
                edits=restate.deprecate(row, successor, is_sure=True),
            )


def is_deprecated_outright(definition: Definition) -> bool:
    said = definition.standing.get(Standing.DEPRECATED)
    if not said or said.passage not in definition.entries:
        return False
    opens_with_another = said.text.startswith("`") and said.first_name not in (None, *definition.names)
    return is_about_itself(said.text) and not opens_with_another


def deprecation(found: list[Definition]) -> tuple[str | None, str, list[Evidence]]:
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
