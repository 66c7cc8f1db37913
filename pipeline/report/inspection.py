"""`explain` and `coverage`: how rows were bound, for a terminal."""

from pipeline.judge.binding import Bound
from pipeline.judge.catalog import Excerpt
from pipeline.judge.coverage import Coverage
from pipeline.judge.evidence import Trace
from pipeline.model.report import RowReport, SheetReport
from pipeline.model.urls import short_name
from pipeline.read.facts.stated import Facts
from pipeline.report.phrases import one_line
from pipeline.report.terminal import BOLD, DIM, finding_line, paint

SHOWN = 6  # passages for one subject


def explanation(bound: Bound, row: RowReport, sheet: SheetReport) -> str:
    lines = [
        f"[{one_line(row.section)}] {paint(one_line(row.cmd), BOLD)}: {row.verdict}",
        f"  {one_line(row.desc)}",
    ]
    if pin := bound.pin:
        how = (
            f"Exempt: {pin.exempt}"
            if pin.exempt
            else f'Pinned to the {"phrase" if pin.phrase else "heading"} "{pin.phrase or pin.heading}".'
        )
        lines += ["", one_line(how)]
    for trace in bound.traces:
        lines += ["", *_subject(trace)]
    lines += [
        "",
        paint(one_line("Searched: " + ", ".join(short_name(c.text.source) for c in bound.shelf.now)), DIM),
    ]
    return "\n".join([*lines, *(finding_line(finding) for finding in sheet.findings if finding.id in row.findings)])


def _subject(trace: Trace) -> list[str]:
    subject = trace.subject
    claims = [*([f"passes {subject.value}"] if subject.value else []), *_facts(trace.claim.facts(subject))]
    lines = [f"Subject: the {subject.name.type} {paint(one_line(str(subject)), BOLD)}"]
    lines += [f"  The row says: {one_line('; '.join(claims))}"] if claims else []
    excerpts = [*(trace.now.definitions or trace.now.mentions), *trace.now.remarks]
    for excerpt in excerpts[:SHOWN] or trace.then.backing[:SHOWN]:
        lines += _excerpt(excerpt, "" if excerpts else "at the baseline, ")
    if len(excerpts) > SHOWN:
        lines.append(f"  ... and {len(excerpts) - SHOWN} more passages")
    return lines + (
        []
        if excerpts
        else ["  No passage backs it now. A pin in config.yaml can tie the row to a phrase or a heading."]
    )


def _excerpt(excerpt: Excerpt, when: str) -> list[str]:
    evidence = excerpt.cite()
    verb = f"{when}{'defined' if excerpt.defines else 'mentioned'}".capitalize()
    lines = [f"  {verb} in {one_line(short_name(evidence.source))} " + paint(f"{evidence.file}:{evidence.line}", DIM)]
    lines.append(f"    {one_line(evidence.quote)}")
    return lines + [f"    - {one_line(fact)}" for fact in _facts(excerpt.facts)]


def _facts(facts: Facts) -> list[str]:
    said = [
        f"default {default.written or 'empty'}{' (on a condition)' if default.condition else ''}"
        for default, _ in facts.defaults
    ]
    said += [f"choices {', '.join(facts.choices[0].values)}"] if facts.choices else []
    said += [f"aliases {', '.join(facts.aliases)}"] if facts.aliases else []
    return [*said, *facts.standing]


def coverage(found: Coverage) -> str:
    lines = [paint(f"Defined in the sources, but in no row: {sum(map(len, found.uncovered.values()))}", BOLD)]
    for source, subjects in found.uncovered.items():
        lines += [f"  {one_line(short_name(source))}", f"    {one_line(', '.join(subjects))}"]
    for title, items in (
        ("Sources that back no row", found.idle_sources),
        ("Rows that rest on a mere mention", found.mentioned_only),
        ("Pins that match no row", found.idle_pins),
    ):
        lines += ["", paint(f"{title}: {len(items)}", BOLD), *(f"  {one_line(item)}" for item in items)]
    return "\n".join(lines)
