"""Whatever befalls a visible line, the change is tied to a row or listed."""

import re
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from pipeline.diff.changes import marks_of
from pipeline.diff.compare import diff_of
from pipeline.review.judged import judge_rows
from pipeline.review.verdicts import report_of
from pipeline.snapshots.then_and_now import compare_all
from tests.support.judging import TODAY, archive_of, judged

SOURCES = {
    "a.md": """# Kiln manual

Kiln fires pottery to a schedule. It needs a steady supply of power.

## Flags

| Flag | Default | Meaning |
|---|---|---|
| `--soak` | `20m` | Time to hold the peak temperature.[^1] |
| `--vent` | `false` | Open the damper while the load dries. |

> Gas kilns ignore the damper below 200 degrees.

[^1]: Measured from the hottest probe.

## kiln fire

Starts a firing and waits until it ends.

```sh
kiln fire mugs --cone 6
```

### Precedence

1. the command line
2. the settings file

- `KILN_HOME`: Where programs and logs live.
  - Relative paths start from the current folder.
""",
    "b.html": """<html><body><nav>Menu</nav><main>
<h1>Keys</h1>
<p>Every key works in the firing view.</p>
<dl><dt><kbd>Ctrl+L</kbd></dt>
<dd>Clear the chart of temperatures.</dd></dl>
<aside>Some terminals swallow this key.</aside>
<table><tr><th>Setting</th><th>Purpose</th></tr>
<tr><td><code>ui.theme</code></td><td>Colours of the chart.</td></tr></table>
<pre>theme = ember</pre>
</main></body></html>
""",
    "help": """Fire pottery from a terminal

Usage: kiln [options] <command>

Commands:
  fire   Start a firing

Options:
  --cone N   Cone to fire to (default 6)

Examples:
  kiln fire bowls   # glaze firing
""",
}
ROWS = [
    "--soak :: Hold the peak.",
    "--vent",
    "kiln fire :: Start.",
    "KILN_HOME",
    "Ctrl+L :: Clear.",
    "ui.theme",
    "--cone",
]
VISIBLE_WORD = re.compile(r"(?<![<\w/`^])(?<!<\w\w\w\w )(?!Menu|the\b|a\b|Usage)(?:[A-Za-z]{3,}|\d+(?!\. ))(?![\w>])")
MUTATIONS = [
    lambda word: "zebra",
    lambda word: f"{word} zebra",
    lambda word: f"quite {word}",
    lambda word: f"{word}7",
    lambda word: f"{word} ≠",
    lambda word: f"un{word}",
    lambda word: word[::-1] + "q",
]


@st.composite
def mutated(draw, most):
    sources = dict(SOURCES)
    for _ in range(draw(st.integers(1, most))):
        name = draw(st.sampled_from(list(sources)))
        word = draw(st.sampled_from(list(VISIBLE_WORD.finditer(sources[name]))))
        new = draw(st.sampled_from(MUTATIONS))(word[0])
        sources[name] = sources[name][: word.start()] + new + sources[name][word.end() :]
    return sources


@given(mutated(most=1))
def test_any_change_to_a_visible_line_is_tied_to_a_row_or_listed(now):
    [name] = [name for name in now if now[name] != SOURCES[name]]
    findings = judged(ROWS, SOURCES, now).findings
    accounts = [finding for finding in findings if finding.rows or finding.kind == "other-change"]
    assert any(name in quote.source for finding in accounts for quote in finding.evidence)


@given(mutated(most=6))
def test_every_change_has_one_outcome(now):
    archive = archive_of(ROWS, SOURCES, now)
    rows, sources = judge_rows(archive, archive.rows), compare_all(archive)
    tied, changes = {mark for row in rows for mark in row.tied}, diff_of(sources.then, sources.now).changes

    # No statement is in two changes that rows can rest on, and those in no change are the same on both sides.
    major = Counter(s for change in changes if not (change.cosmetic or change.is_minor) for s in change.statements)
    assert set(major.values()) <= {1}
    changed = {statement for change in changes for statement in change.statements}
    then, latest = (
        Counter(s.text for source in side for s in source.statements if s not in changed)
        for side in (sources.then, sources.now)
    )
    assert then == latest

    # Each change that is not cosmetic is in a notice, or else tied to a row that is shown.
    report = report_of(archive, TODAY)
    listed = {(q.source, q.snapshot, q.quote) for n in report.notices if n.kind == "other-change" for q in n.evidence}
    other = [change for change in changes if not (change.cosmetic or marks_of([change]) <= tied)]
    assert listed == {(s.source, s.origin.side, s.text) for change in other for s in change.statements}
    for row, reported in zip(rows, report.rows, strict=True):
        assert not row.tied or reported.verdict != "fresh"
