"""Harmless rewrites of a page change no verdict; an edit to a row's definition always shows it."""

import html
import textwrap

from hypothesis import given
from hypothesis import strategies as st

from tests.support.judging import judged, verdicts

FLAGS = ["--soak", "--ramp", "--vent", "--cone", "--log-dir"]
VERBS = ["Opens", "Holds", "Rings", "Records", "Lowers", "Checks"]
NOUNS = ["damper", "buzzer", "shelf", "glaze", "coil", "probe", "lid", "burner"]
DURATIONS = [("5m", "5m0s", "300s"), ("90s", "1m30s"), ("2h", "120m")]

sentences = st.builds(
    "{} the {} for {} {}s.".format,
    st.sampled_from(VERBS),
    st.sampled_from(NOUNS),
    st.integers(2, 99),
    st.sampled_from(NOUNS),
)
entries = st.tuples(st.lists(sentences, min_size=1, max_size=3, unique=True), st.sampled_from(DURATIONS))
manuals = st.fixed_dictionaries(dict.fromkeys(FLAGS, entries))

LAYOUTS = {
    "table.md": ("| Flag | Default | Meaning |\n|-|-|-|\n", "| **`{flag}`**   | `{default}` | {text} |\n"),
    "list.md": ("", "- `{flag}`: {wrapped} Defaults to `{default}`.\n"),
    "nested.md": ("", "* [`{flag}`](#x)\n  * {text}\n  * **Default:** {default}\n"),
    "headings.md": ("# Flags\n\n", "### {flag}\n\n{wrapped}\n\nDefault: `{default}`\n\n"),
    "pasted.md": ("```\nOptions:\n", "  {flag}   {text} (default {default})\n"),
    "terms.html": (
        "<dl>",
        "<dt><code>{flag}</code></dt><dd><p>{escaped}</p><p>The default is {default}.</p></dd>\n",
    ),
}


@st.composite
def pages(draw, manual):
    """The manual in some layout, order, width and spelling of values, as one of two sources."""
    name, width = draw(st.sampled_from(list(LAYOUTS))), draw(st.integers(15, 90))
    body, entry = LAYOUTS[name]
    for flag in draw(st.permutations(FLAGS)):
        text = " ".join(manual[flag][0])
        wrapped = textwrap.fill(text, width, subsequent_indent="  ")
        body += entry.format(
            flag=flag,
            text=text,
            wrapped=wrapped,
            escaped=html.escape(text),
            default=draw(st.sampled_from(manual[flag][1])),
        )
    return {"a.md": "Elsewhere.", "a.html": "Elsewhere.", "a." + name.rpartition(".")[2]: body}


@given(manuals, st.data())
def test_a_harmless_rewrite_changes_no_verdict(manual, data):
    report = judged(FLAGS, data.draw(pages(manual)), data.draw(pages(manual)))
    assert (report.to_review, verdicts(report)) == ([], ["fresh"] * len(FLAGS))


EDITS = [
    lambda said, default: ([said[0].replace(" the ", " the spare "), *said[1:]], default),
    lambda said, default: ([said[0].replace(" for ", " for 1"), *said[1:]], default),
    lambda said, default: ([f"Never {said[0].lower()}", *said[1:]], default),
    lambda said, default: ([said[0].replace("s.", "s unless it is cold."), *said[1:]], default),
    lambda said, default: (["Paints the wall.", *said[1:]], default),
    lambda said, default: ([*said, "Requires a gas kiln."], default),
    lambda said, default: ([*said, "Deprecated."], default),
    lambda said, default: (said, ("7m",)),
]


@given(manuals, st.sampled_from(FLAGS), st.sampled_from(EDITS), st.data())
def test_an_edit_to_a_definition_shows_that_row_alone(manual, flag, edit, data):
    edited = {**manual, flag: edit(*manual[flag])}
    report = judged(FLAGS, data.draw(pages(manual)), data.draw(pages(edited)))
    assert [verdict != "fresh" for verdict in verdicts(report)] == [other == flag for other in FLAGS]
