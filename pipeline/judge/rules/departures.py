"""The subject left the help, or was renamed in one source, while another still defines it."""

from collections.abc import Iterator

from pipeline.judge.catalog import Excerpt
from pipeline.judge.changes import Pair
from pipeline.judge.drafts import QUOTED, Draft, places
from pipeline.judge.evidence import Trace
from pipeline.judge.renames import Rename, find_rename, is_negation
from pipeline.judge.rules.presence import renamed
from pipeline.judge.scopes import subcommand
from pipeline.model.finding import Kind
from pipeline.read.names import Type

TYPED_AT_A_PROMPT = (Type.FLAG, Type.COMMAND, Type.VARIABLE, Type.SLASH)


def left_one_source(trace: Trace, _: list[Pair]) -> Iterator[Draft]:
    shelf, live = trace.shelf, trace.now.live
    holders = {excerpt.source for excerpt in live}
    silent = {catalog.text.source for catalog in shelf.now} - holders - {e.source for e in trace.now.tombstones}
    departed = [excerpt for excerpt in trace.then.live if excerpt.source in silent]
    if not live or not departed:
        return
    rename = find_rename(trace, departed)
    if rename and _sources_agree(rename, departed[0], live):
        yield renamed(trace, departed, rename)
        return
    # Help hides what is deprecated; a page that says so does not disagree.
    if trace.subject.name.type not in TYPED_AT_A_PROMPT or any(excerpt.is_deprecated for excerpt in live):
        return
    helps = {catalog.text.source for catalog in shelf.now if catalog.is_help}
    from_help = [excerpt for excerpt in departed if excerpt.source in helps]
    if rename and _is_in_its_place(rename.excerpt, departed, live):
        what, shown = f"is now {rename.name} in {places([rename.excerpt.source])}", [departed[0], rename.excerpt]
    elif from_help and helps.isdisjoint(holders):
        what, shown = f"has left {places(excerpt.source for excerpt in from_help)}", from_help[:1]
    else:
        return
    draft = _departure(trace, f"{trace.subject} {what}, but {places(e.source for e in live)} still defines it.")
    draft.evidence[:0] = [excerpt.cite() for excerpt in shown]
    draft.departed_from = sorted({excerpt.source for excerpt in departed})
    yield draft


def _is_in_its_place(new: Excerpt, departed: list[Excerpt], live: list[Excerpt]) -> bool:
    """In the source that the old name left, and for a flag, under the command where the old one lives on."""
    same_command = new.name.type is not Type.FLAG or subcommand(new.scope) in {subcommand(e.scope) for e in live}
    return same_command and new.source in {excerpt.source for excerpt in departed}


def _sources_agree(rename: Rename, old: Excerpt, live: list[Excerpt]) -> bool:
    """The old name lives on only as an alias or the opposite of the new, or as a key bound to something else."""
    is_alias = any(rename.name == name.text for excerpt in live for name in excerpt.passage.names)
    is_rebound = old.name.type is Type.KEY and all(old.stems.isdisjoint(excerpt.stems) for excerpt in live)
    return is_alias or is_rebound or is_negation(old.name.text, rename.name)


def known_departure(trace: Trace, _: list[Pair]) -> Iterator[Draft]:
    """After `verify` the baseline has forgotten that the subject left a source; the decision has not."""
    case = trace.shelf.case
    if not case.decisions or not trace.now.live:
        return
    known = case.decisions.get(_departure(trace, "").id(case.sheet.id))
    holders = {excerpt.source for excerpt in (*trace.now.live, *trace.then.live)}
    if known and known.departed_from and holders.isdisjoint(known.departed_from):
        draft = _departure(trace, known.message)
        draft.departed_from = known.departed_from
        yield draft


def _departure(trace: Trace, message: str) -> Draft:
    evidence = [excerpt.cite() for excerpt in trace.now.live[:QUOTED]]
    return Draft(Kind.CONFLICT, str(trace.subject), ("left",), message, evidence)
