"""A program as the proofreader: stand-ins, and the real `llm` against a mock."""

import json
import sys
from pathlib import Path

import pytest

from pipeline.proofread import trial
from pipeline.proofread.replies import replies_in
from tests.support.site import Site, reply
from tests.support.space import program

A = '{"id": "a", "rows": [{"row": "r", "answer": "backed"}]}'
ECHOED = json.dumps({"id": "a", "rows": [], "text": [{"text": f"Reply {A}"}]})


@pytest.mark.parametrize(
    ("printed", "found"),
    [
        (f"Sure {{!}}\n```json\n{A}\n```", "backed"),
        ('[\n{\n "id": "a",\n "summary": "backed"\n}]', "backed"),
        (json.dumps({"event": "result", "result": {"text": f"Done: {A}"}}), "backed"),
        (f'{A} On second thoughts: {{"id": "a", "summary": "silent"}}', "silent"),
        (f'{{"id": "b", "answer": "wro\n{A}', "backed"),
        (f"<think>Perhaps {A}</think>", None),
        (f"<think>Perhaps {A}", None),
        (ECHOED, None),
        (json.dumps({"event": "user", "content": ECHOED}), None),
        ('{"id": "z", "rows": []} {"id": "a", "rows": [{"answer": "maybe"}]} {"id": [], "rows": []}', None),
        ('{"rows": []} {"id": "a", "answer": "wrong"} {"id": "a", "answer": "wrong", "rows": []}', None),
        ('{"a":' * 50_000, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_answers_among_other_text(printed, found):
    assert {key: each.summary or each.rows[0].answer for key, each in replies_in(printed, ["a", "b"]).items()} == (
        {"a": found} if found else {}
    )


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("echo 'Please sign in.' >&2; exit 3", 'it exited with 3 ("Please sign in.")'),
        ("echo 'As a potter, I feel'", 'it printed no answer ("As a potter, I feel")'),
        ("cat", "it printed no answer"),
        ("sleep 60 & wait", "still running after 1 s"),
        ("yes", "more than the limit"),
    ],
)
def test_a_bad_program_costs_only_its_answers(space, script, said):
    space.script(script)
    space.configure(proofreader={"command": ["bin/kiln"], "timeout": 1})
    report = space.check()
    assert report.exit_code == 0 and said in report.sheets[0].notes[-1] and "1 to go" in report.sheets[0].notes[-1]


def test_a_missing_program(space):
    space.configure(proofreader={"command": ["bin/agent"]})
    assert "the program bin/agent was not found" in space.night().notes[-1]


def test_it_runs_with_no_shell_in_an_empty_folder_and_sees_no_at_sign(space, monkeypatch):
    monkeypatch.setenv("SIGN_IN", "kept")
    space.change("segment ends.", "segment ends. See @notes.txt for tunes.")
    saw = "[os.listdir(), sys.argv[2], os.environ['SIGN_IN'], sys.stdin.read()]"
    script = f"import json, os, sys; json.dump({saw}, open(sys.argv[1], 'w'))"
    space.configure(proofreader={"command": [sys.executable, "-c", script, str(space.root / "saw.json"), "$HOME; *"]})
    space.night()
    *facts, prompt = json.loads((space.root / "saw.json").read_text())
    assert facts == [[], "$HOME; *", "kept"] and "@" not in prompt and "\\u0040notes.txt" in prompt


def test_a_nights_questions_go_in_one_run(space, reader):
    space.configure(proofreader=None)
    space.night()
    space.change("Time to hold", "Longest time to keep")
    reader.configure()
    space.night()
    assert (space.root / "prompts.txt").read_text().count("You proofread") == 1 and len(reader.asked()) == 2


TRIAL = json.loads(Path(trial.__file__).with_suffix(".json").read_text())
TRUE = "How long the kiln stays at its hottest."


@pytest.mark.parametrize(
    ("slips", "code", "said"),
    [
        ({}, 0, "it missed: none"),
        ({"--vent": "silent"}, 0, "it missed: --vent"),
        ({"--vent": "backed"}, 1, "it called backed: --vent"),
        ({"--quiet": "wrong", "units": "wrong"}, 1, "it disputed: --quiet, units"),
    ],
)
def test_a_model_is_tried_on_rows_with_known_answers(space, reader, slips, code, said):
    right = {row["cmd"]: "wrong" if row.get("is_wrong") else "backed" for row in TRIAL["rows"]} | slips
    descs = {row["cmd"]: row["desc"] for row in TRIAL["rows"]}
    reader.says({descs[cmd]: {"answer": answer, "quote": TRUE} for cmd, answer in right.items()})
    done = space.run("proofread", "--try")
    assert done.returncode == code and said in done.stdout and "is_wrong" not in json.dumps(reader.asked())


def test_the_real_llm(space, monkeypatch):
    def answer(handler):
        prompt = json.loads(server.requests[-1].body)["messages"][-1]["content"]
        asked = next(json.loads(line) for line in prompt.split("\n") if '"cmd":"--beep"' in line)
        row = {"row": asked["rows"][1]["row"], "answer": "wrong", "quote": "Sound the buzzer", "rewrite": "Chime."}
        said = json.dumps({"id": asked["id"], "rows": [row]})
        choice = {"index": 0, "message": {"role": "assistant", "content": said}, "finish_reason": "stop"}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        reply(200, json.dumps({"choices": [choice], "usage": usage}), Content_Type="application/json")(handler)

    llm = program("llm")
    with Site() as server:
        server.pages["/v1/chat/completions"] = answer
        models = [{"model_id": "mock", "model_name": "mock", "api_base": server.url("/v1")}]
        monkeypatch.setenv("LLM_USER_PATH", str(space.write("llm/extra-openai-models.yaml", json.dumps(models)).parent))
        space.configure(proofreader={"command": [llm, "-n", "--no-stream", "-m", "mock"]})
        report = space.night()
    assert [row.proofread for row in report.rows] == [None, "wrong", None], report.notes
    assert "tools" not in json.loads(server.requests[0].body)
