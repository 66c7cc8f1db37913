"""`explain` and `coverage`: how rows were bound, for a terminal."""

from collections.abc import Sequence
from itertools import groupby

from pipeline.bind.backing import Backing
from pipeline.bind.binding import Binding
from pipeline.bind.row import Row
from pipeline.judge.coverage import Coverage
from pipeline.model.finding import Evidence
from pipeline.model.report import RowReport, SheetReport
from pipeline.model.review import Action
from pipeline.model.urls import short_name
from pipeline.read.facts.stated import Facts
from pipeline.read.sources import Sources
from pipeline.report.phrases import one_line
from pipeline.report.terminal import BOLD, DIM, finding_line, paint
from pipeline.snapshots.memory import Memory

DONE = {
    Action.CHECK: "confirmed by the sheet's date, or by an edit",
    Action.ACCEPT: "accepted",
    Action.FIX: "fixed",
    Action.EDIT: "edited",
    Action.VERIFY: "verified",
}
BEST = 10  # uncovered subjects that are named first
SHOWN = 6  # passages for one subject


def explanation(
    then: Binding, now: Binding, searched: Sources, row: RowReport, sheet: SheetReport, memory: Memory
) -> str:
    lines = [f"[{one_line(row.section)}] {paint(one_line(row.cmd), BOLD)}: {row.verdict}", f"  {one_line(row.desc)}"]
    if pin := now.row.pin:
        pinned = f'Pinned to the {"phrase" if pin.phrase else "heading"} "{pin.phrase or pin.heading}".'
        lines += ["", one_line(f"Exempt: {pin.exempt}" if pin.exempt else pinned)]
    for old, new in zip(then.subjects, now.subjects, strict=True):
        lines += ["", *_subject(now.row, old, new)]
    if then.support:
        lines += ["", "Backing for its description"]
        lines += [line for statement in then.support for line in _quote("Said", statement.cite_with_head())]
    lines += ["", *_history(row, memory)]
    lines += ["", paint(one_line(f"Searched: {', '.join(short_name(source.name) for source in searched)}"), DIM)]
    return "\n".join([*lines, *(finding_line(finding) for finding in sheet.findings if finding.id in row.findings)])


def as_data(then: Binding, now: Binding, row: RowReport, memory: Memory) -> dict[str, object]:
    subjects = [
        {"name": str(new.subject), "type": new.subject.name.type, "then": old.cite(SHOWN), "now": new.cite(SHOWN)}
        for old, new in zip(then.subjects, now.subjects, strict=True)
    ]
    history = [
        {"date": each.review.date, "action": each.review.action, "by": each.review.by, **dict(each.row)}
        for each in memory.history(row.cmd, row.desc)
    ]
    support = [statement.cite_with_head() for statement in then.support]
    return {**dict(row), "subjects": subjects, "support": support, "history": history}


def coverage_as_data(found: Coverage) -> dict[str, object]:
    lines = {"watched": found.origin.watched, "unwatched": found.origin.unwatched}
    subjects = {"ranked": [offer.subject for offer in found.offers], "uncovered": found.uncovered}
    return subjects | {key: value for key, value in vars(found).items() if key not in ("origin", "offers")} | lines


def _history(row: RowReport, memory: Memory) -> list[str]:
    lines = [f"History: {f'last confirmed on {row.confirmed}' if row.confirmed else 'nobody has confirmed this text'}"]
    records = {id(each.review): each.row for each in memory.history(row.cmd, row.desc)}
    cmds, text = {row.cmd, *(record.cmd for record in records.values())}, None
    for review in memory.reviews:
        record = records.get(id(review))
        decisions = [each for each in review.accepted.values() if not cmds.isdisjoint(each.rows) and not each.follows]
        if record or decisions:
            what = DONE[review.action] if record and record.confirmed else "seen" if record else "accepted"
            lines.append(f"  {review.date} {what}{f' by {one_line(review.by)}' if review.by else ''}")
        if record and review.note:
            lines.append(f"    note: {one_line(review.note)}")
        if record and text != (text := (record.cmd, record.desc)):
            lines.append(f"    as: {one_line(record.cmd)}: {one_line(record.desc)}")
        lines += [f"    {one_line(f'{each.kind}: {each.message} {each.note}')}" for each in decisions]
    return lines


def _subject(row: Row, then: Backing, now: Backing) -> list[str]:
    subject = now.subject
    claims = [*([f"passes {subject.value}"] if subject.value else []), *_facts(row.facts(subject))]
    lines = [f"Subject: the {subject.name.type} {paint(one_line(str(subject)), BOLD)}"]
    lines += [f"  The row says: {one_line('; '.join(claims))}"] if claims else []
    today = _passages(now, "Defined", "Mentioned")
    passages = today or _passages(then, "Was defined", "Was mentioned")
    lines += [line for passage in passages[:SHOWN] for line in passage]
    lines += [f"  ... and {len(passages) - SHOWN} more passages"] if passages[SHOWN:] else []
    advice = "  No passage backs it now. A pin in config.yaml can tie the row to a phrase or a heading."
    return lines if today else [*lines, advice]


def _passages(side: Backing, defined: str, mentioned: str) -> list[list[str]]:
    found = [
        _quote(defined if each.entries else mentioned, each.cite())
        + [f"    - {one_line(f)}" for f in _facts(each.facts)]
        for each in side.definitions
    ]
    return found + [_quote(mentioned, statement.cite()) for statement in ([] if side.live else side.mentions)]


def _quote(verb: str, evidence: Evidence) -> list[str]:
    place = paint(f"{evidence.file}:{evidence.line}", DIM)
    return [f"  {verb} in {one_line(short_name(evidence.source))} {place}", f"    {one_line(evidence.quote)}"]


def _facts(facts: Facts) -> list[str]:
    said = [
        f"default {default.written or 'empty'}{' (on a condition)' if default.condition else ''}"
        for default, _ in facts.defaults
    ]
    said += [f"choices {', '.join(facts.choices[0].values)}"] if facts.choices else []
    said += [f"aliases {', '.join(facts.aliases)}"] if facts.aliases else []
    return [*said, *facts.standing]


def coverage(found: Coverage) -> str:
    lines = [paint(f"Defined in the sources, but in no row: {len(found.offers)}", BOLD)]
    best = ", ".join(offer.subject for offer in found.offers[:BEST])
    lines += ["  Most wanted", f"    {one_line(best)}"] if found.offers[BEST:] else []
    for source, subjects in found.uncovered.items():
        lines += [f"  {one_line(short_name(source))}", f"    {one_line(', '.join(subjects))}"]
    for title, items in (
        ("Sources that back no row", found.idle_sources),
        ("Rows that the sources only mention", found.mentioned_only),
        ("Pins that match no row", found.idle_pins),
    ):
        lines += ["", paint(f"{title}: {len(items)}", BOLD), *(f"  {one_line(item)}" for item in items)]
    for title, numbers in (("watched", found.origin.watched), ("not watched", found.origin.unwatched)):
        heading = paint(one_line(f"Lines of {found.origin.file} that are {title}: {len(numbers)}"), BOLD)
        lines += ["", heading, f"  {_runs(numbers)}"] if found.origin.watched else []
    return "\n".join(lines)


def _runs(numbers: Sequence[int]) -> str:
    """Sorted numbers, with each run as a range: "3, 7-9"."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
