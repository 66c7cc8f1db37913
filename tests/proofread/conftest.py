import json
import sys

import pytest

# It logs its prompt, and gives each row the first reply whose key stands in that row. "*" adds to the whole answer.
STAND_IN = """
import json, pathlib, sys
home, prompt = pathlib.Path(sys.argv[1]), sys.stdin.read()
with (home / "prompts.txt").open("a") as log:
    log.write(prompt)
replies = json.loads((home / "replies.json").read_text())
print("Here you are:")
for asked in (json.loads(line) for line in prompt.split("\\n") if line.startswith('{"id":"')):
    said = [(row, [replies[key] for key in replies if key in row["cmd"] + row["desc"]]) for row in asked["rows"]]
    rows = [{"row": row["row"], **own[0]} for row, own in said if own]
    print(json.dumps({"id": asked["id"], "rows": rows, **replies.get("*", {})}))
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
