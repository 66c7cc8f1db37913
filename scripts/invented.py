"""Invented documentation of any size: chapters of prose, a sample and a table of flags. No two pages are alike."""

import random

VERBS = ["Sets", "Limits", "Chooses", "Records", "Checks", "Skips", "Repeats", "Reports", "Caches", "Merges"]
NOUNS = [
    "shelf",
    "glaze",
    "burner",
    "damper",
    "probe",
    "segment",
    "curve",
    "load",
    "log",
    "cone",
    "coil",
    "vent",
]
FLAGS_A_CHAPTER = 8


def _sentence(dice: random.Random) -> str:
    first, second, third, fourth = dice.choices(NOUNS, k=4)
    return f"{dice.choice(VERBS)} the {first} of each {second} before the next {third} reaches the {fourth}."


def _entry(page: int, number: int) -> tuple[str, str, str]:
    dice = random.Random(f"{page} {number}")
    return f"--{dice.choice(NOUNS)}-{page}-{number}", f"{dice.randint(2, 90)}s", _sentence(dice)


def description(page: int, number: int) -> dict[str, str]:
    """A sheet's row for one of a page's flags."""
    flag, default, text = _entry(page, number)
    return {"cmd": f"{flag} <time>", "desc": f"{text[:30]}. Default `{default}`."}


def page(number: int, ending: str, size: int, edition: int = 0, sentences: int = 4) -> str:
    """In edition 1, the first flag has another default and the second another description.

    `sentences` are those of a paragraph.
    """
    dice, chapters, length = random.Random(number), [], 0
    while length < size:
        first = len(chapters) * FLAGS_A_CHAPTER
        entries = [_entry(number, n) for n in range(first, first + FLAGS_A_CHAPTER)]
        if edition and not chapters:
            entries[:2] = [
                (entries[0][0], "99m", entries[0][2]),
                (*entries[1][:2], "Does something else now."),
            ]
        prose = [" ".join(_sentence(dice) for _ in range(sentences)) for _ in range(3)]
        chapters.append({"md": _markdown, "html": _html}[ending](f"Chapter {len(chapters)}", prose, entries))
        length += len(chapters[-1])
    body = "".join(chapters)
    return body if ending == "md" else f"<!doctype html><nav><a href=/>Home</a></nav><main>\n{body}</main>"


def changelog(releases: int) -> str:
    """Releases from 1.0.0 up, the newest first. Each has ten notes, of which one names a flag of page 0."""
    dice, text = random.Random(0), "# Changelog\n"
    for release in reversed(range(releases)):
        notes = [f"Improved `{_entry(0, release)[0]}`.", *(f"{_sentence(dice)} {_sentence(dice)}" for _ in range(9))]
        text += f"\n## 1.{release}.0\n\n" + "".join(f"- {note}\n" for note in notes)
    return text


def help_script() -> str:
    """A program with a subcommand for each noun, and an option of each of those for each verb."""
    commands = "".join(f"  {noun}  Work on the {noun}\n" for noun in NOUNS)
    options = "".join(f"      --{verb.lower()} <N>  {verb} it\n" for verb in VERBS)
    top = f"Usage: kiln <COMMAND>\n\nCommands:\n{commands}\nOptions:\n  -h, --help  Print help"
    own = f"Usage: kiln $1 [OPTIONS] <FILE>\n\nOptions:\n{options}  -h, --help  Print help"
    return f'#!/bin/sh\nif [ "$1" = --help ]; then echo "{top}"; else echo "{own}"; fi\n'


def guide(number: int, size: int) -> str:
    """Chapters of prose that names a command, and a listing of three, for `help_script`. Hardly two lines are alike."""
    dice, text = random.Random(number), ""

    def command() -> str:
        options = (f"--{verb.lower()} {dice.randint(1, 999)}" for verb in dice.sample(VERBS, 2))
        return f"kiln {dice.choice(NOUNS)} {dice.choice(NOUNS)}.toml {' '.join(options)}"

    while len(text) < size:
        prose = [" ".join(_sentence(dice) for _ in range(4)) for _ in range(3)]
        listing = f"```sh\n{command()}\n{command()} | jq .\n{command()} > {dice.choice(NOUNS)}.log\n```"
        text += "\n\n".join([f"## Chapter {len(text)}", *prose, f"To begin, run `{command()}`.", listing, ""])
    return text.rstrip() + "\n"


def _markdown(title: str, prose: list[str], entries: list[tuple[str, str, str]]) -> str:
    rows = "".join(f"| `{flag}` | `{default}` | {text} |\n" for flag, default, text in entries)
    sample = f"```sh\nkiln fire {entries[0][0]} 5s\n```"
    return "\n\n".join([f"## {title}", *prose, sample, f"| Flag | Default | Meaning |\n|---|---|---|\n{rows}\n"])


def _html(title: str, prose: list[str], entries: list[tuple[str, str, str]]) -> str:
    rows = "".join(
        f"<tr><td><code>{flag}</code></td><td><code>{default}</code></td><td>{text}</td></tr>\n"
        for flag, default, text in entries
    )
    paragraphs = "".join(f"<p>{text}</p>\n" for text in prose)
    sample = f"<pre><code>kiln fire {entries[0][0]} 5s</code></pre>\n"
    return (
        f"<h2>{title}</h2>\n{paragraphs}{sample}<table>\n"
        f"<tr><th>Flag</th><th>Default</th><th>Meaning</th></tr>\n{rows}</table>\n"
    )
