"""Generated sheets and edits: a write gives the rows that were meant, and leaves all other lines alone."""

import json
import random
from datetime import date

import pyromark
import pytest
from selectolax.lexbor import LexborHTMLParser

from pipeline.model.finding import Edit
from pipeline.sheets.form import EditRefused, Setting
from pipeline.sheets.json_sheet import JsonSheet
from pipeline.sheets.text_sheet import TextSheet

# What stands above the rows, a row, and what stands below
STYLES = [
    ("| Flag | Use |\n|---|---|\n", "| `{cmd}` | {desc} |\n", ""),
    ("> Use | Flag\n> :-- | --:\n", "> {desc} | **`{cmd}`**\n", ""),
    ("", "|`{cmd}`|{desc}|\n", ""),
    ("<table>\n", "  <tr><td><code>{cmd}</code></td>\n    <td>{desc}</td></tr>\n", "</table>\n"),
    ("", "- `{cmd}`: {desc}\n", ""),
    ("", "1. `{cmd}` — {desc}\n   - Child of {cmd_word}.\n", ""),
    ("", "`{cmd}`\n: {desc}\n\n", ""),
    ("", "- {desc}:\n\n`{cmd}`\n\n", ""),
    ("```sh\n", "{cmd}  # {desc}\n", "```\n"),
    ("> - ~~~\n", ">   # {desc}\n>   {cmd}\n", ">   ~~~\n"),
    ('<Tab title="CLI">\n\n', "    * `{cmd}` - {desc}\n", "</Tab>\n"),
]
FILLERS = ["Clay is öld 🏺.", "<!-- a note -->", "***", "```json\n{}\n```", "> Mind the\n> heat."]
WORDS = [
    "hot",
    "é",
    "a|b",
    "<dir>",
    "`x|<y>`",
    "{z}",
    "a_b",
    "&amp;",
    "C:\\_d",
    "1 < 2",
    "#3",
    '"q"',
    "\n",
    "\n\n",
    "\t",
]
OPERANDS = ["", " <dir>", " a|b", " {x}", " é", "=a\\_b", " &lt;", " `pwd`"]


def markdown(chance):
    """The text, and each row with its own text."""
    text, rows = chance.choice(["", "---\nversion: 1.0\n---\n", '\n+++\nversion = "1.0"\n+++\n']), []
    text += "# Kiln\n\nLast verified: 2030-01-05\n\n"
    for section in range(chance.randint(1, 3)):
        above, style, below = chance.choice(STYLES)
        text += chance.choice([f"## Part {section}\n\n", f"Part {section}\n--\n\n"]) + above
        for _ in range(chance.randint(3, 4)):
            cmd, desc = f"--flag-{len(rows)}", f"Does thing {len(rows)}"
            text += (own := style.format(cmd=cmd, desc=desc, cmd_word=f"number {len(rows)}"))
            rows.append((cmd, desc, own))
        text += f"{below}\n{chance.choice(FILLERS)}\n\n"
    return text, rows


def edits_of(chance, sheet):
    """Some edits, the numbers of the rows that they concern, and the rows that must come of them."""
    places = [place for place, _, _ in sheet.rows()]
    wanted, edits = [[(row.cmd, row.desc)] for _, _, row in sheet.rows()], []
    for number in (numbers := chance.sample(range(len(places)), 2)):
        place, (old_cmd, old_desc) = places[number], wanted[number][0]
        cmd, desc = f"--new-{number}{chance.choice(OPERANDS)}", f"Does {' '.join(chance.sample(WORDS, 3))} thing"
        match chance.choice(["cmd", "desc", "both", "drop", "add" if not edits else "cite"]):
            case "drop" if number not in sheet.origin.in_context:
                edits.append(Edit.dropping(place))
                del wanted[number][0]
            case "add":
                edits.append(Edit.adding(place, cmd, desc, ""))
                wanted[max(n for n, each in enumerate(places) if each.section == place.section)].append((cmd, desc))
            case "cite":
                edits.append(Edit.citing(place.section, "https://a.test/new", ""))
            case "cmd" | "desc" | "both" as fields:
                edits += [Edit.of_row(place, k, v) for k, v in (("cmd", cmd), ("desc", desc)) if fields in (k, "both")]
                wanted[number][0] = (old_cmd if fields == "desc" else cmd, old_desc if fields == "cmd" else desc)
    return edits, numbers, [row for rows in wanted for row in rows]


