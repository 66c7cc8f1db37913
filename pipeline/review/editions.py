"""What changed in a sheet between its verified dates. Each `verify` records every row, so edits by hand count too."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from difflib import SequenceMatcher, get_close_matches
from itertools import takewhile

from pipeline.bind.subjects import plain
from pipeline.model.edition import Edition, RowChange
from pipeline.model.review import Action, Review, RowRecord
from pipeline.model.splices import Splice, occurrences, spliced
from pipeline.read.facts.defaults import default_in
from pipeline.read.keys import keys_in
from pipeline.read.words import sentences
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.cache import digest_of

ALIKE = 0.6  # how much of a row's text must stay for it to be the same row under another cmd
ARGUMENTS = re.compile(r"[ =](?:[<\[{].*|[A-Z_]{2,}\b.*|\S+\|.*)")  # " <time>", "=DIR", " slow|fast"
ORDER = ("added", "renamed", "changed", "removed")
Pair = tuple[RowRecord | None, RowRecord | None]  # a row before and after


def editions_in(archive: Archive) -> list[Edition]:
    """The sheet's editions in which a row changed, newest first."""
    reviews = archive.state.reviews
    verified = [(review.at, review.version) for review in reviews if review.action is Action.VERIFY]
    titles = {section.id: section.title or section.id for section in archive.sheet.sections}
    key = digest_of(archive.known_as, verified, titles)
    return archive.cache.result(key, list[Edition], lambda: list(_editions(reviews, titles))[::-1]) if verified else []


def _editions(reviews: list[Review], titles: Mapping[str, str]) -> Iterator[Edition]:
    rows: list[RowRecord] = []
    for review in takewhile(lambda review: review.action is not Action.VERIFY, reviews):
        known = {row.section for row in rows}  # a section is recorded on the night when its sources are first read
        rows += [row for row in _rows(review) if review.action is Action.CHECK and row.section not in known]
    last = reviews[0]
    for review in {review.date: review for review in reviews if review.action is Action.VERIFY}.values():
        if rows and (changes := changes_between(rows, _rows(review))):
            names = Counter(map(_name, rows))
            for change in (each for each in changes if keys_in(each.cmd) or names[_name(each)] > 1):
                change.text += f" (in {titles.get(change.section, change.section)})"  # as its name alone does not tell
            versions = {"version": review.version, "previous_version": last.version}
            yield Edition(date=review.date, since=last.date, changes=changes, **versions)
        rows, last = _rows(review) or rows, review


def _rows(review: Review) -> list[RowRecord]:
    return [row for seen in review.seen for row in seen.rows]


def changes_between(before: list[RowRecord], after: list[RowRecord]) -> list[RowChange]:
    pairs = _paired(before, after)
    renames = {_name(old): _name(new) for old, new in pairs if old and new and _name(old) != _name(new)}
    changes = (change for old, new in pairs if (change := _change(old, new, renames)))
    return sorted(changes, key=lambda change: ORDER.index(change.kind))


def _paired(before: list[RowRecord], after: list[RowRecord]) -> list[Pair]:
    """Each row that differs, with what it was made from: one that is like it in a way, the surest ways first."""
    old, new = dict(enumerate(before)), dict(enumerate(after))
    pairs: list[Pair] = []
    ways: list[Callable[[RowRecord], object]] = [
        lambda row: row.digest,
        lambda row: (row.section, row.cmd),
        lambda row: row.desc and (row.section, row.desc),
        lambda row: (row.section, _name(row)),
        lambda row: row.cmd,
    ]
    for way in ways:
        waiting = defaultdict[object, deque[int]](deque)
        for number, row in old.items():
            waiting[way(row)].append(number)
        for number, row in list(new.items()):
            if way(row) and waiting[way(row)]:
                pairs.append((old.pop(waiting[way(row)].popleft()), new.pop(number)))
    for row in new.values():
        texts = {f"{each.cmd} {each.desc}": number for number, each in old.items() if each.section == row.section}
        like = get_close_matches(f"{row.cmd} {row.desc}", texts, 1, ALIKE)
        pairs.append((old.pop(texts[like[0]]) if like else None, row))
    return [
        (a, b) for a, b in (*pairs, *((row, None) for row in old.values())) if not (a and b and a.digest == b.digest)
    ]


def _name(row: RowRecord | RowChange) -> str:
    """A row's cmd without what it takes."""
    return ARGUMENTS.sub("", row.cmd.replace("`", "")).strip()


def _change(old: RowRecord | None, new: RowRecord | None, renames: Mapping[str, str]) -> RowChange | None:
    """What readers are told of a row. Nothing, if it only follows another row's new name."""
    row = new or old
    assert row
    kind, text = ("added", _titled(row.cmd, plain(row.desc))) if new else ("removed", _code(row.cmd))
    if old and new:
        kind, what = (
            "renamed" if _name(old) != _name(new) else "changed",
            _news(plain(old.desc), plain(new.desc), renames),
        )
        if old.cmd != new.cmd:
            what = what or (plain(new.desc) if keys_in(new.cmd) else "")  # a key does not say what it does
            text = f"{_code(old.cmd)} is now {_code(new.cmd)}{f': {what}' * bool(what)}"
        elif what:
            text = _titled(_name(row), what)
        else:
            return None
    was = {"old_cmd": old.cmd, "old_desc": old.desc} if old and new else {}
    return RowChange.model_validate(
        {"kind": kind, "text": text, **row.model_dump(include={"section", "cmd", "desc"}), **was}
    )


def _news(before: str, after: str, renames: Mapping[str, str]) -> str:
    """How a description changed: its default, or else the sentences that are new, or else those that went."""
    for name, successor in renames.items():
        before = spliced(before, [Splice(*span, successor) for span in occurrences(before, name)])
    old, new = before.split(), after.split()
    spans = [span for kind, *span in SequenceMatcher(None, old, new, False).get_opcodes() if kind != "equal"]
    was, now = ([found.written for found in map(default_in, sentences(text)) if found] for text in (before, after))
    if len(was) == len(now) == len(spans) == 1 and was != now:
        return f"the default is now {_code(now[0])} (was {_code(was[0])})"
    gained, lost = ([s for s in sentences(a) if s not in sentences(b)] for a, b in ((after, before), (before, after)))
    label = "Before:" if gained else "this no longer holds:"
    return " ".join([*gained, *([label, *lost] if lost else [])])


def _titled(cmd: str, text: str) -> str:
    return ": ".join(filter(None, [_code(cmd), text]))


def _code(text: str) -> str:
    return plain(text) if "`" in plain(text) else f"`{text}`"
