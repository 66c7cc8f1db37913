"""The subject left the help, or was renamed in one source, while another still defines it."""

from collections.abc import Iterator

from pipeline.bind.claims import Claim
from pipeline.bind.lookup import Lookup
from pipeline.diff.compare import Diff
from pipeline.judge.drafts import QUOTED, Draft, places
from pipeline.judge.rules.renames import Rename, renamed, renamed_entry
from pipeline.model.finding import Kind
from pipeline.read.definitions import Definition
from pipeline.read.names import Type, is_negation

TYPED_AT_A_PROMPT = (Type.FLAG, Type.COMMAND, Type.VARIABLE, Type.SLASH)


def left_one_source(claim: Claim, lookup: Lookup, diff: Diff) -> Iterator[Draft]:
    live, name = lookup.now.live, lookup.subject.name
    silent = lookup.now.searched - {definition.source for definition in (*live, *lookup.now.tombstones)}
    departed = [definition for definition in lookup.then.live if definition.source in silent]
    rename = renamed_entry([*departed, *lookup.then.described], diff)
    if live and rename and _sources_agree(rename, lookup):
        yield renamed(claim, lookup, rename)
        return
    # Help may hide a flag once it is deprecated; a page that has begun to say so does not disagree.
    was, is_now = (any(found.is_deprecated for found in side.definitions) for side in (lookup.then, lookup.now))
    if not (live and departed) or name.type not in TYPED_AT_A_PROMPT or (is_now and not was):
        return
    from_help = [definition for definition in departed if definition.origin.is_help]
    if rename and rename.now.source in silent:
        what, shown = f"is now {rename.name} in {places([rename.now.source])}", [rename.then, rename.now.cite()]
    elif from_help and not any(definition.origin.is_help for definition in live):
        what, shown = f"has left {places(definition.source for definition in from_help)}", [from_help[0].cite()]
    else:
        return
    draft = _departure(lookup, f"{lookup.subject} {what}, but {places(d.source for d in live)} still defines it.")
    draft.evidence[:0] = shown
    draft.departed_from = sorted({definition.source for definition in departed})
    yield draft


def _sources_agree(rename: Rename, lookup: Lookup) -> bool:
    """The old name lives on only as an alias or the opposite of the new, or as a key bound to something else."""
    name, live = lookup.subject.name, lookup.now.live
    is_alias = not name.is_short_flag and any(rename.name == other.text for found in live for other in found.names)
    is_rebound = name.type is Type.KEY and all(_stems(lookup.then.live[0]).isdisjoint(_stems(found)) for found in live)
    return is_alias or is_rebound or is_negation(name.text, rename.name)


def _stems(definition: Definition) -> set[str]:
    return {stem for statement in definition.statements[1:] for stem in statement.stems}


def _departure(lookup: Lookup, message: str) -> Draft:
    return Draft(Kind.CONFLICT, str(lookup.subject), ("left",), message, lookup.now.cite(QUOTED))
