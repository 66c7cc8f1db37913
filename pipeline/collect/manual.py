"""What `man` prints, laid out as help is."""

import re

# One line for each paragraph, so that no word is broken
ENV = {"MANWIDTH": "2000", "MANOPT": "--no-hyphenation --no-justification"}
AS_TYPED = str.maketrans("\u2010\u2212\u00a0\u02dc\u02c6\u2217", "-- ~^*")  # some formatters typeset even a flag
RUNNING_HEAD = re.compile(r"^(\S+\(\w+\)) .*\1\n", re.MULTILINE)  # "TAR(1)   GNU TAR Manual   TAR(1)"
# The two spaces after a sentence, which in help would part a name from its description: "Be quiet.  No output"
AFTER_A_SENTENCE = re.compile(r"""(?<!\.)([.?!]["')\]]{0,2})  (?=\S)""")
SYNOPSIS = re.compile(r"^SYNOPSIS\n(?:(?: .*)?\n)*+", re.MULTILINE)  # with its indented lines
SUBHEADING = re.compile(r"^ {3}\S.*\n", re.MULTILINE)  # "   Traditional usage"


def as_help_text(printed: str) -> str | None:
    """The page without its running head and foot, which hold a date. None if it is no manual page."""
    if not (head := RUNNING_HEAD.search(printed)):
        return None
    body = printed[head.end() :].translate(AS_TYPED).strip().rpartition("\n")[0].rstrip() + "\n"
    body = SYNOPSIS.sub(lambda lines: SUBHEADING.sub("", lines[0]), body)
    return AFTER_A_SENTENCE.sub(r"\1 ", body)
