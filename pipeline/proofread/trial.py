"""`proofread --try`: one question about invented rows, whose right answers are known."""

import asyncio
import json
from pathlib import Path

from pipeline.errors import DocfreshError
from pipeline.model.answer import Remark
from pipeline.model.config import Proofreader
from pipeline.model.review import row_digest
from pipeline.processes.programs import ending_orphans
from pipeline.proofread.asker import Asker
from pipeline.proofread.questions import Question
from pipeline.proofread.quotes import bare

MAY_ERR = 1  # times in each way, except that it may call no wrong row backed


def try_model(settings: Proofreader | None, root: Path) -> tuple[bool, list[str]]:
    """Whether the model is good enough, and the lines that say why."""
    if not settings:
        raise DocfreshError("config.yaml names no proofreader. `docfresh init --proofreader NAME` adds one.")
    trial = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    rows = {row_digest(row["cmd"], row["desc"]): row for row in trial["rows"]}
    wrong = {key for key, row in rows.items() if row.pop("is_wrong", False)}
    asked = Question("0" * 16, trial | {"rows": [{"row": key, **row} for key, row in rows.items()]})
    with ending_orphans():
        [heard] = asyncio.run(Asker(settings.model_copy(update={"per_night": 1}), root).ask([asked]))
    if asked.id not in heard.replies:
        raise DocfreshError(f"The proofreader failed: {heard.failure}.")

    def is_quoted(remark: Remark) -> bool:
        words, side = (remark.quote, "now") if remark.quote else (remark.gone, "then")
        texts = [*(each.get(side, "") for each in trial["changes"]), *rows[remark.row or ""].get("backing", ())]
        return any(words and bare(words) in bare(text) for text in texts)

    said = {each.row: each.answer for each in heard.replies[asked.id].rows if each.row in rows and is_quoted(each)}
    true = rows.keys() - wrong
    slips = {
        f"Of {len(wrong)} wrong rows, it missed": [key for key in wrong if said.get(key) != "wrong"],
        "Of those, it called backed": (passed := [key for key in wrong if said.get(key) == "backed"]),
        f"Of {len(true)} true rows, it disputed": [key for key in true if said.get(key) == "wrong"],
        "Of the true rows, it left for you": [key for key in true if "look" in rows[key] and key not in said],
    }
    is_good = not passed and all(len(keys) <= MAY_ERR for keys in slips.values())
    lines = [f"{what}: {', '.join(sorted(rows[k]['cmd'] for k in keys)) or 'none'}." for what, keys in slips.items()]
    return is_good, [*lines, "This model is good enough." if is_good else "This model is not good enough."]
