"""Which snapshots stand for a row's sources, then and now.

Then, a source is the text that the row was last seen with. Now, it is its last good reading, with these exceptions:
- A source that is gone, or is help older than the sheet, has no text now. Older help has none then either.
- A source that the row has ceased to cite has no text now, unless the one added in its place has not been read yet.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from pipeline.model.source import Role, Status
from pipeline.read.sources import Source, Sources
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.cache import digest_of, digest_of_program, digest_of_sources


class Compared(NamedTuple):
    then: Sources  # the same object as `now`, if nothing has changed
    now: Sources
    digest: str  # of all that judging can see in them


def compare(archive: Archive, pages: Sequence[str], readings: Mapping[str, str] | None = None) -> Compared:
    """The sources then and now of a row that cites these pages.

    `readings` are those that the row was last seen with: by default, those of the baseline.
    """
    cited, kept = archive.cited(pages), archive.kept
    past = _past(archive, cited, baseline_of(archive, cited) if readings is None else readings)
    outdated = frozenset(filter(archive.is_outdated, cited))
    gone = {name: kept[name].reason or "" for name in cited if kept[name].status is Status.GONE}
    stand_ins = _stand_ins(archive, cited, past)
    heard = [name for name in (*cited, *stand_ins) if kept[name].status is not Status.GONE and name not in outdated]
    unread = frozenset(name for name in heard if kept[name].status is Status.UNREADABLE or name in stand_ins)
    earlier = {name: source for name in (*cited, *past) if (source := past.get(name))}
    last_words = ((earlier[name], archive.latest(name)) for name in sorted(earlier.keys() - heard))
    silent = {old: last for old, last in last_words if last and last is not old}
    program = replace(archive.program, flags=frozenset())  # each source has those that it needs
    old = Sources(program, [s for name, s in earlier.items() if name not in outdated], silent=list(silent))
    new = Sources(
        program,
        [source for source in map(archive.latest, heard) if source],
        archive.changelog,
        gone,
        unread,
        outdated,
        is_blind=bool(outdated) or any(kept[name].text is None for name in unread),
        silent=list(silent.values()),
    )
    old.changelog = new.changelog
    digests = _digest(old), _digest(new)
    then, now = (
        archive.cache.once(Sources, digests[0], lambda: old),
        archive.cache.once(Sources, digests[1], lambda: new),
    )
    return Compared(now if then.texts == now.texts and not silent else then, now, digest_of(*digests))


def compare_all(archive: Archive) -> Compared:
    """The baseline against now, for what belongs to no one row."""
    names = (name for name, kept in archive.kept.items() if kept.role in (Role.PAGE, Role.HELP))
    return compare(archive, archive.having(Role.PAGE), baseline_of(archive, names))


def baseline_of(archive: Archive, names: Iterable[str]) -> dict[str, str]:
    """The digest of each of these sources' baselines, where there is one."""
    return {name: baseline.digest for name in names if (baseline := archive.kept[name].verified)}


def _past(archive: Archive, cited: list[str], readings: Mapping[str, str]) -> dict[str, Source | None]:
    """A row's sources as it was last seen with them, by name.

    A source that came and went since then counts too, if the row has gained one that may succeed it.
    """
    past = {name: archive.source(name, archive.texts.get(digest)) for name, digest in readings.items()}
    added = {archive.kept[name].role for name in cited if name not in past}
    return past | {name: archive.baseline(name) for name in archive.passing if archive.kept[name].role in added}


def _stand_ins(archive: Archive, cited: list[str], past: Mapping[str, Source | None]) -> list[str]:
    added = (archive.kept[name] for name in cited if name not in past)
    if not any(kept.text is None and kept.status is Status.UNREADABLE for kept in added):
        return []
    return [name for name, source in past.items() if source and name not in cited and name in archive.kept]


def _digest(sources: Sources) -> str:
    texts = digest_of_sources(sources.texts, sources.silent, [sources.changelog] if sources.changelog else [])
    lacking = (sources.gone, sorted(sources.unread), sorted(sources.outdated), sources.is_blind)
    return digest_of(digest_of_program(sources.program), texts, lacking)
