"""The subject left the help, or was renamed in one source, while another still defines it."""

from collections.abc import Iterator

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.diff.compare import Diff
from pipeline.judge import edits
from pipeline.judge.drift.renames import Rename, renamed, renamed_entry
from pipeline.judge.finding import QUOTED, Finding
from pipeline.judge.messages import places
from pipeline.model.finding import Edit, Kind
from pipeline.read.definitions import Definition
from pipeline.read.names import Type, is_negation

TYPED_AT_A_PROMPT = (Type.FLAG, Type.COMMAND, Type.VARIABLE, Type.SLASH)


def left_one_source(row: Row, then: Backing, now: Backing, diff: Diff) -> Iterator[Finding]:
    live, name = now.live, now.subject.name
    silent = {source.name for source in diff.now} - {definition.source for definition in (*live, *now.tombstones)}
    departed = [definition for definition in then.live if definition.source in silent]
    rename = renamed_entry([*departed, *then.described], diff)
    if live and rename and _sources_agree(rename, then, now):
        yield renamed(row, now, rename)
        return
    # Help may hide a flag once it is deprecated; a page that has begun to say so does not disagree.
    was, is_now = (any(found.is_deprecated for found in side.definitions) for side in (then, now))
    if not (live and departed) or name.type not in TYPED_AT_A_PROMPT or (is_now and not was):
        return
    options: dict[str, list[Edit]] = {}
    from_help = [definition for definition in departed if definition.origin.is_help]
    if rename and rename.now.source in silent:
        what, shown = f"is now {rename.name} in {places([rename.now.source])}", [rename.then, rename.now.cite()]
        if edit := edits.rename(row, now.subject, rename.name, rename.is_sure):
            options = {rename.name: edit, name.text: []}
    elif from_help and not any(definition.origin.is_help for definition in live):
        what, shown = f"has left {places(definition.source for definition in from_help)}", [from_help[0].cite()]
    else:
        return
    message = f"{now.subject} {what}, but {places(definition.source for definition in live)} still defines it."
    left = sorted({definition.source for definition in departed})
    yield Finding(
        Kind.CONFLICT,
        str(now.subject),
        ("left",),
        message,
        [*shown, *now.cite(QUOTED)],
        departed_from=left,
        options=options,
    )


def _sources_agree(rename: Rename, then: Backing, now: Backing) -> bool:
    """Whether the sources that still define the old name agree with the rename.

    They do if it lives on only as an alias or the opposite of the new name, or as a key bound to something else.
    """
    name, live = now.subject.name, now.live
    is_alias = not name.is_short_flag and any(rename.name == other.text for found in live for other in found.names)
    is_rebound = name.type is Type.KEY and all(_stems(then.live[0]).isdisjoint(_stems(found)) for found in live)
    return is_alias or is_rebound or is_negation(name.text, rename.name)


def _stems(definition: Definition) -> set[str]:
    return {stem for statement in definition.statements[1:] for stem in statement.stems}
