"""Keyboard keys: `Ctrl+C`, `ctrl + c`, `^C` and `<kbd>Ctrl</kbd>+<kbd>C</kbd>` are one key."""

import re

from pipeline.patterns import regex

MODIFIERS = {
    "Ctrl": ("ctrl", "control", "^", "⌃"),
    "Cmd": ("cmd", "command", "super", "win", "⌘"),
    "Alt": ("alt", "option", "opt", "meta", "⌥"),
    "Shift": ("shift", "⇧"),
}
NAMED = {
    "enter": "Enter", "return": "Enter", "↵": "Enter", "⏎": "Enter", "esc": "Esc", "escape": "Esc", "tab": "Tab",
    "space": "Space", "spacebar": "Space", "backspace": "Backspace", "delete": "Delete", "del": "Delete",
    "insert": "Insert", "home": "Home", "end": "End", "pgup": "PgUp", "pageup": "PgUp", "pgdn": "PgDn",
    "pgdown": "PgDn", "pagedown": "PgDn", "up": "↑", "uparrow": "↑", "down": "↓", "downarrow": "↓", "left": "←",
    "leftarrow": "←", "right": "→", "rightarrow": "→", "↑": "↑", "↓": "↓", "←": "←", "→": "→",
}  # fmt: skip

_HELD = "|".join(word for words in MODIFIERS.values() for word in words if word.isalpha())
# "Ctrl + ", "Cmd/Win-", "⌘", "^"; backticks may fall in between, as in `Ctrl`+`C` and `Ctrl``C`
_MODIFIER = rf"(?:(?:{_HELD})(?:/(?:{_HELD}))?(?:`? ?[+-] ?`?|``)|[⌃⌥⇧⌘] ?\+? ?|\^(?=[A-Z]\b))"
_WORD = (
    r"(?:page ?(?:up|down)|(?:up|down|left|right)(?: ?arrow)?|enter|return|esc(?:ape)?|tab|space(?:bar)?|backspace"
    r"|del(?:ete)?|insert|home|end|pg(?:up|dn|down)|f\d\d?)\b"
)
MODIFIER = regex(_MODIFIER, re.IGNORECASE)  # "Ctrl+", "cmd-", "⌘"
# Ctrl + Shift + Z, cmd-k, ^C
CHORD = regex(rf"(?<![\w-])({_MODIFIER}{{1,4}})({_WORD}|\w\b|[^\w\s`])", re.IGNORECASE)
CHORD_CUE = regex(rf"(?:{_HELD})[ `]{{0,2}}[-+`]|[⌃⌥⇧⌘^]")  # in lower case: "ctrl +"
# A prefix and the key that follows it: "Ctrl+X Ctrl+S"
KEY_SEQUENCE = regex(rf"({CHORD.pattern})(?:(?: |,? then )({CHORD.pattern}))?", re.IGNORECASE)
EDITOR_CHORD = regex(r"<?([CMS])-(\w)>?")  # C-l, <C-l>
LONE_KEY = regex(rf"{_WORD}|[^\s—–-]", re.IGNORECASE)  # Esc, F5, y, ?
# A lone key in running text: "Esc", "F5", "`y`", "press f". "Delete" and "Home" are also words, so need a cue.
KEY_IN_TEXT = regex(
    rf"\b(Enter|Esc|Escape|Tab|Backspace|Pg(?:Up|Dn)|Page ?(?:Up|Down)|F\d\d?|(?:Up|Down|Left|Right) [Aa]rrow)\b"
    rf"|`((?i:{_WORD})|[^\s`])`|\b(?i:press(?:ing)?|hit) (?:the )?((?i:{_WORD})|\w\b)|([←→↑↓])"
)


def key_named(text: str) -> str | None:
    """The usual spelling of `text`, if it is a key and nothing more."""
    if editor := EDITOR_CHORD.fullmatch(text):
        text = {"C": "Ctrl+", "M": "Alt+", "S": "Shift+"}[editor[1]] + editor[2]
    if sequence := KEY_SEQUENCE.fullmatch(text):
        return _spell_sequence(sequence)
    return _lone(text) if LONE_KEY.fullmatch(text) else None


def respell_chords(text: str) -> str:
    return CHORD.sub(_spell, text) if may_have_a_chord(text) else text


def may_have_a_chord(text: str) -> bool:
    """A test that is far quicker than the pattern."""
    return bool(CHORD_CUE.search(text.lower()))


def keys_in(text: str) -> set[str]:
    chords = set(map(_spell_sequence, KEY_SEQUENCE.finditer(text) if may_have_a_chord(text) else ()))
    return chords | {_lone("".join(groups)) for groups in KEY_IN_TEXT.findall(CHORD.sub(" ", text) if chords else text)}


def _lone(text: str) -> str:
    return NAMED.get(text.lower().replace(" ", ""), text.upper() if len(text) > 1 else text)


def _spell_sequence(sequence: re.Match[str]) -> str:
    """The usual spelling of a sequence of chords. A chord that is pressed twice is written once."""
    return " ".join(dict.fromkeys(map(_spell, CHORD.finditer(sequence[0]))))


def _spell(chord: re.Match[str]) -> str:
    written = {word.strip("`+- ").casefold().partition("/")[0] for word in MODIFIER.findall(chord[1] + "A")}
    held = [name for name, words in MODIFIERS.items() if not written.isdisjoint(words)]
    key = _lone(chord[2])
    key = key.upper() if len(key) == 1 else key
    if held == ["Shift"] and len(key) == 1 and key.isalpha():
        return key  # Shift+A is how one types A
    return "+".join([*held, key])