def rows_of(sheet):
    return [(row.cmd, row.desc) for _, _, row in sheet.rows()]


def holds_in_order(text, lines):
    remaining = iter(text.splitlines(keepends=True))
    return all(line in remaining for line in lines.splitlines(keepends=True) if line.strip())


@pytest.mark.parametrize("seed", range(8))
def test_markdown_edits(seed):
    chance = random.Random(seed)
    for _ in range(40):
        text, rows = markdown(chance)
        setting, newline = Setting(chance.choice(["a.md", "a.mdx"]), "a", (), ("kiln",)), chance.choice(["\n", "\r\n"])
        form = TextSheet(saved := chance.choice(["", "\ufeff"]) + text.replace("\n", newline), setting)
        assert rows_of(form.sheet) == [row[:2] for row in rows]
        edits, numbers, wanted = edits_of(chance, form.sheet)
        after = form.with_edits(edits)
        assert rows_of(TextSheet(after, setting).sheet) == [(cmd, " ".join(desc.split())) for cmd, desc in wanted]
        for number in numbers:
            text = text.replace(rows[number][2], "")
        assert holds_in_order(after.lstrip("\ufeff"), text.replace("\n", newline))
        assert after.count("\n") == after.count(newline) and after[0] == saved[0]
        assert after.count("Child") == saved.count("Child")
        assert not LexborHTMLParser(pyromark.html(after, options=pyromark.Options.ENABLE_TABLES)).css("dir")
        assert form.as_verified(date(2031, 2, 3), "2") == saved.replace("2030-01-05", "2031-02-03").replace("1.0", "2")


@pytest.mark.parametrize("name", ["a.md", "a.mdx", "a.txt"])
def test_a_mangled_file_is_edited_as_meant_or_not_at_all(name):
    chance, setting, written = random.Random(name), Setting(name, "a", (), ("kiln",)), 0
    for _ in range(100):
        text = markdown(chance)[0] + "Pass --late to wait. Or --soon.\n\n- `--p`: P\n- `--q`: Q\n"
        for at in sorted(chance.sample(range(70, len(text)), 6), reverse=True):
            text = text[:at] + chance.choice(["`", "|", "\n", "\n\n", "\t", "\\", "> ", "- ", "    ", "\r"]) + text[at:]
        form = TextSheet(f"- `--r`: R\n- `--s`: S\n\n{text}", setting)
        edits, numbers, _ = edits_of(chance, form.sheet)
        try:
            after = rows_of(TextSheet(form.with_edits(edits), setting).sheet)
        except EditRefused:
            continue
        remaining, written = iter(after), written + 1
        assert all(row in remaining for number, row in enumerate(rows_of(form.sheet)) if number not in numbers)
    assert written > 60


def test_json_edits():
    chance, setting = random.Random(0), Setting("a.json")
    for _ in range(100):
        rows = [{"cmd": f"--flag-{n}", "desc": f"Does é {n}", "own": [n]} for n in range(chance.randint(2, 5))]
        data = {"id": "a", "sections": [{"id": "s", "groups": [{"rows": rows}]}], "note": "Stays"}
        text = json.dumps(data, indent=chance.choice([None, 2, "\t"]), ensure_ascii=chance.random() < 0.5)
        edits, numbers, wanted = edits_of(chance, (form := JsonSheet(text, setting)).sheet)
        after = form.with_edits(edits)
        assert rows_of(JsonSheet(after, setting).sheet) == wanted
        for number in set(range(len(rows))) - set(numbers):
            start = text.index(f'"--flag-{number}"')
            assert text[start : text.index("}", start)] in after
        assert after.startswith(text[: text.index('"s"')]) and after.endswith(text[text.index('"note"') :])
