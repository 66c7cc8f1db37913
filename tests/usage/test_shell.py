"""Shell lines as docs write them, to commands and words."""

import pytest

from pipeline.usage.shell import find_commands


def lines(text):
    return [" ".join(word.text for word in command.arguments) for command in find_commands(text, ["kiln"])]


@pytest.mark.parametrize(
    "text",
    [
        *(f"{prompt} kiln fire --slow" for prompt in ("$", "%", ">", "(venv) $", "me@shed:~/pots$", r"PS C:\pots>")),
        *(
            f"{start} fire --slow"
            for start in (
                "DAMP=1 A='b c' kiln",
                "sudo -u potter kiln",
                "timeout -s KILL 60 kiln",
                "timeout 1.5 kiln",
                "ls | xargs -n 1 -I{} kiln",
                "npx -y kiln@latest",
                "npx @pots/kiln",
                "uvx --from pots kiln",
                "uv run --with clay python3.12 -m kiln",
                "pipx run kiln==2.0",
                "env -u A B=1 ./bin/kiln",
                r".\bin\kiln.exe",
                "  - run: kiln",
                "RUN --mount=type=cache kiln",
                "$ load: kiln",
                "\ufeffkiln",
            )
        ),
        "for load in a b; do kiln fire --slow; done",
        "for load in a b; do\n  kiln fire --slow\ndone",
        "if kiln fire --slow; then",
        'echo "é: $(kiln fire --slow)"',
        "last=`kiln fire --slow`",
        "diff <(kiln fire --slow) log",
        "cd pots && kiln fire --slow 2>&1 | tee log &",
        "kiln fire > log --slow",
        "kiln fire 2>/dev/null --slow",
        "kiln fire \\\n  --slow",
        "kiln fire \\\r\n  --slow\r\n",
        "$ kiln fire \\\n> --slow\nkiln is hot",
        "kiln fire `\n  --slow",
        "$ kiln fire \\\n... --slow\nkiln lit",
        "- run: kiln fire\n    --slow\n  name: next",
        "script: \r\n  - kiln fire --slow\r\n",
        "- run: >\n    kiln fire\n    --slow\n- name: next",
        "run: |\n  kiln fire --slow",
        'run: "kiln fire --slow"',
        'CMD ["kiln", "fire", "--slow"]',
        "kiln fire --slow  # it's slow",
        "kiln fire --slow    Fire a load slowly",
        "kiln fire --slow → fires",
        "kiln fire {{[-s|--slow]}}",
        "% kiln\n\n# Fire\nkiln fire --slow\n\n$ load: ls",
        "Don't hurry.\nkiln fire --slow\nIt's done.",
        "cat <<EOF\nkiln bake\nEOF\nkiln fire --slow",
    ],
)
def test_the_command_is_found_with_exact_offsets(text):
    assert lines(text) == ["fire --slow"]
    [command] = find_commands(text, ["kiln"])
    assert [text[word.start : word.end].strip('"') for word in command.arguments] == ["fire", "--slow"]


@pytest.mark.parametrize(
    "text",
    ["# kiln fire", "echo kiln fire", "kiln is a tool", 'kiln = "2"', "kiln 2.0.1", "$ ls\nkiln fire", "kilns fire"],
)
def test_no_command(text):
    assert lines(text) == []


@pytest.mark.parametrize(
    ("word", "text", "known"),
    [
        ("'a b'", "a b", "a b"),
        ("'$A'", "$A", "$A"),
        (r"a\ b", "a b", "a b"),
        ("50%", "50%", "50%"),
        ("thé", "thé", "thé"),
        ("'a\nb'", "a b", "a b"),
        ('--to="$HOME/x"', "--to=$HOME/x", "--to="),
        ("--cone=<n>", "--cone=<n>", "--cone="),
        *((word, word, "") for word in ("<a file>", "{{a/b}}", "${{ env.A }}", "[FILE...]", "slow|fast", "(a | b)")),
    ],
)
def test_a_word_is_known_up_to_its_first_placeholder(word, text, known):
    [command] = find_commands(f"kiln {word} --cone 6")
    first, *rest = command.arguments
    assert (first.text, first.text[: first.known], [each.text for each in rest]) == (text, known, ["--cone", "6"])


def test_every_program_with_its_variables_and_launchers():
    found = find_commands("A=1 sudo B=2 kiln fire | jq .")
    assert [(each.program, [word.text for word in each.variables], each.launchers) for each in found] == [
        ("sudo", ["A=1"], ()),
        ("kiln", ["A=1", "B=2"], ("sudo",)),
        ("jq", [], ()),
    ]


def test_a_module_counts_for_its_program():
    assert [each.program for each in find_commands("python -m pot_wheel spin", ["pot-wheel"])] == ["pot-wheel"]


def test_options_in_notation_are_offered():
    [command] = find_commands("kiln fire [--cone <n>] -v|--vent {{[-s|--slow]}}")
    assert [word.text for word in command.offered] == ["--cone", "-v", "--vent", "-s"]
