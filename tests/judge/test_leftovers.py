"""Words that reading drops from a page are compared all the same."""

# ruff: noqa: E501  (tables, one case a line)

import random
import re

import pytest

from tests.support.judging import help_text, judged, listed, verdicts

ROW = "--soak :: Hold the peak."
SOAK = "# Flags\n\n- `--soak`: Hold the peak.\n\n## More\n\n"
WEB_SOAK = "<html><body><main><dl><dt>--soak</dt><dd>Hold the peak.</dd></dl>\n<h2>More</h2>\n"
WARM, LOAD = "Warm the shelves for an hour.", "Load the mugs from the back."


def markdown(text, *values):
    return [SOAK + text.format(value) for value in values]


def web(text, *values):
    return [{"a.html": f"{WEB_SOAK}{text.format(value)}</main></body></html>"} for value in values]


READ = {
    "a second term": web("<dl><dt>-v</dt>\n<dt>--vent (default {})</dt>\n<dd>Open the lid.</dd></dl>", "open", "shut"),
    "an icon": markdown("- {} `--vent`: Open the lid.", "✅", "❌"),
    "icons that change places": [f"{SOAK}- {a} `--vent`: Open it.\n- {b} `--fan`: Blow." for a, b in ("✅❌", "❌✅")],
    "an alias's default": [{"help": help_text("--soak  Hold the peak", "--vent  Open it", f"-v  Alias for --vent (default {n})")} for n in (3, 4)],
    "a component's kind": markdown("<{0}>\nMind the lid.\n</{0}>", "Warning", "Note"),
    "a callout's kind": markdown(":::{}\nMind the lid.\n:::", "danger", "tip"),
    "a callout's class": web('<div class="admonition {}"><p>Mind the lid.</p></div>', "warning", "note"),
    "a callout that takes in more": (f"{SOAK}<Warning>\n{WARM}\n</Warning>\n\n{LOAD}", f"{SOAK}<Warning>\n{WARM}\n\n{LOAD}\n</Warning>"),
    "an image's text": markdown("![The lid is {}](lid.png)", "open", "shut"),
    "a web image's text": web('<p><img src="lid.png" alt="The lid is {}"></p>', "open", "shut"),
    "a listing's title": markdown('```toml title="{}.toml"\ncone = 6\n```', "kiln", "oven"),
    "a cell beyond the last column": markdown("| Fuel | Heat |\n|-|-|\n| Gas | High | {} |", "safe", "risky"),
}  # fmt: skip
HIDDEN = {
    "a link's target": markdown("Read [the guide]({}.md) first.", "old", "new"),
    "an image's file": markdown("![The lid]({}.png)", "old", "new"),
    "a listing's language": markdown("```{}\nkiln cool\n```", "sh", "bash"),
    "a place in the menu": [f"---\nsidebar_position: {n}\n---\n{SOAK}" for n in (1, 2)],
    "a comment": markdown("<!-- {} -->\n\nMind the lid.", "draft", "final"),
}


@pytest.mark.parametrize("name", READ)
def test_dropped_words_are_listed_and_leave_a_bystander_fresh(name):
    report = judged(ROW, *READ[name])
    assert listed(report) and verdicts(report) == ["fresh"]


@pytest.mark.parametrize("name", HIDDEN)
def test_looks_are_hidden(name):
    assert listed(judged(ROW, *HIDDEN[name])) == []


def test_a_leftover_is_quoted_then_and_now():
    assert listed(judged(ROW, *READ["a callout's kind"])) == ["danger", "tip"]


def test_a_leftover_that_stays_is_not_listed_with_the_text_around_it():
    note = "<Note>\nMind the lid.\n</Note>"
    assert listed(judged(ROW, f"{SOAK}{note}", f"{SOAK}{WARM}\n\n{note}\n\n{LOAD}")) == [WARM, LOAD]


# Every word in «marks» is one that a reader of the page sees.
PIECES = {
    "a.md": [
        "## «Cooling» «times» {#cooling}",
        "- 🔥 `--«vent»`, `-v` <«gap»>: «Opens» the «lid» («default» «3»).",
        "- `-w`: «Alias» for `--vent` (default «4»)",
        '<Warning title="«Hot» «shelf»">\n  «Wear» «gloves».\n</Warning>',
        '!!! «caution» "«Fumes»"\n\n    «Air» the «room».',
        "> [!«NOTE»]\n> «Cones» «bend».",
        '![«Stacked» «bowls»](bowls.png "«Second» «firing»")',
        "| «Flag» | «Deprecated» | «Meaning» |\n|-|-|-|\n| `--«fan»` | yes, «since» «2» | «Blows» |",
        '```sh title="«cool».sh"\nkiln «cool» --to «40»\n```',
        '<ParamField path="«ramp»" type="«number»" default="«5»" hint="«slow»">\n  «Climbs».\n</ParamField>',
        "«Glaze» ~~«never»~~ «runs».[^1]\n\n[^1]: «Unless» «thick».",
    ],
    "a.html": [
        "<dl><dt>-v</dt>\n<dt>--«vent» «GAP» (default «3»)</dt>\n<dd>«Opens» the «lid».</dd></dl>",
        '<figure><img src="a.png" alt="«Stacked» «bowls»"><figcaption>«Second» «firing»</figcaption></figure>',
        "<p>«Glaze» <del>«never»</del> «runs».</p>",
        "<details><summary>«Cracks»</summary><p>«Cool» «slowly».</p></details>",
        "<table><tr><th>«Flag»<th>«Meaning»\n<tr><td><code>--«fan»</code><td>«Blows» «air»</table>",
    ],
    "help": [
        "«Cooling» options:\n  --«fan» <«speed»>  «Blows» «air» [default: «2»]\n  -f  «Alias» for --fan (default «7»)",
        "Commands:\n  «cool», «chill»  «Lets» it «rest»",
        "Examples:\n  kiln «cool» --to «40»  # «overnight»",
    ],
}
STARTS = {"a.md": SOAK, "a.html": WEB_SOAK, "help": help_text("--soak  Hold the peak") + "\n"}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", PIECES)
def test_any_word_that_changes_comes_out(name, seed):
    chance = random.Random(seed)
    marked = STARTS[name] + "\n\n".join(chance.sample(PIECES[name], len(PIECES[name])))
    for word in chance.sample(list(re.finditer("«(.*?)»", marked)), 12):
        other = "99" if word[1].isdigit() else "ZEBRA" if word[1].isupper() else "zebra"
        changed = marked[: word.start()] + other + marked[word.end() :]
        report = judged(ROW, *({name: re.sub("[«»]", "", text)} for text in (marked, changed)))
        assert other.lower() in " ".join(listed(report)).lower(), word[1]
