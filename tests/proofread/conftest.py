import json
import sys

import pytest

# It logs its prompt, and answers each question with the first reply whose key stands in that question.
STAND_IN = """
import json, pathlib, sys
home, prompt = pathlib.Path(sys.argv[1]), sys.stdin.read()
with (home / "prompts.txt").open("a") as log:
    log.write(prompt)
print("Here you are:")
for line in prompt.split("\\n"):
    if line.startswith('{"id":"'):
        said = [reply for key, reply in json.loads((home / "replies.json").read_text()).items() if key in line]
        print(json.dumps({"id": json.loads(line)["id"], **[*said, {"answer": "silent"}][0]}))
"""


class StandIn:
    def __init__(self, space):
        self.space = space
        self.says({})
        self.configure()

    def configure(self, **settings):
        self.space.configure(
            proofreader={"command": [sys.executable, "-c", STAND_IN, str(self.space.root)], **settings}
        )

    def says(self, replies):
        self.space.write("replies.json", json.dumps(replies))

    def asked(self):
        """The questions since the last call."""
        log = self.space.root / "prompts.txt"
        lines = log.read_text().split("\n") if log.exists() else []
        log.unlink(missing_ok=True)
        return [json.loads(line) for line in lines if line.startswith('{"id":"')]


@pytest.fixture
def reader(space):
    return StandIn(space)
